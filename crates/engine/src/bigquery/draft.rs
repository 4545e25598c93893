//! From a survey to the plan for a BigQuery table.

use super::field::Origin;
use super::from_data::{FromData, from_data};
use super::load::Load;
use super::outline::show;
use super::script::{self, Reach};
use super::{BigQuery, Definition, Field, Handler, Reshaping, from_schema, layout, report};
use crate::choice::Choice;
use crate::design::Draft;
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::folders::{self, Folders, Layout};
use crate::import::Imported;
use crate::plan::{self, Column, Request, TableName};
use crate::schema::Schema;
use crate::settings::{Conversion, Settings, given};
use crate::survey::Survey;
use crate::target::Engine;

/// The settings as they hold for a BigQuery table. None if the design is not for one.
pub fn completed(
    survey: &Survey,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) -> Result<Option<(Handler, Settings)>, Error> {
    let Some(handler) = Handler::chosen(survey, settings) else {
        let Some(file) = survey.bigquery.first() else { return Ok(None) };
        let cause = "this is a BigQuery schema, so the format is bigquery or bigquery-legacy. If it is data, give its kind as JSON";
        return Err(Error::in_file(&file.input.label, cause));
    };
    let mut settings = Settings { engine: settings.engine_for(survey), ..settings.clone() };
    if matches!(settings.engine, Engine::Spark | Engine::Athena) {
        return Err(Error::Usage(format!(
            "{} has no STORED BY, so neither BigQuery handler supports it. Choose Hive 3 or Hive 2",
            settings.engine.title()
        )));
    }
    let options = &mut settings.options;
    let own_properties = options.table_properties.len();
    options.table_properties.retain(|(key, _)| {
        !["external", "external.table.purge"].contains(&key.trim().to_lowercase().as_str())
    });
    if std::mem::take(&mut options.managed) || options.table_properties.len() < own_properties {
        let message = "The table stays EXTERNAL. With the connector, dropping a managed one deletes the BigQuery table.";
        findings.push(Finding::warning(Code::Managed, message));
    }
    options.serde = None;
    Ok(Some((handler, settings)))
}

pub fn draft(
    survey: &Survey,
    handler: Handler,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) -> Result<Draft, Error> {
    let mut request = Request::new(survey, settings)?;
    let is_named = given(&settings.table).is_some();
    let rename = |request: &mut Request, name: String| {
        request.table.name = if is_named { request.table.name.clone() } else { name };
    };
    if let Some(definition) = from_schema::read(survey)? {
        definition
            .reference
            .iter()
            .for_each(|known| rename(&mut request, TableName::after(&known.table).name));
        return of_schema(definition, survey, handler, &request, findings);
    }
    let existing = imported(survey, settings, findings)?;
    request.existing = existing.as_ref();
    existing.iter().for_each(|table| rename(&mut request, table.name.name.clone()));
    of_data(survey, handler, request, findings)
}

/// How `convert` gives the records the shape of the BigQuery table. None if the design is not for one.
/// The records are first shaped into the columns that come with it.
pub fn reshaping(
    to: Conversion,
    survey: &Survey,
    settings: &Settings,
) -> Result<Option<(Vec<Column>, Reshaping)>, Error> {
    let findings = &mut Vec::new();
    let Some((handler, settings)) = completed(survey, settings, findings)? else { return Ok(None) };
    if let Some(file) = survey.bigquery.first().or(survey.ddl.first()) {
        return Err(Error::in_file(&file.input.label, "it holds no record"));
    }
    let FromData { columns, fields, .. } =
        from_data(survey, &Request::new(survey, &settings)?, handler, findings)?;
    Ok(Some((columns, Reshaping { fields, to, bytes_are_base64: survey.is_avro() })))
}

/// The name in the settings is for the new table, unless the statements have several and one of that name.
fn imported(
    survey: &Survey,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) -> Result<Option<Imported>, Error> {
    if survey.ddl.is_empty() {
        return Ok(None);
    }
    let unnamed =
        Settings { table: settings.table.clone().filter(|_| !settings.bigquery.load), ..Settings::default() };
    let table = crate::import::find(&survey.ddl, &unnamed, findings)?;
    match table.has_new_data(survey) {
        true => Err(Error::Usage(
            "a BigQuery table is made from a CREATE TABLE or from data, and not from both".to_owned(),
        )),
        false => Ok(Some(table)),
    }
}

