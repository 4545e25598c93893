//! Tables whose files were written to fit them: Parquet, ORC and delimited text. `ALTER TABLE` does most here.

use super::diff::diff;
use super::merge::Merger;
use super::{Method, Migrator, Stop};
use crate::choice::Choice;
use crate::finding::{Code, Finding};
use crate::import::{Declared, DeclaredTable, FileFormat, Imported, Member, Shape};
use crate::path::{Path, Segment};
use crate::plan::{Step, plain_name};
use crate::render::{self, sql};
use crate::schema::Scalar;
use crate::target::{Names, Position, TableRules};

impl Migrator<'_> {
    /// `seen` are the fields of what the table is loaded from.
    pub(super) fn migrate_stored(&mut self, old: &Imported, mut seen: Vec<Member>) -> Result<(), Stop> {
        let before = old.columns();
        self.name_as_stored(&mut seen, &before, Position::Column);
        seen.retain(|member| !old.keys().iter().any(|key| key.queried.eq_ignore_ascii_case(&member.name)));
        let mut after =
            Merger { ignores_case: true, ..Merger::default() }.members(&before, &seen, &Path::default());
        self.keep_readable(&before, &mut after, &Path::default(), old.table.format());
        (self.changes, self.columns) = (diff(&before, &after, &seen), after.clone());
        if old.table.format() == FileFormat::Other && super::diff::alters_table(&self.changes) {
            return Err(Stop::blocked(
                Code::Migration,
                "The table has a storage handler or SerDe whose rules are not known, so only the \
                 differences are listed.",
            ));
        }
        if self.alter(old, &after) {
            return Ok(());
        }
        self.recreate(old, DeclaredTable { columns: after, ..old.table.clone() }, None)
    }

    /// Gives each field the name that a copy gives it, and opens unions as a copy does.
    fn name_as_stored(&self, members: &mut [Member], stored: &[Member], position: Position) {
        let mut names = Names::new(self.request.target.names, position);
        let own = |name: &str| stored.iter().find(|old| old.name.to_lowercase() == name.to_lowercase());
        for member in members {
            let name =
                if own(&member.name).is_some() { member.name.clone() } else { plain_name(&member.name) };
            member.name = names.claim(&name);
            member.key = Segment::Key(member.name.clone());
            member.declared.visit(&mut |inner| {
                if let Shape::Union(branches) = &inner.shape {
                    let member =
                        |(tag, branch): (usize, &Declared)| Member::new(format!("tag_{tag}"), branch.clone());
                    inner.shape = Shape::Struct(branches.iter().enumerate().map(member).collect());
                }
            });
            let stored = own(&member.name).and_then(|old| old.declared.fields()).unwrap_or_default();
            self.name_as_stored(member.declared.fields_mut(), stored, Position::Field);
        }
    }

    /// Takes back each change after which the engine could no longer read the stored files.
    fn keep_readable(&mut self, before: &[Member], after: &mut [Member], parent: &Path, format: FileFormat) {
        for (old, new) in before.iter().zip(after) {
            self.keep_type_readable(&old.declared, &mut new.declared, &parent.child(new.key.clone()), format);
        }
    }

    fn keep_type_readable(&mut self, old: &Declared, new: &mut Declared, path: &Path, format: FileFormat) {
        let target = self.request.target;
        match (&old.shape, &mut new.shape) {
            (Shape::Struct(old), Shape::Struct(new)) => return self.keep_readable(old, new, path, format),
            (Shape::Array(old), Shape::Array(new)) | (Shape::Map(_, old), Shape::Map(_, new)) => {
                return self.keep_type_readable(old, new, path, format);
            }
            (Shape::Primitive(_, old), Shape::Primitive(_, new))
                if reads_as(*old, *new, format, &target.tables) =>
            {
                return;
            }
            (Shape::Primitive(_, Scalar::String | Scalar::Varchar(_)), Shape::JsonText) => return,
            _ => {}
        }
        let message = format!(
            "The new values need {new}, and {} cannot read the stored files as that. It stays {old}, so \
             load the new data into a new table.",
            target.engine.title()
        );
        self.findings.push(Finding::warning(Code::Migration, message).at(path));
        *new = old.clone();
    }

    /// Brings the table to these columns in place, if the engine can.
    pub(super) fn alter(&mut self, old: &Imported, after: &[Member]) -> bool {
        let (rules, table) = (&self.request.target.tables, &old.table);
        let (kept, added) = after.split_at(table.columns.len().min(after.len()));
        let is_changed = |(old, new): &(&Member, &Member)| {
            !old.declared.to_string().eq_ignore_ascii_case(&new.declared.to_string())
        };
        let changed: Vec<(&Member, &Member)> = table.columns.iter().zip(kept).filter(is_changed).collect();
        if self.moves(old) || !changed.iter().all(|(old, new)| can_alter(&old.declared, &new.declared, rules))
        {
            return false;
        }
        let cascade = if rules.cascades && !table.partition_columns.is_empty() { " CASCADE" } else { "" };
        let mut clauses: Vec<String> = changed
            .iter()
            .map(|(old, new)| format!("CHANGE COLUMN {} {}", sql::quoted(&old.name), new.definition()))
            .collect();
        if !added.is_empty() {
            let added: Vec<String> = added.iter().map(Member::definition).collect();
            clauses.push(format!("ADD COLUMNS (\n{}\n)", render::indented(&added.join(",\n"))));
        }
        for clause in clauses {
            self.plan
                .steps
                .push(Step::Statement(format!("ALTER TABLE {} {clause}{cascade}", old.table_name)));
            self.took(Method::Alter);
        }
        self.add_new_partitions(old);
        true
    }
}

/// Whether values that were stored as one type are read as a wider one.
fn reads_as(stored: Scalar, wider: Scalar, format: FileFormat, rules: &TableRules) -> bool {
    match (stored, wider) {
        _ if stored == wider || format != FileFormat::Parquet => true,
        (Scalar::Varchar(_), _) | (Scalar::Decimal { .. }, Scalar::Decimal { .. }) => true,
        (_, Scalar::Decimal { .. } | Scalar::String) => stored.is_number() && rules.parquet_converts,
        _ => true,
    }
}

/// Whether the metastore takes the change.
fn can_alter(old: &Declared, new: &Declared, rules: &TableRules) -> bool {
    match (&old.shape, &new.shape) {
        (Shape::Primitive(_, Scalar::Boolean | Scalar::Binary), _) => false,
        (Shape::Primitive(_, Scalar::Decimal { .. }), Shape::Primitive(_, Scalar::Decimal { .. })) => {
            rules.alters_nested
        }
        (Shape::Primitive(..), _) => rules.alters_scalars,
        _ => rules.alters_nested,
    }
}
