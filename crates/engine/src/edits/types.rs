//! Types as the user writes them.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::error::Error;
use crate::schema::Scalar;

/// For a list to pick from. A `decimal` or `varchar` may have any other size.
pub const SUGGESTED_TYPES: [Scalar; 12] = [
    Scalar::String,
    Scalar::BigInt,
    Scalar::Int,
    Scalar::SmallInt,
    Scalar::TinyInt,
    Scalar::Double,
    Scalar::Float,
    Scalar::Decimal { precision: 18, scale: 4 },
    Scalar::Boolean,
    Scalar::Date,
    Scalar::Timestamp,
    Scalar::Varchar(255),
];

impl FromStr for Scalar {
    type Err = Error;

    fn from_str(text: &str) -> Result<Scalar, Error> {
        let compact =
            text.split_whitespace().collect::<String>().to_ascii_lowercase().replace("integer", "int");
        let sizes = |word: &str| compact.strip_prefix(word)?.strip_prefix('(')?.strip_suffix(')');
        let decimal = || {
            let sizes = sizes("decimal")?;
            let (precision, scale) = sizes.split_once(',').unwrap_or((sizes, "0"));
            let (precision, scale) = (precision.parse().ok()?, scale.parse().ok()?);
            ((1..=38).contains(&precision) && scale <= precision)
                .then_some(Scalar::Decimal { precision, scale })
        };
        let varchar = || sizes("varchar")?.parse().ok().filter(|length| *length > 0).map(Scalar::Varchar);
        let mut listed = SUGGESTED_TYPES.into_iter().chain([Scalar::Binary]);
        listed.find(|scalar| scalar.to_string() == compact).or_else(decimal).or_else(varchar).ok_or_else(|| {
            Error::Usage(format!(
                "{text:?} is not a type: use string, bigint, int, smallint, tinyint, double, float, boolean, date, \
                 timestamp, decimal(P,S) with at most 38 digits, or varchar(N) up to 65535"
            ))
        })
    }
}

impl Serialize for Scalar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Scalar, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl Scalar {
    /// The least and greatest value of an integer type.
    pub(crate) fn integer_range(self) -> Option<(i64, i64)> {
        match self {
            Scalar::TinyInt => Some((i8::MIN.into(), i8::MAX.into())),
            Scalar::SmallInt => Some((i16::MIN.into(), i16::MAX.into())),
            Scalar::Int => Some((i32::MIN.into(), i32::MAX.into())),
            Scalar::BigInt => Some((i64::MIN, i64::MAX)),
            _ => None,
        }
    }

    pub(crate) fn is_number(self) -> bool {
        self.integer_range().is_some()
            || matches!(self, Scalar::Float | Scalar::Double | Scalar::Decimal { .. })
    }

    pub(crate) fn is_text(self) -> bool {
        matches!(self, Scalar::String | Scalar::Varchar(_))
    }

    pub(crate) fn is_time(self) -> bool {
        matches!(self, Scalar::Date | Scalar::Timestamp)
    }
}
