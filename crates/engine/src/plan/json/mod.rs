//! The ladder for JSON: the engine's own reader, with properties and wider types if need be; then a view over
//! raw lines; and conversion only where no DDL can work.

mod again;
mod files;
mod fit;
mod guesses;
mod losses;
mod mappings;
mod reader_table;
mod times;
mod view;

pub use again::{Reading, plan_again};

pub(crate) use view::fits_metastore;

use super::{Plan, Request, Step};
use crate::choice::Choice;
use crate::error::Error;
use crate::finding::{Code, Finding, Fix};
use crate::profile::Profile;
use crate::project::Quirk;
use crate::schema::Schema;
use crate::settings::{Conversion, given};
use crate::target::Reach;
use files::Files;

pub fn plan(
    schema: &Schema,
    profile: &Profile,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<Plan, Error> {
    let schema = &super::edited::as_read(schema, &request.settings.edits, request.target.json.reads_unions);
    let obstacle = match files::assess(schema, profile, request.target, &request.settings.accepted.files) {
        _ if request.settings.convert.is_some() => None,
        Err(obstacle) => Some(*obstacle),
        Ok(files) => match best_route(schema, profile, &files, request) {
            Ok(mut route) => {
                route.plan.quirks.extend(files.quirks(request.target));
                return Ok(route.finish(schema, profile, request, findings));
            }
            Err(why) => Some(files::out_of_a_views_reach(profile, &why)),
        },
    };
    let why =
        "This script is for the converted data, with one record on each line. Put only that at LOCATION.";
    let finding = match obstacle {
        Some(obstacle) => Finding { message: format!("{} {why}", obstacle.message), ..obstacle },
        None => Finding::warning(Code::NeedsConversion, why),
    };
    findings.push(finding);
    let route = best_route(schema, profile, &Files::CLEAN, request).map_err(|why| {
        let engine = request.target.engine.title();
        Error::Usage(format!(
            "this SerDe cannot read the files on {engine}: {why}. Use OpenX, or convert them to Avro"
        ))
    })?;
    Ok(Plan { convert: Some(Conversion::JsonLines), ..route.finish(schema, profile, request, findings) })
}

/// One way to read the files.
struct Route {
    plan: Plan,
    /// Why it is a view over raw lines, if it is one.
    raw_view: Option<Finding>,
}

/// The error says why the reader fails, where no view can stand in for it.
fn best_route(schema: &Schema, profile: &Profile, files: &Files, request: &Request) -> Result<Route, String> {
    // A view sees single lines, so documents are read by the engine's own reader or not at all.
    if files.are_documents || request.target.reach == Reach::Nowhere {
        return reader_table::plan(schema, profile, files, request)
            .map(|plan| Route { plan, raw_view: None });
    }
    Ok(lines_route(schema, profile, files, request))
}

/// Takes the engine's own reader, unless it cannot work or a view gives more values their type.
fn lines_route(schema: &Schema, profile: &Profile, files: &Files, request: &Request) -> Route {
    let untyped = |plan: &Plan| losses::untyped_values(&schema.fields, &plan.columns);
    let accepted = &request.settings.accepted;
    // A SerDe that was asked for stays, and so does one that is in use, as long as it works.
    let is_settled = given(&request.settings.options.serde).is_some()
        || !(accepted.is_empty() || accepted.files.contains(&Quirk::RawLines));
    let raw_view = || view::plan(schema, files, request);
    let (plan, why) = match reader_table::plan(schema, profile, files, request) {
        Ok(table) if untyped(&table) == 0 || is_settled => {
            return Route { plan: table, raw_view: None };
        }
        Ok(table) => match raw_view() {
            view if untyped(&view) < untyped(&table) => {
                (view, "it would lose some types, or fail on a new key".to_owned())
            }
            _ => return Route { plan: table, raw_view: None },
        },
        Err(why) => (raw_view(), why),
    };
    let engine = request.target.engine.title();
    let message = format!("The table is a view over the raw lines, not the JSON reader of {engine}: {why}.");
    let converting_helps = *files != Files::CLEAN
        && reader_table::plan(schema, profile, &Files::CLEAN, request)
            .is_ok_and(|table| untyped(&table) < untyped(&plan));
    let finding = match converting_helps {
        true => Finding::note(Code::RawView, message + " Converted files need no view and keep more types.")
            .fix(Fix::Convert(Conversion::JsonLines)),
        false => Finding::note(Code::RawView, message),
    };
    Route { plan, raw_view: Some(finding) }
}

impl Route {
    fn finish(
        mut self,
        schema: &Schema,
        profile: &Profile,
        request: &Request,
        findings: &mut Vec<Finding>,
    ) -> Plan {
        let misfit = if self.raw_view.is_some() { view::MISFIT } else { request.target.json.misfit };
        if let Some(finding) = self.raw_view {
            self.plan.steps.insert(0, Step::Comment(finding.message.clone()));
            self.plan.quirks.push(Quirk::RawLines);
            findings.push(finding);
        }
        losses::report(&schema.fields, &self.plan.columns, profile, request.target, findings);
        findings.extend(losses::thin_evidence(schema, request.target, misfit));
        Plan { reads_in_any_order: true, ..self.plan }
    }
}
