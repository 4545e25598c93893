//! Decides for each decimal, date and time whether the SerDe reads it, or a view makes it from the plain value.

use std::collections::BTreeMap;

use hashbrown::HashSet;

use crate::avro::datum::Digits;
use crate::avro::schema::{AvroType, Kind, Logical, Unit};
use crate::avro::unify::{Form, Member, Source, Unified, natural_scalar};
use crate::avro::versions::Version;
use crate::path::{Path, Segment};
use crate::schema::Scalar;
use crate::target::{MAX_DECIMAL_DIGITS, OldDates, Reach, Target, ViewFunctions};

use super::Files;

/// A value that a view makes.
#[derive(Clone, Copy)]
pub struct Derived {
    pub logical: Logical,
    /// The files' type has room for more digits than `logical` has.
    pub may_overflow: bool,
    pub may_be_old: bool,
}

#[derive(Default)]
pub struct Leaves {
    pub derived: BTreeMap<Path, Derived>,
    /// Left as plain numbers or bytes, although converted files could do better.
    pub unreached: Vec<(Path, Logical)>,
    /// Left as numbers, since the engine has no such type.
    pub typeless: Vec<(Path, Logical)>,
    /// Decimals that are declared wider than engines allow, each with its declared and its new type.
    pub narrowed: Vec<(Path, Logical, Logical)>,
    /// No one type gives the values of all versions their meaning.
    pub conflicts: Vec<(Path, Member)>,
    /// Binary inside a struct, which was seen to garble the text that the engine prints for that struct.
    pub garbling: Vec<Path>,
    pub has_serde_timestamps: bool,
    pub serde_may_meet_old_times: bool,
}

impl Leaves {
    /// Leaves in the tree the types that the reader schema is to have.
    pub fn fit(
        tree: &mut Unified,
        versions: &[Version],
        files: Files,
        reach: Reach,
        target: &Target,
    ) -> Leaves {
        let mut has_other_times = false;
        tree.each_leaf(&mut |member, _| {
            let logical = if let Form::Leaf(leaf) = &member.form { leaf.logical() } else { None };
            has_other_times |= logical.is_some_and(|it| {
                it.timestamp_unit().is_some() && !serde_knows(it) && engine_has(it, target)
            });
        });
        let mut fitter =
            Fitter { versions, files, reach, target, has_other_times, leaves: Leaves::default() };
        tree.each_leaf(&mut |member, path| fitter.fit(member, path));
        fitter.leaves
    }
}

/// Leaves in the tree the types that converted files have. What no table would give its type becomes exact text.
pub fn fit_for_conversion(tree: &mut Unified, versions: &[Version], reach: Reach, target: &Target) {
    tree.each_leaf(&mut |member, _| {
        let Form::Leaf(leaf) = &mut member.form else { return };
        leaf.name = None;
        match leaf.kind {
            Kind::Enum(_) => *leaf = Kind::String.into(),
            Kind::Fixed(_) => leaf.kind = Kind::Bytes,
            _ => {}
        }
    });
    let leaves = Leaves::fit(&mut tree.clone(), versions, Files::Converted, reach, target);
    let unreached: HashSet<&Path> = leaves.unreached.iter().map(|(path, _)| path).collect();
    tree.each_leaf(&mut |member, path| {
        if unreached.contains(path) {
            member.form = Form::Text;
        }
    });
}

/// The type that the SerDe gives a leaf.
pub fn serde_scalar(leaf: &AvroType) -> Scalar {
    match leaf.logical() {
        Some(logical) if !serde_knows(logical) => natural_scalar(&leaf.kind.clone().into()),
        _ => natural_scalar(leaf),
    }
}

fn serde_knows(logical: Logical) -> bool {
    matches!(logical, Logical::Decimal { .. } | Logical::Date | Logical::Timestamp(Unit::Millis))
}

fn engine_has(logical: Logical, target: &Target) -> bool {
    let lacks_nanos = target.avro.functions == ViewFunctions::Spark;
    !(matches!(logical, Logical::TimeOfDay(_))
        || lacks_nanos && logical.timestamp_unit() == Some(Unit::Nanos))
}

struct Fitter<'a> {
    versions: &'a [Version<'a>],
    files: Files,
    reach: Reach,
    target: &'a Target,
    /// A view makes some timestamps, in UTC. The SerDe would show the others in the server's zone.
    has_other_times: bool,
    leaves: Leaves,
}

