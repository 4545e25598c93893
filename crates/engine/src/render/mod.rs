//! Plan to script. One emitter serves every engine: the plan already holds all that differs.

mod highlight;
mod locate;
pub mod sql;
mod style;
mod types;

pub use highlight::{TokenKind, highlight};
pub(crate) use style::restyled;

use crate::plan::{Column, Step, Storage, Table, View};

const INDENT: &str = "  ";
const WIDTH: usize = 100;

/// No engine has a file system of this scheme, so a script that still holds it creates nothing.
pub const LOCATION_PLACEHOLDER: &str = "fill-in://the/folder/of/your/files";

pub const SCHEMA_LITERAL: &str = "avro.schema.literal";

/// The header's paragraphs as comments, then the steps.
pub fn script(header: &[String], steps: &[Step]) -> String {
    let mut out: String = header.iter().map(|paragraph| comment_lines(paragraph)).collect();
    for step in steps {
        let needed = match step {
            Step::Set { key, value, every_session: true } => format!("SET {key}={value}"),
            Step::Statement(statement) if statement.starts_with("ADD JAR") => statement.clone(),
            _ => continue,
        };
        out += &comment_lines(&format!("Every session that reads the table needs: {needed}"));
    }
    let mut previous: Option<&Step> = None;
    for step in steps {
        let joined = matches!(
            (previous, step),
            (Some(Step::Comment(_)), _) | (Some(Step::Set { .. }), Step::Set { .. })
        );
        if !joined && !out.is_empty() {
            out.push('\n');
        }
        out += &match step {
            Step::Comment(text) => comment_lines(text),
            Step::Set { key, value, .. } => format!("SET {key}={value};\n"),
            Step::Table(table) => format!("{};\n", create_table(table)),
            Step::View(view) => format!("{};\n", create_view(view)),
            Step::UnionView(parts) => format!("{};\n", create_union_view(parts)),
            Step::Statement(statement) => format!("{statement};\n"),
        };
        previous = Some(step);
    }
    out
}

fn create_table(table: &Table) -> String {
    let mut clauses = vec![format!("CREATE EXTERNAL TABLE {}", table.name)];
    let mut columns = table.columns.clone();
    let mut partitions: Vec<String> = Vec::new();
    for column in &table.partition_columns {
        if let Storage::Using { .. } = table.storage {
            // Spark's own syntax declares a partition column with the others and names it afterwards.
            columns.push(column.clone());
            partitions.push(sql::quoted(&column.name));
        } else {
            partitions.push(format!("{} {}", sql::quoted(&column.name), column.sql_type));
        }
    }
    if !columns.is_empty() {
        clauses[0] += &format!(" (\n{})", types::column_list(&columns));
    }
    let partitioned_by =
        (!partitions.is_empty()).then(|| format!("PARTITIONED BY ({})", partitions.join(", ")));
    let stored_as = |format: &str| match &table.formats {
        Some((input, output)) => format!(
            "STORED AS\n{INDENT}INPUTFORMAT {}\n{INDENT}OUTPUTFORMAT {}",
            sql::literal(input),
            sql::literal(output)
        ),
        None => format!("STORED AS {format}"),
    };
    match &table.storage {
        Storage::Serde { class, properties } => {
            clauses.extend(partitioned_by);
            clauses.push(format!("ROW FORMAT SERDE {}", sql::literal(class)));
            clauses.extend(property_list("WITH SERDEPROPERTIES", properties));
            clauses.push(stored_as("TEXTFILE"));
        }
        Storage::StoredAs(format) => {
            clauses.extend(partitioned_by);
            clauses.push(stored_as(format));
        }
        Storage::Handler(class) => clauses.push(format!("STORED BY {}", sql::literal(class))),
        Storage::Using { provider, options } => {
            clauses.push(format!("USING {provider}"));
            clauses.extend(property_list("OPTIONS", options));
            clauses.extend(partitioned_by);
        }
    }
    if !matches!(table.storage, Storage::Handler(_)) {
        let location = table.location.as_deref().unwrap_or(LOCATION_PLACEHOLDER);
        clauses.push(format!("LOCATION {}", sql::literal(location)));
    }
    clauses.extend(property_list("TBLPROPERTIES", &table.properties));
    clauses.join("\n")
}

