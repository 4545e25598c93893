//! An existing table and new data to a script that brings the table up to date.
//!
//! No column is dropped, narrowed or moved, and no file is deleted. Where that cannot be promised, the script is
//! empty and a finding says what is missing.

mod avro;
mod avro_view;
mod diff;
mod json;
mod merge;
mod outer;
mod partitions;
mod recreate;
mod scalars;
mod spelling;
mod stored;

use serde::Serialize;

pub use diff::{Change, ChangeKind};

use crate::choice::{Choice, choice};
use crate::design::Draft;
use crate::edits::Role;
use crate::error::Error;
use crate::finding::{Code, Finding, Severity};
use crate::folders::{self, Folders, Layout};
use crate::import::{self, FileFormat, Imported, Member};
use crate::path::{Path, Segment};
use crate::plan::edited::as_read;
use crate::plan::{Plan, Request, Step, TableName};
use crate::settings::Format;
use crate::survey::Survey;
use crate::wording::counted;

/// More would bury the statements. [`Migration::changes`] has them all.
const CHANGES_IN_SCRIPT: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Migration {
    pub changes: Vec<Change>,
    pub method: Method,
    /// The table has partitions, and the script has to bring them back.
    pub restores_partitions: bool,
}

choice! {
    /// The most that a migration's script does, from the mildest to the gravest.
    #[derive(PartialOrd, Ord)]
    Method {
        Unchanged = ("unchanged", "The table needs no change"),
        Properties = ("properties", "The table gets a new Avro schema"),
        View = ("view", "The view is replaced"),
        Alter = ("alter", "The table is altered in place"),
        Recreate = ("recreate", "The table is dropped and made again over the same files"),
        Beside = ("beside", "A new table is made beside the old one"),
        Blocked = ("blocked", "No safe script can be written yet"),
    }
}

pub(crate) fn migrate(
    old: &Imported,
    survey: &Survey,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<Draft, Error> {
    if matches!(request.settings.format, Some(Format::Parquet | Format::Orc)) && old.reads_input() {
        let cause =
            "a migration keeps the table's format. For a Parquet or ORC copy, give the statement alone";
        return Err(Error::Usage(cause.to_owned()));
    }
    let mut migrator = Migrator {
        survey,
        layout: Layout::find(&survey.data_files(), request)?,
        request: request.clone(),
        findings: Vec::new(),
        plan: Plan::default(),
        table: old.name.clone(),
        columns: old.columns(),
        changes: Vec::new(),
        method: Method::Unchanged,
        restores_partitions: false,
    };
    match migrator.migrate(old) {
        Ok(_) => {}
        Err(Stop::Failed(error)) => return Err(error),
        Err(Stop::Blocked(finding)) => {
            migrator.findings.push(*finding);
            (migrator.plan.steps, migrator.plan.convert, migrator.method) =
                (Vec::new(), None, Method::Blocked);
        }
    }
    let Migrator { mut plan, table, columns, changes, method, restores_partitions, .. } = migrator;
    findings.append(&mut migrator.findings);
    plan.steps.splice(0..0, summary(&changes, method));
    (plan.columns, plan.partition_columns) = (old.queried_columns(&columns), old.keys().len());
    let migration = Migration { changes, method, restores_partitions };
    let folders = Folders {
        are_converted_apart: folders::needs_folders(&survey.data_files()),
        ..migrator.layout.shown()
    };
    Ok(Draft {
        plan,
        schema: import::schema(&columns),
        table,
        folders,
        migration: Some(migration),
        bigquery: None,
    })
}

fn summary(changes: &[Change], method: Method) -> Vec<Step> {
    let mut lines = vec![format!("{}.", method.title())];
    lines.extend(changes.iter().take(CHANGES_IN_SCRIPT).map(Change::in_brief));
    let more = changes.len().saturating_sub(CHANGES_IN_SCRIPT) as u64;
    lines.extend((more > 0).then(|| format!("And {}.", counted(more, "more difference"))));
    lines.into_iter().map(Step::Comment).collect()
}

struct Migrator<'a> {
    survey: &'a Survey,
    request: Request<'a>,
    /// Of the new data.
    layout: Layout,
    findings: Vec<Finding>,
    plan: Plan,
    /// What the user will query, and its data columns.
    table: TableName,
    columns: Vec<Member>,
    changes: Vec<Change>,
    method: Method,
    restores_partitions: bool,
}

enum Stop {
    Failed(Error),
    /// The differences are known, but no script is safe.
    Blocked(Box<Finding>),
}

impl Stop {
    fn blocked(code: Code, message: &str) -> Stop {
        Stop::Blocked(Box::new(Finding::new(Severity::Error, code, message)))
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(error)
    }
}

