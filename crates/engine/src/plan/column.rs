//! Columns and their types as an engine has them.

use serde::{Deserialize, Serialize};

use crate::edits::{Change, Role, Slot};
use crate::path::Path;
use crate::schema::Scalar;

/// A column, or a field of a struct.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Legal on the target, and not yet quoted.
    pub name: String,
    /// Where its values come from.
    pub source: Path,
    pub role: Role,
    pub sql_type: SqlType,
    /// What an edit does to the scalars in it.
    pub change: Option<Change>,
    /// A few words beside it in the script, such as why its type is a guess.
    pub remark: Option<String>,
    /// Stored with the table, as its `COMMENT`.
    pub comment: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SqlType {
    Scalar(Scalar),
    /// A `string` in which objects and arrays come as JSON text, and scalars as themselves.
    JsonText,
    Array(Box<SqlType>),
    /// The keys are strings.
    Map(Box<SqlType>),
    Struct(Vec<Column>),
    Union(Vec<SqlType>),
}

impl Column {
    pub fn new(name: impl Into<String>, source: Path, sql_type: SqlType) -> Column {
        Column {
            name: name.into(),
            source,
            role: Role::Original,
            sql_type,
            change: None,
            remark: None,
            comment: None,
        }
    }

    pub fn slot(&self) -> Slot {
        Slot { path: self.source.clone(), role: self.role }
    }
}

impl SqlType {
    pub const STRING: SqlType = SqlType::Scalar(Scalar::String);

    /// The type inside any arrays and maps.
    pub fn innermost(&self) -> &SqlType {
        match self {
            SqlType::Array(inner) | SqlType::Map(inner) => inner.innermost(),
            other => other,
        }
    }

    /// The type inside any arrays.
    pub fn in_arrays(&self) -> &SqlType {
        if let SqlType::Array(element) = self { element.in_arrays() } else { self }
    }

    /// The fields of the struct that this is, or that its arrays and maps hold.
    pub fn fields(&self) -> &[Column] {
        match self.innermost() {
            SqlType::Struct(fields) => fields,
            _ => &[],
        }
    }

    pub fn fields_mut(&mut self) -> &mut [Column] {
        match self {
            SqlType::Array(inner) | SqlType::Map(inner) => inner.fields_mut(),
            SqlType::Struct(fields) => fields,
            _ => &mut [],
        }
    }

    /// Whether this type or any inside it passes the test.
    pub fn contains(&self, test: &impl Fn(&SqlType) -> bool) -> bool {
        test(self)
            || match self {
                SqlType::Scalar(_) | SqlType::JsonText => false,
                SqlType::Array(inner) | SqlType::Map(inner) => inner.contains(test),
                SqlType::Struct(fields) => fields.iter().any(|field| field.sql_type.contains(test)),
                SqlType::Union(branches) => branches.iter().any(|branch| branch.contains(test)),
            }
    }
}
