//! BigQuery's fields as Avro: the reader schema of the legacy handler, and the schema of converted files.

use serde_json::Value;

use super::{Field, Kind};
use crate::avro::schema::{self, AvroField, AvroSchema, AvroType, Id, Logical, Unit};
use crate::schema::Scalar;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// For Hive to read what the Storage API sends.
    Reading,
    /// For a load job.
    Loading,
}

/// Every field is nullable and has a default, since the rows lack the columns that a query prunes.
pub fn schema(fields: &[Field], purpose: Purpose) -> AvroSchema {
    let mut builder = Builder { schema: AvroSchema::default(), purpose, records: 0 };
    let root = builder.record("__root__".to_owned(), fields);
    builder.schema.root = root;
    builder.schema
}

/// A field's type in a few words.
pub fn describe(field: &Field) -> String {
    let single =
        leaf(&field.kind, Purpose::Reading).map_or("record".to_owned(), |leaf| match leaf.logical() {
            Some(logical) => format!("{} ({logical})", leaf.kind.word()),
            None => leaf.kind.word().to_owned(),
        });
    if field.is_repeated() { format!("array<{single}>") } else { single }
}

struct Builder {
    schema: AvroSchema,
    purpose: Purpose,
    records: usize,
}

impl Builder {
    fn record(&mut self, name: String, fields: &[Field]) -> Id {
        let fields = fields.iter().map(|field| self.field(field)).collect();
        self.schema.add(AvroType::named(schema::Kind::Record(fields), name))
    }

    fn field(&mut self, field: &Field) -> AvroField {
        let mut id = match leaf(&field.kind, self.purpose) {
            Some(leaf) => self.schema.add(leaf),
            None => {
                // These are BigQuery's own names for records, which Avro 1.7.7 compares.
                self.records += 1;
                self.record(format!("__s_{}", self.records - 1), &field.members())
            }
        };
        if field.is_repeated() {
            id = self.schema.add(schema::Kind::Array(id));
        }
        let null = self.schema.add(schema::Kind::Null);
        let type_id = self.schema.add(schema::Kind::Union(vec![null, id]));
        AvroField { name: field.name.clone(), type_id, default: Some(Value::Null), ..AvroField::default() }
    }
}

/// A record or a range has none.
fn leaf(kind: &Kind, purpose: Purpose) -> Option<AvroType> {
    use schema::Kind::{Boolean, Bytes, Double, Int, Long, String};
    let (base, logical) = match (kind, kind.nearest_scalar()) {
        (Kind::Record(_) | Kind::Range(_), _) => return None,
        (_, Scalar::Decimal { precision, scale }) => {
            (Bytes, Some(Logical::Decimal { precision: precision.into(), scale: scale.into() }))
        }
        (Kind::Int64, _) => (Long, None),
        (Kind::Float64, _) => (Double, None),
        (Kind::Bool, _) => (Boolean, None),
        (Kind::Bytes(_), _) => (Bytes, None),
        (Kind::Date, _) => (Int, Some(Logical::Date)),
        (Kind::Time, _) => (Long, Some(Logical::TimeOfDay(Unit::Micros))),
        (Kind::Timestamp, _) => (Long, Some(Logical::Timestamp(Unit::Micros))),
        (Kind::DateTime, _) if purpose == Purpose::Loading => {
            (Long, Some(Logical::LocalTimestamp(Unit::Micros)))
        }
        _ => (String, None),
    };
    Some(logical.into_iter().fold(base.into(), AvroType::with_logical))
}
