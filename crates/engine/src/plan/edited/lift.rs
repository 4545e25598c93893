//! Reaches a nested field from the planned columns.

use super::walk::{Filled, Refusal};
use crate::path::{Path, Segment};
use crate::plan::{Column, SqlType};
use crate::render::sql::{is_word_character, literal, quoted};

/// A column that holds the path's values as the planned table has them, named after the keys on the way.
pub fn lift(path: &Path, planned: &[Column]) -> Result<Filled, Refusal> {
    let find = |columns: &[Column], key: &Segment| {
        columns
            .iter()
            .find(|column| column.source.segments().last() == Some(key))
            .cloned()
            .ok_or(Refusal::OutOfReach)
    };
    let (first, below) = path.segments().split_first().ok_or(Refusal::OutOfReach)?;
    let Column { mut name, mut sql_type, .. } = find(planned, first)?;
    let (mut expression, mut is_in_array) = (quoted(&name), false);
    for segment in below {
        sql_type = match (sql_type, segment) {
            (SqlType::Array(element), Segment::Element) if !is_in_array => {
                is_in_array = true;
                *element
            }
            (SqlType::Struct(fields), key) => {
                let field = find(&fields, key)?;
                expression = format!("{expression}.{}", quoted(&field.name));
                name = format!("{name}_{}", field.name);
                field.sql_type
            }
            (SqlType::Map(value), Segment::Key(key)) if !is_in_array => {
                (expression, name) = (format!("{expression}[{}]", literal(key)), format!("{name}_{key}"));
                *value
            }
            (SqlType::JsonText, Segment::Key(key)) if !is_in_array && is_plain(key) => {
                (expression, name) =
                    (format!("get_json_object({expression}, '$.{key}')"), format!("{name}_{key}"));
                SqlType::JsonText
            }
            (SqlType::Array(_), _) | (_, Segment::AnyKey) => {
                return Err(Refusal::Because(
                    "a field in a map or in nested arrays cannot be lifted".to_owned(),
                ));
            }
            _ => return Err(Refusal::OutOfReach),
        };
    }
    let sql_type = if is_in_array { SqlType::Array(Box::new(sql_type)) } else { sql_type };
    Ok((Column::new(name, path.clone(), sql_type), expression))
}

fn is_plain(key: &str) -> bool {
    !key.is_empty() && key.chars().all(|character| is_word_character(character) || character == '-')
}
