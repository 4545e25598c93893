//! What a type's numbers or bytes stand for.

use std::fmt;

use serde_json::Value;

use super::{AvroType, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logical {
    Decimal {
        precision: u32,
        scale: u32,
    },
    Date,
    TimeOfDay(Unit),
    Timestamp(Unit),
    /// A reading of a clock, in no zone.
    LocalTimestamp(Unit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Millis,
    Micros,
    Nanos,
}

/// A larger precision is taken for no decimal at all, so that no scale can make a number's text huge.
const MOST_DIGITS: u32 = 2000;

impl AvroType {
    /// One that is unknown, or does not suit its base type, counts for nothing, as the specification says.
    pub fn logical(&self) -> Option<Logical> {
        // Hive has written these numbers in quotes.
        let number = |value: &Value| {
            let number = value.as_u64().or_else(|| value.as_str()?.parse().ok())?;
            u32::try_from(number).ok()
        };
        Some(match (self.attributes.get("logicalType")?.as_str()?, &self.kind) {
            ("decimal", Kind::Bytes | Kind::Fixed(_)) => {
                let precision = number(self.attributes.get("precision")?)?;
                let scale = self.attributes.get("scale").map_or(Some(0), number)?;
                let is_valid = (1..=MOST_DIGITS).contains(&precision) && scale <= precision;
                return is_valid.then_some(Logical::Decimal { precision, scale });
            }
            ("date", Kind::Int) => Logical::Date,
            ("time-millis", Kind::Int) => Logical::TimeOfDay(Unit::Millis),
            ("time-micros", Kind::Long) => Logical::TimeOfDay(Unit::Micros),
            ("timestamp-millis", Kind::Long) => Logical::Timestamp(Unit::Millis),
            ("timestamp-micros", Kind::Long) => Logical::Timestamp(Unit::Micros),
            ("timestamp-nanos", Kind::Long) => Logical::Timestamp(Unit::Nanos),
            ("local-timestamp-millis", Kind::Long) => Logical::LocalTimestamp(Unit::Millis),
            ("local-timestamp-micros", Kind::Long) => Logical::LocalTimestamp(Unit::Micros),
            ("local-timestamp-nanos", Kind::Long) => Logical::LocalTimestamp(Unit::Nanos),
            _ => return None,
        })
    }

    /// Hive takes the scale from each file's own schema, and fails unless it is there as a number.
    pub fn states_scale(&self) -> bool {
        self.attributes.get("scale").is_some_and(Value::is_u64)
    }

    pub fn with_logical(mut self, logical: Logical) -> AvroType {
        let mut set = |key: &str, value: Value| self.attributes.insert(key.to_owned(), value);
        if let Logical::Decimal { precision, scale } = logical {
            set("logicalType", "decimal".into());
            set("precision", precision.into());
            set("scale", scale.into());
        } else {
            set("logicalType", logical.to_string().into());
        }
        self
    }
}

impl Logical {
    /// The unit of a count since 1970.
    pub fn timestamp_unit(self) -> Option<Unit> {
        match self {
            Logical::Timestamp(unit) | Logical::LocalTimestamp(unit) => Some(unit),
            _ => None,
        }
    }
}

impl Unit {
    pub fn digits(self) -> u32 {
        match self {
            Unit::Millis => 3,
            Unit::Micros => 6,
            Unit::Nanos => 9,
        }
    }

    pub fn per_second(self) -> i64 {
        10_i64.pow(self.digits())
    }

    pub fn word(self) -> &'static str {
        match self {
            Unit::Millis => "millis",
            Unit::Micros => "micros",
            Unit::Nanos => "nanos",
        }
    }
}

impl fmt::Display for Logical {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Logical::Decimal { precision, scale } => write!(out, "decimal({precision},{scale})"),
            Logical::Date => out.write_str("date"),
            Logical::TimeOfDay(unit) => write!(out, "time-{}", unit.word()),
            Logical::Timestamp(unit) => write!(out, "timestamp-{}", unit.word()),
            Logical::LocalTimestamp(unit) => write!(out, "local-timestamp-{}", unit.word()),
        }
    }
}
