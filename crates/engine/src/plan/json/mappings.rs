//! The properties with which the OpenX SerDe fills a field from a key of another name.
//!
//! A mapping names a field and not a path, so it holds for every field of that name in the table.

use hashbrown::HashMap;

use crate::edits::{Edits, Role};
use crate::path::Segment;
use crate::plan::{Column, SqlType};
use crate::target::{Names, Position, Target};

/// Renames the columns and fields that need it, and returns the properties.
pub fn map_keys(columns: &mut [Column], edits: &Edits, target: &Target) -> Vec<(String, String)> {
    let keeps_case = needs_case(columns);
    let mut mapper = Mapper { edits, target, keeps_case, keys: HashMap::new(), properties: Vec::new() };
    if keeps_case {
        mapper.properties.push(("case.insensitive".to_owned(), "false".to_owned()));
    }
    mapper.reserve_own_names(columns);
    mapper.rename(columns, Position::Column);
    mapper.properties
}

/// Otherwise the SerDe lowers every key, those of maps and JSON text too.
fn needs_case(columns: &[Column]) -> bool {
    let holds_keys = |sql_type: &SqlType| matches!(sql_type, SqlType::Map(_) | SqlType::JsonText);
    !Names::are_distinct(columns.iter().filter_map(key))
        || columns
            .iter()
            .any(|column| column.sql_type.contains(&holds_keys) || needs_case(column.sql_type.fields()))
}

fn key(column: &Column) -> Option<&str> {
    match column.source.segments().last()? {
        Segment::Key(key) => Some(key),
        _ => None,
    }
}

struct Mapper<'a> {
    edits: &'a Edits,
    target: &'a Target,
    keeps_case: bool,
    /// The key that each name reads.
    keys: HashMap<String, String>,
    properties: Vec<(String, String)>,
}

impl Mapper<'_> {
    fn matched(&self, key: &str) -> String {
        if self.keeps_case { key.to_owned() } else { key.to_lowercase() }
    }

    fn reserve_own_names(&mut self, columns: &[Column]) {
        for column in columns {
            if key(column).is_some_and(|key| self.matched(key) == column.name) {
                self.keys.insert(column.name.clone(), column.name.clone());
            }
            self.reserve_own_names(column.sql_type.fields());
        }
    }

    fn rename(&mut self, columns: &mut [Column], position: Position) {
        let mut siblings: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
        for column in columns {
            self.rename(column.sql_type.fields_mut(), Position::Field);
            let Some(key) = key(column).map(|key| self.matched(key)) else { continue };
            let wanted = self.edits.of(&column.source, Role::Original).and_then(|field| field.name.as_ref());
            let wanted = wanted.and_then(|name| self.target.names.name_for(name, position));
            let numbered = (2..).map(|number| format!("{}_{number}", column.name));
            let is_free = |name: &String| {
                self.keys.get(name).is_none_or(|known| *known == key)
                    && (*name == column.name || !siblings.contains(name))
            };
            let name = wanted
                .into_iter()
                .chain([column.name.clone()])
                .chain(numbered)
                .find(is_free)
                .unwrap_or_default();
            if self.keys.insert(name.clone(), key.clone()).is_none() && name != key {
                self.properties.push((format!("mapping.{name}"), key));
            }
            if name != column.name {
                siblings.push(name.clone());
                column.name = name;
            }
        }
    }
}
