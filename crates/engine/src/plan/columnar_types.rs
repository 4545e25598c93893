//! What a Parquet or ORC copy cannot hold as its source does, and the expressions that change it.

use super::{Column, SqlType};
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::render::{self, sql};
use crate::target::{Names, Position, Target};

/// A column of the copy, and the expression that fills it.
pub type Filled = (Column, String);

pub fn without_unions((column, expression): &mut Filled, findings: &mut Vec<Finding>) {
    fn open(sql_type: &mut SqlType, source: &crate::Path) {
        match sql_type {
            SqlType::Scalar(_) | SqlType::JsonText => {}
            SqlType::Array(inner) | SqlType::Map(inner) => open(inner, source),
            SqlType::Struct(fields) => {
                fields.iter_mut().for_each(|field| open(&mut field.sql_type, &field.source))
            }
            SqlType::Union(branches) => {
                let member = |(tag, branch)| Column::new(format!("tag_{tag}"), source.clone(), branch);
                *sql_type =
                    SqlType::Struct(std::mem::take(branches).into_iter().enumerate().map(member).collect());
                open(sql_type, source);
            }
        }
    }
    if column.sql_type.contains(&|inner| matches!(inner, SqlType::Union(_))) {
        open(&mut column.sql_type, &column.source);
        *expression = format!("extract_union({expression})");
        let message = "In the copy, a union is a struct with a member for each branch. All but one are NULL.";
        findings.push(Finding::note(Code::Copy, message).at(&column.source));
    }
}

/// Hive's Parquet writer passes the schema around as text, in which names are not quoted.
pub fn with_plain_names(
    columns: &mut [Filled],
    keys: &[Filled],
    target: &Target,
    findings: &mut Vec<Finding>,
) -> Result<(), Error> {
    let is_odd = |column: &Column| plain_name(&column.name) != column.name;
    let holds_odd = |sql_type: &SqlType| sql_type.contains(&|inner| inner.fields().iter().any(is_odd));
    let mut names = Names::new(target.names, Position::Column);
    for (column, _) in columns.iter().chain(keys).filter(|(column, _)| !is_odd(column)) {
        names.claim(&column.name);
    }
    for (column, expression) in columns {
        if is_odd(column) {
            column.name = names.claim(&plain_name(&column.name));
            let message = format!("In the copy it is {}, since Parquet takes no such name.", column.name);
            findings.push(Finding::note(Code::Renamed, message).at(&column.source));
        }
        if !holds_odd(&column.sql_type) {
            continue;
        }
        let SqlType::Struct(fields) = &mut column.sql_type else {
            return Err(Error::Usage(format!(
                "{} holds a field whose name Parquet does not take, and Hive cannot rename inside an array or \
                 a map. Store the copy as ORC, or make the object that holds the field a map",
                column.source
            )));
        };
        let before = fields.clone();
        let member = |field: Column| (format!("{expression}.{}", sql::quoted(&field.name)), field);
        let mut members: Vec<Filled> =
            fields.drain(..).map(member).map(|(text, field)| (field, text)).collect();
        with_plain_names(&mut members, &[], target, findings)?;
        let arguments: Vec<String> =
            members.iter().map(|(field, text)| format!("{}, {text}", sql::literal(&field.name))).collect();
        *expression = target.unless_null(expression, &before, &render::call("named_struct", &arguments));
        let has_map = |field: &Column| field.sql_type.contains(&|inner| matches!(inner, SqlType::Map(_)));
        if !target.avro.sees_null_structs && before.iter().any(has_map) {
            let message =
                "Where it is NULL, the copy may hold a struct of NULLs. A copy in ORC keeps the difference.";
            findings.push(Finding::warning(Code::Copy, message).at(&column.source));
        }
        fields.extend(members.into_iter().map(|(field, _)| field));
    }
    Ok(())
}

/// A name that Parquet takes.
pub fn plain_name(name: &str) -> String {
    name.replace([' ', '.', ',', ';', '=', '(', ')', '{', '}'], "_")
}
