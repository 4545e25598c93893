//! Values as the JSON that a person would write: a union is just its value, and a date is its text.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;

use super::{Decoded, Decoder, check_size, text};
use crate::avro::schema::{AvroSchema, Id, Kind, Logical};

pub fn write_json(input: &mut Decoder, schema: &AvroSchema, id: Id, out: &mut Vec<u8>) -> Decoded<()> {
    check_size(out)?;
    let node = &schema[id];
    input.value(|input| match &node.kind {
        Kind::Null => put(out, ()),
        Kind::Boolean => put(out, input.array()? != [0]),
        Kind::Int | Kind::Long => {
            let number = input.long()?;
            match node.logical().and_then(|logical| text::time(number, logical)) {
                Some(time) => put(out, time),
                None => put(out, number),
            }
        }
        Kind::Float => match f32::from_le_bytes(input.array()?) {
            real if real.is_finite() => put(out, real),
            real => put(out, non_finite(real.into())),
        },
        Kind::Double => match f64::from_le_bytes(input.array()?) {
            real if real.is_finite() => put(out, real),
            real => put(out, non_finite(real)),
        },
        Kind::String => put(out, String::from_utf8_lossy(input.bytes()?)),
        kind @ (Kind::Bytes | Kind::Fixed(_)) => match node.logical() {
            // In quotes, since Hive 4 takes a bare fraction through a double.
            Some(Logical::Decimal { scale, .. }) => put(out, text::decimal(input.content(kind)?, scale)?),
            _ => put(out, STANDARD.encode(input.content(kind)?)),
        },
        Kind::Enum(symbols) => put(out, input.one_of(symbols)?),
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

fn non_finite(real: f64) -> &'static str {
    match real {
        f64::INFINITY => "Infinity",
        f64::NEG_INFINITY => "-Infinity",
        _ => "NaN",
    }
}
