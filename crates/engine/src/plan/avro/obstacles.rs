//! Why an engine cannot read Avro files as they lie.

use hashbrown::HashSet;

use super::route::{Planner, Route};
use crate::avro::compat::{Judge, Side, mismatches};
use crate::avro::schema::Kind;
use crate::avro::survey::{AvroFile, DataFile};
use crate::avro::unify::Member;
use crate::avro::versions::Version;
use crate::choice::Choice;
use crate::error::Error;
use crate::finding::{Code, Finding, Fix, Location, Severity};
use crate::input::Codec;
use crate::path::Path;
use crate::plan::{Column, SqlType};
use crate::survey::Survey;
use crate::target::Target;
use crate::wording::{counted, listed};

/// Files beside the Avro files on which every query would fail.
pub fn strays(survey: &Survey, versions: &[Version]) -> Result<Vec<Finding>, Error> {
    let others = survey.json.files.values().filter(|file| file.parts.iter().any(|part| part.end > 0));
    let mut strays: Vec<_> = others.map(|file| &file.input).collect();
    if let Some(chosen) = strays.iter().find(|input| !input.is_in_folder()) {
        let avro = versions.first().map(Version::title).unwrap_or_default();
        return Err(Error::in_file(
            &chosen.label,
            format!("this is not Avro, as {avro} is. A table has one format"),
        ));
    }
    let (data, schemas): (Vec<&AvroFile>, Vec<_>) = survey.avro.files().partition(|file| file.data.is_some());
    let data_folders: HashSet<_> = data.iter().map(|file| file.input.chosen_name()).collect();
    let schemas = schemas.into_iter().map(|file| &file.input);
    strays
        .extend(schemas.filter(|input| input.is_in_folder() && data_folders.contains(&input.chosen_name())));
    let first = strays.iter().min_by_key(|input| input.index).filter(|_| !data.is_empty());
    let finding = first.map(|first| {
        let message = format!(
            "The folder holds {} of another kind than Avro data, such as {}. A query that meets one fails. Move \
             them out, or start their names with _.",
            counted(strays.len() as u64, "file"),
            first.path.as_deref().unwrap_or_default(),
        );
        let first = Location { file: first.label.clone(), line: None };
        Finding::new(Severity::Error, Code::Stray, message).count(strays.len() as u64).first(first)
    });
    Ok(finding.into_iter().collect())
}

/// What no reader schema changes.
pub fn in_files(versions: &[Version], target: &Target) -> Vec<Finding> {
    let engine = target.engine.title();
    let mut obstacles = Vec::new();
    let mut check = |test: &dyn Fn(&Version, DataFile) -> bool, cause: String| {
        let files =
            versions.iter().flat_map(|version| version.files.iter().map(move |file| (version, *file)));
        let files = files.filter(|(version, file)| file.data.is_some_and(|data| test(version, data)));
        let inputs: Vec<_> = files.map(|(_, file)| &file.input).collect();
        obstacles.extend(inputs.iter().min_by_key(|input| input.index).map(|first| {
            let count = inputs.len() as u64;
            Finding::warning(Code::NeedsConversion, format!("In {}, {cause}.", counted(count, "file")))
                .count(count)
                .first(Location { file: first.label.clone(), line: None })
        }));
    };
    for codec in target.avro.missing_codecs {
        check(
            &|_, data| data.codec == *codec,
            format!("the codec is {}, which {engine} lacks", codec.name()),
        );
    }
    check(
        &|_, data| data.wrapping != Codec::Plain,
        format!("gzip wraps the Avro, which {engine} does not unpack"),
    );
    check(
        &|_, data| data.unreached > 0,
        format!("records follow an empty block, at which {engine} silently stops"),
    );
    for version in
        versions.iter().filter(|version| !matches!(version.schema[version.row_type()].kind, Kind::Record(_)))
    {
        let row = version.schema.describe(version.row_type());
        let message = format!("In {}, a row is {row}, and {engine} reads only records.", version.title());
        obstacles.push(Finding::warning(Code::NeedsConversion, message).first(version.first()));
    }
    obstacles
}

pub fn in_route(route: &Route, chosen: &[usize], planner: &Planner) -> Vec<Finding> {
    let Planner { versions, target, settings, .. } = planner;
    let engine = target.engine.title();
    let mut obstacles: Vec<Finding> =
        route.leaves.conflicts.iter().map(|(path, member)| conflict(path, member, versions)).collect();
    let mut reported: HashSet<Path> = route.leaves.conflicts.iter().map(|(path, _)| path.clone()).collect();
    let read = Side { schema: &route.reader.schema, root: route.reader.schema.root, title: "the table" };
    for version in chosen.iter().map(|index| &versions[*index]) {
        if !matches!(version.schema[version.row_type()].kind, Kind::Record(_)) {
            continue;
        }
        let written = Side { schema: &version.schema, root: version.row_type(), title: &version.title() };
        let code = if chosen.len() > 1 { Code::Conflict } else { Code::NeedsConversion };
        let found = mismatches(read, written, Judge::Engine(target)).into_iter();
        let found = found.filter(|found| reported.insert(found.path.clone()));
        obstacles.extend(
            found.map(|found| Finding::warning(code, found.message).at(&found.path).first(version.first())),
        );
    }
    for column in &route.reader.columns {
        let cause = if !target.avro.has_unions
            && column.sql_type.contains(&|inner| matches!(inner, SqlType::Union(_)))
        {
            format!(
                "It holds a union, with which {engine} makes no table. Converted, a union is a struct with a member for each branch."
            )
        } else if is_too_long(column, target) {
            format!("Its type is too large for {engine}. Converted, it is JSON text.")
        } else {
            continue;
        };
        obstacles.push(Finding::warning(Code::NeedsConversion, cause).at(&column.source));
    }
    // With no data there is nothing to convert.
    if !settings.keep_files && versions.iter().any(Version::has_data) {
        obstacles.extend(route.leaves.unreached.iter().map(|(path, logical)| {
            let message = format!("{engine} would give this {logical} as its plain number or bytes, and no view can mend that here.");
            Finding::warning(Code::NeedsConversion, message).at(path).fix(Fix::KeepFiles)
        }));
    }
    obstacles
}

pub fn is_too_long(column: &Column, target: &Target) -> bool {
    column.sql_type.stored_text().len() > target.max_type_length
}

/// Says which files have which type.
pub fn conflict(path: &Path, member: &Member, versions: &[Version]) -> Finding {
    let mut types: Vec<(String, Vec<String>)> = Vec::new();
    for source in &member.sources {
        let version = &versions[source.version];
        let described = version.schema.describe(source.id);
        match types.iter_mut().find(|(known, _)| *known == described) {
            Some((_, titles)) => titles.push(version.title()),
            None => types.push((described, vec![version.title()])),
        }
    }
    let types: Vec<String> =
        types.iter().map(|(described, titles)| format!("{described} in {}", listed(titles))).collect();
    let first = member.sources.last().and_then(|source| versions[source.version].first());
    Finding::warning(Code::Conflict, format!("No one schema reads it. It is {}.", types.join("; ")))
        .at(path)
        .first(first)
}
