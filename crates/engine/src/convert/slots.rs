//! Where each JSON value goes in an Avro record, for writing one as it is scanned.

use hashbrown::HashMap;

use crate::avro::schema::{AvroSchema, Id, Kind, Logical};
use crate::path::{Path, Segment};
use crate::plan::{Column, SqlType};
use crate::rows::Value;
use crate::scan::key_text;
use crate::schema::Scalar;

pub struct Slots {
    pub schema: AvroSchema,
    pub row: Slot,
}

pub enum Slot {
    /// `id` is its nullable type. A `string` takes any value, with objects and arrays as JSON text.
    Scalar {
        scalar: Scalar,
        id: Id,
        time: Option<Logical>,
    },
    Array(Box<Slot>),
    Map(Box<Slot>),
    Record(Record),
    /// Inside such JSON text.
    InText,
    /// Under a key that has no column.
    Skipped,
}

pub struct Record {
    /// Each with its key as JSON usually spells it.
    fields: Vec<(Vec<u8>, Slot)>,
    by_key: HashMap<String, usize>,
}

impl Slots {
    /// None if a column is changed, lifted, repeated, or comes from a position and not a key.
    pub fn new(columns: &[Column], schema: &AvroSchema) -> Option<Slots> {
        let row = Slot::Record(Record::new(columns, &Path::default(), schema, schema.root)?);
        Some(Slots { schema: schema.clone(), row })
    }
}

impl Slot {
    fn new(sql_type: &SqlType, path: &Path, schema: &AvroSchema, id: Id) -> Option<Slot> {
        let plain = *schema.non_null(id).first()?;
        let inner =
            |sql_type, segment, id: &Id| Slot::new(sql_type, &path.child(segment), schema, *id).map(Box::new);
        Some(match (sql_type, &schema[plain].kind) {
            (SqlType::JsonText, _) => Slot::Scalar { scalar: Scalar::String, id, time: None },
            (SqlType::Scalar(scalar), _) => {
                let time =
                    schema[plain].logical().filter(|_| matches!(scalar, Scalar::Date | Scalar::Timestamp));
                Slot::Scalar { scalar: *scalar, id, time }
            }
            (SqlType::Array(items), Kind::Array(id)) => Slot::Array(inner(items, Segment::Element, id)?),
            (SqlType::Map(values), Kind::Map(id)) => Slot::Map(inner(values, Segment::AnyKey, id)?),
            (SqlType::Struct(fields), Kind::Record(_)) => {
                Slot::Record(Record::new(fields, path, schema, plain)?)
            }
            _ => return None,
        })
    }
}

impl Record {
    fn new(columns: &[Column], parent: &Path, schema: &AvroSchema, id: Id) -> Option<Record> {
        let mut record = Record { fields: Vec::new(), by_key: HashMap::default() };
        for (column, field) in columns.iter().zip(schema[id].fields()) {
            let Some((Segment::Key(key), above)) = column.source.segments().split_last() else { return None };
            let is_repeated = record.by_key.insert(key.clone(), record.fields.len()).is_some();
            if is_repeated || above != parent.segments() || column.change.is_some() {
                return None;
            }
            let slot = Slot::new(&column.sql_type, &column.source, schema, field.type_id)?;
            record.fields.push((Value::String(key.clone()).to_string().into_bytes(), slot));
        }
        Some(record)
    }

    pub fn len(&self) -> usize {
        self.fields.len()
    }

    /// `token` is the key with its quotes. Keys mostly come in order, so the `expected` field is tried first.
    pub fn find(&self, token: &[u8], expected: usize) -> Option<(usize, &Slot)> {
        let index = match self.fields.get(expected) {
            Some((spelled, _)) if spelled == token => expected,
            _ => *self.by_key.get(&*key_text(token))?,
        };
        Some((index, &self.fields[index].1))
    }
}
