//! The view that makes timestamps of the microseconds which the legacy handler reads.

use super::{Field, Kind};
use crate::path::Path;
use crate::plan::avro::timestamp_of_micros;
use crate::plan::{Column, SqlType};
use crate::render::{self, sql};
use crate::schema::Scalar;
use crate::target::{Names, Position, Target};

/// A column, and the expression that fills it.
pub type Filled = (Column, String);

/// `columns` are those of the handler's table, in step with `fields`. After them come the microseconds of each
/// timestamp column once more, since the handler is given no filter on an expression.
pub fn select(fields: &[Field], columns: &[Column], target: &Target) -> Vec<Filled> {
    let mut names = Names::new(target.names, Position::Column);
    columns.iter().for_each(|column| drop(names.claim(&column.name)));
    let (mut select, mut micros) = (Vec::new(), Vec::new());
    for (field, column) in fields.iter().zip(columns) {
        let (mut typed, plain) = (Column { comment: None, ..column.clone() }, sql::quoted(&column.name));
        if field.kind == Kind::Timestamp && !field.is_repeated() {
            let name = names.claim(&format!("{}_micros", column.name));
            micros.push((Column::new(name, Path::default(), column.sql_type.clone()), plain.clone()));
        }
        let expression = with_timestamps(field, &mut typed, &plain, target).unwrap_or(plain);
        select.push((typed, expression));
    }
    select.extend(micros);
    select
}

/// None if the value needs no change. No function of Hive's reaches into an array.
fn with_timestamps(field: &Field, column: &mut Column, value: &str, target: &Target) -> Option<String> {
    match &mut column.sql_type {
        SqlType::Scalar(scalar) if field.kind == Kind::Timestamp => {
            (*scalar, column.remark) = (Scalar::Timestamp, None);
            Some(timestamp_of_micros(value, target))
        }
        SqlType::Struct(columns) => {
            let (mut members, mut is_changed) = (Vec::new(), false);
            for (field, column) in field.members().iter().zip(columns.iter_mut()) {
                let plain = format!("{value}.{}", sql::quoted(&column.name));
                let typed = with_timestamps(field, column, &plain, target);
                is_changed |= typed.is_some();
                members.push((column.name.clone(), typed.unwrap_or(plain)));
            }
            is_changed.then(|| target.unless_null(value, columns, &named_struct(&members)))
        }
        _ => None,
    }
}

/// A struct of these names and expressions.
pub fn named_struct(members: &[(String, String)]) -> String {
    let arguments = members.iter().map(|(name, expression)| format!("{}, {expression}", sql::literal(name)));
    render::call("named_struct", &Vec::from_iter(arguments))
}
