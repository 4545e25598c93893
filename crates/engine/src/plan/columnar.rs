//! The pass that adds a Parquet or ORC copy to any plan, with the statement that loads it.

use super::{Column, Plan, Request, SqlType, Step, Storage, Table, TableName};
use crate::choice::Choice;
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::path::Segment;
use crate::render::{self, LOCATION_PLACEHOLDER, sql};
use crate::schema::{Scalar, Schema};
use crate::settings::{Format, Settings};
use crate::target::{Names, Position, Target};
use crate::wording::listed;

/// Hive's own limit of 100 for each task is less than a year of days.
const DYNAMIC_PARTITIONS: [(&str, &str); 3] = [
    ("hive.exec.dynamic.partition.mode", "nonstrict"),
    ("hive.exec.max.dynamic.partitions", "20000"),
    ("hive.exec.max.dynamic.partitions.pernode", "20000"),
];

/// A column of the copy, and the expression that fills it.
type Filled = (Column, String);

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
    // LIKE takes no view, would bring an Avro schema along, and has no external form on Spark.
    let lists_its_columns = |step: &Step| matches!(step, Step::Table(table) if table.name == source.request.table && !table.columns.is_empty());
    let is_alike = copied == plan.columns && settings.partition_by.is_empty();
    let create = if is_alike && !target.tables.has_own_columnar && plan.steps.iter().any(lists_its_columns) {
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
    let mut steps = Vec::new();
    let mut into = format!("INSERT INTO TABLE {name}");
    if !keys.is_empty() {
        let names: Vec<String> = keys.iter().map(|(key, _)| sql::quoted(&key.name)).collect();
        into += &format!(" PARTITION ({})", names.join(", "));
        let settings = DYNAMIC_PARTITIONS.iter().filter(|_| source.target.tables.limits_dynamic_partitions);
        steps.extend(settings.map(|(key, value)| Step::Set {
            key: (*key).to_owned(),
            value: (*value).to_owned(),
            every_session: false,
        }));
    }
    let items = columns.iter().chain(keys).map(|(_, expression)| expression.as_str());
    let items = render::indented(&render::filled(items, ","));
    steps.push(Step::Comment(
        "This adds every row of the source to the copy, and adds them again if it is run again.".to_owned(),
    ));
    steps.push(Step::Statement(format!("{into}\nSELECT\n{items}\nFROM {}", source.table)));
    steps
}

/// Beside the source's folder by default. Inside it, the source table would read the copy's files too.
fn location(source: &Request, format: Format, findings: &mut Vec<Finding>) -> Result<Option<String>, Error> {
    let given = source.settings.copy_location.as_deref().map(str::trim).filter(|text| !text.is_empty());
    match (given, source.location.as_deref()) {
        (Some(copy), Some(files)) if overlap(copy, files) => Err(Error::Usage(format!(
            "the folder of the copy, {copy}, and that of the source, {files}, may not lie one inside the other"
        ))),
        (Some(copy), _) => Ok(Some(copy.to_owned())),
        (None, Some(files)) if !split(files).1.is_empty() => {
            Ok(Some(format!("{}_{}", files.trim_end_matches(['/', '.']), format.name())))
        }
        (None, _) => {
            let message = "The LOCATION of the copy is a placeholder. Replace it with an empty folder outside the source.";
            findings.push(Finding::warning(Code::NoLocation, message));
            Ok(None)
        }
    }
}

/// Schemes are not compared: `s3` and `s3a` name one store, and a bare path may name any.
fn overlap(one: &str, other: &str) -> bool {
    let ((one_host, one), (other_host, other)) = (split(one), split(other));
    (one_host == other_host || one_host.is_empty() || other_host.is_empty())
        && (one.starts_with(&other) || other.starts_with(&one))
}

fn split(uri: &str) -> (&str, Vec<&str>) {
    let (host, path) = match uri.split_once("://") {
        Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
        None => ("", uri.split_once(":/").map_or(uri, |(_, path)| path)),
    };
    let mut steps = Vec::new();
    for step in path.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    (host, steps)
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
    let name = names.claim(&(plain_name(&column.name).to_lowercase() + if stays { "_folder" } else { "" }));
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

fn without_unions((column, expression): &mut Filled, findings: &mut Vec<Finding>) {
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
fn with_plain_names(
    columns: &mut [Filled],
    keys: &[Filled],
    target: &Target,
    findings: &mut Vec<Finding>,
) -> Result<(), Error> {
    let is_odd = |column: &Column| plain_name(&column.name) != column.name;
    let holds_odd = |sql_type: &SqlType| sql_type.contains(&|inner| inner.fields().iter().any(is_odd));
    let mut names = Names::new(target.names, Position::Column);
    columns.iter().chain(keys).for_each(|(column, _)| drop(names.claim(&column.name)));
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
                 a map. Store the copy as ORC",
                column.source
            )));
        };
        let member = |field: Column| (format!("{expression}.{}", sql::quoted(&field.name)), field);
        let mut members: Vec<Filled> =
            fields.drain(..).map(member).map(|(text, field)| (field, text)).collect();
        with_plain_names(&mut members, &[], target, findings)?;
        let arguments: Vec<String> =
            members.iter().map(|(field, text)| format!("{}, {text}", sql::literal(&field.name))).collect();
        *expression = format!("IF({expression} IS NULL, NULL, {})", render::call("named_struct", &arguments));
        fields.extend(members.into_iter().map(|(field, _)| field));
    }
    Ok(())
}

fn plain_name(name: &str) -> String {
    name.replace(|c: char| c.is_ascii() && !sql::is_word_character(c), "_")
}
