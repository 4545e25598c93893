//! Sorts the types that several versions have at one place into those that one type can stand for.

use hashbrown::HashSet;

use super::{Form, Member, Source};
use crate::avro::schema::{AvroType, Kind, Logical};
use crate::avro::versions::Version;

/// An array, a map or a record comes as a leaf of that kind, for the caller to fill.
pub fn sort(versions: &[Version], sources: &[Source]) -> Vec<Member> {
    let node = |source: &Source| source.node(versions);
    let by_version: Vec<Vec<Source>> = sources
        .iter()
        .map(|source| {
            let branches = versions[source.version].schema.non_null(source.id);
            branches.into_iter().map(|id| Source { id, ..*source }).collect()
        })
        .collect();
    let all = by_version.concat();
    let member = |sources: Vec<Source>| {
        let nodes: Vec<&AvroType> = sources.iter().map(node).collect();
        // An existing table has plain bytes for a decimal that its view works out.
        let is_in_table = sources.first().is_some_and(|first| versions[first.version].is_table());
        let bytes = nodes.first().filter(|old| {
            let is_plain = matches!(old.kind, Kind::Bytes | Kind::Fixed(_)) && old.logical().is_none();
            is_in_table && is_plain && nodes.iter().all(|node| node.kind == old.kind)
        });
        let leaf = bytes.map(|old| (*old).clone()).or_else(|| widest(&nodes));
        Member { form: leaf.map_or(Form::Text, Form::Leaf), sources }
    };
    if all.is_empty() {
        return Vec::new();
    }
    if by_version.iter().all(|branches| branches.len() <= 1) || are_one_number(all.iter().map(node)) {
        return vec![member(all)];
    }
    let mut groups: Vec<Vec<Source>> = Vec::new();
    for source in all {
        let last = |group: &Vec<Source>| group.last().filter(|last| last.version != source.version).map(node);
        let find = |test: &dyn Fn(&AvroType) -> bool| {
            groups
                .iter()
                .position(|group| last(group).is_some_and(|old| old.is_same_kind(node(&source)) && test(old)))
        };
        let same = find(&|old| old.full_name() == node(&source).full_name());
        match same.or_else(|| find(&|old| node(&source).answers_to(old))) {
            Some(index) => groups[index].push(source),
            None => groups.push(vec![source]),
        }
    }
    groups.into_iter().map(member).collect()
}

/// Whether one type holds all these numbers exactly.
pub fn are_one_number<'a>(nodes: impl Iterator<Item = &'a AvroType> + Clone) -> bool {
    let has = |test: fn(&Kind) -> bool| nodes.clone().any(|node| test(&node.kind));
    let rounds = has(|kind| *kind == Kind::Long) && has(|kind| matches!(kind, Kind::Float | Kind::Double));
    !rounds && nodes.clone().all(is_plain_number)
}

fn is_plain_number(node: &AvroType) -> bool {
    matches!(node.kind, Kind::Int | Kind::Long | Kind::Float | Kind::Double) && node.logical().is_none()
}

/// The type that holds the values of all, with the newest one's name.
fn widest(nodes: &[&AvroType]) -> Option<AvroType> {
    let newest = nodes.last()?;
    let every = |test: fn(&Kind) -> bool| nodes.iter().all(|node| test(&node.kind));
    let some = |kind: Kind| nodes.iter().any(|node| node.kind == kind);
    let named = |kind: Kind| AvroType::named(kind, newest.full_name());
    let same_kind = nodes.iter().all(|node| node.kind == newest.kind);
    let bytes =
        || if same_kind && newest.name.is_some() { named(newest.kind.clone()) } else { Kind::Bytes.into() };

    if let Some(logical) =
        nodes.iter().filter_map(|node| node.logical()).map(Some).reduce(|a, b| wider(a?, b?))
    {
        let logical = logical?;
        let base: AvroType = match logical {
            Logical::Decimal { .. } => {
                return nodes
                    .iter()
                    .all(|node| node.logical().is_some())
                    .then(|| bytes().with_logical(logical));
            }
            _ => if some(Kind::Long) && logical != Logical::Date { Kind::Long } else { Kind::Int }.into(),
        };
        // A plain number is taken for one that had not been given its logical type yet.
        let agrees = |node: &&AvroType| node.logical().is_some() || node.kind == base.kind;
        let mut meanings = nodes.iter().filter_map(|node| node.logical());
        let is_clear =
            nodes.iter().all(|node| node.logical().is_some()) || meanings.all(|other| other == logical);
        return (nodes.iter().all(agrees) && is_clear).then(|| base.with_logical(logical));
    }
    Some(match &newest.kind {
        _ if every(|kind| matches!(kind, Kind::Enum(_))) => {
            let mut pooled = named(Kind::Enum(pooled_symbols(nodes)));
            let default = nodes.iter().rev().find_map(|node| node.attributes.get("default")).filter(|default| {
                matches!(&pooled.kind, Kind::Enum(symbols) if symbols.iter().any(|symbol| *default == symbol))
            });
            pooled.attributes.extend(default.map(|default| ("default".to_owned(), default.clone())));
            pooled
        }
        Kind::Record(_) if every(|kind| matches!(kind, Kind::Record(_))) => Kind::Record(Vec::new()).into(),
        Kind::Array(_) | Kind::Map(_) if nodes.iter().all(|node| node.is_same_kind(newest)) => {
            newest.kind.clone().into()
        }
        _ if every(|kind| matches!(kind, Kind::String | Kind::Enum(_))) => Kind::String.into(),
        _ if every(|kind| matches!(kind, Kind::String | Kind::Bytes | Kind::Fixed(_))) => bytes(),
        kind if same_kind => kind.clone().into(),
        _ if every(|kind| matches!(kind, Kind::Int | Kind::Long)) => Kind::Long.into(),
        _ if nodes.iter().all(|node| is_plain_number(node)) => Kind::Double.into(),
        _ => return None,
    })
}

fn wider(older: Logical, newer: Logical) -> Option<Logical> {
    use Logical::*;
    Some(match (older, newer) {
        (Decimal { precision: p, scale: s }, Decimal { precision: q, scale: t }) => {
            Decimal { precision: (p - s).max(q - t) + s.max(t), scale: s.max(t) }
        }
        (TimeOfDay(a), TimeOfDay(b)) => TimeOfDay(a.max(b)),
        (Timestamp(a) | LocalTimestamp(a), Timestamp(b)) => Timestamp(a.max(b)),
        (Timestamp(a) | LocalTimestamp(a), LocalTimestamp(b)) => LocalTimestamp(a.max(b)),
        (Date, time @ (Date | Timestamp(_) | LocalTimestamp(_)))
        | (time @ (Timestamp(_) | LocalTimestamp(_)), Date) => time,
        _ => return None,
    })
}

fn pooled_symbols(nodes: &[&AvroType]) -> Vec<String> {
    let symbols =
        nodes.iter().flat_map(|node| if let Kind::Enum(symbols) = &node.kind { &symbols[..] } else { &[] });
    let mut seen = HashSet::new();
    symbols.filter(|symbol| seen.insert(*symbol)).cloned().collect()
}
