//! Records as [`Value`]s, for the passes that shape them into rows, and rows as records.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use num_bigint::BigInt;

use super::{Decoded, Decoder, text, write_bytes, write_long};
use crate::avro::schema::{AvroSchema, AvroType, Id, Kind, Logical};
use crate::avro::unify::{VALUE_COLUMN, are_one_number, tag};
use crate::rows::{Number, Rounding, Size, Value, time};

/// A record as a table has it: a union is `{"tag_N": value}`, and a row that is no record is `{"value": row}`.
pub fn read_row(input: &mut Decoder, schema: &AvroSchema) -> Decoded<(Value, Size)> {
    let mut values = Values { schema, size: Size::default() };
    let row = values.read(input, schema.root)?;
    let is_record = matches!(schema[schema.root].kind, Kind::Record(_));
    Ok((if is_record { row } else { Value::Object(vec![(VALUE_COLUMN.to_owned(), row)]) }, values.size))
}

pub fn read_value(input: &mut Decoder, schema: &AvroSchema, id: Id) -> Decoded<Value> {
    Values { schema, size: Size::default() }.read(input, id)
}

struct Values<'a> {
    schema: &'a AvroSchema,
    size: Size,
}

impl Values<'_> {
    fn read(&mut self, input: &mut Decoder, id: Id) -> Decoded<Value> {
        self.size.add(1, 0)?;
        let schema = self.schema;
        input.value(|input| match &schema[id].kind {
            Kind::Union(branches) => {
                let branch = *input.one_of(branches)?;
                let value = self.read(input, branch)?;
                let members = schema.non_null(id);
                let is_struct = members.len() > 1 && !are_one_number(members.iter().map(|id| &schema[*id]));
                Ok(match members.iter().position(|member| *member == branch).filter(|_| is_struct) {
                    Some(index) => Value::Object(vec![(tag(index), value)]),
                    None => value,
                })
            }
            Kind::Array(item) => {
                let mut items = Vec::new();
                input.items(|input| self.read(input, *item).map(|value| items.push(value)))?;
                Ok(Value::Array(items))
            }
            Kind::Map(item) => {
                let mut entries = Vec::new();
                input.items(|input| {
                    let key = String::from_utf8_lossy(input.bytes()?).into_owned();
                    self.size.add(0, key.len())?;
                    self.read(input, *item).map(|value| entries.push((key, value)))
                })?;
                Ok(Value::Object(entries))
            }
            Kind::Record(fields) => {
                let members = fields.iter().map(|field| {
                    self.size.add(0, field.name.len())?;
                    Ok((field.name.clone(), self.read(input, field.type_id)?))
                });
                members.collect::<Decoded<_>>().map(Value::Object)
            }
            _ => {
                let leaf = read_leaf(input, &schema[id])?;
                if let Value::Number(text) | Value::String(text) = &leaf {
                    self.size.add(0, text.len())?;
                }
                Ok(leaf)
            }
        })
    }
}

/// A date or timestamp is its text, a decimal has every digit, and other bytes are base64.
pub(super) fn read_leaf(input: &mut Decoder, node: &AvroType) -> Decoded<Value> {
    // JSON has no NaN, but engines read "NaN" into a double.
    let real = |text: String, is_finite| {
        if is_finite { Value::Number(text) } else { Value::String(text.replace("inf", "Infinity")) }
    };
    Ok(match &node.kind {
        Kind::Boolean => Value::Boolean(input.array()? != [0]),
        Kind::Int | Kind::Long => {
            let number = input.long()?;
            let time = node.logical().and_then(|logical| text::time(number, logical));
            time.map_or_else(|| Value::Number(number.to_string()), Value::String)
        }
        Kind::Float => {
            input.array().map(f32::from_le_bytes).map(|it| real(format!("{it:?}"), it.is_finite()))?
        }
        Kind::Double => {
            input.array().map(f64::from_le_bytes).map(|it| real(format!("{it:?}"), it.is_finite()))?
        }
        Kind::String => Value::String(String::from_utf8_lossy(input.bytes()?).into_owned()),
        Kind::Enum(symbols) => Value::String(input.one_of(symbols)?.clone()),
        kind @ (Kind::Bytes | Kind::Fixed(_)) => match node.logical() {
            Some(Logical::Decimal { scale, .. }) => {
                Value::Number(text::decimal(input.content(kind)?, scale)?)
            }
            _ => Value::String(STANDARD.encode(input.content(kind)?)),
        },
        _ => Value::Null,
    })
}

