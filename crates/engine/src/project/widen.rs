//! Joins the schema of today's data with the accepted one, so that no column goes or narrows with a thin day.

use hashbrown::{HashMap, HashSet};

use super::Accepted;
use super::entry::Entry;
use crate::infer::time_loss;
use crate::limits::MAX_DEPTH;
use crate::path::{Path, Segment};
use crate::plan::edited::{holds_every_value, widens};
use crate::profile::{Kind, StringForms};
use crate::schema::{Field, Node, Reason, Scalar, Schema, Type};

pub fn widen(schema: &mut Schema, accepted: &Accepted) {
    let (exact, nulled): (HashSet<_>, HashSet<_>) =
        (accepted.exact.iter().collect(), accepted.nulled.iter().collect());
    let mut children = Children::new();
    for (path, entry) in accepted.paths.iter().filter(|(path, _)| path.segments().len() <= MAX_DEPTH) {
        let earlier = Earlier {
            entry: *entry,
            is_exact: exact.contains(path),
            had_misfits: nulled.contains(&path.owner()),
        };
        children.entry(path.parent()).or_default().extend(path.segments().last().map(|key| (key, earlier)));
    }
    fields(&mut schema.fields, &Path::default(), &children);
}

#[derive(Clone, Copy)]
struct Earlier {
    entry: Entry,
    /// It had numbers that a double would change.
    is_exact: bool,
    had_misfits: bool,
}

type Children<'a> = HashMap<Path, Vec<(&'a Segment, Earlier)>>;

/// The accepted fields keep their order, and new ones follow.
fn fields(fields: &mut Vec<Field>, parent: &Path, children: &Children) {
    let Some(accepted) = children.get(parent) else { return };
    let positions: HashMap<Segment, usize> = fields.iter().map(|field| field.key.clone()).zip(0..).collect();
    let mut seen: Vec<Option<Field>> = fields.drain(..).map(Some).collect();
    for (key, earlier) in accepted {
        let own = positions.get(*key).and_then(|position| seen[*position].take());
        let mut field = own.unwrap_or_else(|| Field { key: (*key).clone(), node: absent(), comment: None });
        node(&mut field.node, *earlier, &parent.child((*key).clone()), children);
        fields.push(field);
    }
    fields.extend(seen.into_iter().flatten());
}

fn absent() -> Node {
    Node { reason: Reason::AlwaysNull, ..Node::declared(Type::Scalar(Scalar::String)) }
}

fn node(node: &mut Node, earlier: Earlier, path: &Path, children: &Children) {
    let entry = earlier.entry;
    if let Some(data_type) = joined(node, earlier, children.contains_key(path))
        .filter(|it| *it != node.data_type || node.reason.is_guess())
    {
        (node.data_type, node.reason) = (data_type, Reason::Accepted);
    }
    if let Entry::Mixed(kinds) = entry {
        (node.evidence.earlier_kinds, node.reason) = (kinds, Reason::MixedKinds);
    }
    node.evidence.had_misfits = earlier.had_misfits;
    let tally = &mut node.evidence.tally;
    match (&mut node.data_type, entry) {
        (Type::Struct(own), _) => fields(own, path, children),
        (Type::Array(inner) | Type::Map(inner), _) => {
            if let Some([(key, earlier), ..]) = children.get(path).map(Vec::as_slice) {
                self::node(inner, *earlier, &path.child((*key).clone()), children);
            }
        }
        (Type::Scalar(Scalar::Timestamp), Entry::Time(forms)) => {
            tally.string_forms = tally.string_forms.union(forms)
        }
        (Type::Scalar(Scalar::BigInt | Scalar::Decimal { scale: 0, .. }), _) => {}
        // The earlier files still hold their long numbers, which some readers would round.
        _ if earlier.is_exact => {
            tally.long_fractions = tally.long_fractions.max(1);
        }
        _ => {}
    }
}

/// The type that holds both, unless the node's own does.
fn joined(node: &Node, Earlier { entry, is_exact, .. }: Earlier, has_children: bool) -> Option<Type> {
    /// Holds any `bigint`, and fractions beside it.
    const BOTH: Scalar = Scalar::Decimal { precision: 38, scale: 18 };
    let is_empty = node.reason.is_guess();
    let empty = || Box::new(Node { reason: Reason::AlwaysEmpty, ..absent() });
    let forms = node.evidence.tally.string_forms;
    Some(match (entry, &node.data_type) {
        (Entry::Unknown | Entry::Union, _) => return None,
        (Entry::Array, Type::Array(_)) | (Entry::Map | Entry::Struct, Type::Map(_) | Type::Struct(_)) => {
            let is_empty_object =
                matches!(&node.data_type, Type::Map(value) if value.reason == Reason::AlwaysEmpty);
            return (entry == Entry::Struct && is_empty_object && has_children)
                .then(|| Type::Struct(Vec::new()));
        }
        (Entry::Array, _) if is_empty => Type::Array(empty()),
        (Entry::Struct, _) if is_empty && has_children => Type::Struct(Vec::new()),
        (Entry::Map | Entry::Struct, _) if is_empty => Type::Map(empty()),
        (Entry::Time(_), _) if is_empty => Type::Scalar(Scalar::Timestamp),
        (Entry::Time(known), Type::Scalar(Scalar::Timestamp)) if time_loss(known.union(forms)).is_none() => {
            return None;
        }
        (Entry::Scalar(known), Type::Scalar(_)) if fits(node, known) => Type::Scalar(known),
        (Entry::Scalar(known), Type::Scalar(own)) if known.is_number() && widens(known, *own) => return None,
        (Entry::Scalar(Scalar::BigInt), Type::Scalar(Scalar::Double)) if !is_exact => return None,
        (Entry::Scalar(Scalar::BigInt), Type::Scalar(_)) if fits(node, BOTH) => Type::Scalar(BOTH),
        (Entry::Mixed(kinds), Type::Scalar(_)) if !kinds.has_containers() => Type::Scalar(Scalar::String),
        (Entry::Scalar(_) | Entry::Time(_), Type::Scalar(_)) => Type::Scalar(Scalar::String),
        _ => Type::Json,
    })
}

/// Whether a column of this type reads every value of the node as it is.
pub(super) fn fits(node: &Node, known: Scalar) -> bool {
    let tally = &node.evidence.tally;
    let of_its_kind = match (known, &node.data_type) {
        (_, Type::Scalar(own)) if node.reason == Reason::Declared => return widens(*own, known),
        (_, Type::Scalar(_)) if known.is_text() => tally.non_null(),
        (Scalar::Boolean, _) => tally.count(Kind::Boolean),
        _ if known.is_number() => tally.numbers(),
        _ => tally.count(Kind::String),
    };
    matches!(node.data_type, Type::Scalar(_))
        && of_its_kind == tally.non_null()
        && holds_every_value(known, tally)
}

/// Whether a table that was made for the known forms reads these too. Any reads milliseconds.
pub(super) fn has_known_forms(forms: StringForms, known: StringForms) -> bool {
    !forms.has_dates()
        && forms.separators().all(|own| known.separators().any(|it| it == own))
        && forms.zones().all(|own| known.zones().any(|it| it == own))
        && forms.fraction_digits() <= known.fraction_digits().max(3)
}
