use crate::wire;

/// A column of a result. For `SELECT *`, Hive's name for it is `table.column`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    pub name: String,
    pub kind: ColumnType,
    /// The digits of a `decimal`, or the length of a `char` or `varchar`.
    pub size: Option<i32>,
    /// The digits of a `decimal` after its point.
    pub scale: Option<i32>,
    pub comment: Option<String>,
}

impl Column {
    /// The type as SQL spells it, such as `decimal(10,2)`. A nested type has only its first word.
    pub fn type_name(&self) -> String {
        let name = format!("{:?}", self.kind).to_lowercase();
        match (self.size, self.scale) {
            (Some(size), Some(scale)) => format!("{name}({size},{scale})"),
            (Some(size), None) => format!("{name}({size})"),
            _ => name,
        }
    }

    pub(crate) fn from_wire(column: wire::ColumnDescription) -> Self {
        let entry = column.description.entries.into_iter().next().and_then(|entry| entry.primitive);
        let qualifier = |name: &str| entry.as_ref()?.qualifiers.as_ref()?.by_name.get(name)?.number;
        Self {
            name: wire::text(column.name),
            kind: entry.as_ref().map_or(ColumnType::Other, |entry| ColumnType::from_id(entry.type_id)),
            size: qualifier("precision").or_else(|| qualifier("characterMaximumLength")),
            scale: qualifier("scale"),
            comment: column.comment.map(wire::text).filter(|comment| !comment.is_empty()),
        }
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
