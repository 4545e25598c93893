//! A BigQuery schema as a source. The table exists, so Hive has to make do with it.

use super::create::quoted;
use super::field::{Origin, all};
use super::{Definition, Field, Handler, Kind, TableReference, fit};
use crate::edits::{Edits, Role};
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::import::{Member, schema};
use crate::plan::{Column, Request, SideFile, SqlType};
use crate::schema::{Scalar, Schema};
use crate::settings::Settings;
use crate::survey::Survey;
use crate::target::{Engine, Position};
use crate::wording::{counted, listed};

pub fn read(survey: &Survey) -> Result<Option<Definition>, Error> {
    let Some(file) = survey.bigquery.first() else { return Ok(None) };
    if let Some(other) = survey.inputs().into_iter().find(|input| **input != file.input) {
        let cause = format!(
            "a BigQuery schema makes a table on its own, and {} is given too. If it is data, give its kind as JSON",
            other.label
        );
        return Err(Error::in_file(&file.input.label, cause));
    }
    Definition::parse(&file.input.label, &file.text).map(Some)
}

/// Gives the fields the types that the user chose, and names and a size that BigQuery and Hive take.
pub fn prepare(fields: &mut [Field], settings: &Settings, findings: &mut Vec<Finding>) -> Result<(), Error> {
    retype(fields, settings);
    let before = findings.len();
    fit::names(fields, Position::Column, true, findings);
    fit::size(fields, findings)?;
    let changed = (findings.len() - before) as u64;
    if changed > 0 {
        let message = format!(
            "BigQuery or the handler cannot take {} as the schema has them. The script is for a BigQuery table \
             that is made from the schema or the CREATE TABLE of this design.",
            counted(changed, "field")
        );
        findings.push(Finding::warning(Code::Reshaped, message).count(changed));
    }
    Ok(())
}

fn retype(fields: &mut [Field], settings: &Settings) {
    for field in fields {
        let chosen = settings.bigquery.types.iter().find(|(path, _)| *path == field.source);
        match chosen.and_then(|(_, name)| Kind::named(name)) {
            Some(kind) if field.fields().is_empty() && !matches!(kind, Kind::Record(_)) => field.kind = kind,
            _ => retype(field.fields_mut(), settings),
        }
    }
}

/// The fields that the handler's table declares: those it can read, less those that it can leave out itself.
pub fn declared(fields: &[Field], handler: Handler, engine: Engine, edits: &Edits) -> Vec<Field> {
    let is_unused = |field: &Field| {
        edits.of(&field.source, Role::Original).is_some_and(|it| it.left_out)
            && !edits.added().any(|added| added.path.starts_with(&field.source))
    };
    let kept = fields.iter().filter(|field| !is_unused(field)).filter_map(|field| {
        let mut field = field.clone();
        if let (Handler::Legacy, Kind::Record(inner)) = (handler, &mut field.kind) {
            *inner = Some(declared(inner, handler, engine, edits)).filter(|inner| !inner.is_empty())?;
        }
        handler.column(&field, engine).map(|_| field)
    });
    kept.collect()
}

/// A view or table in BigQuery that Hive reads in place of one that it cannot.
pub struct StandIn {
    pub reference: TableReference,
    pub statement: SideFile,
}

/// Makes JSON text of the parts of `fields` whose types the metastore cannot hold, if there are any.
pub fn stand_in(
    fields: &mut [Field],
    table: &TableReference,
    handler: Handler,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Option<StandIn> {
    let (mut replaced, mut paths) = (Vec::new(), Vec::new());
    for field in fields.iter_mut() {
        if let Some(expression) = fit::type_length(field, handler, request.target) {
            replaced.push(format!("\n  {expression} AS {}", quoted(&field.name)));
            paths.push(field.source.clone());
        }
    }
    let reference = TableReference { table: format!("{}_hive", table.table), ..table.clone() };
    // The legacy handler reads no views.
    let (keyword, what) = if handler == Handler::Legacy { ("TABLE", "copy") } else { ("VIEW", "view") };
    let name = format!("{}_hive.bigquery.sql", request.table.name);
    let texts = all(fields).into_iter().filter(|field| field.origin == Origin::Text);
    let message = format!(
        "Its type is longer than a metastore holds, so the script reads {}, a {what} with JSON text for {}. Run the \
         file {name} in BigQuery first, or leave fields out.",
        reference.table,
        listed(&Vec::from_iter(texts.map(|field| field.source.to_string())))
    );
    findings.push(Finding::warning(Code::Handler, message).at(paths.first()?));
    let content = format!(
        "CREATE {keyword} {} AS\nSELECT * REPLACE ({}\n)\nFROM {};\n",
        quoted(&reference.to_string()),
        replaced.join(","),
        quoted(&table.to_string())
    );
    Some(StandIn { reference, statement: SideFile { name, content } })
}

/// The schema that the edits go by. It has every field, with the type in `queried` where the user gets one.
pub fn as_schema(fields: &[Field], queried: &[Column]) -> Schema {
    schema(&Vec::from_iter(every_column(fields, queried).iter().map(Member::of_column)))
}

fn every_column(fields: &[Field], queried: &[Column]) -> Vec<Column> {
    let known: hashbrown::HashMap<_, _> = queried.iter().map(|column| (&column.source, column)).collect();
    let column = |field: &Field| {
        let (own, members) = (known.get(&field.source).map(|column| &column.sql_type), field.members());
        let single = match (own.map(SqlType::innermost), members.is_empty()) {
            // No project file holds an instant: it is a type of this one handler.
            (Some(SqlType::Scalar(scalar)), true) if *scalar != Scalar::Instant => SqlType::Scalar(*scalar),
            (_, true) => SqlType::Scalar(field.kind.nearest_scalar()),
            (_, false) => SqlType::Struct(every_column(&members, own.map_or(&[], SqlType::fields))),
        };
        let sql_type = if field.is_repeated() { SqlType::Array(Box::new(single)) } else { single };
        Column {
            comment: field.description.clone(),
            ..Column::new(&field.name, field.source.clone(), sql_type)
        }
    };
    fields.iter().map(column).collect()
}
