use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result};
use hs2::Value;
use serde_json::value::RawValue;

/// A JSON value whose numbers keep every digit. It is parsed by serde_json, never by the scanner
/// under test.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Json {
    Null,
    Boolean(bool),
    /// As it was written.
    Number(String),
    String(String),
    Array(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

impl Json {
    pub fn parse(text: &str) -> Result<Self> {
        serde_json::from_str(text).and_then(Self::from_raw).with_context(|| format!("not JSON: {text}"))
    }

    /// The member `key` of an object. An absent one is null, as it is to the engines.
    pub fn get(&self, key: &str) -> &Self {
        match self {
            Self::Object(members) => members.get(key).unwrap_or(&Self::Null),
            _ => &Self::Null,
        }
    }

    pub(crate) fn from_raw(raw: &RawValue) -> serde_json::Result<Self> {
        let text = raw.get();
        Ok(match text.as_bytes()[0] {
            b'n' => Self::Null,
            b't' | b'f' => Self::Boolean(text == "true"),
            b'"' => Self::String(serde_json::from_str(text)?),
            b'[' => {
                let elements: Vec<&RawValue> = serde_json::from_str(text)?;
                Self::Array(elements.into_iter().map(Self::from_raw).collect::<Result<_, _>>()?)
            }
            b'{' => {
                let members: BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
                let members = members.into_iter().map(|(key, raw)| Ok((key, Self::from_raw(raw)?)));
                Self::Object(members.collect::<serde_json::Result<_>>()?)
            }
            _ => Self::Number(text.to_owned()),
        })
    }

    /// Dates and timestamps become strings, and binary becomes a string of hexadecimal digits.
    pub(crate) fn from_cell(cell: Value) -> Result<Self> {
        Ok(match cell {
            Value::Null => Self::Null,
            Value::Boolean(value) => Self::Boolean(value),
            Value::Integer(_) | Value::Double(_) | Value::Decimal(_) => Self::Number(cell.to_string()),
            Value::Nested(text) => Self::parse(&text)?,
            _ => Self::String(cell.to_string()),
        })
    }
}

/// Compact JSON text, with keys in sorted order.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let string = |text: &str| serde_json::Value::from(text).to_string();
        match self {
            Self::Null => f.write_str("null"),
            Self::Boolean(value) => value.fmt(f),
            Self::Number(text) => f.write_str(text),
            Self::String(text) => f.write_str(&string(text)),
            Self::Array(elements) => {
                write!(f, "[{}]", elements.iter().map(Self::to_string).collect::<Vec<_>>().join(","))
            }
            Self::Object(members) => {
                let members = members.iter().map(|(key, value)| format!("{}:{value}", string(key)));
                write!(f, "{{{}}}", members.collect::<Vec<_>>().join(","))
            }
        }
    }
}
