//! Findings on the versions, and on what a table makes of Avro's types.

use super::route::{Planner, Route};
use crate::avro::lint::bad_defaults;
use crate::avro::reader::Files;
use crate::avro::schema::Logical;
use crate::avro::versions::Version;
use crate::choice::Choice;
use crate::finding::{Code, Finding, Fix};
use crate::path::Segment;
use crate::plan::{Column, SqlType};
use crate::wording::{counted, listed};

pub const WHY_A_VIEW: &str = "The view gives values the types that the Avro SerDe does not.";

pub fn versions(versions: &[Version], findings: &mut Vec<Finding>) {
    if versions.len() > 1 {
        let titles: Vec<String> = versions.iter().map(|version| format!("({})", version.title())).collect();
        let count = versions.len() as u64;
        let message = format!(
            "The files have {} of the schema. Oldest first: {}.",
            counted(count, "version"),
            listed(&titles)
        );
        findings.push(Finding::note(Code::Versions, message).count(count));
    }
    let mut reported = hashbrown::HashSet::new();
    for version in versions.iter().rev() {
        for (finding, _) in bad_defaults(&version.schema, version.row_type()) {
            if reported.insert(finding.path.clone()) {
                let message = format!("{} The table's schema does not have that default.", finding.message);
                findings.push(Finding { message, ..finding }.first(version.first()));
            }
        }
    }
}

pub fn route(route: &Route, planner: &Planner, findings: &mut Vec<Finding>) {
    let (leaves, engine) = (&route.leaves, planner.target.engine.title());
    recursion(route, planner.versions, findings);
    route.reader.columns.iter().for_each(|column| names_and_unions(column, route, findings));
    for (path, derived) in &leaves.derived {
        let message = format!("The view makes this {} from the value that the files store.", derived.logical);
        findings.push(Finding::note(Code::TypedByView, message).at(path));
    }
    for (path, logical) in &leaves.typeless {
        let since = if matches!(logical, Logical::TimeOfDay(_)) { "midnight" } else { "1970" };
        let message = format!("{engine} has no type for {logical}, so it is the count since {since}.");
        findings.push(Finding::note(Code::Widened, message).at(path));
    }
    for (path, logical) in &leaves.unreached {
        let message =
            format!("It is the plain number or bytes of a {logical}. Converted files would give its value.");
        findings.push(Finding::warning(Code::Widened, message).at(path));
    }
    for (path, declared, taken) in &leaves.narrowed {
        let message = format!(
            "It is declared as {declared}, which no engine has. Every value seen fits {taken}. A larger one would read as NULL."
        );
        findings.push(Finding::warning(Code::WideNumber, message).at(path));
    }
    for path in &leaves.garbling {
        let message = format!(
            "The view gives it as base64. {engine} prints binary inside a struct raw, and the quotes in these bytes would garble the values beside them."
        );
        findings.push(Finding::note(Code::NestedBinary, message).at(path).fix(Fix::KeepFiles));
    }
    if leaves.has_serde_timestamps {
        let cure = planner
            .target
            .avro
            .utc_setting
            .map(|key| format!(" SET {key}=true gives UTC."))
            .unwrap_or_default();
        findings.push(Finding::note(
            Code::TimeZone,
            format!("{engine} shows timestamp-millis in the server's time zone.{cure}"),
        ));
    }
}

fn recursion(route: &Route, versions: &[Version], findings: &mut Vec<Finding>) {
    let Some((start, levels)) = &route.tree.recursion else { return };
    let levels = counted((*levels).into(), "level");
    let seen = versions.iter().map(|version| version.seen.nesting).max().filter(|nesting| *nesting > 0);
    let seen = seen
        .map(|nesting| format!(" The data has {}.", counted(nesting.into(), "level")))
        .unwrap_or_default();
    let finding = match route.files {
        Files::AsTheyLie => Finding::warning(
            Code::Recursion,
            format!(
                "{start} holds its own type, and the table is cut at {levels}.{seen} Deeper levels would vanish silently."
            ),
        ),
        Files::Converted => Finding::note(
            Code::Recursion,
            format!("{start} holds its own type. Below {levels} it is JSON text."),
        ),
    };
    findings.extend(route.tree.ends.first().map(|_| finding));
}

fn names_and_unions(column: &Column, route: &Route, findings: &mut Vec<Finding>) {
    if let Some(Segment::Key(key)) = column.source.segments().last()
        && key.to_lowercase() != column.name.to_lowercase()
    {
        let message = format!(
            "It is named {}, since its own name is not legal or differs from another only in case.",
            column.name
        );
        findings.push(Finding::note(Code::Renamed, message).at(&column.source));
    }
    if let SqlType::Union(branches) = column.sql_type.innermost() {
        let members: Vec<String> = branches
            .iter()
            .enumerate()
            .map(|(index, branch)| format!("tag_{index} for {}", branch.short_text()))
            .collect();
        let form = if route.needs_view() {
            "The view makes the union a struct of"
        } else {
            "It is a uniontype, of which extract_union makes a struct of"
        };
        findings.push(Finding::note(Code::Union, format!("{form} {}.", listed(&members))).at(&column.source));
    }
    column.sql_type.fields().iter().for_each(|field| names_and_unions(field, route, findings));
}
