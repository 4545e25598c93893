//! The pass that adds a Parquet or ORC copy to any plan, with the statement that loads it.

use super::columnar_types::{Filled, with_plain_names, without_unions};
use super::{Column, Plan, Request, SqlType, Step, Storage, Table, TableName};
use crate::choice::Choice;
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::folders;
use crate::path::Segment;
use crate::render::{self, LOCATION_PLACEHOLDER, sql};
use crate::schema::{Scalar, Schema};
use crate::settings::{Format, Settings, given};
use crate::target::{Names, Position};
use crate::wording::listed;

/// Hive's own limit of 100 for each task is less than a year of days.
const DYNAMIC_PARTITIONS: [(&str, &str); 3] = [
    ("hive.exec.dynamic.partition.mode", "nonstrict"),
    ("hive.exec.max.dynamic.partitions", "20000"),
    ("hive.exec.max.dynamic.partitions.pernode", "20000"),
];

/// The format of the copy, if the settings ask for one.
pub fn format(settings: &Settings) -> Option<Format> {
    match settings.format {
        Some(format @ (Format::Parquet | Format::Orc)) => Some(format),
        _ => (!settings.partition_by.is_empty()).then_some(Format::Parquet),
    }
}

/// The table or view that the copy is loaded from.
pub struct Source<'a> {
    pub request: &'a Request<'a>,
    pub schema: &'a Schema,
}

pub fn add_copy(
    plan: &mut Plan,
    name: &TableName,
    format: Format,
    source: &Source,
    findings: &mut Vec<Finding>,
) -> Result<(), Error> {
    let Request { target, settings, .. } = source.request;
    let location = location(source.request, format, findings)?;
    let mut columns: Vec<Filled> =
        plan.columns.iter().map(|column| (column.clone(), sql::quoted(&column.name))).collect();
    let mut keys = columns.split_off(columns.len() - plan.partition_columns);
    for wanted in &settings.partition_by {
        partition_by(wanted, &mut columns, &mut keys, source, findings)?;
    }
    columns.iter_mut().for_each(|column| without_unions(column, findings));
    if format == Format::Parquet && !target.tables.has_own_columnar {
        with_plain_names(&mut columns, &keys, target, findings)?;
    }
    if settings.format.is_some_and(|asked| asked != format) {
        let message = "The partitioned copy is stored as Parquet. Only Parquet and ORC copies are written.";
        findings.push(Finding::warning(Code::Copy, message));
    }

    let only = |filled: &[Filled]| filled.iter().map(|(column, _)| column.clone()).collect::<Vec<_>>();
    let copied = [only(&columns), only(&keys)].concat();
    let stored_as = if format == Format::Orc { "ORC" } else { "PARQUET" };
    let is_model = |table: &Table| {
        table.name == source.request.table
            && (!table.columns.is_empty() || target.tables.like_forgets_avro_schema)
    };
    let is_alike = copied == plan.columns
        && settings.partition_by.is_empty()
        && plan.steps.iter().any(|step| matches!(step, Step::Table(table) if is_model(table)));
    let create = if is_alike && target.tables.has_like {
        let location = sql::literal(location.as_deref().unwrap_or(LOCATION_PLACEHOLDER));
        let source = &source.request.table;
        Step::Statement(format!(
            "CREATE EXTERNAL TABLE {name} LIKE {source}\nSTORED AS {stored_as}\nLOCATION {location}"
        ))
    } else {
        let storage = match target.tables.has_own_columnar {
            true => Storage::Using { provider: format.name(), options: Vec::new() },
            false => Storage::StoredAs(stored_as),
        };
        Step::Table(Table {
            partition_columns: only(&keys),
            ..Table::new(name.clone(), only(&columns), storage, location)
        })
    };
    plan.steps.push(create);
    plan.steps.extend(load(name, &columns, &keys, source.request));
    (plan.columns, plan.partition_columns) = (copied, keys.len());
    Ok(())
}

