//! Survey and settings to script: the one call that the page and the CLI make.

use crate::bigquery::{self, BigQuery};
use crate::choice::Choice;
use crate::error::Error;
use crate::finding::{Code, Finding, Severity};
use crate::folders::Folders;
use crate::import;
use crate::migrate::{Migration, migrate};
use crate::plan::{self, Column, Placing, Request, SideFile, TableName};
use crate::project::Quirk;
use crate::rows::Question;
use crate::schema::Schema;
use crate::settings::{Conversion, Format, Settings};
use crate::sorting::Sorting;
use crate::survey::Survey;
use crate::target::Target;
use crate::wording::counted;
use crate::{infer, render};

/// More would bury the script. The rest are counted.
const HEADER_WARNINGS: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    pub script: String,
    /// The gravest first.
    pub findings: Vec<Finding>,
    pub records: u64,
    /// Set when the script reads converted files, and not the input as it lies.
    pub convert: Option<Conversion>,
    /// What the user queries.
    pub table: TableName,
    pub columns: Vec<Column>,
    /// The source, before the edits.
    pub schema: Schema,
    pub side_files: Vec<SideFile>,
    /// For an Avro table, its reader schema as the text of an `.avsc`.
    pub avro_schema: Option<String>,
    pub folders: Folders,
    /// Set when the script changes a table that exists already.
    pub migration: Option<Migration>,
    /// Set when the table's rows are in BigQuery.
    pub bigquery: Option<BigQuery>,
    /// What a [`crate::rows::Counter`] must answer for the findings to have exact counts.
    pub questions: Vec<Question>,
    pub(crate) target: &'static Target,
    pub(crate) respells_fractions: bool,
    pub(crate) quirks: Vec<Quirk>,
    pub(crate) stand_ins: Vec<crate::avro::StandIn>,
    pub(crate) steps: Vec<plan::Step>,
}

/// Costs in step with the number of paths, never with the data, so it can run on every change of a setting.
pub fn design(survey: &Survey, settings: &Settings) -> Result<Design, Error> {
    let settings = &*settings.for_input(survey);
    let mut findings = Vec::new();
    if survey.is_partial {
        let message = "Reading was stopped early. Keys and values in the rest of the data were not seen.";
        findings.push(Finding::warning(Code::PartialRead, message));
    }
    if let Some((handler, settings)) = bigquery::completed(survey, settings, &mut findings)? {
        let draft = bigquery::draft(survey, handler, &settings, &mut findings)?;
        return written(draft, &Request::new(survey, &settings)?, survey, findings);
    }
    let existing =
        (!survey.ddl.is_empty()).then(|| import::find(&survey.ddl, settings, &mut findings)).transpose()?;
    let completed = existing.as_ref().map(|table| table.complete(settings, survey));
    let request = Request::new(survey, completed.as_ref().unwrap_or(settings))?;
    let draft = match &existing {
        Some(old) if old.has_new_data(survey) => migrate(old, survey, &request, &mut findings)?,
        _ => new_table(survey, Request { existing: existing.as_ref(), ..request.clone() }, &mut findings)?,
    };
    written(draft, &request, survey, findings)
}

fn written(
    draft: Draft,
    request: &Request,
    survey: &Survey,
    mut findings: Vec<Finding>,
) -> Result<Design, Error> {
    let Draft { mut plan, schema, table, folders, migration, bigquery } = draft;
    plan::only_ddl::fit(&mut plan, request)?;
    let records = survey.records();
    let partitions = &request.settings.accepted.partitions;
    if !partitions.is_empty() && *partitions != folders.columns && migration.is_none() {
        let message = format!(
            "The project's table is partitioned by {}, and this script is not. Give the table's whole folder, or say where this one lies below it.",
            crate::wording::listed(partitions)
        );
        findings.push(Finding::warning(Code::Layout, message));
    }

    findings.order_by_key(|finding| finding.severity);
    let script = render::script(&header(request, records, survey, &findings), &plan.steps);
    let script = render::restyled(script, &request.settings.options);
    let plan::Plan {
        mut quirks,
        steps,
        questions,
        respells_fractions,
        columns,
        convert,
        side_files,
        avro_schema,
        ..
    } = plan;
    quirks.extend(convert.map(|_| Quirk::Converted));
    Ok(Design {
        quirks,
        script,
        findings,
        records,
        convert,
        table,
        columns,
        schema,
        side_files,
        avro_schema,
        folders,
        migration,
        bigquery,
        questions,
        target: request.target,
        respells_fractions,
        stand_ins: plan.stand_ins,
        steps,
    })
}

/// A design before it is written out.
pub(crate) struct Draft {
    pub plan: plan::Plan,
    pub schema: Schema,
    pub table: TableName,
    pub folders: Folders,
    pub migration: Option<Migration>,
    pub bigquery: Option<BigQuery>,
}

pub(crate) fn new_table(
    survey: &Survey,
    request: Request,
    findings: &mut Vec<Finding>,
) -> Result<Draft, Error> {
    let placing = Placing::new(survey, request)?;
    let request = &placing.source;
    if request.location.is_none()
        && !request.existing.is_some_and(|table| table.needs_no_location(request.settings))
    {
        let message = "LOCATION is a placeholder. Replace it with the folder that holds the files.";
        findings.push(Finding::warning(Code::NoLocation, message));
    }

    let (mut plan, schema) = match request.existing {
        Some(table) => table.plan(survey, request, findings)?,
        None if survey.is_avro() => plan::avro_beside_keys(survey, request, findings)?,
        None => plan_json(survey, request, findings)?,
    };
    plan::edited::apply(&mut plan, &schema, survey, request, findings)?;
    let folders = placing.finish(&mut plan, &schema, survey, findings)?;
    if let Some(table) = request.existing.filter(|table| table.is_restated(request.settings)) {
        table.restate(&mut plan, request.target);
    }
    Ok(Draft { plan, schema, table: placing.table, folders, migration: None, bigquery: None })
}

fn plan_json(
    survey: &Survey,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<(plan::Plan, Schema), Error> {
    let settings = request.settings;
    if let Some(file) = survey.avro.files().next() {
        let cause =
            "this is an Avro schema, and the other inputs are JSON. If it is data, give its kind as JSON";
        return Err(Error::in_file(&file.input.label, cause));
    }
    let schema = infer::infer(survey, settings, findings)?;
    if settings.format == Some(Format::Avro) || settings.convert == Some(Conversion::Avro) {
        return Ok((plan::avro::plan_for_json(&schema, survey, request, findings)?, schema));
    }
    Ok((plan::json::plan(&schema, &survey.json, request, findings)?, schema))
}

fn header(request: &Request, records: u64, survey: &Survey, findings: &[Finding]) -> Vec<String> {
    let mut paragraphs = vec![format!(
        "For {}. Made by Hivesmith from {}{} in {}.",
        request.target.engine.title(),
        if survey.is_partial { "only the first " } else { "" },
        if survey.data_files().is_empty() { "the schema".to_owned() } else { counted(records, "record") },
        counted(survey.inputs().len() as u64, "file"),
    )];
    let open: Vec<&Finding> = findings.iter().filter(|finding| finding.severity != Severity::Note).collect();
    paragraphs
        .extend(open.iter().take(HEADER_WARNINGS).map(|finding| format!("Warning: {}", finding.summary())));
    if open.len() > HEADER_WARNINGS {
        paragraphs.push(format!("And {}.", counted((open.len() - HEADER_WARNINGS) as u64, "more warning")));
    }
    paragraphs
}
