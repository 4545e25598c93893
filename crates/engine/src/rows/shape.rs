//! One record as one row.

use std::borrow::Cow;
use std::fmt;

use super::cast::{self, Cast};
use super::value::Lookup;
use super::{Size, Value};
use crate::path::{Path, Segment};
use crate::plan::{Column, SqlType};

/// A value that does not fit its column.
#[derive(Clone, Debug, PartialEq)]
pub struct Misfit {
    pub path: Path,
    pub value: Value,
    pub type_text: String,
}

/// The record as an object with a member for each column, in their order, and likewise for each struct.
///
/// Numbers are spelled as the engines spell them, a `decimal` with all its places. A `date` or `timestamp` is a
/// string in SQL's form, in UTC. A value that does not fit becomes NULL, and is added to `misfits`.
pub fn shape(record: &Value, columns: &[Column], misfits: &mut Vec<Misfit>) -> Value {
    members(record, columns, 0, &mut Row { misfits, size: Size::default(), is_full: false })
}

struct Row<'a> {
    misfits: &'a mut Vec<Misfit>,
    /// Of its structs. Each has every field, so a long array of small objects can become a vast row.
    size: Size,
    /// One misfit says so, and the rest of the row is NULL.
    is_full: bool,
}

/// `depth` is how many segments of the columns' paths lead to `parent`.
fn members(parent: &Value, columns: &[Column], depth: usize, row: &mut Row) -> Value {
    let lookup = Lookup::new(parent);
    let member = |column: &Column| {
        let segments = column.source.segments();
        let value = match segments {
            // A record that is one long array, whose elements have the same path as their column.
            [Segment::Element] if matches!(parent, Value::Array(_)) => {
                typed(parent, &column.sql_type, column, row)
            }
            _ => {
                let source = match segments.get(depth..).unwrap_or_default() {
                    [key @ Segment::Key(_), rest @ ..] => gathered(lookup.get(key), rest),
                    path => gathered(parent, path),
                };
                typed(&source, &column.sql_type, column, row)
            }
        };
        (column.name.clone(), value)
    };
    Value::Object(columns.iter().map(member).collect())
}

/// A field that is lifted out of an array is an array.
fn gathered<'a>(value: &'a Value, path: &[Segment]) -> Cow<'a, Value> {
    match (path, value) {
        ([], _) => Cow::Borrowed(value),
        ([Segment::Element, rest @ ..], Value::Array(elements)) => Cow::Owned(Value::Array(
            elements.iter().map(|element| gathered(element, rest).into_owned()).collect(),
        )),
        ([segment, rest @ ..], _) => gathered(value.get(segment), rest),
    }
}

fn typed(value: &Value, sql_type: &SqlType, column: &Column, row: &mut Row) -> Value {
    if row.is_full {
        return Value::Null;
    }
    let mut inner = |value: &Value, sql_type: &SqlType| typed(value, sql_type, column, row);
    let fitted = match (sql_type, value) {
        (_, Value::Null) => Some(Value::Null),
        (SqlType::Array(element), Value::Array(elements)) => {
            Some(Value::Array(elements.iter().map(|value| inner(value, element)).collect()))
        }
        (SqlType::Map(entry), Value::Object(entries)) => Some(Value::Object(
            entries.iter().map(|(key, value)| (key.clone(), inner(value, entry))).collect(),
        )),
        (SqlType::Struct(fields), Value::Object(_)) => {
            let depth = fields.first().map_or(0, |field| field.source.segments().len().saturating_sub(1));
            let names = fields.iter().map(|field| field.name.len()).sum();
            if let Err(limit) = row.size.add(fields.len(), names) {
                let type_text = format!("its row: with every field of each struct, {limit}");
                row.misfits.push(Misfit { path: column.source.clone(), value: value.clone(), type_text });
                row.is_full = true;
                return Value::Null;
            }
            Some(members(value, fields, depth, row))
        }
        (SqlType::Scalar(scalar), _) => {
            let cast = match &column.change {
                Some(change) => cast::apply(change, value),
                None => cast::cast(value, *scalar, 9),
            };
            cast.map(|Cast { value, .. }| value)
        }
        (SqlType::JsonText, _) => Some(Value::String(value.text())),
        (SqlType::Union(_), _) => Some(value.clone()),
        (SqlType::Array(_) | SqlType::Map(_) | SqlType::Struct(_), _) => None,
    };
    fitted.unwrap_or_else(|| {
        row.misfits.push(Misfit {
            path: column.source.clone(),
            value: value.clone(),
            type_text: sql_type.short_text(),
        });
        Value::Null
    })
}

impl fmt::Display for Misfit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} in {} does not fit {}", self.value.excerpt(), self.path, self.type_text)
    }
}
