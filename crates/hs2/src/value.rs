use std::fmt;

use jiff::civil::{Date, DateTime};

use crate::ColumnType;

/// One cell of a result.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Boolean(bool),
    /// Any of the four integer types.
    Integer(i64),
    /// A `double`, or a `float` as the server widened it.
    Double(f64),
    /// Kept as text, which holds all 38 digits.
    Decimal(String),
    /// `2024-01-31`.
    Date(String),
    /// `2024-01-31 10:00:00`, with a fraction where the server gives one.
    Timestamp(String),
    /// A `string`, `char` or `varchar`, or a type that has no other variant, such as an interval.
    Text(String),
    Binary(Vec<u8>),
    /// An array, map, struct or union, as the server prints it. This only resembles JSON: map keys and
    /// binary may be unquoted, and Spark does not escape strings.
    Nested(String),
}

impl Value {
    pub fn is_null(&self) -> bool {
        *self == Self::Null
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Boolean(value) = self { Some(*value) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Integer(value) = self { Some(*value) } else { None }
    }

    pub fn as_f64(&self) -> Option<f64> {
        if let Self::Double(value) = self { Some(*value) } else { None }
    }

    /// The text of any value that the server sends as text.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Decimal(text)
            | Self::Date(text)
            | Self::Timestamp(text)
            | Self::Text(text)
            | Self::Nested(text) => Some(text),
            _ => None,
        }
    }

    /// A decimal as its digits and its scale. Every one of up to 38 digits fits.
    ///
    /// ```
    /// assert_eq!(hs2::Value::Decimal("-12.50".into()).as_decimal(), Some((-1250, 2)));
    /// assert_eq!(hs2::Value::Decimal("1E-7".into()).as_decimal(), Some((1, 7)));
    /// ```
    pub fn as_decimal(&self) -> Option<(i128, i32)> {
        let Self::Decimal(text) = self else { return None };
        let (mantissa, exponent) = text.split_once('E').unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let scale = i32::try_from(fraction.len()).ok()?.checked_sub(exponent.parse().ok()?)?;
        Some((format!("{whole}{fraction}").parse().ok()?, scale))
    }

    pub fn as_date(&self) -> Option<Date> {
        if let Self::Date(text) = self { text.parse().ok() } else { None }
    }

    /// A timestamp, which has no zone.
    ///
    /// ```
    /// let time = hs2::Value::Timestamp("2024-01-31 10:00:00.25".into()).as_datetime().unwrap();
    /// assert_eq!((time.day(), time.millisecond()), (31, 250));
    /// ```
    pub fn as_datetime(&self) -> Option<DateTime> {
        if let Self::Timestamp(text) = self { text.parse().ok() } else { None }
    }

    pub(crate) fn from_text(text: String, kind: ColumnType) -> Self {
        match kind {
            ColumnType::Decimal => Self::Decimal(text),
            ColumnType::Date => Self::Date(text),
            ColumnType::Timestamp => Self::Timestamp(text),
            kind if kind.is_nested() => Self::Nested(text),
            _ => Self::Text(text),
        }
    }
}

/// NULL is `NULL`, and binary is hexadecimal.
///
/// ```
/// assert_eq!(hs2::Value::Double(f64::INFINITY).to_string(), "Infinity");
/// ```
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("NULL"),
            Self::Boolean(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Double(f64::INFINITY) => f.write_str("Infinity"),
            Self::Double(f64::NEG_INFINITY) => f.write_str("-Infinity"),
            Self::Double(value) => fmt::Debug::fmt(value, f),
            Self::Binary(bytes) => bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}")),
            Self::Decimal(text)
            | Self::Date(text)
            | Self::Timestamp(text)
            | Self::Text(text)
            | Self::Nested(text) => text.fmt(f),
        }
    }
}
