//! A design as the rows of a tree, for showing to people.

use crate::design::Design;
use crate::path::{Path, Segment};
use crate::plan::{Column, SqlType};
use crate::profile::Kind;
use crate::schema::{Field, Node, Reason, Type};

/// A column, or a field inside one. Arrays and maps have no rows of their own: their fields hang from them.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub path: Path,
    /// 0 for a column.
    pub depth: usize,
    pub name: String,
    /// The name in the source, where it differs by more than letter case.
    pub renamed_from: Option<String>,
    /// Without the fields of structs, which are the rows that follow.
    pub type_text: String,
    pub has_children: bool,
    pub is_guess: bool,
    pub remark: Option<String>,
    /// How many of its parents hold a value here, and how many parents there are. Only a scan knows.
    pub presence: Option<(u64, u64)>,
    /// The first value, as it is written in the file.
    pub sample: Option<String>,
}

impl Design {
    /// Every column and field, parents before their children.
    pub fn outline(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        add_rows(&self.columns, &self.schema.fields, self.records, 0, &mut rows);
        rows
    }
}

fn add_rows(columns: &[Column], fields: &[Field], parents: u64, depth: usize, rows: &mut Vec<Row>) {
    let nodes: std::collections::HashMap<&Segment, &Node> =
        fields.iter().map(|field| (&field.key, &field.node)).collect();
    for column in columns {
        let key = column.source.segments().last();
        let node = key.and_then(|key| nodes.get(key).copied());
        let innermost = node.map(Node::innermost);
        let samples = innermost.into_iter().flat_map(|node| &node.evidence.sightings);
        let first_sample = samples
            .filter(|seen| seen.kind != Kind::Null && seen.sample.is_some())
            .min_by_key(|seen| seen.place);
        rows.push(Row {
            path: column.source.clone(),
            depth,
            name: column.name.clone(),
            renamed_from: match key {
                Some(Segment::Key(key)) if key.to_lowercase() != column.name.to_lowercase() => {
                    Some(key.clone())
                }
                _ => None,
            },
            type_text: column.sql_type.short_text(),
            has_children: matches!(column.sql_type.innermost(), SqlType::Struct(_)),
            is_guess: innermost.is_some_and(|node| node.reason.is_guess()),
            remark: column.remark.clone(),
            presence: node
                .filter(|node| node.reason != Reason::Declared)
                .map(|node| (node.evidence.tally.non_null().min(parents), parents)),
            sample: first_sample.and_then(|seen| seen.sample.clone()),
        });
        let (fields, objects) = match innermost {
            Some(Node { data_type: Type::Struct(fields), evidence, .. }) => {
                (&fields[..], evidence.tally.count(Kind::Object))
            }
            _ => (&[][..], 0),
        };
        add_rows(column.sql_type.fields(), fields, objects, depth + 1, rows);
    }
}
