//! How a view reaches the members of an object.
//!
//! `json_tuple` reaches any key, but needs a lateral view, and each one doubles the time that Hive takes to plan a
//! query: 16 take many seconds and 30 many minutes. `get_json_object` needs none, but reaches only plain keys.

use crate::path::Segment;
use crate::render::sql;
use crate::schema::{Field, Node, Type};

/// Besides the one or two that open the line itself.
pub const NESTED_LATERAL_VIEWS: usize = 7;

/// What an odd key is renamed to, for `get_json_object` to reach it.
const STAND_IN: &str = "odd_key";

/// How much an object gains from a lateral view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Its keys are plain, so it only makes the script shorter.
    Brevity,
    /// Each odd key would have to be renamed first.
    OddKeys,
    /// There is no other way in.
    Essential,
}

/// An SQL expression for JSON text, and plain keys that lead further into it.
#[derive(Clone)]
pub struct Text {
    json: String,
    keys: String,
}

impl Text {
    pub fn new(json: impl Into<String>) -> Text {
        Text { json: json.into(), keys: String::new() }
    }

    pub fn expression(&self) -> String {
        if self.keys.is_empty() {
            self.json.clone()
        } else {
            format!("get_json_object({}, '${}')", self.json, self.keys)
        }
    }

    /// A member of an object whose [`need`] is not essential.
    pub fn member(&self, key: &str) -> Text {
        if is_plain(key) {
            return Text { json: self.json.clone(), keys: format!("{}.{key}", self.keys) };
        }
        // The functions give compact JSON, in which a quote after { or , cannot lie inside a string.
        let pattern = sql::literal(&format!(r#"(?<=[{{,])"\Q{key}\E":"#));
        Text::new(format!("regexp_replace({}, {pattern}, '\"{STAND_IN}\":')", self.expression()))
            .member(STAND_IN)
    }
}

pub fn need(fields: &[Field]) -> Need {
    let need = |field: &Field| match &field.key {
        Segment::Key(key) if key == STAND_IN => Need::Essential,
        Segment::Key(key) if is_plain(key) => Need::Brevity,
        // Renaming would also change a key of the same name deeper down, which only a scalar cannot mind.
        Segment::Key(key) if can_be_renamed(key) && matches!(field.node.data_type, Type::Scalar(_)) => {
            Need::OddKeys
        }
        _ => Need::Essential,
    };
    fields.iter().map(need).max().unwrap_or(Need::Brevity)
}

/// The least need that still earns a lateral view, so that all objects with that need can have one.
pub fn threshold(fields: &[&Field]) -> Need {
    let mut needs = Vec::new();
    fields.iter().for_each(|field| add_needs(&field.node, &mut needs));
    let fits = |least: &Need| needs.iter().filter(|need| *need >= least).count() <= NESTED_LATERAL_VIEWS;
    [Need::Brevity, Need::OddKeys].into_iter().find(fits).unwrap_or(Need::Essential)
}

fn add_needs(node: &Node, needs: &mut Vec<Need>) {
    if let Type::Struct(fields) = &node.data_type {
        needs.push(need(fields));
        fields.iter().for_each(|field| add_needs(&field.node, needs));
    }
}

fn is_plain(key: &str) -> bool {
    !key.is_empty() && key.chars().all(|character| sql::is_word_character(character) || character == '-')
}

/// The key is written the same way in any JSON, and cannot be mistaken for what follows a string.
fn can_be_renamed(key: &str) -> bool {
    let is_literal =
        |character: char| character == ' ' || (character.is_ascii_graphic() && !"\"\\/".contains(character));
    !key.is_empty() && key.chars().all(is_literal) && !key.starts_with([':', ',', '}', ']'])
}