impl Fitter<'_> {
    fn fit(&mut self, member: &mut Member, path: &Path) {
        let is_in_place = self.files == Files::AsTheyLie;
        let Form::Leaf(leaf) = &member.form else {
            return self.leaves.conflicts.extend(is_in_place.then(|| (path.clone(), member.clone())));
        };
        let Some(declared) = leaf.logical() else {
            let garbles = |source: &Source| self.versions[source.version].seen.quotes.contains(&source.id);
            let is_nested = path.segments().len() > 1 && self.target.avro.prints_nested_binary_raw;
            if is_nested
                && matches!(leaf.kind, Kind::Bytes | Kind::Fixed(_))
                && member.sources.iter().any(garbles)
                && self.is_reached(path)
            {
                self.leaves.garbling.push(path.clone());
            }
            return;
        };
        let serde_reads_it = match declared {
            Logical::Decimal { .. } => {
                let states_scale = |node: &AvroType| node.kind == Kind::Bytes && node.states_scale();
                !is_in_place || member.sources.iter().all(|source| states_scale(source.node(self.versions)))
            }
            _ => serde_knows(declared),
        };
        if is_in_place && !self.agrees(member, declared, serde_reads_it) {
            return self.leaves.conflicts.push((path.clone(), member.clone()));
        }
        let plain = AvroType { attributes: Default::default(), ..leaf.clone() };
        let kept = self.logical_for_serde(member, declared, serde_reads_it, path);
        member.form = Form::Leaf(kept.map_or(plain.clone(), |logical| plain.with_logical(logical)));
    }

    /// Only the SerDe's decimals go by each file's own scale. Any other change of unit gives wrong values.
    fn agrees(&self, member: &Member, declared: Logical, serde_reads_it: bool) -> bool {
        let mut written = member.sources.iter().filter_map(|source| source.node(self.versions).logical());
        written.all(|old| match (old, declared) {
            (Logical::Decimal { scale: old, .. }, Logical::Decimal { scale, .. }) => {
                serde_reads_it || old == scale
            }
            _ => {
                old == declared
                    || old.timestamp_unit().is_some_and(|unit| declared.timestamp_unit() == Some(unit))
            }
        })
    }

    /// The logical type that the reader schema states, if any.
    fn logical_for_serde(
        &mut self,
        member: &Member,
        declared: Logical,
        serde_reads_it: bool,
        path: &Path,
    ) -> Option<Logical> {
        if !engine_has(declared, self.target) {
            self.leaves.typeless.push((path.clone(), declared));
            return Some(declared);
        }
        let may_round = serde_reads_it && self.files == Files::AsTheyLie;
        let Some(logical) = self.within_limit(member, declared, may_round) else {
            self.leaves.unreached.push((path.clone(), declared));
            return None;
        };
        self.leaves.narrowed.extend((logical != declared).then(|| (path.clone(), declared, logical)));
        let is_time = !matches!(logical, Logical::Decimal { .. });
        let versions = || member.sources.iter().map(|source| (&self.versions[source.version], source.id));
        let is_old = versions().any(|(version, id)| version.seen.old_times.contains(&id));
        let may_be_old = is_old || is_time && versions().any(|(version, _)| version.has_unseen_times);
        let moves_old_times =
            matches!(self.target.avro.old_dates, OldDates::View | OldDates::ViewWithCorrection);
        let needs_view = !serde_reads_it || is_old && moves_old_times;
        let prefers_view =
            may_be_old && moves_old_times || self.has_other_times && logical.timestamp_unit().is_some();
        // It stays in the schema for other readers.
        let ignored_by_serde = (!serde_knows(logical)).then_some(logical);
        if (needs_view || prefers_view) && self.is_reached(path) {
            self.leaves
                .derived
                .insert(path.clone(), Derived { logical, may_overflow: logical != declared, may_be_old });
            return ignored_by_serde;
        }
        if needs_view {
            self.leaves.unreached.push((path.clone(), declared));
            return ignored_by_serde;
        }
        self.leaves.has_serde_timestamps |= logical.timestamp_unit().is_some();
        self.leaves.serde_may_meet_old_times |= may_be_old;
        Some(logical)
    }

    fn is_reached(&self, path: &Path) -> bool {
        let is_in_structs = path.segments().iter().all(|segment| matches!(segment, Segment::Key(_)));
        self.reach >= if is_in_structs { Reach::Structs } else { Reach::Everywhere }
    }

    /// A decimal that engines have and that holds every value seen. Any other type is itself.
    fn within_limit(&self, member: &Member, declared: Logical, may_round: bool) -> Option<Logical> {
        let Logical::Decimal { precision: MAX_DECIMAL_DIGITS.., scale } = declared else {
            return Some(declared);
        };
        let digits = member.sources.iter().map(|source| match source.node(self.versions).logical() {
            Some(Logical::Decimal { precision: precision @ ..=MAX_DECIMAL_DIGITS, scale }) => {
                Digits { whole: precision - scale, fraction: scale }
            }
            _ => self.versions[source.version].seen.digits.get(&source.id).copied().unwrap_or_default(),
        });
        let Digits { whole, fraction } = digits.fold(Digits::default(), Digits::widest);
        let spare = MAX_DECIMAL_DIGITS.checked_sub(whole + if may_round { fraction } else { scale })?;
        let scale = if may_round { scale.min(fraction + spare / 2) } else { scale };
        Some(Logical::Decimal { precision: MAX_DECIMAL_DIGITS, scale })
    }
}
