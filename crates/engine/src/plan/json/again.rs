//! Plans a table that exists already. Its old files were not scanned, so it must go on coping with all that it did.

use super::files::{self, Files};
use super::{Route, reader_table, view};
use crate::choice::Choice;
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::plan::{Plan, Request, Step};
use crate::profile::Profile;
use crate::schema::Schema;
use crate::settings::Conversion;
use crate::target::Reach;

/// How an existing table reads its files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Lines,
    /// A view leaves out the rows that empty lines give.
    NonEmptyLines,
    Documents,
    /// A view parses each line.
    RawLines {
        drops_broken_lines: bool,
    },
}

/// A table stays a table wherever one can work, even if the new files must be converted for it.
pub fn plan_again(
    schema: &Schema,
    profile: &Profile,
    reading: Reading,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<Plan, Error> {
    let assessed = files::assess(schema, profile, request.target, &request.settings.accepted.files).ok();
    if reading == Reading::Documents {
        let is_one_each = assessed.is_some_and(|files| !files.has_bad_lines)
            && profile.files.values().all(|file| file.values() <= 1);
        let documents = Files { are_documents: true, ..Files::CLEAN };
        let plan = match is_one_each {
            true => reader_table::plan(schema, profile, &documents, request),
            false => Err("the new files are not one document each".to_owned()),
        };
        let plan = plan.map_err(|why| {
            Error::Usage(format!(
                "the table reads each file as one document, and cannot take the new data: {why}. \
                 Convert the old and the new files, and make a table of those"
            ))
        })?;
        return Ok(Route { plan, raw_view: None }.finish(schema, profile, request, findings));
    }

    let with_old_files = |new: Files| Files {
        has_empty_lines: new.has_empty_lines || reading == Reading::NonEmptyLines,
        has_bad_lines: new.has_bad_lines || reading == Reading::RawLines { drops_broken_lines: true },
        ..new
    };
    let as_they_lie = assessed.filter(|files| !files.are_documents && request.settings.convert.is_none());
    let (as_they_lie, converted) = (as_they_lie.map(with_old_files), with_old_files(Files::CLEAN));
    let table = |files: &Files| {
        let plan = reader_table::plan(schema, profile, files, request)?;
        let gains_view =
            reading == Reading::Lines && plan.steps.iter().any(|step| matches!(step, Step::View(_)));
        if gains_view { Err("some lines are blank".to_owned()) } else { Ok(Route { plan, raw_view: None }) }
    };
    let raw_view = |why: Option<String>| {
        let plan = view::plan(schema, &as_they_lie.unwrap_or(converted), request);
        let message = why.map(|why| {
            format!("The table becomes a view over its raw lines, since the JSON reader will not do: {why}.")
        });
        let finding = message.map_or_else(
            || Finding::note(Code::RawView, "The view takes each key out of the raw lines."),
            |message| Finding::warning(Code::RawView, message),
        );
        (Route { plan, raw_view: Some(finding) }, as_they_lie.is_none())
    };
    let (route, converts) = match reading {
        Reading::RawLines { .. } => raw_view(None),
        _ => match as_they_lie.and_then(|files| table(&files).ok()) {
            Some(route) => (route, false),
            None => table(&converted).map_or_else(|why| raw_view(Some(why)), |route| (route, true)),
        },
    };
    if let Some(finding) = route.raw_view.as_ref().filter(|_| request.target.reach == Reach::Nowhere) {
        return Err(Error::Usage(format!(
            "{} No such view is written for {}",
            finding.message,
            request.target.engine.title()
        )));
    }
    if converts {
        let message = "The table cannot read the new files as they lie. Convert them to one record on each \
                       line, and put only the converted ones in its folder.";
        findings.push(Finding::warning(Code::NeedsConversion, message));
    }
    let convert = converts.then_some(Conversion::JsonLines);
    Ok(Plan { convert, ..route.finish(schema, profile, request, findings) })
}
