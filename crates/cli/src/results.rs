//! The rows of a query, written as they arrive.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::io::Write;

use anyhow::Result;
use clap::ValueEnum;
use hivesmith_engine::spreadsheet;
use hs2::{Column, Form, Rows, Value};
use serde::de::IgnoredAny;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    /// A table for each batch of rows, wrapped to the terminal
    Table,
    /// A header, then the values exactly as they are. NULL is an empty field
    Csv,
    /// CSV in which no text can be taken for a formula
    Spreadsheet,
    /// An object on each line
    Json,
}

/// Whether the server's text for a nested value means the same when it is read as JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nested {
    Escaped,
    /// Spark prints the one string `a","b` just as it prints two.
    Ambiguous,
}

/// Gives the number of rows.
pub fn write(rows: Rows, format: OutputFormat, nested: Nested, out: &mut dyn Write) -> Result<u64> {
    match format {
        OutputFormat::Table => write_tables(rows, out),
        OutputFormat::Csv | OutputFormat::Spreadsheet => write_csv(rows, format, out),
        OutputFormat::Json => write_json(rows, nested, out),
    }
}

fn write_tables(mut rows: Rows, out: &mut dyn Write) -> Result<u64> {
    if rows.is_at_end()? {
        writeln!(out, "{}", rows.into_chunk()?.table().form(Form::Full))?;
        return Ok(0);
    }
    rows.chunks().try_fold(0, |count, chunk| {
        let chunk = chunk?;
        writeln!(out, "{}", chunk.table().form(Form::Full))?;
        out.flush()?;
        Ok(count + chunk.len() as u64)
    })
}

fn write_csv(rows: Rows, format: OutputFormat, out: &mut dyn Write) -> Result<u64> {
    let mut csv = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(out);
    let is_guarded = format == OutputFormat::Spreadsheet;
    let names = rows.columns().iter().map(|column| &column.name);
    csv.write_record(
        names.map(|name| if is_guarded { spreadsheet::as_text(name).into_owned() } else { name.clone() }),
    )?;
    let (mut count, mut number) = (0, String::new());
    for chunk in rows.chunks() {
        let chunk = chunk?;
        for index in 0..chunk.len() {
            for value in chunk.row(index) {
                match (value, value.as_str()) {
                    (Value::Null, _) => csv.write_field(""),
                    (Value::Text(text), _) if is_guarded => csv.write_field(&*spreadsheet::as_text(text)),
                    (_, Some(text)) => csv.write_field(text),
                    (_, None) => {
                        number.clear();
                        write!(number, "{value}")?;
                        csv.write_field(&number)
                    }
                }?;
            }
            csv.write_record(None::<&str>)?;
        }
        csv.flush()?;
        count += chunk.len() as u64;
    }
    csv.flush()?;
    Ok(count)
}

fn write_json(rows: Rows, nested: Nested, out: &mut dyn Write) -> Result<u64> {
    let keys: Vec<String> =
        distinct_names(rows.columns()).iter().map(serde_json::to_string).collect::<Result<_, _>>()?;
    let (mut count, mut lines) = (0, Vec::new());
    for chunk in rows.chunks() {
        let chunk = chunk?;
        lines.clear();
        for index in 0..chunk.len() {
            for (position, (key, value)) in keys.iter().zip(chunk.row(index)).enumerate() {
                write!(lines, "{}{key}:", if position == 0 { '{' } else { ',' })?;
                write_json_value(value, nested, &mut lines)?;
            }
            lines.extend(b"}\n");
        }
        out.write_all(&lines).and_then(|()| out.flush())?;
        count += chunk.len() as u64;
    }
    Ok(count)
}

/// Numbers and nested values are copied as the server wrote them, so that no digit is lost.
fn write_json_value(value: &Value, nested: Nested, out: &mut Vec<u8>) -> Result<()> {
    let is_json =
        |text: &str| !text.contains(['\n', '\r']) && serde_json::from_str::<IgnoredAny>(text).is_ok();
    match value {
        Value::Null => out.extend(b"null"),
        Value::Boolean(_) | Value::Integer(_) => write!(out, "{value}")?,
        Value::Double(number) if number.is_finite() => write!(out, "{value}")?,
        Value::Decimal(text) if is_json(text) => out.extend(text.as_bytes()),
        Value::Nested(text) if nested == Nested::Escaped && is_json(text) => out.extend(text.as_bytes()),
        _ => serde_json::to_writer(out, &format_args!("{value}"))?,
    }
    Ok(())
}

/// A join can give two columns one name, and a reader of JSON would keep only the last.
fn distinct_names(columns: &[Column]) -> Vec<String> {
    let mut taken = HashSet::new();
    let distinct = |Column { name, .. }: &Column| {
        let mut candidates = std::iter::once(name.clone()).chain((2..).map(|n| format!("{name}_{n}")));
        candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
    };
    columns.iter().map(distinct).collect()
}
