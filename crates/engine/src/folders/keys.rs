//! Names for the partition columns, which no data column may share in any letter case.

use hashbrown::HashSet;

use super::Layout;
use crate::avro::Rename;
use crate::finding::{Code, Finding};
use crate::path::Path;
use crate::plan::{Column, Plan, SqlType, Step, View};
use crate::render::sql;
use crate::schema::{Field, Schema};
use crate::target::{Names, Position, Target};

/// A partition column's name in the table, and in any view over it.
#[derive(Clone, Debug)]
pub struct Key {
    pub stored: String,
    pub queried: String,
}

pub(super) fn keys(
    layout: &Layout,
    plan: &Plan,
    schema: &Schema,
    target: &Target,
    findings: &mut Vec<Finding>,
) -> Vec<Key> {
    let name = |column: &Column| column.name.to_lowercase();
    let (mut in_tables, mut in_views) = (HashSet::new(), HashSet::new());
    for step in &plan.steps {
        match step {
            // A table whose schema is a property lists no columns.
            Step::Table(table) if table.columns.is_empty() => {
                in_tables.extend(schema.fields.iter().map(|field| field.source_name().to_lowercase()));
                in_tables.extend(plan.columns.iter().map(name));
            }
            Step::Table(table) => in_tables.extend(table.columns.iter().map(name)),
            Step::View(view) => in_views.extend(view.select.iter().map(|(column, _)| name(column))),
            Step::UnionView(_) => in_views.extend(plan.columns.iter().map(name)),
            _ => {}
        }
    }
    let (mut table_names, mut view_names) =
        (Names::new(target.names, Position::Column), Names::new(target.names, Position::Column));
    let mut keys = Vec::new();
    for key in &layout.keys {
        let stored = claim(&mut table_names, &in_tables, key);
        let queried =
            if in_views.is_empty() { stored.clone() } else { claim(&mut view_names, &in_views, key) };
        if !queried.eq_ignore_ascii_case(key) {
            let is_clash = in_views.contains(&key.to_lowercase()) || in_tables.contains(&key.to_lowercase());
            let why =
                if is_clash { "the records have a column of that name" } else { "it cannot have that name" };
            let message = format!("The partition key {key} is the column {queried}, since {why}.");
            findings.push(Finding::note(Code::PartitionClash, message));
        }
        keys.push(Key { stored, queried });
    }
    keys
}

fn claim(names: &mut Names, taken: &HashSet<String>, key: &str) -> String {
    let word = key.replace(|character| !sql::is_word_character(character), "_").to_ascii_lowercase();
    let wanted = if taken.contains(&word) { format!("{word}_folder") } else { word };
    std::iter::repeat_with(|| names.claim(&wanted)).find(|name| !taken.contains(name)).unwrap_or_default()
}

/// `MSCK REPAIR` needs the folder's key for the partition column, so an Avro field of that name gets another.
pub fn make_room(schema: &Schema, folder_keys: &[String]) -> Vec<(Rename, Finding)> {
    let taken: HashSet<String> =
        schema.fields.iter().map(|field| field.source_name().to_lowercase()).collect();
    let rename = |field: &Field| {
        let names = std::iter::successors(Some(name_beside_key(&field.source_name())), |name| {
            Some(format!("{name}_"))
        });
        let to = names.into_iter().find(|name| !taken.contains(&name.to_lowercase()))?;
        let from = Path::default().child(field.key.clone());
        let message = format!("It is the column {to}, since a partition key has its name.");
        let finding = Finding::note(Code::PartitionClash, message).at(&from);
        Some((Rename { from, to }, finding))
    };
    let clashing =
        schema.fields.iter().filter(|field| folder_keys.contains(&field.source_name().to_lowercase()));
    clashing.filter_map(rename).collect()
}

pub fn name_beside_key(field: &str) -> String {
    format!("{field}_record")
}

pub(super) fn column(name: &str) -> Column {
    Column::new(name, Path::default(), SqlType::STRING)
}

/// For a view of the table.
pub fn with_keys(mut view: View, keys: &[Key]) -> View {
    for key in keys {
        // A lateral view may have a column of the same name.
        let table = if view.clauses.is_empty() { String::new() } else { sql::quoted(&view.from.name) + "." };
        view.select.push((column(&key.queried), table + &sql::quoted(&key.stored)));
    }
    view
}

/// The keys as a view of a view finds them.
pub fn passed_on(keys: &[Key]) -> Vec<Key> {
    keys.iter().map(|key| Key { stored: key.queried.clone(), queried: key.queried.clone() }).collect()
}
