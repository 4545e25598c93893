//! What the tree and the preview show of data that goes to BigQuery.

use super::Field;
use super::field::Origin;
use crate::plan::{Column, SqlType};

/// Gives the source's columns their names and scalar types in the script. They keep their own nesting, which the edits go by.
pub fn show(columns: &mut [Column], fields: &[Field], queried: &[Column]) {
    let mut queried = queried.iter().peekable();
    for (column, field) in columns.iter_mut().zip(fields) {
        column.name.clone_from(&field.name);
        let Some(own) = queried.next_if(|own| own.name == field.name) else { continue };
        let (core, mut own, mut wrapper) = (field.core(), &own.sql_type, field);
        while let (Origin::Wrapper | Origin::Entries, [.., value]) = (wrapper.origin, wrapper.fields()) {
            own = match own {
                SqlType::Map(value) => value,
                other => other.fields().last().map_or(other, |value| &value.sql_type),
            };
            wrapper = value;
        }
        match core.origin {
            Origin::Text if field.origin == Origin::Text => column.sql_type = SqlType::JsonText,
            _ if core.fields().is_empty() => set_scalar(&mut column.sql_type, own.innermost()),
            _ => show(column.sql_type.fields_mut(), core.fields(), own.fields()),
        }
    }
}

/// A timestamp that Hive gets as microseconds stays one, so that a preview can read its text.
fn set_scalar(sql_type: &mut SqlType, to: &SqlType) {
    use crate::schema::Scalar::{BigInt, Timestamp};
    match sql_type {
        SqlType::Array(inner) | SqlType::Map(inner) => set_scalar(inner, to),
        SqlType::Scalar(Timestamp) if *to == SqlType::Scalar(BigInt) => {}
        SqlType::Scalar(_) => *sql_type = to.clone(),
        _ => {}
    }
}
