//! One JSON value, with its numbers as they are written.

use std::fmt;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::path::Segment;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Null,
    Boolean(bool),
    Number(String),
    String(String),
    Array(Vec<Value>),
    Object(Vec<(String, Value)>),
}

impl Value {
    /// The member or element that a key or position names. Of repeated keys the last counts, as in every engine.
    pub(super) fn get(&self, segment: &Segment) -> &Value {
        let found = match (self, segment) {
            (Value::Object(members), Segment::Key(key)) => {
                members.iter().rfind(|(name, _)| name == key).map(|(_, value)| value)
            }
            (Value::Array(elements), Segment::Position(position)) => elements.get(*position as usize),
            _ => None,
        };
        found.unwrap_or(&Value::Null)
    }

    /// As it lies in a `string` column: a string as itself, and anything else as JSON.
    pub fn text(&self) -> String {
        match self {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }
    }

    /// The start of its JSON, for a message.
    pub(crate) fn excerpt(&self) -> String {
        const LENGTH: usize = 60;
        let json = self.to_string();
        if json.len() <= LENGTH { json } else { format!("{}…", &json[..json.floor_char_boundary(LENGTH)]) }
    }
}

/// Answers as [`Value::get`] does, but in constant time, for a value that is asked once for each column.
pub(super) struct Lookup<'a> {
    value: &'a Value,
    by_key: Option<HashMap<&'a str, &'a Value>>,
}

impl<'a> Lookup<'a> {
    pub fn new(value: &'a Value) -> Lookup<'a> {
        /// Searching fewer members costs less than hashing them.
        const MANY_MEMBERS: usize = 100;
        let by_key = match value {
            Value::Object(members) if members.len() >= MANY_MEMBERS => {
                Some(members.iter().map(|(key, member)| (key.as_str(), member)).collect())
            }
            _ => None,
        };
        Lookup { value, by_key }
    }

    pub fn get(&self, segment: &Segment) -> &'a Value {
        match (&self.by_key, segment) {
            (Some(by_key), Segment::Key(key)) => by_key.get(key.as_str()).unwrap_or(&&Value::Null),
            _ => self.value.get(segment),
        }
    }
}

/// Compact JSON.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index: usize| if index == 0 { "" } else { "," };
        let quoted = |text: &str| serde_json::Value::from(text);
        match self {
            Value::Null => out.write_str("null"),
            Value::Boolean(value) => write!(out, "{value}"),
            Value::Number(text) => out.write_str(text),
            Value::String(text) => write!(out, "{}", quoted(text)),
            Value::Array(elements) => {
                out.write_str("[")?;
                for (index, element) in elements.iter().enumerate() {
                    write!(out, "{}{element}", comma(index))?;
                }
                out.write_str("]")
            }
            Value::Object(members) => {
                out.write_str("{")?;
                for (index, (key, value)) in members.iter().enumerate() {
                    write!(out, "{}{}:{value}", comma(index), quoted(key))?;
                }
                out.write_str("}")
            }
        }
    }
}