impl<'a> Migrator<'a> {
    /// Returns the columns that a copy of the table would be loaded with.
    fn migrate(&mut self, old: &Imported) -> Result<Vec<Member>, Stop> {
        match &old.source {
            Some(source) => {
                let loaded = self.migrate(source)?;
                self.table = old.name.clone();
                self.migrate_stored(old, loaded)?;
            }
            None => self.migrate_over_input(old)?,
        }
        Ok(match &old.outer {
            Some(outer) => self.migrate_outer(old, outer),
            None => self.columns.clone(),
        })
    }

    fn migrate_over_input(&mut self, old: &Imported) -> Result<(), Stop> {
        self.tell_of_unmade_edits(old);
        let is_avro = self.survey.is_avro();
        let refuse = |holds: &str, new: &str| {
            Err(Error::Usage(format!("{} reads {holds}, and the new data is {new}", old.name)).into())
        };
        match (old.holds_json(), old.table.format() == FileFormat::Avro) {
            (true, _) if is_avro => refuse("JSON", "Avro"),
            (true, _) => self.migrate_json(old),
            (_, true) if !is_avro => refuse("Avro", "JSON"),
            (_, true) if old.table.storage.provider.is_none() => self.migrate_avro(old),
            _ if old.table.holds_raw_lines() => Err(Error::Usage(format!(
                "{} only holds raw lines. Give the statement of its view too",
                old.name
            ))
            .into()),
            _ => {
                let seen = self.new_fields()?;
                self.migrate_stored(old, seen)
            }
        }
    }

    /// An edit of a column that the table has is taken to be made already.
    fn tell_of_unmade_edits(&mut self, old: &Imported) {
        let columns = old.columns();
        let is_new = |path: &Path| columns.iter().all(|column| path.segments().first() != Some(&column.key));
        for edit in &self.request.settings.edits.fields {
            let is_shown = edit.name.is_some() || edit.transform.is_some() || edit.role != Role::Original;
            if is_shown && (old.outer.is_none() || is_new(&edit.path)) {
                let message = "A migration does not rename, transform or add a column by an edit. To make \
                               this edit, write the table's script anew.";
                self.findings.push(Finding::warning(Code::Migration, message).at(&edit.path));
            }
        }
    }

    /// The fields of the new data, without those that the user leaves out.
    fn new_fields(&mut self) -> Result<Vec<Member>, Error> {
        let settings = self.request.settings;
        let schema = match self.survey.is_avro() {
            true => self.plan_new_avro()?.1,
            false => crate::infer::infer(self.survey, settings, &mut self.findings)?,
        };
        Ok(as_read(&schema, &settings.edits, false).fields.iter().map(Member::of_field).collect())
    }

    fn took(&mut self, method: Method) {
        self.method = self.method.max(method);
    }

    fn request_for(&self, old: &Imported) -> Request<'a> {
        Request { table: old.name.clone(), ..self.request.clone() }
    }

    /// The location that the user gives is that of the files, and never that of a copy.
    fn location_of(&self, old: &Imported) -> Option<String> {
        let given =
            if old.source.is_some() { &self.request.settings.copy_location } else { &self.request.location };
        given.as_deref().or(old.table.known_location()).map(str::to_owned)
    }

    /// Whether the user gave another location than the table has.
    fn moves(&self, old: &Imported) -> bool {
        self.location_of(old)
            .zip(old.table.known_location())
            .is_some_and(|(new, old)| !folders::is_same_place(&new, old))
    }

    /// A table cannot have both a column and a partition column of one name.
    fn without_partition_keys(&mut self, old: &Imported, mut seen: Vec<Member>) -> Vec<Member> {
        let (keys, columns) = (old.keys(), old.columns());
        for member in &mut seen {
            // An Avro table that we made reads such a field under another name.
            let moved = folders::name_beside_key(&member.name);
            let is_key = keys.iter().any(|key| key.stored.eq_ignore_ascii_case(&member.name));
            if is_key
                && old.table.avro_literal().is_some_and(|schema| schema.contains(&format!("\"{moved}\"")))
            {
                *member = Member::new(moved, member.declared.clone());
            }
        }
        let clashes = |member: &mut Member| {
            keys.iter().any(|key| key.queried.eq_ignore_ascii_case(&member.name))
                && !columns.iter().any(|column| column.key == member.key)
        };
        for member in seen.extract_if(.., clashes) {
            let message = "A partition column has this name, so the table shows the partition's value and \
                           not the record's.";
            let path = Path::default().child(Segment::Key(member.name));
            self.findings.push(Finding::warning(Code::PartitionClash, message).at(&path));
        }
        seen
    }
}
