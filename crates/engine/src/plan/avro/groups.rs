//! A table for each group of files that one schema reads, under a view that joins their rows.

use hashbrown::HashMap;

use super::route::{Planner, Route};
use super::{add_table, report, session_settings};
use crate::avro::StandIn;
use crate::avro::unify::{Recursion, SPARE_LEVELS, Slot, unify};
use crate::error::Error;
use crate::finding::{Code, Finding, Severity};
use crate::path::Segment;
use crate::plan::{Column, Plan, Request, SqlType, Step, View};
use crate::render::sql;
use crate::schema::{Scalar, Schema};
use crate::target::{Names, Position};
use crate::wording::listed;

/// Whether the files' only fault is that they differ.
pub fn would_help(planner: &Planner, obstacles: &[Finding]) -> Result<bool, Error> {
    if obstacles.iter().all(|obstacle| obstacle.code != Code::Conflict) {
        return Ok(false);
    }
    for (index, version) in planner.versions.iter().enumerate() {
        if !version.has_data() || planner.as_they_lie(&[index], &[])?.is_err() {
            return Ok(false);
        }
    }
    Ok(true)
}

struct Group {
    versions: Vec<usize>,
    route: Route,
}

pub fn plan(
    planner: &Planner,
    conflicts: Vec<Finding>,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<(Plan, Schema), Error> {
    let whole = planner.converted()?.tree;
    let groups = groups(planner, &conflicts)?;
    findings.extend(conflicts.into_iter().map(|conflict| Finding { severity: Severity::Note, ..conflict }));
    let shares_folders = shares_folders(&groups, planner) || request.settings.folders.recursive;
    let mut plan = Plan { stand_ins: StandIn::all(&whole, planner.versions), ..Plan::default() };
    let mut tables = Vec::new();
    for (number, group) in (1..).zip(&groups) {
        let name = request.table.with_suffix(&format!("group_{number}"));
        let versions = || group.versions.iter().map(|index| &planner.versions[*index]);
        let files = listed(&Vec::from_iter(versions().map(|version| version.title())));
        report::route(&group.route, planner, findings);
        plan.steps.extend(session_settings(&group.route, request));
        plan.steps.push(Step::Comment(format!("For {files}.")));
        add_table(&group.route, name.clone(), request, &mut plan, findings)?;
        if let Some(Step::Table(table)) = plan.steps.last_mut() {
            table.inputs =
                versions().flat_map(|version| &version.files).map(|file| file.input.index).collect();
            if shares_folders {
                let moved = |location: &String| format!("{}_group_{number}", location.trim_end_matches('/'));
                table.location = request.location.as_ref().map(moved);
                let folder = table.location.as_deref().unwrap_or("a folder of their own");
                let message = format!(
                    "A table reads every file in a folder, so move these to {folder}, with their subfolders: {files}."
                );
                findings.push(Finding::new(Severity::Error, Code::Conflict, message));
            }
        }
        tables.push(name);
    }
    let keys: Vec<&str> = whole.columns.iter().map(|slot| slot.key.as_str()).collect();
    let selects = selects(&groups, &keys, request, findings);
    plan.columns = selects[0].iter().map(|(column, _)| column.clone()).collect();
    let view = |(select, from)| View { name: request.table.clone(), select, from, clauses: Vec::new() };
    plan.steps.push(Step::UnionView(selects.into_iter().zip(tables).map(view).collect()));
    Ok((plan, whole.to_schema()))
}

/// Each version joins the latest group that can take it.
fn groups(planner: &Planner, conflicts: &[Finding]) -> Result<Vec<Group>, Error> {
    let all: Vec<usize> = (0..planner.versions.len()).collect();
    let nesting = planner.versions.iter().map(|version| version.seen.nesting).max().unwrap_or_default();
    let whole = unify(planner.versions, &all, planner.settings, Recursion::Cut(nesting + SPARE_LEVELS))?;
    let is_in_conflict = |slot: &Slot| {
        let mut columns = conflicts.iter().filter_map(|conflict| conflict.path.as_ref()?.segments().first());
        columns.any(|column| *column == Segment::Key(slot.key.clone()))
    };
    let shared: Vec<Slot> =
        whole.into_iter().flat_map(|tree| tree.columns).filter(|slot| !is_in_conflict(slot)).collect();
    let mut groups: Vec<Group> = Vec::new();
    'versions: for version in all {
        for group in groups.iter_mut().rev() {
            let versions = [&group.versions[..], &[version]].concat();
            if let Ok(route) = planner.as_they_lie(&versions, &shared)? {
                *group = Group { versions, route };
                continue 'versions;
            }
        }
        let route = planner.as_they_lie(&[version], &shared)?.or(planner.as_they_lie(&[version], &[])?);
        let route =
            route.or(Err(Error::Usage(format!("no table reads {}", planner.versions[version].title()))))?;
        groups.push(Group { versions: vec![version], route });
    }
    Ok(groups)
}

