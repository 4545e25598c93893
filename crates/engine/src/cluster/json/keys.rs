//! Which keys the table has a place for.

use std::collections::BTreeMap;

use crate::edits::{Edits, Role};
use crate::path::{Path, Segment};
use crate::plan::{Column, SqlType};
use crate::rows::Value;

/// The source paths of the columns, as a tree.
#[derive(Default)]
pub struct Keys {
    /// Everything below here is held, or is left out on purpose.
    is_whole: bool,
    children: BTreeMap<Segment, Keys>,
    by_lower_case: BTreeMap<String, String>,
}

impl Keys {
    pub fn new(columns: &[Column], edits: &Edits) -> Keys {
        let mut keys = Keys::default();
        keys.add_columns(columns);
        let left_out = edits.fields.iter().filter(|field| field.left_out && field.role == Role::Original);
        left_out.for_each(|field| keys.add(&field.path));
        keys
    }

    /// Whether a record is an array, and not an object.
    pub fn takes_arrays(&self) -> bool {
        self.children.keys().any(|segment| matches!(segment, Segment::Position(_) | Segment::Element))
    }

    fn add_columns(&mut self, columns: &[Column]) {
        for column in columns {
            match column.sql_type.innermost() {
                SqlType::Struct(fields) => self.add_columns(fields),
                _ => self.add(&column.source),
            }
        }
    }

    fn add(&mut self, path: &Path) {
        let mut keys = self;
        for segment in path.segments() {
            if let Segment::Key(key) = segment {
                keys.by_lower_case.insert(key.to_lowercase(), key.clone());
            }
            keys = keys.children.entry(segment.clone()).or_default();
        }
        keys.is_whole = true;
    }

    /// Tells of each value that has no place.
    ///
    /// Some readers take `ID` for `id`, so such a key is given the column's spelling, and the row then shows
    /// whether this reader did.
    pub fn visit(&self, value: &mut Value, path: &mut Vec<Segment>, unknown: &mut dyn FnMut(Path, &Value)) {
        let mut visit = |own: Segment, any: Segment, value: &mut Value| {
            let found = self.children.get_key_value(&own).or_else(|| self.children.get_key_value(&any));
            path.push(found.map_or(own, |(segment, _)| segment.clone()));
            match found {
                Some((_, keys)) => keys.visit(value, path, unknown),
                None if holds_a_scalar(value) => unknown(path.iter().cloned().collect(), value),
                None => {}
            }
            path.pop();
        };
        match value {
            _ if self.is_whole => {}
            Value::Object(members) if !self.takes_arrays() => {
                self.respell(members);
                members
                    .iter_mut()
                    .for_each(|(key, value)| visit(Segment::Key(key.clone()), Segment::AnyKey, value));
            }
            Value::Array(elements) if self.takes_arrays() => {
                (0..)
                    .zip(elements)
                    .for_each(|(index, value)| visit(Segment::Position(index), Segment::Element, value));
            }
            // A value of another kind than its column is the comparison's to report.
            _ => {}
        }
    }

    fn respell(&self, members: &mut Vec<(String, Value)>) {
        let respelling = |key: &String| {
            let is_known = self.children.contains_key(&Segment::Key(key.clone()));
            (!is_known).then(|| self.by_lower_case.get(&key.to_lowercase())).flatten()
        };
        let changes: Vec<(String, &String)> =
            members.iter().filter_map(|(key, _)| Some((key.clone(), respelling(key)?))).collect();
        if changes.is_empty() {
            return;
        }
        let mut by_key = BTreeMap::new();
        by_key.extend(members.drain(..));
        for (old, new) in changes {
            if !by_key.contains_key(new) {
                let moved = by_key.remove(&old);
                by_key.extend(moved.map(|value| (new.clone(), value)));
            }
        }
        members.extend(by_key);
    }
}

/// A key that is only ever NULL or empty has no type, and a table may leave it out on purpose.
fn holds_a_scalar(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Array(elements) => elements.iter().any(holds_a_scalar),
        Value::Object(members) => members.iter().any(|(_, member)| holds_a_scalar(member)),
        _ => true,
    }
}
