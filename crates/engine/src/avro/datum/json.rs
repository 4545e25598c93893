//! Values as the JSON that a person would write: a union is just its value, and a date is its text.

use std::io::Write;

use serde::Serialize;

use super::value::read_leaf;
use super::{Decoded, Decoder, check_size};
use crate::avro::schema::{AvroSchema, Id, Kind};
use crate::rows::Value;

pub fn write_json(input: &mut Decoder, schema: &AvroSchema, id: Id, out: &mut Vec<u8>) -> Decoded<()> {
    let node = &schema[id];
    input.value(|input| match &node.kind {
        // The commonest values are written without being built.
        Kind::Null => put(out, ()),
        Kind::Boolean => put(out, input.array()? != [0]),
        Kind::Int | Kind::Long if node.attributes.is_empty() => put(out, input.long()?),
        Kind::Double
            if input.rest.first_chunk().is_some_and(|bytes| f64::from_le_bytes(*bytes).is_finite()) =>
        {
            put(out, f64::from_le_bytes(input.array()?))
        }
        Kind::String => string(input.bytes()?, out),
        Kind::Union(branches) => {
            input.one_of(branches).and_then(|branch| write_json(input, schema, *branch, out))
        }
        Kind::Array(items) => {
            out.push(b'[');
            input.items(|input| item(input, schema, *items, out))?;
            close(out, b']')
        }
        Kind::Map(values) => {
            out.push(b'{');
            input.items(|input| member(input.bytes()?, input, schema, *values, out))?;
            close(out, b'}')
        }
        Kind::Record(fields) => {
            out.push(b'{');
            fields
                .iter()
                .try_for_each(|field| member(field.name.as_bytes(), input, schema, field.type_id, out))?;
            close(out, b'}')
        }
        _ => match read_leaf(input, node)? {
            Value::String(text) => string(text.as_bytes(), out),
            other => write!(out, "{other}").map_err(|error| error.to_string()),
        },
    })
}

fn member(key: &[u8], input: &mut Decoder, schema: &AvroSchema, id: Id, out: &mut Vec<u8>) -> Decoded<()> {
    string(key, out)?;
    out.push(b':');
    item(input, schema, id, out)
}

fn item(input: &mut Decoder, schema: &AvroSchema, id: Id, out: &mut Vec<u8>) -> Decoded<()> {
    write_json(input, schema, id, out)?;
    out.push(b',');
    check_size(out)
}

fn close(out: &mut Vec<u8>, bracket: u8) -> Decoded<()> {
    out.pop_if(|last| *last == b',');
    out.push(bracket);
    Ok(())
}

fn string(bytes: &[u8], out: &mut Vec<u8>) -> Decoded<()> {
    // With no early exit, the test runs on many bytes at once.
    let is_special = |byte: &u8| (*byte < b' ') | (*byte >= 0x80) | (*byte == b'"') | (*byte == b'\\');
    if bytes.iter().fold(false, |any, byte| any | is_special(byte)) {
        return match simdutf8::basic::from_utf8(bytes) {
            Ok(text) => put(out, text),
            Err(_) => put(out, String::from_utf8_lossy(bytes)),
        };
    }
    out.push(b'"');
    out.extend_from_slice(bytes);
    out.push(b'"');
    Ok(())
}

fn put(out: &mut Vec<u8>, value: impl Serialize) -> Decoded<()> {
    serde_json::to_writer(out, &value).map_err(|error| error.to_string())
}
