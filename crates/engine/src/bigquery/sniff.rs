//! Tells a BigQuery schema from JSON data, at next to no cost to JSON data.

use memchr::memmem;
use serde_json::Value;

use super::Kind;
use super::definition::{OWN_KEYS, field_list};
use crate::avro::container::Feed;
use crate::avro::survey::holds_several_values;
use crate::error::Error;
use crate::input::Input;
use crate::limits::MAX_DDL_BYTES;

/// A table's description, of up to 16 KiB, comes before its schema.
const HEAD_BYTES: usize = 20 << 10;

const OTHER_KEYS: [&str; 10] = [
    "policyTags",
    "dataPolicies",
    "dataPolicyList",
    "categories",
    "collation",
    "defaultValueExpression",
    "roundingMode",
    "timestampPrecision",
    "foreignTypeDefinition",
    "generatedColumn",
];

/// A file in a table's folder is never taken for one.
pub fn is_schema(input: &Input, feed: &mut Feed) -> Result<bool, Error> {
    if input.is_in_folder() {
        return Ok(false);
    }
    let fault = |cause| Error::in_file(&input.label, cause);
    let head = feed.peek(HEAD_BYTES).map_err(fault)?;
    let head = &head[..head.len().min(HEAD_BYTES)];
    if head.starts_with(b"Obj") || holds_several_values(head) || !names_a_type(head) {
        return Ok(false);
    }
    let whole = feed.peek(MAX_DDL_BYTES + 1).map_err(fault)?;
    let whole = whole.strip_prefix("\u{feff}".as_bytes()).unwrap_or(whole);
    Ok(whole.len() <= MAX_DDL_BYTES && serde_json::from_slice(whole).is_ok_and(|json| holds_fields(&json)))
}

fn names_a_type(head: &[u8]) -> bool {
    memmem::find_iter(head, b"\"type\"").any(|at| {
        let value = head[at..].split(|byte| *byte == b'"').nth(3).unwrap_or_default();
        Kind::named(&String::from_utf8_lossy(value)).is_some()
    })
}

/// A schema with a few misspelt types still is one, so that they are reported.
fn holds_fields(document: &Value) -> bool {
    let is_field = |field: &Value| {
        let is_known = |key: &String| OWN_KEYS.iter().chain(&OTHER_KEYS).any(|known| known == key);
        let has_mode = field["mode"].is_string() && field["type"].as_str().and_then(Kind::named).is_some();
        field["name"].is_string()
            && (has_mode || field.as_object().is_some_and(|keys| keys.keys().all(is_known)))
    };
    let holds_nothing_else = document.as_object().is_none_or(|members| members.len() == 1);
    let is_table = document["tableReference"].is_object() || document["kind"] == "bigquery#table";
    field_list(document).is_some_and(|fields| {
        let typed = fields.iter().filter_map(|field| Kind::named(field["type"].as_str()?)).count();
        is_table || (holds_nothing_else && fields.iter().all(is_field) && typed * 2 >= fields.len())
    })
}
