//! A look at a live table: the query for some of its rows, and the API's rows as text.

use serde_json::Value as Json;

use super::create::quoted;
use super::{Definition, Field, Kind, TableReference};
use crate::choice::{Choice, choice};
use crate::error::Error;
use crate::rows::{PREVIEW_ROWS, Preview, Value, time};

#[derive(Clone, Debug, PartialEq)]
pub struct Filter {
    /// One of [`Definition::filterable`].
    pub field: String,
    pub comparison: Comparison,
    pub value: String,
}

choice! {
    Comparison {
        Equal = ("=", "="),
        Unequal = ("!=", "!="),
        Less = ("<", "<"),
        AtMost = ("<=", "<="),
        Greater = (">", ">"),
        AtLeast = (">=", ">="),
    }
}

/// The user's value is never part of the text.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    pub sql: String,
    pub parameters: Vec<Parameter>,
    /// What it returns, in the table's order.
    pub columns: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: &'static str,
    pub type_name: &'static str,
    pub value: String,
}

impl Definition {
    /// The names, joined by dots, of the fields outside arrays that a value can be compared with.
    pub fn filterable(&self) -> Vec<String> {
        comparable(&self.fields).into_iter().map(|(name, ..)| name).collect()
    }

    pub fn query(
        &self,
        table: &TableReference,
        columns: &[String],
        filter: Option<&Filter>,
    ) -> Result<Query, Error> {
        let columns =
            Vec::from_iter(self.fields.iter().filter(|field| columns.contains(&field.name)).cloned());
        if columns.is_empty() {
            return Err(Error::Usage("choose at least one column".to_owned()));
        }
        let names = Vec::from_iter(columns.iter().map(|field| quoted(&field.name))).join(", ");
        let (mut sql, mut parameters) =
            (format!("SELECT {names} FROM {}", quoted(&table.to_string())), Vec::new());
        if let Some(Filter { field, comparison, value }) = filter {
            let found = comparable(&self.fields).into_iter().find(|(name, ..)| name == field);
            let (_, expression, kind) =
                found.ok_or_else(|| Error::Usage(format!("the table has no field {field} to filter by")))?;
            sql += &format!(" WHERE {expression} {} @value", comparison.name());
            let value = if matches!(kind, Kind::String(_)) { value } else { value.trim() };
            parameters.push(Parameter { name: "value", type_name: kind.word(), value: value.to_owned() });
        }
        Ok(Query { sql: format!("{sql} LIMIT {PREVIEW_ROWS}"), parameters, columns })
    }
}

/// Each with its dotted name and its expression.
fn comparable(fields: &[Field]) -> Vec<(String, String, &Kind)> {
    let mut found = Vec::new();
    for field in fields.iter().filter(|field| !field.is_repeated()) {
        let (name, expression) = (&field.name, quoted(&field.name));
        match &field.kind {
            Kind::Record(inner) => found.extend(comparable(inner).into_iter().map(|(rest, inner, kind)| {
                (format!("{name}.{rest}"), format!("{expression}.{inner}"), kind)
            })),
            Kind::Json | Kind::Geography | Kind::Range(_) => {}
            kind => found.push((name.clone(), expression, kind)),
        }
    }
    found
}

impl Query {
    /// `rows` is the API's array of `{"f": […]}`, with timestamps in microseconds.
    pub fn preview(&self, rows: &str) -> Preview {
        let rows: Json = rows.parse().unwrap_or_default();
        let row = |row: &Json| {
            let cells = members(&self.columns, row).into_iter();
            cells.map(|(_, value)| (value != Value::Null).then(|| value.text())).collect()
        };
        Preview {
            columns: self.columns.iter().map(|field| (field.name.clone(), field.type_text())).collect(),
            rows: rows.as_array().into_iter().flatten().map(row).collect(),
        }
    }
}

fn members(fields: &[Field], record: &Json) -> Vec<(String, Value)> {
    let member = |(index, field): (usize, &Field)| {
        let value = match &record["f"][index]["v"] {
            Json::Array(elements) => {
                Value::Array(elements.iter().map(|element| single(field, &element["v"])).collect())
            }
            other => single(field, other),
        };
        (field.name.clone(), value)
    };
    fields.iter().enumerate().map(member).collect()
}

fn single(field: &Field, cell: &Json) -> Value {
    let text = cell.as_str().unwrap_or_default().to_owned();
    match &field.kind {
        _ if cell.is_null() => Value::Null,
        Kind::Record(fields) => Value::Object(members(fields, cell)),
        Kind::Bool => Value::Boolean(text == "true"),
        Kind::Int64 | Kind::Float64 | Kind::Numeric(_) | Kind::BigNumeric(_) => Value::Number(text),
        Kind::Timestamp => {
            let instant =
                text.parse::<i64>().ok().and_then(|micros| time::from_epoch(i128::from(micros) * 1000));
            Value::String(instant.map_or(text, |instant| time::text(instant, 6) + " UTC"))
        }
        _ => Value::String(text),
    }
}
