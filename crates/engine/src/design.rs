//! Survey and settings to script: the one call that the page and the CLI make.

use crate::choice::Choice;
use crate::error::Error;
use crate::finding::{Code, Finding, Severity};
use crate::folders::Folders;
use crate::plan::{self, Column, Placing, Request, SideFile, TableName};
use crate::schema::Schema;
use crate::settings::{Conversion, Format, Settings};
use crate::survey::Survey;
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
    pub schema: Schema,
    pub side_files: Vec<SideFile>,
    pub folders: Folders,
}

/// Costs in step with the number of paths, never with the data, so it can run on every change of a setting.
pub fn design(survey: &Survey, settings: &Settings) -> Result<Design, Error> {
    let placing = Placing::new(survey, Request::new(survey, settings)?)?;
    let request = &placing.source;
    let mut findings = Vec::new();
    if survey.is_partial {
        let message = "Reading was stopped early. Keys and values in the rest of the data were not seen.";
        findings.push(Finding::warning(Code::PartialRead, message));
    }
    if request.location.is_none() {
        let message = "LOCATION is a placeholder. Replace it with the folder that holds the files.";
        findings.push(Finding::warning(Code::NoLocation, message));
    }

    if settings.format == Some(Format::Avro) || settings.convert == Some(Conversion::Avro) {
        return Err(Error::Usage(
            "an Avro table needs Avro files or an Avro schema, and the input is JSON".to_owned(),
        ));
    }
    let schema = infer::infer(survey, &settings.read, &mut findings)?;
    let mut plan = plan::json::plan(&schema, &survey.json, request, &mut findings);
    let folders = placing.finish(&mut plan, &schema, survey, &mut findings)?;
    let records = survey.json.records();

    findings.sort_by_key(|finding| finding.severity);
    let script = render::script(&header(request, records, survey, &findings), &plan.steps);
    let plan::Plan { columns, convert, side_files, .. } = plan;
    Ok(Design {
        script,
        findings,
        records,
        convert,
        table: placing.table,
        columns,
        schema,
        side_files,
        folders,
    })
}

fn header(request: &Request, records: u64, survey: &Survey, findings: &[Finding]) -> Vec<String> {
    let mut paragraphs = vec![format!(
        "For {}. Made by Hivesmith from {}{} in {}.",
        request.target.engine.title(),
        if survey.is_partial { "only the first " } else { "" },
        counted(records, "record"),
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