/// Whether a folder holds the files of two groups, at any depth.
fn shares_folders(groups: &[Group], planner: &Planner) -> bool {
    let mut owners = HashMap::new();
    for (number, group) in groups.iter().enumerate() {
        for file in group.versions.iter().flat_map(|index| &planner.versions[*index].files) {
            let path = file.input.path.as_deref().unwrap_or_default();
            let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
            if folder.is_empty() || *owners.entry(folder).or_insert(number) != number {
                return true;
            }
        }
    }
    let is_nested =
        |folder: &&str| folder.match_indices('/').any(|(at, _)| owners.contains_key(&folder[..at]));
    owners.keys().any(is_nested)
}

/// What each group selects. Plain values of different types meet in one column, and other types get one each.
fn selects(
    groups: &[Group],
    keys: &[&str],
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Vec<Vec<(Column, String)>> {
    let mut names = Names::new(request.target.names, Position::Column);
    let mut selects = vec![Vec::new(); groups.len()];
    for key in keys {
        let is_it =
            |(column, _): &&(Column, String)| column.source.segments() == [Segment::Key((*key).to_owned())];
        let mut items: Vec<_> =
            groups.iter().map(|group| group.route.select.iter().find(is_it).cloned()).collect();
        cast_to_one_scalar(&mut items);
        let mut types: Vec<String> = Vec::new();
        for (column, _) in items.iter().rev().flatten() {
            let own = column.sql_type.stored_text();
            if types.contains(&own) {
                continue;
            }
            let column = Column { name: names.claim(&column.name), ..column.clone() };
            if !types.is_empty() {
                let message = format!(
                    "Where it is {}, it is in the column {}.",
                    column.sql_type.short_text(),
                    column.name
                );
                findings.push(Finding::note(Code::Renamed, message).at(&column.source));
            }
            for (select, item) in selects.iter_mut().zip(&items) {
                let held = item.as_ref().filter(|(held, _)| held.sql_type.stored_text() == own);
                select.push((
                    column.clone(),
                    held.map_or(null_of(&column.sql_type), |(_, expression)| expression.clone()),
                ));
            }
            types.push(own);
        }
    }
    selects
}

fn cast_to_one_scalar(items: &mut [Option<(Column, String)>]) {
    let scalar = |(column, _): &(Column, String)| match column.sql_type {
        SqlType::Scalar(scalar) if scalar != Scalar::Binary => Some(scalar),
        _ => None,
    };
    let Some(scalars) = items.iter().flatten().map(scalar).collect::<Option<Vec<_>>>() else { return };
    if scalars.windows(2).all(|pair| pair[0] == pair[1]) {
        return;
    }
    let are_times = scalars.iter().all(|scalar| matches!(scalar, Scalar::Date | Scalar::Timestamp));
    let common = SqlType::Scalar(if are_times { Scalar::Timestamp } else { Scalar::String });
    for (column, expression) in items.iter_mut().flatten().filter(|(column, _)| column.sql_type != common) {
        *expression = match column.sql_type {
            // Hive casts to TRUE, and Spark to true.
            SqlType::Scalar(Scalar::Boolean) => format!("lower(CAST({expression} AS string))"),
            _ => format!("CAST({expression} AS {common})"),
        };
        column.sql_type = common.clone();
    }
}

/// Hive casts nothing to an array, a map or a struct, so their NULL takes its type from a value that is never chosen.
fn null_of(sql_type: &SqlType) -> String {
    let example = match sql_type {
        SqlType::Array(items) => format!("array({})", null_of(items)),
        SqlType::Map(values) => format!("map('', {})", null_of(values)),
        SqlType::Struct(fields) => {
            let member =
                |field: &Column| format!("{}, {}", sql::literal(&field.name), null_of(&field.sql_type));
            crate::render::call("named_struct", &Vec::from_iter(fields.iter().map(member)))
        }
        _ => return format!("CAST(NULL AS {sql_type})"),
    };
    format!("IF(false, {example}, NULL)")
}