fn load(name: &TableName, columns: &[Filled], keys: &[Filled], source: &Request) -> Vec<Step> {
    let rules = &source.target.tables;
    let set = |(key, value): &(&str, &str)| Step::Set {
        key: (*key).to_owned(),
        value: (*value).to_owned(),
        every_session: false,
    };
    let mut steps = Vec::new();
    // A vectorized job fails when it has to choose between NULL and a struct.
    if columns.iter().any(|(_, expression)| expression.starts_with("IF(")) {
        steps.push(set(&("hive.vectorized.execution.enabled", "false")));
    }
    let mut into = format!("INSERT INTO TABLE {name}");
    if !keys.is_empty() {
        let names: Vec<String> = keys.iter().map(|(key, _)| sql::quoted(&key.name)).collect();
        into += &format!(" PARTITION ({})", names.join(", "));
        steps.extend(DYNAMIC_PARTITIONS.iter().filter(|_| rules.limits_dynamic_partitions).map(set));
    }
    let items = columns.iter().chain(keys).map(|(_, expression)| expression.as_str());
    let items = render::indented(&render::filled(items, ","));
    steps.push(Step::Comment(
        "This adds every row of the source to the copy, and adds them again if it is run again.".to_owned(),
    ));
    let select = format!("SELECT\n{items}\nFROM {}", source.table);
    steps.push(Step::Statement(match rules.queries_as_trino {
        // Athena's names hold no quotes of either kind, and its partition keys are simply the last columns.
        true => {
            format!("INSERT INTO {name}\n{select}").replace('`', "\"").replace(" AS string)", " AS varchar)")
        }
        false => format!("{into}\n{select}"),
    }));
    steps
}

/// Beside the source's folder by default. Inside it, the source table would read the copy's files too.
fn location(source: &Request, format: Format, findings: &mut Vec<Finding>) -> Result<Option<String>, Error> {
    let given = given(&source.settings.copy_location);
    match (given, source.location.as_deref()) {
        (Some(copy), Some(files)) if folders::overlap(copy, files) => Err(Error::Usage(format!(
            "the folder of the copy, {copy}, and that of the source, {files}, may not lie one inside the other"
        ))),
        (Some(copy), _) => Ok(Some(copy.to_owned())),
        (None, Some(files)) if !folders::steps_of(files).is_empty() => {
            Ok(Some(format!("{}_{}", files.trim_end_matches(['/', '.']), format.name())))
        }
        (None, _) => {
            let message = "The LOCATION of the copy is a placeholder. Replace it with an empty folder \
                           outside the source.";
            findings.push(Finding::warning(Code::NoLocation, message));
            Ok(None)
        }
    }
}

/// Moves a column to the partition keys, as a string.
fn partition_by(
    wanted: &str,
    columns: &mut Vec<Filled>,
    keys: &mut Vec<Filled>,
    source: &Source,
    findings: &mut Vec<Finding>,
) -> Result<(), Error> {
    let has_key = |column: &Column| column.source.segments() == [Segment::Key(wanted.to_owned())];
    let has_name = |(column, _): &Filled| column.name.to_lowercase() == wanted.to_lowercase();
    let refuse = |cause: &str| Err(Error::Usage(format!("cannot partition by {wanted}: {cause}")));
    let found = columns.iter().position(|(column, _)| has_key(column)).or(columns.iter().position(has_name));
    let Some(index) = found else {
        let names: Vec<String> = columns.iter().map(|(column, _)| column.name.clone()).collect();
        return match keys.iter().any(has_name) {
            true => Ok(()),
            false => refuse(&format!("there is no such column. The columns are {}", listed(&names))),
        };
    };
    let (column, expression) = columns[index].clone();
    let expression = match column.sql_type {
        SqlType::Scalar(Scalar::String) => expression,
        // Hive casts to TRUE, and Spark to true.
        SqlType::Scalar(Scalar::Boolean) => format!("lower(CAST({expression} AS string))"),
        SqlType::Scalar(scalar) if scalar != Scalar::Binary => format!("CAST({expression} AS string)"),
        _ => return refuse(&format!("a folder cannot be named after a {}", column.sql_type.short_text())),
    };
    let field = source.schema.fields.iter().find(|field| column.source.segments() == [field.key.clone()]);
    let has_empty_text = field.is_some_and(|field| field.node.evidence.tally.string_lengths.min == 0);
    let stays = has_empty_text || columns.len() == 1;
    if !stays {
        columns.remove(index);
    }
    let mut names = Names::new(source.request.target.names, Position::Column);
    columns.iter().chain(&*keys).for_each(|(column, _)| drop(names.claim(&column.name)));
    let name = names.claim(
        &(column.name.replace(|c: char| c.is_ascii() && !sql::is_word_character(c), "_").to_lowercase()
            + if stays { "_folder" } else { "" }),
    );
    let mut message = format!(
        "The copy has a folder for each value, in the string column {name}. Rows with NULL or empty text share \
         the folder __HIVE_DEFAULT_PARTITION__."
    );
    if stays {
        message += &format!(" The column {} stays as it is.", column.name);
    }
    findings.push(Finding::note(Code::Copy, message).at(&column.source));
    keys.push((Column::new(name, column.source, SqlType::STRING), expression));
    Ok(())
}
