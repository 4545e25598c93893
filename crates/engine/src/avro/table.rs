//! The schema of a table that exists already: reading it, and widening it for new files.

use super::compat::{Judge, Side, mismatches};
use super::reader::{Files, Leaves, Reader};
use super::schema::{AvroSchema, AvroType, Kind};
use super::settings::AvroSettings;
use super::unify::{Form, Recursion, SPARE_LEVELS, Unified, unify};
use super::versions::{Version, versions};
use crate::error::Error;
use crate::finding::{Code, Finding, Severity};
use crate::plan::Column;
use crate::plan::avro::{changed_type, conflict, literal_text};
use crate::schema::Schema;
use crate::settings::Settings;
use crate::survey::Survey;
use crate::target::Reach;

/// A reader schema for a table's old files and for new ones.
pub struct Widened {
    /// For `avro.schema.literal`.
    pub text: String,
    /// The table's columns first, in their order.
    pub columns: Vec<Column>,
    /// The old schema reads the new files too, though it may lack some of their fields.
    pub was_enough: bool,
    /// Why the engine would fail on some files, or misread them. With any, the schema is not to be used.
    pub conflicts: Vec<Finding>,
    /// Where the wider type rounds some values.
    pub warnings: Vec<Finding>,
}

/// The text of an Avro schema as the schema that every source becomes.
pub fn import_schema(text: &str) -> Result<Schema, Error> {
    let versions = [table_version(text)?];
    Ok(tree(&versions, &AvroSettings::default(), 1)?.to_schema())
}

/// No column of the old schema is dropped or narrowed, unless the settings leave it out.
pub fn widen_schema(old: &str, survey: &Survey, settings: &Settings) -> Result<Widened, Error> {
    let mut all = vec![table_version(old)?];
    all.extend(versions(&survey.avro)?);
    let target = settings.engine.target();
    // A table cannot hold a recursion, so it has a numbered copy of the record for each level.
    let level = |node: &AvroType| node.full_name().rsplit_once('_')?.1.parse::<u32>().ok();
    let levels =
        all[0].schema.types().iter().filter(|node| matches!(node.kind, Kind::Record(_))).filter_map(level);
    let needed = all.iter().map(|version| version.seen.nesting + SPARE_LEVELS);
    let mut unified = tree(&all, &settings.avro, levels.chain(needed).max().unwrap_or_default())?;
    let leaves = Leaves::fit(&mut unified, &all, Files::AsTheyLie, Reach::Nowhere, target);
    // A column of plain numbers stays one, since a view over the table may count on that.
    unified.each_leaf(&mut |member, _| {
        let was_plain =
            member.sources.first().is_some_and(|old| old.version == 0 && old.node(&all).logical().is_none());
        if let (Form::Leaf(leaf @ AvroType { kind: Kind::Int | Kind::Long, .. }), true) =
            (&mut member.form, was_plain)
        {
            leaf.attributes.clear();
        }
    });
    let reader = Reader::new(&unified, &all, Files::AsTheyLie, target);

    let mut conflicts: Vec<Finding> =
        leaves.conflicts.iter().map(|(path, member)| conflict(path, member, &all)).collect();
    if conflicts.is_empty() {
        let read = Side { schema: &reader.schema, root: reader.schema.root, title: "the widened schema" };
        for version in &all {
            let written = Side { schema: &version.schema, root: version.row_type(), title: &version.title() };
            let found = mismatches(read, written, Judge::Engine(target)).into_iter();
            conflicts
                .extend(found.map(|found| Finding::warning(Code::Conflict, found.message).at(&found.path)));
        }
    }
    conflicts.iter_mut().for_each(|conflict| conflict.severity = Severity::Error);
    fn side<'a>(version: &'a Version) -> Side<'a> {
        Side { schema: &version.schema, root: version.row_type(), title: "" }
    }
    let was_enough =
        all[1..].iter().all(|new| mismatches(side(&all[0]), side(new), Judge::Engine(target)).is_empty());
    let mut warnings = Vec::new();
    unified.each_member(&mut |member, path| {
        let warning = changed_type(member, &all).filter(|found| found.severity == Severity::Warning);
        warnings.extend(warning.map(|found| found.at(path)));
    });
    Ok(Widened {
        text: literal_text(&reader.schema),
        columns: reader.columns,
        was_enough,
        conflicts,
        warnings,
    })
}

fn table_version(text: &str) -> Result<Version<'static>, Error> {
    let schema = AvroSchema::parse(text);
    Ok(Version::alone(
        schema.map_err(|cause| Error::Usage(format!("the table's Avro schema is not valid: {cause}")))?,
    ))
}

fn tree(versions: &[Version], settings: &AvroSettings, levels: u32) -> Result<Unified, Error> {
    let all: Vec<usize> = (0..versions.len()).collect();
    unify(versions, &all, settings, Recursion::Cut(levels))?.ok_or_else(|| {
        Error::Usage("the schema holds itself, and a table has no room for its levels".to_owned())
    })
}