pub fn property_list(keyword: &str, properties: &[(String, String)]) -> Option<String> {
    let pairs: Vec<String> = properties
        .iter()
        .map(|(key, value)| {
            let value = if key == SCHEMA_LITERAL { sql::json_literal(value) } else { sql::literal(value) };
            format!("{INDENT}{} = {value}", sql::literal(key))
        })
        .collect();
    (!pairs.is_empty()).then(|| format!("{keyword} (\n{}\n)", pairs.join(",\n")))
}

pub fn create_view(view: &View) -> String {
    create_union_view(std::slice::from_ref(view))
}

fn create_union_view(parts: &[View]) -> String {
    let name = parts.first().map(|view| view.name.to_string()).unwrap_or_default();
    let columns = || parts.iter().take(1).flat_map(|view| &view.select).map(|(column, _)| column);
    let listed = |column: &Column| match &column.comment {
        Some(comment) => format!("{} COMMENT {}", sql::quoted(&column.name), sql::literal(comment)),
        None => sql::quoted(&column.name),
    };
    // Only a list of its columns gives a view comments.
    let name = match columns().any(|column| column.comment.is_some()) {
        true => format!("{name} (\n{}\n)", indented(&Vec::from_iter(columns().map(listed)).join(",\n"))),
        false => name,
    };
    format!("CREATE VIEW {name} AS\n{}", Vec::from_iter(parts.iter().map(select)).join("\nUNION ALL\n"))
}

fn select(view: &View) -> String {
    let mut out = "SELECT\n".to_owned();
    for (index, (column, expression)) in view.select.iter().enumerate() {
        let name = sql::quoted(&column.name);
        let item = if *expression == name { name } else { format!("{expression} AS {name}") };
        out += &indented(&item);
        out += &line_end(index + 1 < view.select.len(), column);
    }
    out += &format!("FROM {}", view.from);
    view.clauses.iter().fold(out, |out, clause| out + "\n" + clause)
}

pub fn indented(text: &str) -> String {
    format!("{INDENT}{}", text.replace('\n', &format!("\n{INDENT}")))
}

/// `head(a, b, c)` on one line if it fits, and otherwise with as many items on each line as fit.
pub fn call(head: &str, items: &[String]) -> String {
    let line = format!("{head}({})", items.join(", "));
    if line.len() + 2 * INDENT.len() <= WIDTH && !line.contains('\n') {
        return line;
    }
    format!("{head}(\n{}\n)", indented(&filled(items.iter().map(String::as_str), ",")))
}

/// Items with a separator and a space between them, broken into lines of the script's width.
pub fn filled<'a>(items: impl Iterator<Item = &'a str>, separator: &str) -> String {
    let mut out = String::new();
    let mut line_length = 0;
    for item in items {
        let length = if item.contains('\n') { WIDTH } else { item.chars().count() + separator.len() + 1 };
        if !out.is_empty() {
            let breaks = line_length + length + 2 * INDENT.len() > WIDTH;
            out += separator;
            out.push(if breaks { '\n' } else { ' ' });
            line_length = if breaks { 0 } else { line_length };
        }
        out += item;
        line_length += length;
    }
    out
}

fn line_end(has_next: bool, column: &Column) -> String {
    let remark = column.remark.as_ref().map(|remark| format!("  -- {}", sql::comment(remark)));
    format!("{}{}\n", if has_next { "," } else { "" }, remark.unwrap_or_default())
}

fn comment_lines(paragraph: &str) -> String {
    filled(sql::comment(paragraph).split_whitespace(), "")
        .lines()
        .map(|line| format!("-- {line}\n"))
        .collect()
}
