use std::fmt;

use crate::wire;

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
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("NULL"),
            Self::Boolean(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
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

/// A column of a result. For `SELECT *`, Hive's name for it is `table.column`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    pub name: String,
    pub kind: ColumnType,
}

impl Column {
    pub(crate) fn from_wire(column: wire::ColumnDescription) -> Self {
        let entry = column.description.entries.into_iter().next().and_then(|entry| entry.primitive);
        let kind = entry.map_or(ColumnType::Other, |entry| ColumnType::from_id(entry.type_id));
        Self { name: wire::text(column.name), kind }
    }
}

/// The outermost type of a column. The server does not say what a nested type holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnType {
    Boolean,
    TinyInt,
    SmallInt,
    Int,
    BigInt,
    Float,
    Double,
    Decimal,
    String,
    Char,
    Varchar,
    Binary,
    Date,
    Timestamp,
    Array,
    Map,
    Struct,
    Union,
    /// The type of a bare `NULL`.
    Null,
    Other,
}

impl ColumnType {
    pub fn is_nested(self) -> bool {
        matches!(self, Self::Array | Self::Map | Self::Struct | Self::Union)
    }

    fn from_id(id: i32) -> Self {
        match id {
            0 => Self::Boolean,
            1 => Self::TinyInt,
            2 => Self::SmallInt,
            3 => Self::Int,
            4 => Self::BigInt,
            5 => Self::Float,
            6 => Self::Double,
            7 => Self::String,
            8 => Self::Timestamp,
            9 => Self::Binary,
            10 => Self::Array,
            11 => Self::Map,
            12 => Self::Struct,
            13 => Self::Union,
            15 => Self::Decimal,
            16 => Self::Null,
            17 => Self::Date,
            18 => Self::Varchar,
            19 => Self::Char,
            _ => Self::Other,
        }
    }
}
