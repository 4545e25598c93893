//! Values as the JSON that a person would write: a union is just its value, and a date is its text.

use std::io::Write;

use serde::Serialize;

use super::value::read_leaf;
use super::{Decoded, Decoder, check_size};
use crate::avro::schema::{AvroSchema, Id, Kind};

pub fn write_json(input: &mut Decoder, schema: &AvroSchema, id: Id, out: &mut Vec<u8>) -> Decoded<()> {
    check_size(out)?;
    let node = &schema[id];
    input.value(|input| match &node.kind {
        // The commonest values are written without being built.
        Kind::Int | Kind::Long if node.attributes.is_empty() => put(out, input.long()?),
        Kind::String => put(out, String::from_utf8_lossy(input.bytes()?)),
        Kind::Union(branches) => {
            input.one_of(branches).and_then(|branch| write_json(input, schema, *branch, out))
        }
        Kind::Array(items) => {
            out.push(b'[');
            input.items(|input| write_json(input, schema, *items, out).map(|()| out.push(b',')))?;
            close(out, b']')
        }
        Kind::Map(values) => {
            out.push(b'{');
            input.items(|input| {
                member(&String::from_utf8_lossy(input.bytes()?), input, schema, *values, out)
            })?;
            close(out, b'}')
        }
        Kind::Record(fields) => {
            out.push(b'{');
            fields.iter().try_for_each(|field| member(&field.name, input, schema, field.type_id, out))?;
            close(out, b'}')
        }
        _ => write!(out, "{}", read_leaf(input, node)?).map_err(|error| error.to_string()),
    })
}

fn member(key: &str, input: &mut Decoder, schema: &AvroSchema, id: Id, out: &mut Vec<u8>) -> Decoded<()> {
    put(out, key)?;
    out.push(b':');
    write_json(input, schema, id, out)?;
    out.push(b',');
    Ok(())
}

fn close(out: &mut Vec<u8>, bracket: u8) -> Decoded<()> {
    out.pop_if(|last| *last == b',');
    out.push(bracket);
    Ok(())
}

fn put(out: &mut Vec<u8>, value: impl Serialize) -> Decoded<()> {
    serde_json::to_writer(out, &value).map_err(|error| error.to_string())
}
