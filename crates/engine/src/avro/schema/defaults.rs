//! Whether a field's default is a value of its type, and which.

use serde_json::Value;

use super::{AvroField, AvroSchema, Id, Kind};
use crate::avro::datum::{write_bytes, write_long};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefaultFit {
    Absent,
    Valid,
    /// It fits a union's branch other than the first, which Avro allows only from 1.12.
    LaterBranch,
    Invalid,
}

/// A record's default may lean on those of its fields, which may lean on the record's again.
const MOST_STEPS: usize = 20_000;
const MOST_LEVELS: usize = 64;

impl AvroSchema {
    pub fn default_fit(&self, field: &AvroField) -> DefaultFit {
        let Some(default) = &field.default else { return DefaultFit::Absent };
        let fits = |branch: &Id| self.encode_default(*branch, default).is_some();
        match self.branches(field.type_id).iter().position(fits) {
            Some(0) => DefaultFit::Valid,
            Some(_) => DefaultFit::LaterBranch,
            None => DefaultFit::Invalid,
        }
    }

    /// The value in Avro's binary form, if it is of this type. In a union it must be of the first branch.
    pub fn encode_default(&self, id: Id, value: &Value) -> Option<Vec<u8>> {
        let mut encoder = Encoder { schema: self, out: Vec::new(), steps: 0 };
        encoder.value(id, value, 0).map(|()| encoder.out)
    }
}

struct Encoder<'a> {
    schema: &'a AvroSchema,
    out: Vec<u8>,
    steps: usize,
}

impl Encoder<'_> {
    fn value(&mut self, id: Id, value: &Value, level: usize) -> Option<()> {
        self.steps += 1;
        if self.steps > MOST_STEPS || level > MOST_LEVELS {
            return None;
        }
        let bytes =
            || value.as_str()?.chars().map(|point| u8::try_from(point).ok()).collect::<Option<Vec<u8>>>();
        let real =
            || value.as_f64().or_else(|| value.as_str()?.parse().ok().filter(|real: &f64| !real.is_finite()));
        let out = &mut self.out;
        match &self.schema[id].kind {
            Kind::Null => value.as_null()?,
            Kind::Boolean => out.push(value.as_bool()?.into()),
            Kind::Int => write_long(out, i32::try_from(value.as_i64()?).ok()?.into()),
            Kind::Long => write_long(out, value.as_i64()?),
            Kind::Float => out.extend((real()? as f32).to_le_bytes()),
            Kind::Double => out.extend(real()?.to_le_bytes()),
            Kind::Bytes => write_bytes(out, &bytes()?),
            Kind::String => write_bytes(out, value.as_str()?.as_bytes()),
            Kind::Fixed(size) => out.extend(bytes().filter(|bytes| bytes.len() == *size)?),
            Kind::Enum(symbols) => write_long(out, symbols.iter().position(|symbol| value == symbol)? as i64),
            Kind::Union(branches) => {
                out.push(0);
                self.value(*branches.first()?, value, level + 1)?;
            }
            Kind::Array(items) => {
                for item in value.as_array()? {
                    write_long(&mut self.out, 1);
                    self.value(*items, item, level + 1)?;
                }
                self.out.push(0);
            }
            Kind::Map(values) => {
                for (key, item) in value.as_object()? {
                    write_long(&mut self.out, 1);
                    write_bytes(&mut self.out, key.as_bytes());
                    self.value(*values, item, level + 1)?;
                }
                self.out.push(0);
            }
            Kind::Record(fields) => {
                let object = value.as_object()?;
                for field in fields {
                    self.value(
                        field.type_id,
                        object.get(&field.name).or(field.default.as_ref())?,
                        level + 1,
                    )?;
                }
            }
        }
        Some(())
    }
}
