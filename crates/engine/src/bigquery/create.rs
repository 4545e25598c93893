//! BigQuery's own SQL: names, literals and `CREATE TABLE`.

use super::field::{all, named};
use super::{BigQuery, Field, Kind, Mode, PartitionUnit, Partitioning};

const MILLISECONDS_PER_DAY: f64 = 86_400_000.0;

impl BigQuery {
    /// The statement that makes the table in BigQuery.
    pub fn create_table(&self) -> String {
        let definition = &self.definition;
        let mut sql = format!(
            "CREATE TABLE {} (\n{}\n)",
            quoted(&self.reference.to_string()),
            list(&definition.fields, 1)
        );
        let mut options = Vec::new();
        if let Some(partitioning) = &definition.partitioning {
            sql += &format!("\nPARTITION BY {}", partition_expression(partitioning, &definition.fields));
            let days = partitioning.expiration_ms.map(|time| time as f64 / MILLISECONDS_PER_DAY);
            options.extend(days.map(|days| format!("partition_expiration_days = {days}")));
            options
                .extend(partitioning.requires_filter.then(|| "require_partition_filter = TRUE".to_owned()));
        }
        if !definition.clustering.is_empty() {
            sql += &format!(
                "\nCLUSTER BY {}",
                Vec::from_iter(definition.clustering.iter().map(|name| quoted(name))).join(", ")
            );
        }
        if !options.is_empty() {
            sql += &format!("\nOPTIONS ({})", options.join(", "));
        }
        let is_unsaid = |field: &&Field| {
            field.other_keys.len()
                > usize::from(collation(field).is_some()) + usize::from(default(field).is_some())
        };
        let remark =
            "-- Some fields have more than this says, such as policy tags. The schema file keeps it all.\n";
        format!("{}{sql};\n", if all(&definition.fields).iter().any(is_unsaid) { remark } else { "" })
    }
}

fn list(fields: &[Field], depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let line = |field: &Field| {
        let single = match field.fields() {
            [] => field.kind.to_string(),
            inner => format!("STRUCT<\n{}\n{indent}>", list(inner, depth + 1)),
        };
        let mut line = format!("{indent}{} ", quoted(&field.name));
        line += &if field.is_repeated() { format!("ARRAY<{single}>") } else { single };
        line.extend(collation(field).map(|it| format!(" COLLATE {}", literal(&it))));
        line.extend(default(field).map(|expression| format!(" DEFAULT {expression}")));
        line += if field.mode == Mode::Required { " NOT NULL" } else { "" };
        line.extend(
            field.description.as_ref().map(|text| format!(" OPTIONS (description = {})", literal(text))),
        );
        line
    };
    Vec::from_iter(fields.iter().map(line)).join(",\n")
}

fn collation(field: &Field) -> Option<String> {
    text_of(field, "collation").filter(|_| !field.is_repeated())
}

/// It is SQL from a file, so it is passed on only if it cannot end the statement or hide the rest of it.
fn default(field: &Field) -> Option<String> {
    let is_plain = |sql: &String| {
        !sql.contains([';', '#', '\\', '`', '\n', '\r']) && !sql.contains("--") && !sql.contains("/*")
    };
    let is_closed = |sql: &String| {
        ['\'', '"'].iter().all(|quote| sql.matches(*quote).count().is_multiple_of(2))
            && !(sql.contains('"') && sql.contains('\''))
    };
    text_of(field, "defaultValueExpression").filter(is_plain).filter(is_closed)
}

fn text_of(field: &Field, key: &str) -> Option<String> {
    let (_, json) = field.other_keys.iter().find(|(known, _)| known == key)?;
    Some(json.parse::<serde_json::Value>().ok()?.as_str().filter(|text| !text.is_empty())?.to_owned())
}

fn partition_expression(partitioning: &Partitioning, fields: &[Field]) -> String {
    let (unit, is_daily) = (partitioning.unit.word(), partitioning.unit == PartitionUnit::Day);
    match partitioning.field.as_ref().and_then(|name| named(fields, name)) {
        None if is_daily => "_PARTITIONDATE".to_owned(),
        None => format!("TIMESTAMP_TRUNC(_PARTITIONTIME, {unit})"),
        Some(Field { name, kind: Kind::Date, .. }) if is_daily => quoted(name),
        Some(Field { name, kind, .. }) => format!("{kind}_TRUNC({}, {unit})", quoted(name)),
    }
}

pub fn quoted(name: &str) -> String {
    escaped(name, '`')
}

fn literal(text: &str) -> String {
    escaped(text, '\'')
}

/// Names and strings have the same escapes.
fn escaped(text: &str, quote: char) -> String {
    let mut out = quote.to_string();
    for character in text.chars() {
        match character {
            _ if character == quote || character == '\\' => out.extend(['\\', character]),
            _ if character.is_control() => out += &format!("\\u{:04x}", u32::from(character)),
            _ => out.push(character),
        }
    }
    out.push(quote);
    out
}
