//! What a migration changes, column by column.

use std::fmt;

use serde::Serialize;

use super::merge::partners;
use crate::choice::{Choice, choice};
use crate::import::{Declared, Member, Shape};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    pub kind: ChangeKind,
    /// The column or field, by the names that a query uses.
    pub column: String,
    /// Its old type, or for a rename its old name.
    pub before: Option<String>,
    pub after: String,
}

choice! {
    ChangeKind {
        Added = ("added", "Added"),
        Widened = ("widened", "Widened"),
        Renamed = ("renamed", "Renamed"),
        /// The new data lacks it, and the table keeps it.
        Kept = ("kept", "Kept"),
    }
}

/// `after` starts with the members of `before`, in their order. `seen` is what the new data has.
pub fn diff(before: &[Member], after: &[Member], seen: &[Member]) -> Vec<Change> {
    let mut changes = Vec::new();
    members(before, after, Some(seen), "", &mut changes);
    changes
}

fn members(
    before: &[Member],
    after: &[Member],
    seen: Option<&[Member]>,
    parent: &str,
    changes: &mut Vec<Change>,
) {
    let partners = partners(after, seen.unwrap_or_default(), true);
    for (index, (member, partner)) in after.iter().zip(partners).enumerate() {
        let column = format!("{parent}{}", member.name);
        let change = |kind, before, after| Change { kind, column: column.clone(), before, after };
        let Some(old) = before.get(index) else {
            changes.push(change(ChangeKind::Added, None, type_text(&member.declared)));
            continue;
        };
        if old.name.to_lowercase() != member.name.to_lowercase() {
            changes.push(change(ChangeKind::Renamed, Some(old.name.clone()), member.name.clone()));
        }
        if seen.is_some() && partner.is_none() {
            changes.push(change(ChangeKind::Kept, None, type_text(&member.declared)));
        }
        let seen = seen.zip(partner).map(|(seen, index)| &seen[index].declared);
        match fields_of_both(&old.declared, &member.declared) {
            Some((before, after)) => {
                members(before, after, seen.and_then(Declared::fields), &format!("{column}."), changes)
            }
            None if type_text(&old.declared).eq_ignore_ascii_case(&type_text(&member.declared)) => {}
            None => changes.push(change(
                ChangeKind::Widened,
                Some(type_text(&old.declared)),
                type_text(&member.declared),
            )),
        }
    }
}

/// The fields of two structs that lie in the same arrays and maps.
fn fields_of_both<'a>(before: &'a Declared, after: &'a Declared) -> Option<(&'a [Member], &'a [Member])> {
    match (&before.shape, &after.shape) {
        (Shape::Array(before), Shape::Array(after)) | (Shape::Map(_, before), Shape::Map(_, after)) => {
            fields_of_both(before, after)
        }
        (Shape::Struct(before), Shape::Struct(after)) => Some((before, after)),
        _ => None,
    }
}

fn type_text(declared: &Declared) -> String {
    let mut plain = declared.clone();
    plain.visit_members(&mut |member| member.comment = None);
    plain.to_string().replace('`', "")
}

pub fn alters_table(changes: &[Change]) -> bool {
    changes.iter().any(|change| change.kind != ChangeKind::Kept)
}

impl Change {
    /// For a script, whose statements have the whole type.
    pub(super) fn in_brief(&self) -> String {
        const LONGEST: usize = 90;
        let text = self.to_string();
        if text.len() <= LONGEST {
            text
        } else {
            format!("{}...", &text[..text.floor_char_boundary(LONGEST)])
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Change { kind, column, before, after } = self;
        write!(out, "{} {column}: ", kind.title())?;
        before.iter().try_for_each(|before| write!(out, "{before} to "))?;
        write!(out, "{after}{}", if *kind == ChangeKind::Kept { ", which the new data lacks" } else { "" })
    }
}
