//! A table that the engine's own JSON reader fills.

use std::collections::BTreeSet;

use super::files::Files;
use super::fit::{Reader, Structs};
use super::{guesses, mappings, times};
use crate::input::Codec;
use crate::path::{Path, Segment};
use crate::plan::{Column, Plan, Request, SqlType, Step, Storage, Table, View};
use crate::profile::Profile;
use crate::render::{self, sql};
use crate::schema::{Node, Scalar, Schema, Type};
use crate::sorting::Sorting;
use crate::target::{JsonStorage, KeyMatching, Position};

/// The error says why the reader cannot read these files.
pub fn plan(schema: &Schema, profile: &Profile, files: &Files, request: &Request) -> Result<Plan, String> {
    let json = &request.target.json;
    // Spark keeps long fractions in text as they are written, except in a document that it has to unpack.
    let rounds_text = files.are_documents && profile.files.values().any(|file| file.codec != Codec::Plain);
    let reader = Reader {
        target: request.target,
        structs: if json.keys == KeyMatching::ByName { Structs::ByName } else { Structs::Renamed },
        nested_as_text: json.nested_as_text,
        keeps_digits: json.keeps_digits && !rounds_text,
        takes_patterns: json.times.takes_patterns,
        takes_unions: json.reads_unions,
    };
    let mut properties = Vec::new();
    let drops_null_rows = (files.has_empty_lines || files.has_blank_lines) && !json.skips_blank_lines;
    if files.has_bad_lines {
        return Err("some lines hold no record".to_owned());
    } else if drops_null_rows {
        // A row of NULLs can only be dropped if no record looks the same.
        let no_record_is_null =
            schema.fields.iter().any(|field| field.node.evidence.tally.non_null() == profile.records());
        let property = json.empty_line_property.filter(|_| no_record_is_null && !files.has_blank_lines);
        properties.push((property.ok_or("some lines are blank")?.to_owned(), "true".to_owned()));
    }
    let fields = &schema.fields;
    let is_by_position = json.keys != KeyMatching::ByName
        && (0..).zip(fields).all(|(position, field)| field.key == Segment::Position(position));
    if !is_by_position && fields.iter().any(|field| !matches!(field.key, Segment::Key(_))) {
        return Err("it does not read a record that is an array".to_owned());
    }
    let obstacle = reader.name_obstacle(fields, &Path::default(), Position::Column);
    if let Some(obstacle) = obstacle.filter(|_| json.keys == KeyMatching::ByName) {
        return Err(obstacle);
    }
    let mut columns = reader.columns(fields, &Path::default(), Position::Column)?;
    if json.keys == KeyMatching::Mapped {
        properties.extend(mappings::map_keys(&mut columns, &request.settings.edits, request.target));
    }
    if let Some(column) =
        columns.iter().find(|column| request.partition_keys.contains(&column.name.to_lowercase()))
    {
        return Err(format!("{} is both a key in the records and a partition key", column.source));
    } else if request.partitions_have_subfolders && json.storage == JsonStorage::UsingJson {
        return Err("it skips the folders inside a partition".to_owned());
    }
    if !reader.nested_as_text {
        guesses::leave_out_nested(&mut columns, &schema.fields);
    }
    if columns.is_empty() {
        return Err("every type would be a guess that a later value could break".to_owned());
    }
    for column in &mut columns {
        if column.sql_type.stored_text().len() > request.target.max_type_length {
            if !reader.nested_as_text {
                return Err(format!("the type of {} is too long for the metastore", column.source));
            }
            shorten(column, request.target.max_type_length);
        }
    }

    let mut patterns = BTreeSet::new();
    if columns
        .iter()
        .any(|column| column.sql_type.contains(&|inner| *inner == SqlType::Scalar(Scalar::Timestamp)))
    {
        schema.fields.iter().for_each(|field| add_patterns(&field.node, &reader, &mut patterns));
    }
    if !patterns.is_empty() {
        properties.push(("timestamp.formats".to_owned(), Vec::from_iter(patterns).join(",")));
    }
    let mut steps = Vec::new();
    if let Some(option) = json.document_option.filter(|_| files.are_documents) {
        steps.push(Step::Comment(format!(
            "With {option}, each file must hold one document or one array. Any more are lost."
        )));
        properties.push((option.to_owned(), "true".to_owned()));
    }
    let storage = match json.storage {
        JsonStorage::Serde(class) => Storage::Serde { class: class.to_owned(), properties },
        JsonStorage::UsingJson => Storage::Using { provider: "json", options: properties },
    };
    let name = if drops_null_rows { request.table.with_suffix("raw") } else { request.table.clone() };
    let table = Table::new(name, columns.clone(), storage, request.location.clone());
    let view = drops_null_rows.then(|| without_null_rows(&table, request)).transpose()?;
    steps.push(Step::Table(table));
    if let Some(view) = view {
        steps.push(Step::Comment(
            "An empty line is read as a row of NULLs, which this view leaves out.".to_owned(),
        ));
        steps.push(Step::View(view));
    }
    Ok(Plan { steps, columns, respells_fractions: json.respells_fractions, ..Plan::default() })
}

fn without_null_rows(table: &Table, request: &Request) -> Result<View, String> {
    let select: Vec<(Column, String)> = table
        .columns
        .iter()
        .map(|column| (Column { remark: None, ..column.clone() }, sql::quoted(&column.name)))
        .collect();
    let tests: Vec<String> = select.iter().map(|(_, name)| format!("{name} IS NOT NULL")).collect();
    let filter =
        format!("WHERE\n{}", render::indented(&render::filled(tests.iter().map(String::as_str), " OR")));
    let view = View { name: request.table.clone(), select, from: table.name.clone(), clauses: vec![filter] };
    // Hive puts the table's name before each of the two mentions of a column.
    let qualifiers = 2 * table.columns.len() * (table.name.to_string().len() + 1);
    if super::view::fits_metastore(&view, qualifiers) {
        Ok(view)
    } else {
        Err("some lines are blank".to_owned())
    }
}

fn add_patterns(node: &Node, reader: &Reader, patterns: &mut BTreeSet<String>) {
    let forms = node.evidence.tally.string_forms;
    if node.data_type == Type::Scalar(Scalar::Timestamp) && times::can_read(forms, reader) {
        patterns.extend(times::patterns(forms, &reader.target.json.times));
    }
    node.children().into_iter().for_each(|(_, child)| add_patterns(child, reader, patterns));
}

/// Turns the longest parts of a type into JSON text, as deep down as will do, until it is at most `room` long.
fn shorten(column: &mut Column, room: usize) {
    let length = |column: &Column| column.sql_type.stored_text().len();
    let mut excess = length(column).saturating_sub(room);
    let mut fields: Vec<&mut Column> = column.sql_type.fields_mut().iter_mut().collect();
    fields.order_by_key(|field| std::cmp::Reverse(length(field)));
    for field in fields.into_iter().filter(|field| !field.sql_type.fields().is_empty()) {
        let before = length(field);
        shorten(field, before.saturating_sub(excess));
        excess = excess.saturating_sub(before - length(field));
    }
    if excess > 0 {
        (column.sql_type, column.remark) =
            (SqlType::JsonText, Some("JSON text: its type is too long".to_owned()));
    }
}
