//! The versions side by side: a row for each field, and a cell for each version.

use super::{Edition, History};
use crate::avro::schema::{AvroField, AvroSchema, Kind};
use crate::avro::unify::{Form, Recursion, Shape, Slot, Source, member_path, unify};
use crate::avro::versions::Version;
use crate::avro::{AvroSettings, Rename};
use crate::error::Error;
use crate::path::{Path, Segment};

#[derive(Clone, Debug, PartialEq)]
pub struct GridRow {
    /// As [`AvroSettings`] takes it.
    pub path: Path,
    pub name: String,
    /// 0 for a column.
    pub depth: usize,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    /// The type and the default. A version without the field has none.
    pub text: Option<String>,
    /// From the version before.
    pub differs: bool,
}

impl History {
    /// Parents come before their children. A field that was renamed has one row.
    pub fn grid(&self, renames: &[Rename]) -> Result<Vec<GridRow>, Error> {
        let version = |edition: &Edition| {
            let mut schema = edition.schema.clone();
            schema.root = edition.root;
            Version::alone(schema)
        };
        let versions: Vec<Version> = self.editions.iter().map(version).collect();
        let settings = AvroSettings { renames: renames.to_vec(), ..AvroSettings::default() };
        let mut grid = Grid { versions: &versions, rows: Vec::new() };
        if let Some(tree) =
            unify(&versions, &Vec::from_iter(0..versions.len()), &settings, Recursion::Text(1))?
        {
            grid.add_fields(&tree.columns, &tree.sources, &Path::default(), 0);
        }
        Ok(grid.rows)
    }
}

struct Grid<'a> {
    versions: &'a [Version<'a>],
    rows: Vec<GridRow>,
}

impl Grid<'_> {
    fn add_fields(&mut self, slots: &[Slot], records: &[Source], path: &Path, depth: usize) {
        for slot in slots {
            let mut texts = vec![None; self.versions.len()];
            for (version, field) in slot.declarations(records, self.versions) {
                texts[version] = Some(text(&self.versions[version].schema, field, &slot.key));
            }
            let differs = |index: usize| index > 0 && texts[index] != texts[index - 1];
            let cells = (0..texts.len())
                .map(|index| Cell { text: texts[index].clone(), differs: differs(index) })
                .collect();
            let path = path.child(Segment::Key(slot.key.clone()));
            if !slot.origins.is_empty() {
                self.rows.push(GridRow { path: path.clone(), name: slot.key.clone(), depth, cells });
            }
            self.add_inside(&slot.shape, &path, depth + 1);
        }
    }

    fn add_inside(&mut self, shape: &Shape, path: &Path, depth: usize) {
        for (index, member) in shape.members.iter().enumerate() {
            let path = member_path(path, index, shape.members.len());
            match &member.form {
                Form::Leaf(_) | Form::Text => {}
                Form::Array(items) => self.add_inside(items, &path.child(Segment::Element), depth),
                Form::Map(values) => self.add_inside(values, &path.child(Segment::AnyKey), depth),
                Form::Record(slots) => self.add_fields(slots, &member.sources, &path, depth),
            }
        }
    }
}

fn text(schema: &AvroSchema, field: &AvroField, key: &str) -> String {
    let mut text = if field.name == key { String::new() } else { format!("{}: ", field.name) };
    text += &schema.describe(field.type_id);
    for branch in schema.branches(field.type_id) {
        if let Kind::Enum(symbols) = &schema[branch].kind {
            text += &format!(" {{{}}}", symbols.join(", "));
        }
    }
    text.extend(field.default.as_ref().map(|default| format!(" = {default}")));
    text
}