fn of_schema(
    mut definition: Definition,
    survey: &Survey,
    handler: Handler,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<Draft, Error> {
    let settings = request.settings;
    if settings.bigquery.load {
        return Err(Error::Usage(
            "a load needs data or a Hive table, and the input is a BigQuery schema".to_owned(),
        ));
    }
    from_schema::prepare(&mut definition.fields, settings, findings)?;
    layout::apply(&mut definition, settings)?;
    let reference = settings.bigquery.reference(definition.reference.as_ref(), &request.table.name)?;
    let fields = from_schema::declared(&definition.fields, handler, request.target.engine, &settings.edits);
    let mut read = Definition { fields, ..definition.clone() };
    let stand_in = from_schema::stand_in(&mut read.fields, &reference, handler, request, findings);
    if stand_in.is_some() {
        read = Definition {
            fields: read.fields,
            is_virtual: handler == Handler::Connector,
            ..Definition::default()
        };
    }
    let reach = Reach {
        handler,
        reference: stand_in.as_ref().map_or(&reference, |it| &it.reference),
        definition: &read,
    };
    let (mut plan, _) = script::plan(&reach, request, findings)?;
    plan.side_files.extend(stand_in.map(|it| it.statement));
    let schema = from_schema::as_schema(&definition.fields, &plan.columns);
    plan::edited::apply(&mut plan, &schema, survey, request, findings)?;
    Ok(finish(
        plan,
        schema,
        BigQuery { handler, reference, definition, is_imported: true },
        survey,
        request,
        findings,
    ))
}

fn of_data(
    survey: &Survey,
    handler: Handler,
    mut request: Request,
    findings: &mut Vec<Finding>,
) -> Result<Draft, Error> {
    let settings = request.settings;
    let FromData { schema, mut columns, fields, questions } = from_data(survey, &request, handler, findings)?;
    let mut definition = Definition { fields, ..Definition::default() };
    layout::apply(&mut definition, settings)?;
    let reference = settings.bigquery.reference(None, &request.table.name)?;
    if settings.bigquery.load
        && request.existing.is_some_and(|old| old.name.name.eq_ignore_ascii_case(&request.table.name))
    {
        request.table = request.table.with_suffix("bq");
    }
    let keys = Layout::find(&survey.data_files(), &request)?.folder_keys();
    if !keys.is_empty() {
        let message = format!(
            "The BigQuery table gets the records, and not the values of {} in the names of their folders.",
            crate::wording::listed(&keys)
        );
        findings.push(Finding::warning(Code::Layout, message));
    }

    let mut attempt = |definition: &Definition| {
        let mut found = findings.clone();
        let plan = with_any_load(
            Reach { handler, reference: &reference, definition },
            survey,
            &request,
            &mut found,
        )?;
        *findings = found;
        Ok::<_, Error>(plan)
    };
    let mut plan = attempt(&definition).or_else(|_| {
        // Converted files hold a map as its entries, and no query makes a map of those.
        as_plain_entries(&mut definition.fields);
        attempt(&definition)
    })?;
    show(&mut columns, &definition.fields, &plan.columns);
    (plan.columns, plan.questions) = (columns, questions);
    Ok(finish(
        plan,
        schema,
        BigQuery { handler, reference, definition, is_imported: false },
        survey,
        &request,
        findings,
    ))
}

fn with_any_load(
    reach: Reach,
    survey: &Survey,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<plan::Plan, Error> {
    let Reach { handler, definition, .. } = reach;
    let fields =
        from_schema::declared(&definition.fields, handler, request.target.engine, &Default::default());
    let read = Definition { fields, ..definition.clone() };
    let (mut plan, into) = script::plan(&Reach { definition: &read, ..reach }, request, findings)?;
    if request.settings.bigquery.load {
        Load { handler, fields: &definition.fields, into: &into, request }
            .add(&mut plan, survey, findings)?;
    }
    Ok(plan)
}

fn as_plain_entries(fields: &mut [Field]) {
    for field in fields {
        field.origin = if field.origin == Origin::Entries { Origin::Wrapper } else { field.origin };
        as_plain_entries(field.fields_mut());
    }
}

fn finish(
    plan: plan::Plan,
    schema: Schema,
    bigquery: BigQuery,
    survey: &Survey,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Draft {
    report::report(&bigquery, request, findings);
    Draft {
        plan,
        schema,
        table: request.table.clone(),
        folders: Folders {
            are_converted_apart: folders::needs_folders(&survey.data_files()),
            ..Folders::default()
        },
        migration: None,
        bigquery: Some(bigquery),
    }
}
