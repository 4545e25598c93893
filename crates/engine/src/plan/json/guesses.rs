//! Keeps guessed fields out of structs, for a reader that one wrong guess would derail.
//!
//! Hive 2 and 3 meet an object in a `string` by reading its keys as the enclosing object's, which corrupts the row
//! or fails the query, and a nested field that was null in a sample very often turns out to be an object. A key
//! that is not declared is skipped, whatever it holds.

use crate::plan::{Column, SqlType};
use crate::schema::{Field, Node, Reason, Type};

/// `columns` has one entry for each of `fields`. A column that is itself a guess stays, as people look for it.
pub fn leave_out_nested(columns: &mut Vec<Column>, fields: &[Field]) {
    retain(columns, fields, |sql_type, node| sql_type.fields().is_empty() || keeps_something(sql_type, node));
}

fn retain(columns: &mut Vec<Column>, fields: &[Field], keep: impl Fn(&mut SqlType, &Node) -> bool) {
    let mut fields = fields.iter();
    columns.retain_mut(|column| fields.next().is_none_or(|field| keep(&mut column.sql_type, &field.node)));
}

fn keeps_something(sql_type: &mut SqlType, node: &Node) -> bool {
    match (sql_type, &node.data_type) {
        (SqlType::Struct(columns), Type::Struct(fields)) => {
            retain(columns, fields, keeps_something);
            !columns.is_empty()
        }
        // An empty object is known to be an object, and a map reads any scalars that it gains.
        (SqlType::Map(_), Type::Map(value)) if value.reason == Reason::AlwaysEmpty => true,
        (SqlType::Array(planned), Type::Array(inner)) | (SqlType::Map(planned), Type::Map(inner)) => {
            keeps_something(planned, inner)
        }
        _ => !node.reason.is_guess(),
    }
}
