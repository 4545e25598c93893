//! Compares one record with one row, by name at every depth.

use std::collections::BTreeMap;
use std::ptr;

use anyhow::{Context, Result, ensure};
use hivesmith_engine::plan::{Column, SqlType};
use hivesmith_engine::schema::Scalar;
use hivesmith_engine::{Path, Segment};

use super::scalars::{same_instant, same_number};
use crate::Json;

/// How the keys that come back, in maps and JSON text, relate to those of the expected records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    Exactly,
    /// The files hold further keys, which may come back or not.
    AtLeast,
}

/// Compares a record with a row, or an object with a struct.
pub fn fields(written: &Json, returned: &Json, columns: &[Column], keys: Keys) -> Result<()> {
    let members: Vec<Segment> = match written {
        Json::Object(members) => members.keys().cloned().map(Segment::Key).collect(),
        Json::Array(elements) => {
            (0..).zip(elements).map(|(position, _)| Segment::Position(position)).collect()
        }
        scalar => anyhow::bail!("{scalar} came back as {returned}"),
    };
    if !columns.iter().any(|column| ptr::eq(source(written, column), written)) {
        for member in &members {
            let is_held = columns.iter().any(|column| column.source.segments().last() == Some(member));
            let value = source(written, &Column::new("", Path::from_iter([member.clone()]), SqlType::STRING));
            ensure!(is_held || holds_nothing(value), "{member} has no column");
        }
    }
    columns.iter().try_for_each(|column| {
        value(source(written, column), returned.get(&column.name), &column.sql_type, keys)
            .with_context(|| format!("`{}`", column.name))
    })
}

fn holds_nothing(value: &Json) -> bool {
    match value {
        Json::Array(elements) => elements.iter().all(holds_nothing),
        Json::Object(members) => members.values().all(holds_nothing),
        scalar => *scalar == Json::Null,
    }
}

/// The part of `parent` that `column` claims to hold. Of a very wide record, that can be all of it.
pub fn source<'a>(parent: &'a Json, column: &Column) -> &'a Json {
    match (column.source.segments().last(), parent) {
        (None, _) | (Some(Segment::Element), Json::Array(_)) => parent,
        (Some(Segment::Key(key)), _) => parent.get(key),
        (Some(Segment::Position(position)), Json::Array(elements)) => {
            elements.get(*position as usize).unwrap_or(&Json::Null)
        }
        _ => &Json::Null,
    }
}

fn value(written: &Json, returned: &Json, sql_type: &SqlType, keys: Keys) -> Result<()> {
    let is_same = match (sql_type, written, returned) {
        (_, Json::Null, _) | (_, _, Json::Null) => written == returned,
        (SqlType::Struct(columns), _, Json::Object(_)) => return fields(written, returned, columns, keys),
        (SqlType::Array(element), Json::Array(written), Json::Array(returned))
            if written.len() == returned.len() =>
        {
            return (0..).zip(written.iter().zip(returned)).try_for_each(
                |(position, (written, returned))| {
                    value(written, returned, element, keys).with_context(|| format!("[{position}]"))
                },
            );
        }
        (SqlType::Map(entry), Json::Object(written), Json::Object(returned))
            if keys.allow(written, returned) =>
        {
            return written.iter().try_for_each(|(key, written)| {
                value(written, &returned[key], entry, keys).with_context(|| format!("[{key:?}]"))
            });
        }
        (SqlType::JsonText, Json::Array(_) | Json::Object(_), Json::String(text)) => {
            Json::parse(text).is_ok_and(|returned| same_json(written, &returned, keys))
        }
        (SqlType::JsonText, ..) => same_scalar(written, returned, Scalar::String),
        (SqlType::Scalar(scalar), ..) => same_scalar(written, returned, *scalar),
        _ => false,
    };
    ensure!(is_same, "{written} came back as {returned}");
    Ok(())
}

