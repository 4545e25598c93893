//! Lays the fields of new data over a table's columns. Every column stays where it is, and none gets narrower.

use hashbrown::HashMap;

use super::scalars::widened;
use crate::import::{Declared, Member, Shape};
use crate::path::{Path, Segment};
use crate::schema::{Reason, Scalar};

#[derive(Default)]
pub struct Merger {
    /// A column reads its key in any letter case, so its name does not tell how the key is spelled.
    pub ignores_case: bool,
    /// The table has time formats of its own, which we cannot check values against.
    pub has_own_time_formats: bool,
    /// A `timestamp` reads times with an offset, and bare dates.
    pub reads_zones: bool,
    /// The old columns tell which forms their times have.
    pub knows_time_forms: bool,
    /// Columns that keep their type though the scan cannot prove that the new values fit.
    pub unproven: Vec<Path>,
}

impl Merger {
    pub fn members(&mut self, old: &[Member], new: &[Member], parent: &Path) -> Vec<Member> {
        let partners = partners(old, new, self.ignores_case);
        let mut is_added = vec![true; new.len()];
        let mut merged = old.to_vec();
        for (member, partner) in merged.iter_mut().zip(partners) {
            let Some(index) = partner else { continue };
            is_added[index] = false;
            member.key = new[index].key.clone();
            member.declared =
                self.declared(&member.declared, &new[index].declared, &parent.child(member.key.clone()));
        }
        merged.extend(
            new.iter().zip(is_added).filter(|(_, is_added)| *is_added).map(|(member, _)| member.clone()),
        );
        merged
    }

    fn declared(&mut self, old: &Declared, new: &Declared, path: &Path) -> Declared {
        let (element, any_key) = (path.child(Segment::Element), path.child(Segment::AnyKey));
        let shape = match (&old.shape, &new.shape) {
            _ if new.reason.is_guess() => return old.clone(),
            (Shape::Primitive(_, was), Shape::Primitive(_, is)) if self.is_taken_on_trust(*was, *is, new) => {
                self.unproven.push(path.clone());
                return old.clone();
            }
            (Shape::Primitive(text, was), Shape::Primitive(_, is)) => {
                let seen = (new.reason != Reason::Declared).then_some(&new.evidence.tally);
                match widened(*was, *is, seen) {
                    same if same == *was => Shape::Primitive(text.clone(), same),
                    wider => Declared::scalar(wider).shape,
                }
            }
            (Shape::Array(old), Shape::Array(new)) => {
                Shape::Array(Box::new(self.declared(old, new, &element)))
            }
            (Shape::Struct(old), Shape::Struct(new)) => Shape::Struct(self.members(old, new, path)),
            (Shape::Map(key, old), Shape::Map(_, new)) => {
                Shape::Map(key.clone(), Box::new(self.declared(old, new, &any_key)))
            }
            (Shape::Map(key, old), Shape::Struct(new)) => {
                let pool = |pool: Declared, member: &Member| self.declared(&pool, &member.declared, &any_key);
                Shape::Map(key.clone(), Box::new(new.iter().fold((**old).clone(), pool)))
            }
            (Shape::Struct(_), Shape::Map(_, new)) if new.reason.is_guess() => return old.clone(),
            (Shape::Struct(old), Shape::Map(key, new)) => {
                let pool = |pool: Declared, member: &Member| self.declared(&member.declared, &pool, &any_key);
                let value = old.iter().fold(without_evidence(new), pool);
                Shape::Map(key.clone(), Box::new(value))
            }
            (Shape::Union(_), Shape::Union(_)) if old.to_string() == new.to_string() => return old.clone(),
            _ => Shape::JsonText,
        };
        let mut evidence = new.evidence.clone();
        let (tally, before) = (&mut evidence.tally, &old.evidence.tally);
        tally.long_fractions += before.long_fractions;
        if self.knows_time_forms {
            tally.string_forms = tally.string_forms.union(before.string_forms);
        }
        Declared { shape, reason: new.reason, evidence }
    }

    /// Whether the table's author chose a type that reads such values, which inference would not have chosen.
    fn is_taken_on_trust(&self, old: Scalar, new: Scalar, values: &Declared) -> bool {
        let forms = values.evidence.tally.string_forms;
        values.reason == Reason::Observed
            && match (old, new) {
                (Scalar::Timestamp, Scalar::String | Scalar::Date)
                    if self.reads_zones && forms.all_dates_or_times() =>
                {
                    true
                }
                (Scalar::Timestamp, Scalar::String | Scalar::Date | Scalar::BigInt) => {
                    self.has_own_time_formats
                }
                (Scalar::Decimal { precision, .. }, Scalar::String) => {
                    forms.all_numbers()
                        && values.evidence.tally.string_lengths.max <= u32::from(precision) + 2
                }
                _ => false,
            }
    }
}

/// Once it is pooled with an old type, a type stands for more than the values that were seen.
fn without_evidence(declared: &Declared) -> Declared {
    let mut declared = declared.clone();
    declared.visit(&mut |inner| inner.reason = Reason::Declared);
    declared
}

/// For each old member, the new one that it reads. A key of the very same spelling goes first.
pub fn partners(old: &[Member], new: &[Member], ignores_case: bool) -> Vec<Option<usize>> {
    let folded = |key: &Segment| match key {
        Segment::Key(key) => Segment::Key(key.to_lowercase()),
        other => other.clone(),
    };
    let exact: HashMap<&Segment, usize> =
        new.iter().enumerate().map(|(index, member)| (&member.key, index)).collect();
    let in_any_case: HashMap<Segment, usize> =
        new.iter().enumerate().rev().map(|(index, member)| (folded(&member.key), index)).collect();
    let partner = |member: &Member| {
        exact
            .get(&member.key)
            .or_else(|| in_any_case.get(&folded(&member.key)).filter(|_| ignores_case))
            .copied()
    };
    old.iter().map(partner).collect()
}
