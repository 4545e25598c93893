//! The ladder for Avro: a reader schema over the files as they lie; a view over that for the types which the SerDe
//! lacks; and conversion, or a table for each group of files, where no one reader schema works.

mod changes;
mod groups;
mod obstacles;
mod report;
mod route;
mod schema_property;
mod shaped;
mod times;
mod view;

pub(crate) use changes::changed_type;
pub(crate) use obstacles::{conflict, strays};
pub(crate) use route::converted_route;
pub(crate) use schema_property::{literal_text, property as schema_property};
pub(crate) use shaped::file_schema;
pub(crate) use times::Times;
pub(crate) use view::timestamp_of_micros;

use super::{Plan, Request, Step, Storage, Table, TableName, View};
use crate::avro::StandIn;
use crate::avro::reader::Files;
use crate::avro::versions::versions;
use crate::edits::Edits;
use crate::error::Error;
use crate::finding::{Code, Finding, Fix};
use crate::schema::Schema;
use crate::settings::{Conversion, Format};
use crate::survey::Survey;
use crate::target::OldDates;
use route::{Planner, Route};

pub fn plan(
    survey: &Survey,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<(Plan, Schema), Error> {
    let settings = request.settings;
    if settings.format == Some(Format::Json) || settings.convert == Some(Conversion::JsonLines) {
        return Err(Error::Usage(
            "a JSON table needs JSON files. Convert the Avro files to JSON Lines, and make the script from those".to_owned(),
        ));
    }
    let versions = versions(&survey.avro)?;
    findings.extend(obstacles::strays(survey, &versions)?);
    report::versions(&versions, findings);
    let planner = Planner::new(&versions, settings);
    let all: Vec<usize> = (0..versions.len()).collect();

    let mut obstacles = Vec::new();
    if settings.convert.is_none() {
        obstacles = obstacles::in_files(&versions, request.target);
        match planner.as_they_lie(&all, &[])? {
            Ok(route) if obstacles.is_empty() => return finish(route, &planner, request, findings),
            Ok(_) => {}
            Err(more) if obstacles.is_empty() && groups::would_help(&planner, &more)? => {
                if settings.avro.table_per_group {
                    return groups::plan(&planner, more, request, findings);
                }
                obstacles.extend(more.into_iter().map(|conflict| conflict.fix(Fix::TablePerGroup)));
            }
            Err(more) => obstacles.extend(more),
        }
    }
    let message = "This script is for the data converted to one Avro schema. Put only that at LOCATION.";
    findings.push(Finding::warning(Code::NeedsConversion, message));
    findings.extend(obstacles);
    let route = planner.converted()?;
    if settings.edits != Edits::default() {
        changes::report(&route.tree, &versions, findings);
        let (schema, times) = (route.tree.to_schema(), times::DeclaredTimes::new(&route.tree, &versions));
        let stand_ins = StandIn::all(&route.tree, &versions);
        return Ok((Plan { stand_ins, ..shaped::plan(&schema, &times, survey, request, findings)? }, schema));
    }
    let (plan, schema) = finish(route, &planner, request, findings)?;
    Ok((Plan { convert: Some(Conversion::Avro), ..plan }, schema))
}

/// An Avro table for JSON records, once they are converted.
pub fn plan_for_json(
    schema: &Schema,
    survey: &Survey,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<Plan, Error> {
    let message = "This script is for the data converted to Avro. Put only that at LOCATION.";
    findings.push(Finding::warning(Code::NeedsConversion, message));
    shaped::plan(schema, schema, survey, request, findings)
}

fn finish(
    route: Route,
    planner: &Planner,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<(Plan, Schema), Error> {
    changes::report(&route.tree, planner.versions, findings);
    report::route(&route, planner, findings);
    let (schema, stand_ins) = (route.tree.to_schema(), StandIn::all(&route.tree, planner.versions));
    Ok((Plan { stand_ins, ..steps(route, request, findings)? }, schema))
}

fn steps(route: Route, request: &Request, findings: &mut Vec<Finding>) -> Result<Plan, Error> {
    let mut plan = Plan { steps: session_settings(&route, request), ..Plan::default() };
    plan.columns = route.select.iter().map(|(column, _)| column.clone()).collect();
    if route.needs_view() {
        let raw = request.table.with_suffix("raw");
        add_table(&route, raw.clone(), request, &mut plan, findings)?;
        plan.steps.push(Step::Comment(report::WHY_A_VIEW.to_owned()));
        plan.steps.push(Step::View(View {
            name: request.table.clone(),
            select: route.select,
            from: raw,
            clauses: Vec::new(),
        }));
    } else {
        add_table(&route, request.table.clone(), request, &mut plan, findings)?;
    }
    Ok(plan)
}

fn session_settings(route: &Route, request: &Request) -> Vec<Step> {
    match request.target.avro.old_dates {
        // Converted files say in their headers which calendar they count by.
        OldDates::Setting(key)
            if route.leaves.serde_may_meet_old_times && route.files == Files::AsTheyLie =>
        {
            vec![Step::Set { key: key.to_owned(), value: "true".to_owned(), every_session: true }]
        }
        _ => Vec::new(),
    }
}

fn add_table(
    route: &Route,
    name: TableName,
    request: &Request,
    plan: &mut Plan,
    findings: &mut Vec<Finding>,
) -> Result<(), Error> {
    let property = schema_property::property(&route.reader.schema, &name, request, plan, findings)?;
    let table = Table::new(name, Vec::new(), Storage::StoredAs("AVRO"), request.location.clone());
    plan.avro_schema.get_or_insert_with(|| format!("{:#}\n", route.reader.schema.to_json()));
    plan.steps.push(Step::Table(Table { properties: vec![property], ..table }));
    Ok(())
}
