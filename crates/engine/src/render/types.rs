//! Types as SQL text.

use std::fmt;

use super::{INDENT, WIDTH, sql};
use crate::plan::{Column, SqlType};
use crate::schema::Scalar;

impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Scalar::Boolean => "boolean",
            Scalar::TinyInt => "tinyint",
            Scalar::SmallInt => "smallint",
            Scalar::Int => "int",
            Scalar::BigInt => "bigint",
            Scalar::Float => "float",
            Scalar::Double => "double",
            Scalar::Decimal { precision, scale } => return write!(out, "decimal({precision},{scale})"),
            Scalar::String => "string",
            Scalar::Varchar(length) => return write!(out, "varchar({length})"),
            Scalar::Binary => "binary",
            Scalar::Date => "date",
            Scalar::Timestamp => "timestamp",
            Scalar::Instant => "timestamp with local time zone",
        })
    }
}

/// The type on one line, as DDL takes it.
impl fmt::Display for SqlType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text(&|fields| struct_text(fields, ", ", &sql::quoted, &SqlType::to_string)))
    }
}

impl SqlType {
    /// The type as the metastore stores it, which is what its length limit counts.
    pub fn stored_text(&self) -> String {
        self.text(&|fields| struct_text(fields, ",", &str::to_owned, &SqlType::stored_text))
    }

    /// The type without the fields of its structs, for a tree that shows them as rows.
    pub fn short_text(&self) -> String {
        self.text(&|_| "struct".to_owned())
    }

    fn text(&self, write_struct: &dyn Fn(&[Column]) -> String) -> String {
        match self {
            SqlType::Scalar(scalar) => scalar.to_string(),
            SqlType::JsonText => Scalar::String.to_string(),
            SqlType::Array(element) => format!("array<{}>", element.text(write_struct)),
            SqlType::Map(value) => format!("map<string,{}>", value.text(write_struct)),
            SqlType::Struct(fields) => write_struct(fields),
            SqlType::Union(branches) => {
                let branches: Vec<String> = branches.iter().map(|branch| branch.text(write_struct)).collect();
                format!("uniontype<{}>", branches.join(","))
            }
        }
    }
}

fn struct_text(
    fields: &[Column],
    separator: &str,
    name: &dyn Fn(&str) -> String,
    text: &dyn Fn(&SqlType) -> String,
) -> String {
    let fields: Vec<String> =
        fields.iter().map(|field| format!("{}:{}", name(&field.name), text(&field.sql_type))).collect();
    format!("struct<{}>", fields.join(separator))
}

/// A table's columns, a line each, with small structs inline and larger ones opened up.
pub fn column_list(columns: &[Column]) -> String {
    list(columns, 1)
}

fn list(columns: &[Column], depth: usize) -> String {
    let indent = INDENT.repeat(depth);
    let mut out = String::new();
    for (index, column) in columns.iter().enumerate() {
        let head = format!("{indent}{}{}", sql::quoted(&column.name), if depth == 1 { " " } else { ":" });
        out += &head;
        if fits_inline(&column.sql_type, WIDTH.saturating_sub(head.len())) {
            out += &column.sql_type.to_string();
        } else {
            out += &column.sql_type.text(&|fields| format!("struct<\n{}{indent}>", list(fields, depth + 1)));
        }
        if let Some(comment) = &column.comment {
            out += &format!(" COMMENT {}", sql::literal(comment));
        }
        out += &super::line_end(index + 1 < columns.len(), column);
    }
    out
}

fn fits_inline(sql_type: &SqlType, width: usize) -> bool {
    let is_plain = |field: &Column| {
        field.remark.is_none() && field.comment.is_none() && field.sql_type.fields().is_empty()
    };
    sql_type.fields().iter().all(is_plain) && sql_type.to_string().len() < width
}