fn same_scalar(written: &Json, returned: &Json, scalar: Scalar) -> bool {
    use Scalar::{BigInt, Boolean, Date, Decimal, Double, Int, String, Timestamp};
    match (scalar, written, returned) {
        (Boolean, Json::Boolean(_), _) | (String | Date, Json::String(_), _) => written == returned,
        (Int | BigInt | Double | Decimal { .. }, Json::Number(written), Json::Number(returned))
        | (String, Json::Number(written), Json::String(returned)) => same_number(written, returned),
        (String, Json::Boolean(written), Json::String(returned)) => written.to_string() == *returned,
        (Timestamp, Json::String(written), Json::String(returned)) => same_instant(written, returned),
        _ => false,
    }
}

/// In JSON text a number may have gained quotes: that is how a view keeps all of its digits.
fn same_json(written: &Json, returned: &Json, keys: Keys) -> bool {
    match (written, returned) {
        (Json::Number(written), Json::Number(returned) | Json::String(returned)) => {
            same_number(written, returned)
        }
        (Json::Array(written), Json::Array(returned)) => {
            written.len() == returned.len()
                && written.iter().zip(returned).all(|(a, b)| same_json(a, b, keys))
        }
        (Json::Object(written), Json::Object(returned)) => {
            keys.allow(written, returned)
                && written.iter().all(|(key, value)| same_json(value, &returned[key], keys))
        }
        _ => written == returned,
    }
}

impl Keys {
    fn allow(self, written: &BTreeMap<String, Json>, returned: &BTreeMap<String, Json>) -> bool {
        written.keys().all(|key| returned.contains_key(key))
            && (self == Self::AtLeast || written.len() == returned.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WRITTEN: &str = r#"{"A": 1, "s": [{"x": "p", "y": "q"}], "m": {"K": null}, "j": {"n": [1.50]}}"#;
    const RETURNED: &str = r#"{"a": 1, "s": [{"x": "p", "y": "q"}], "m": {"K": null}, "j": "{\"n\":[1.5]}"}"#;

    fn compare(written: &str, returned: &str) -> Result<()> {
        let column = |name, source: &str, sql_type| Column::new(name, source.parse().unwrap(), sql_type);
        let pair = vec![column("x", "s[].x", SqlType::STRING), column("y", "s[].y", SqlType::STRING)];
        let columns = [
            column("a", "A", SqlType::Scalar(Scalar::BigInt)),
            column("s", "s", SqlType::Array(Box::new(SqlType::Struct(pair)))),
            column("m", "m", SqlType::Map(Box::new(SqlType::STRING))),
            column("j", "j", SqlType::JsonText),
        ];
        fields(&Json::parse(written)?, &Json::parse(returned)?, &columns, Keys::Exactly)
    }

    #[test]
    fn a_renamed_column_and_respelt_json_text_are_the_same_record() {
        compare(WRITTEN, RETURNED).unwrap();
    }

    #[test]
    fn each_kind_of_loss_is_seen() {
        let damage = [
            (r#""a": 1"#, r#""a": null"#),
            (r#""a": 1"#, r#""a": "1""#),
            (r#""x": "p", "y": "q""#, r#""x": "q", "y": "p""#),
            (r#""q"}]"#, r#""q"}, null]"#),
            (r#""K""#, r#""k""#),
            (r#"{"K": null}"#, "{}"),
            (r#"\"n\""#, r#"\"N\""#),
            ("1.5", "1.6"),
        ];
        for (whole, damaged) in damage {
            assert!(compare(WRITTEN, &RETURNED.replace(whole, damaged)).is_err(), "{damaged}");
        }
    }

    #[test]
    fn a_key_without_a_column_is_a_loss() {
        let error = compare(&WRITTEN.replace(r#""x""#, r#""z": 0, "x""#), RETURNED).unwrap_err();
        assert_eq!(format!("{error:#}"), "`s`: [0]: z has no column");
    }
}