/// Writes shaped rows, whose members are the fields of the schema in their order. Its only unions are `["null", T]`.
pub struct RowWriter<'a> {
    pub schema: &'a AvroSchema,
    /// Otherwise a text's own bytes are meant.
    pub bytes_are_base64: bool,
}

impl RowWriter<'_> {
    /// The error is the value that does not fit, and its type.
    pub fn write<'v>(&self, value: &'v Value, id: Id, out: &mut Vec<u8>) -> Result<(), (&'v Value, Id)> {
        match (&self.schema[id].kind, value) {
            (Kind::Union(_), Value::Null) => write_long(out, 0),
            (Kind::Union(branches), _) => {
                write_long(out, 1);
                self.write(value, *branches.get(1).ok_or((value, id))?, out)?;
            }
            (Kind::Record(fields), Value::Object(members)) if fields.len() == members.len() => {
                fields
                    .iter()
                    .zip(members)
                    .try_for_each(|(field, (_, member))| self.write(member, field.type_id, out))?;
            }
            (Kind::Array(item), Value::Array(items)) => {
                start_block(items.len(), out);
                items.iter().try_for_each(|value| self.write(value, *item, out))?;
                out.push(0);
            }
            (Kind::Map(item), Value::Object(entries)) => {
                start_block(entries.len(), out);
                for (key, value) in entries {
                    write_bytes(out, key.as_bytes());
                    self.write(value, *item, out)?;
                }
                out.push(0);
            }
            (Kind::Boolean, Value::Boolean(truth)) => out.push((*truth).into()),
            (_, Value::Number(text) | Value::String(text)) => {
                self.leaf(text, &self.schema[id], out).ok_or((value, id))?
            }
            (Kind::String, _) => write_bytes(out, value.to_string().as_bytes()),
            _ => return Err((value, id)),
        }
        Ok(())
    }

    /// The days or the fractions of a second since 1970, if the text is a whole number of those.
    pub fn ticks(text: &str, logical: Logical) -> Option<i64> {
        let (local, offset) = time::parse(text)?;
        let Some(unit) = logical.timestamp_unit() else {
            let is_midnight = local.as_hms_nano() == (0, 0, 0, 0);
            return is_midnight.then(|| local.unix_timestamp() / 86_400);
        };
        let (seconds, tick) =
            (local.unix_timestamp() - offset.whole_seconds(), 10_u32.pow(9 - unit.digits()));
        let ticks = seconds.checked_mul(unit.per_second())?.checked_add((local.nanosecond() / tick).into());
        ticks.filter(|_| local.nanosecond().is_multiple_of(tick))
    }

    fn leaf(&self, text: &str, node: &AvroType, out: &mut Vec<u8>) -> Option<()> {
        match (&node.kind, node.logical()) {
            (_, Some(Logical::Decimal { scale, .. })) => {
                let units = Number::parse(text)?.scaled(scale, Rounding::HalfUp)?;
                write_bytes(out, &BigInt::from(units).to_signed_bytes_be());
            }
            (_, Some(logical)) => write_long(out, RowWriter::ticks(text, logical)?),
            (Kind::Int | Kind::Long, _) => write_long(out, text.parse().ok()?),
            (Kind::Float, _) => out.extend(text.parse::<f32>().ok()?.to_le_bytes()),
            (Kind::Double, _) => out.extend(text.parse::<f64>().ok()?.to_le_bytes()),
            (Kind::Bytes, _) if self.bytes_are_base64 => {
                write_bytes(out, &STANDARD.decode(text).unwrap_or(text.into()))
            }
            (Kind::Bytes | Kind::String, _) => write_bytes(out, text.as_bytes()),
            _ => return None,
        }
        Some(())
    }
}

/// An empty array or map is only its end mark.
fn start_block(count: usize, out: &mut Vec<u8>) {
    if count > 0 {
        write_long(out, count as i64);
    }
}
