//! How a live table differs from a design, and what each difference takes.

use std::fmt;

use hashbrown::HashMap;

use super::create::quoted;
use super::{BigQuery, Definition, Field, Kind, Mode};
use crate::choice::{Choice, choice};

#[derive(Clone, Debug, PartialEq)]
pub struct Diff {
    pub changes: Vec<Change>,
    /// The live table with every change that a patch can make. Its own fields keep their order and all their keys.
    pub patched: Definition,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Change {
    /// Names joined by dots. Empty for the table as a whole.
    pub field: String,
    pub what: String,
    pub remedy: Remedy,
    /// The `ALTER TABLE`, if that is the remedy.
    pub statement: Option<String>,
}

choice! {
    Remedy {
        Patch = ("patch", "A patch"),
        Alter = ("alter", "ALTER TABLE"),
        NewTable = ("new-table", "A new table"),
    }
}

impl BigQuery {
    pub fn diff(&self, live: &Definition) -> Diff {
        let table = live.reference.as_ref().unwrap_or(&self.reference);
        let mut differ = Differ { table: quoted(&table.to_string()), changes: Vec::new() };
        let (wanted, mut patched) = (&self.definition, live.clone());
        differ.fields(&mut patched.fields, &wanted.fields, "");
        // A bare schema says nothing of how its table is laid out.
        if live.reference.is_some() {
            let key = |table: &Definition| {
                table.partitioning.as_ref().map(|it| (it.unit, it.field.as_deref().map(str::to_lowercase)))
            };
            if wanted.partitioning.is_some() && key(wanted) != key(live) {
                differ.note("", "The design is partitioned in another way".to_owned(), Remedy::NewTable);
            }
            let clustering = wanted.clustering.join(", ");
            if !clustering.is_empty() && !clustering.eq_ignore_ascii_case(&live.clustering.join(", ")) {
                patched.clustering.clone_from(&wanted.clustering);
                differ.note("", format!("Cluster new rows by {clustering}"), Remedy::Patch);
            }
        }
        // A patch leaves alone what it does not name.
        patched.partitioning = None;
        Diff { changes: differ.changes, patched }
    }
}

impl Diff {
    pub fn needs(&self, remedy: Remedy) -> bool {
        self.changes.iter().any(|change| change.remedy == remedy)
    }
}

struct Differ {
    table: String,
    changes: Vec<Change>,
}

impl Differ {
    fn fields(&mut self, live: &mut Vec<Field>, wanted: &[Field], parent: &str) {
        let path = |field: &Field| format!("{parent}{}", field.name);
        let mut unmatched: HashMap<String, usize> =
            live.iter().enumerate().map(|(index, field)| (field.name.to_lowercase(), index)).collect();
        let (own, mut places) = (live.len(), Vec::new());
        for field in wanted {
            match unmatched.remove(&field.name.to_lowercase()) {
                Some(index) => {
                    self.field(&mut live[index], field, parent);
                    places.push(index);
                }
                None if field.mode == Mode::Required => {
                    self.note(&path(field), format!("Add it as {}", field.type_text()), Remedy::NewTable);
                }
                None => {
                    self.note(
                        &path(field),
                        format!("Add it as {}, at the end", field.type_text()),
                        Remedy::Patch,
                    );
                    places.push(live.len());
                    live.push(field.clone());
                }
            }
        }
        for field in live[..own].iter().filter(|field| unmatched.contains_key(&field.name.to_lowercase())) {
            let clause = format!("DROP COLUMN {}", quoted(&field.name));
            self.alter(
                parent,
                field,
                "The design lacks it. Dropping it deletes its values".to_owned(),
                clause,
            );
        }
        if !places.is_sorted() {
            let what = if parent.is_empty() {
                "The columns are in another order, which neither handler minds"
            } else {
                "Its fields are in another order, and the connector reads them by position"
            };
            self.note(parent.trim_end_matches('.'), what.to_owned(), Remedy::NewTable);
        }
    }

    fn field(&mut self, live: &mut Field, wanted: &Field, parent: &str) {
        let (path, name) = (format!("{parent}{}", live.name), quoted(&live.name));
        let retype = format!("Change {} to {}", live.type_text(), wanted.type_text());
        match (live.mode, wanted.mode) {
            (old, new) if old == new => {}
            (Mode::Required, Mode::Nullable) => {
                live.mode = Mode::Nullable;
                self.note(&path, "Allow NULL".to_owned(), Remedy::Patch);
            }
            _ => return self.note(&path, retype, Remedy::NewTable),
        }
        if wanted.description.is_some() && wanted.description != live.description {
            live.description.clone_from(&wanted.description);
            self.note(&path, "Change its description".to_owned(), Remedy::Patch);
        }
        match (&mut live.kind, &wanted.kind) {
            (Kind::Record(old), Kind::Record(new)) => self.fields(old, new, &format!("{path}.")),
            (old, new) if old == new => {}
            (old, new) if widens(old, new) && !wanted.is_repeated() => {
                self.alter(parent, live, retype, format!("ALTER COLUMN {name} SET DATA TYPE {new}"));
            }
            _ => self.note(&path, retype, Remedy::NewTable),
        }
        if live.name != wanted.name {
            let clause = format!("RENAME COLUMN {name} TO {}", quoted(&wanted.name));
            self.alter(parent, live, format!("Rename it to {}", wanted.name), clause);
        }
    }

    /// `ALTER TABLE` reaches no field inside a record.
    fn alter(&mut self, parent: &str, field: &Field, what: String, clause: String) {
        let statement = parent.is_empty().then(|| format!("ALTER TABLE {} {clause};", self.table));
        let remedy = if statement.is_some() { Remedy::Alter } else { Remedy::NewTable };
        self.changes.push(Change { field: format!("{parent}{}", field.name), what, remedy, statement });
    }

    fn note(&mut self, field: &str, what: String, remedy: Remedy) {
        self.changes.push(Change { field: field.to_owned(), what, remedy, statement: None });
    }
}

fn widens(old: &Kind, new: &Kind) -> bool {
    let room = |kind: &Kind| kind.digits().map(|(precision, scale)| (precision - scale, scale));
    let has_room = |whole: u8, scale: u8| room(new).is_some_and(|new| new.0 >= whole && new.1 >= scale);
    match (old, new) {
        (Kind::Int64 | Kind::Numeric(_), Kind::Float64) => true,
        (Kind::Int64, _) => has_room(19, 0),
        (Kind::BigNumeric(_), Kind::Numeric(_)) => false,
        (Kind::String(Some(old)), Kind::String(new)) | (Kind::Bytes(Some(old)), Kind::Bytes(new)) => {
            new.is_none_or(|new| new > *old)
        }
        _ => room(old).is_some_and(|(whole, scale)| has_room(whole, scale)),
    }
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.field.is_empty() { "" } else { ": " };
        write!(out, "{}{colon}{}.", self.field, self.what)
    }
}

/// The changes under a heading for each remedy.
impl fmt::Display for Diff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.changes.is_empty() {
            return writeln!(out, "The table is as designed.");
        }
        for remedy in Remedy::ALL.iter().filter(|remedy| self.needs(**remedy)) {
            writeln!(out, "{}:", remedy.title())?;
            for change in self.changes.iter().filter(|change| change.remedy == *remedy) {
                writeln!(out, "  {change}")?;
                change.statement.iter().try_for_each(|statement| writeln!(out, "    {statement}"))?;
            }
        }
        Ok(())
    }
}
