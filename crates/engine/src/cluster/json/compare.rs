//! One record against one row. A value may be spelled anew, and nothing else.

use std::borrow::Cow;

use super::parse::{self, member};
use super::{is_comparable, is_nested};
use crate::cluster::{Cells, ProblemKind};
use crate::edits::{Change, Role, Transform};
use crate::path::Segment;
use crate::plan::{Column, SqlType};
use crate::rows::{Number, Value, cast};
use crate::schema::Scalar;

/// Told of each difference: its kind, its column or field, what the file has and what came back.
pub type OnDifference<'a> = &'a mut dyn FnMut(ProblemKind, &Column, &Value, &Value);

pub fn row_values(cells: Cells, columns: &[Column]) -> Vec<Value> {
    let value = |(cell, column): (Option<String>, &Column)| match cell {
        None => Value::Null,
        Some(text) => is_nested(column).then(|| parse::whole(&text)).flatten().unwrap_or(Value::String(text)),
    };
    cells.into_iter().zip(columns).map(value).collect()
}

pub fn record(record: &Value, row: &[Value], columns: &[Column], differs: OnDifference) {
    for (column, returned) in columns.iter().zip(row).filter(|(column, _)| is_comparable(column)) {
        let written = match (column.source.segments(), record) {
            // A record that is one long array has the same path as its elements.
            ([Segment::Element], Value::Array(_)) => Cow::Borrowed(record),
            (path, _) => gathered(record, path),
        };
        value(&written, returned, &column.sql_type, column, differs);
    }
}

/// A field that is lifted out of an array is an array.
fn gathered<'a>(value: &'a Value, path: &[Segment]) -> Cow<'a, Value> {
    let Some((segment, rest)) = path.split_first() else { return Cow::Borrowed(value) };
    let found = match (segment, value) {
        (Segment::Element, Value::Array(elements)) => {
            return Cow::Owned(Value::Array(
                elements.iter().map(|element| gathered(element, rest).into_owned()).collect(),
            ));
        }
        (Segment::Position(position), Value::Array(elements)) => elements.get(*position as usize),
        (Segment::Key(key), _) => member(value, key),
        _ => None,
    };
    gathered(found.unwrap_or(&Value::Null), rest)
}

fn value(written: &Value, returned: &Value, sql_type: &SqlType, column: &Column, differs: OnDifference) {
    let is_same = match (sql_type, written, returned) {
        (_, Value::Null, _) => *returned == Value::Null,
        (SqlType::Struct(fields), Value::Object(_), Value::Object(_)) => {
            for field in fields {
                let path = field.source.segments();
                let name = |name: &str| member(returned, name);
                let returned =
                    name(&field.name).or_else(|| name(&field.name.to_lowercase())).unwrap_or(&Value::Null);
                value(
                    &gathered(written, &path[path.len().saturating_sub(1)..]),
                    returned,
                    &field.sql_type,
                    field,
                    differs,
                );
            }
            true
        }
        (SqlType::Array(element), Value::Array(written), Value::Array(returned))
            if written.len() == returned.len() =>
        {
            written
                .iter()
                .zip(returned)
                .for_each(|(written, returned)| value(written, returned, element, column, differs));
            true
        }
        (SqlType::Map(entry), Value::Object(written), Value::Object(returned))
            if same_keys(written, returned) =>
        {
            written
                .iter()
                .zip(returned)
                .for_each(|((_, written), (_, returned))| value(written, returned, entry, column, differs));
            true
        }
        (SqlType::Scalar(scalar), ..) => same_scalar(written, returned, *scalar, column.change.as_ref()),
        (SqlType::JsonText, ..) => same_scalar(written, returned, Scalar::String, column.change.as_ref()),
        // Values of the other kinds have columns of their own.
        (SqlType::Array(_), Value::Array(_), _)
        | (SqlType::Struct(_) | SqlType::Map(_), Value::Object(_), _) => false,
        _ => matches!(column.role, Role::Kind(_)) && *returned == Value::Null,
    };
    if !is_same {
        let kind = if *returned == Value::Null { ProblemKind::TurnedNull } else { ProblemKind::Changed };
        differs(kind, column, written, returned);
    }
}

fn same_scalar(written: &Value, returned: &Value, scalar: Scalar, change: Option<&Change>) -> bool {
    // What a transform makes of a value is meant. What a plain cast cuts from it is lost.
    if let Some(change @ Change { transform: Some(transform), .. }) = change {
        return match cast::apply(change, written) {
            Some(made) if made.value == Value::Null => *returned == Value::Null,
            Some(_) if matches!(transform, Transform::Only(_) | Transform::Except(_)) => {
                same_scalar(written, returned, scalar, None)
            }
            Some(made) if made.is_whole || matches!(transform, Transform::Labels { .. }) => {
                same_scalar(&made.value, returned, scalar, None)
            }
            _ => false,
        };
    }
    let text = returned.text();
    match (scalar, written) {
        _ if *returned == Value::Null => false,
        (Scalar::Boolean | Scalar::Date | Scalar::Timestamp, _) => {
            let read =
                |value| cast::cast(value, scalar, 9).filter(|cast| cast.is_whole).map(|cast| cast.value);
            read(written).is_some_and(|written| Some(written) == read(returned))
        }
        (_, Value::Number(written)) => same_number(written, &text),
        (Scalar::String | Scalar::Varchar(_), Value::Array(_) | Value::Object(_)) => {
            parse::whole(&text).is_some_and(|returned| same_json(written, &returned))
        }
        (Scalar::String | Scalar::Varchar(_), _) => written.text() == text,
        // The zeros of "007" are part of what it says.
        (_, Value::String(written)) => {
            !matches!(written.as_bytes(), [b'0', b'0'..=b'9', ..]) && same_number(written, &text)
        }
        _ => false,
    }
}

/// An integer, or a number of more than 17 digits, must come back exactly. Any other stands for its nearest
/// double, which is what its writer had.
fn same_number(written: &str, returned: &str) -> bool {
    let mantissa = written.split(['e', 'E']).next().unwrap_or_default().replace(['-', '.'], "");
    let is_double = written.contains(['.', 'e', 'E']) && mantissa.trim_matches('0').len() <= 17;
    let double = |text: &str| text.parse::<f64>().ok().filter(|double| double.is_normal());
    written == returned
        || Number::parse(written).is_some_and(|written| Some(written) == Number::parse(returned))
        || (is_double && double(written).is_some_and(|written| Some(written) == double(returned)))
}

/// In JSON text a number may have gained quotes: that is how a view keeps all of its digits.
fn same_json(written: &Value, returned: &Value) -> bool {
    match (written, returned) {
        (Value::Number(written), Value::Number(returned) | Value::String(returned)) => {
            same_number(written, returned)
        }
        (Value::Array(written), Value::Array(returned)) => {
            written.len() == returned.len()
                && written.iter().zip(returned).all(|(one, other)| same_json(one, other))
        }
        (Value::Object(written), Value::Object(returned)) => {
            same_keys(written, returned)
                && written.iter().zip(returned).all(|((_, one), (_, other))| same_json(one, other))
        }
        _ => written == returned,
    }
}

fn same_keys(one: &[(String, Value)], other: &[(String, Value)]) -> bool {
    one.iter().map(|(key, _)| key).eq(other.iter().map(|(key, _)| key))
}
