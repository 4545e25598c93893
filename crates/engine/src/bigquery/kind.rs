//! BigQuery's types.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Field;
use crate::schema::Scalar;

/// Digits in all, and after the point.
pub type Digits = (u8, u8);

pub const NUMERIC_DIGITS: Digits = (38, 9);
pub const BIGNUMERIC_DIGITS: Digits = (77, 38);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Int64,
    Float64,
    Bool,
    /// With its greatest length, if it has one.
    String(Option<u64>),
    Bytes(Option<u64>),
    Numeric(Option<Digits>),
    BigNumeric(Option<Digits>),
    Date,
    Time,
    /// A reading of a clock, in no zone.
    DateTime,
    /// An instant.
    Timestamp,
    Geography,
    Json,
    Interval,
    Range(Box<Kind>),
    Record(Vec<Field>),
}

impl Kind {
    pub const STRING: Kind = Kind::String(None);

    /// Takes either spelling, in any letter case. A range is one of dates, and a record has no fields yet.
    pub fn named(name: &str) -> Option<Kind> {
        Some(match name.trim().to_ascii_uppercase().as_str() {
            "INT64" | "INTEGER" => Kind::Int64,
            "FLOAT64" | "FLOAT" => Kind::Float64,
            "BOOL" | "BOOLEAN" => Kind::Bool,
            "STRING" => Kind::STRING,
            "BYTES" => Kind::Bytes(None),
            "NUMERIC" | "DECIMAL" => Kind::Numeric(None),
            "BIGNUMERIC" | "BIGDECIMAL" => Kind::BigNumeric(None),
            "DATE" => Kind::Date,
            "TIME" => Kind::Time,
            "DATETIME" => Kind::DateTime,
            "TIMESTAMP" => Kind::Timestamp,
            "GEOGRAPHY" => Kind::Geography,
            "JSON" => Kind::Json,
            "INTERVAL" => Kind::Interval,
            "RANGE" => Kind::Range(Box::new(Kind::Date)),
            "STRUCT" | "RECORD" => Kind::Record(Vec::new()),
            _ => return None,
        })
    }

    /// Its name in SQL, without parameters.
    pub fn word(&self) -> &'static str {
        match self {
            Kind::Int64 => "INT64",
            Kind::Float64 => "FLOAT64",
            Kind::Bool => "BOOL",
            Kind::String(_) => "STRING",
            Kind::Bytes(_) => "BYTES",
            Kind::Numeric(_) => "NUMERIC",
            Kind::BigNumeric(_) => "BIGNUMERIC",
            Kind::Date => "DATE",
            Kind::Time => "TIME",
            Kind::DateTime => "DATETIME",
            Kind::Timestamp => "TIMESTAMP",
            Kind::Geography => "GEOGRAPHY",
            Kind::Json => "JSON",
            Kind::Interval => "INTERVAL",
            Kind::Range(_) => "RANGE",
            Kind::Record(_) => "STRUCT",
        }
    }

    /// The name that the API gives back.
    pub(super) fn schema_word(&self) -> &'static str {
        match self {
            Kind::Int64 => "INTEGER",
            Kind::Float64 => "FLOAT",
            Kind::Bool => "BOOLEAN",
            Kind::Record(_) => "RECORD",
            other => other.word(),
        }
    }

    pub(super) fn digits(&self) -> Option<Digits> {
        match self {
            Kind::Numeric(digits) => Some(digits.unwrap_or(NUMERIC_DIGITS)),
            Kind::BigNumeric(digits) => Some(digits.unwrap_or(BIGNUMERIC_DIGITS)),
            _ => None,
        }
    }

    /// The type that holds every value of a Hive type. `timestamp` is the one for Hive's timestamp.
    pub(super) fn holding(scalar: Scalar, timestamp: Kind) -> Kind {
        match scalar {
            Scalar::Boolean => Kind::Bool,
            Scalar::TinyInt | Scalar::SmallInt | Scalar::Int | Scalar::BigInt => Kind::Int64,
            Scalar::Float | Scalar::Double => Kind::Float64,
            Scalar::Decimal { precision, scale } => {
                // The API wants a digit before the point.
                let digits = (precision.max(scale + 1), scale);
                match scale <= 9 && digits.0 - scale <= 29 {
                    true => Kind::Numeric(Some(digits).filter(|digits| *digits != NUMERIC_DIGITS)),
                    false => Kind::BigNumeric(Some(digits)),
                }
            }
            Scalar::String | Scalar::Varchar(_) => Kind::STRING,
            Scalar::Binary => Kind::Bytes(None),
            Scalar::Date => Kind::Date,
            Scalar::Timestamp => timestamp,
            Scalar::Instant => Kind::Timestamp,
        }
    }

    /// The nearest Hive type, whatever the handler. Types that Hive has nothing like are strings.
    pub(super) fn nearest_scalar(&self) -> Scalar {
        match (self, self.digits()) {
            (_, Some((precision @ ..=38, scale))) => Scalar::Decimal { precision, scale },
            (_, Some((precision, scale))) => {
                let room = 38_u8.saturating_sub(precision - scale);
                Scalar::Decimal { precision: 38, scale: scale.min(room.max(NUMERIC_DIGITS.1)) }
            }
            (Kind::Int64, _) => Scalar::BigInt,
            (Kind::Float64, _) => Scalar::Double,
            (Kind::Bool, _) => Scalar::Boolean,
            (Kind::Bytes(_), _) => Scalar::Binary,
            (Kind::Date, _) => Scalar::Date,
            (Kind::DateTime | Kind::Timestamp, _) => Scalar::Timestamp,
            _ => Scalar::String,
        }
    }
}

/// As SQL writes it, without the fields of a record.
impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.word())?;
        match self {
            Kind::String(Some(length)) | Kind::Bytes(Some(length)) => write!(out, "({length})"),
            Kind::Numeric(Some((precision, scale))) | Kind::BigNumeric(Some((precision, scale))) => {
                write!(out, "({precision}, {scale})")
            }
            Kind::Range(element) => write!(out, "<{element}>"),
            _ => Ok(()),
        }
    }
}
