//! A row of the source's columns as a row of the BigQuery table.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::avro::{self, Purpose};
use super::field::Origin;
use super::{Field, Kind};
use crate::rows::Value;
use crate::settings::Conversion;

/// A load job may pass a bare number through a double, which holds integers up to this.
const EXACT_IN_DOUBLE: u64 = 1 << 53;

/// `2024-01-02 03:04:05.123456`.
const MICROSECOND_TEXT_LENGTH: usize = 26;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reshaping {
    pub(super) fields: Vec<Field>,
    pub(super) to: Conversion,
    /// Otherwise a text's own bytes are meant.
    pub(super) bytes_are_base64: bool,
}

impl Reshaping {
    pub fn avro_schema(&self) -> Option<String> {
        (self.to == Conversion::Avro)
            .then(|| avro::schema(&self.fields, Purpose::Loading).to_json().to_string())
    }

    /// `row` is a shaped one, with a member for each column. The error says what BigQuery cannot hold.
    pub fn apply(&self, row: Value) -> Result<Value, String> {
        self.record(&self.fields, members(row))
    }

    fn record(&self, fields: &[Field], values: Vec<Value>) -> Result<Value, String> {
        let mut members = Vec::new();
        for (field, value) in fields.iter().zip(values) {
            // JSON leaves out what is NULL, since BigQuery refuses null for a repeated field.
            if value != Value::Null || self.to == Conversion::Avro {
                members.push((field.name.clone(), self.field(field, value)?));
            }
        }
        Ok(Value::Object(members))
    }

    fn field(&self, field: &Field, value: Value) -> Result<Value, String> {
        let elements: Result<Vec<Value>, String> = match value {
            Value::Null => return Ok(Value::Null),
            value if !field.is_repeated() => return self.single(field, value),
            Value::Object(entries) => entries
                .into_iter()
                .map(|(key, value)| self.record(field.fields(), vec![Value::String(key), value]))
                .collect(),
            array => members(array).into_iter().map(|element| self.single(field, element)).collect(),
        };
        elements.map(Value::Array)
    }

    fn single(&self, field: &Field, value: Value) -> Result<Value, String> {
        let is_json = self.to == Conversion::JsonLines;
        Ok(match (field.origin, &field.kind, value) {
            (Origin::Wrapper, _, value) => self.record(field.fields(), vec![value])?,
            (_, _, Value::Null) => {
                return Err(format!("{} has a NULL element, which BigQuery does not hold", field.source));
            }
            (Origin::Text, _, value) if field.keeps_nulls => Value::String(value.to_string()),
            (Origin::Text, _, value) => Value::String(without_absent(value).to_string()),
            (_, Kind::Record(fields), value) => self.record(fields, members(value))?,
            (_, Kind::Timestamp | Kind::DateTime, Value::String(time))
                if time.len() > MICROSECOND_TEXT_LENGTH =>
            {
                return Err(format!(
                    "{time} in {} has more digits than BigQuery's microseconds",
                    field.source
                ));
            }
            (_, Kind::Int64, Value::Number(text))
                if text.parse().is_ok_and(|it: i64| it.unsigned_abs() < EXACT_IN_DOUBLE) =>
            {
                Value::Number(text)
            }
            (_, Kind::Int64 | Kind::Numeric(_) | Kind::BigNumeric(_), Value::Number(text)) => {
                Value::String(text)
            }
            (_, Kind::Float64, Value::Number(text))
                if !text.ends_with(|last: char| last.is_ascii_digit()) =>
            {
                Value::String(text)
            }
            (_, Kind::Bytes(_), Value::String(text)) if is_json && !self.bytes_are_base64 => {
                Value::String(STANDARD.encode(text))
            }
            (_, Kind::Json, Value::String(text)) => {
                match serde_json::from_str::<serde::de::IgnoredAny>(&text) {
                    // A JSON column takes the value itself, so its text is written as a number's is, with no quotes.
                    Ok(_) if is_json => Value::Number(text.replace(['\n', '\r'], " ")),
                    Err(_) if !is_json => Value::String(Value::String(text).to_string()),
                    _ => Value::String(text),
                }
            }
            (_, _, value) => value,
        })
    }
}

fn members(container: Value) -> Vec<Value> {
    match container {
        Value::Array(elements) => elements,
        Value::Object(members) => members.into_iter().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    }
}

/// A shaped row has a NULL for every key that its record lacks.
fn without_absent(value: Value) -> Value {
    match value {
        Value::Array(elements) => Value::Array(elements.into_iter().map(without_absent).collect()),
        Value::Object(members) => {
            let present = members.into_iter().filter(|(_, value)| *value != Value::Null);
            Value::Object(present.map(|(key, value)| (key, without_absent(value))).collect())
        }
        other => other,
    }
}
