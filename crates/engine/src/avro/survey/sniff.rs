//! Tells Avro files and Avro schemas from JSON data, at next to no cost to JSON data.

use memchr::memmem;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::avro::container::{Feed, MAGIC};
use crate::avro::schema::document;
use crate::error::Error;
use crate::input::Input;
use crate::limits::MAX_AVRO_SCHEMA_BYTES;
use crate::settings::InputKind;

const HEAD_BYTES: usize = 16 << 10;

/// The start of any schema of a named type has one of these, also where its quotes are escaped.
const SIGNS: [&[u8]; 6] = [b"\"fields", b"\"record", b"\"symbols", b"\"fixed", b"\"doc", b"/*"];

pub fn is_container(input: &Input, feed: &mut Feed) -> Result<bool, Error> {
    Ok(feed.peek(MAGIC.len()).map_err(|cause| Error::in_file(&input.label, cause))?.starts_with(MAGIC))
}

pub fn kind_of(input: &Input, feed: &mut Feed) -> Result<InputKind, Error> {
    let fault = |cause| Error::in_file(&input.label, cause);
    if is_container(input, feed)? {
        return Ok(InputKind::Avro);
    }
    // The name decides only what content cannot: a broken schema, or one such as "int".
    let is_named_so = input.file_name().is_some_and(|name| name.ends_with(".avsc"));
    let head = feed.peek(HEAD_BYTES).map_err(fault)?;
    let head = &head[..head.len().min(HEAD_BYTES)];
    let has_sign = || is_named_so || SIGNS.iter().any(|sign| memmem::find(head, sign).is_some());
    if head.is_empty() || holds_several_values(head) || !has_sign() {
        return Ok(InputKind::Json);
    }
    let whole = feed.peek(MAX_AVRO_SCHEMA_BYTES + 1).map_err(fault)?;
    let is_schema =
        match (whole.len() <= MAX_AVRO_SCHEMA_BYTES).then(|| document(&String::from_utf8_lossy(whole))) {
            Some(Ok(value)) => {
                defines_a_type(&value) || is_named_so && (!value.is_object() || value.get("type").is_some())
            }
            _ => is_named_so,
        };
    Ok(if is_schema { InputKind::AvroSchema } else { InputKind::Json })
}

pub fn holds_several_values(head: &[u8]) -> bool {
    let mut values = serde_json::Deserializer::from_slice(head).into_iter::<IgnoredAny>();
    values.next().is_some_and(|first| first.is_ok())
        && head[values.byte_offset()..].trim_ascii_start().first().is_some_and(|next| b"{[".contains(next))
}

fn defines_a_type(value: &Value) -> bool {
    if let Value::Array(branches) = value {
        return branches.iter().any(defines_a_type)
            && branches.iter().all(|branch| branch.is_string() || defines_a_type(branch));
    }
    value["name"].is_string()
        && match value["type"].as_str() {
            Some("record" | "error") => {
                value["fields"].as_array().is_some_and(|all| all.iter().all(Value::is_object))
            }
            Some("enum") => value["symbols"].is_array(),
            Some("fixed") => value["size"].is_number(),
            _ => false,
        }
}
