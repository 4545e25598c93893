//! Profile to schema: the widest natural type for each path, whatever the engine.

mod lines;
mod maps;
mod report;
mod scalars;

pub(crate) use lines::skipped_lines;

use crate::error::Error;
use crate::finding::Finding;
use crate::path::Segment;
use crate::profile::{Kind, PathProfile};
use crate::schema::{Field, Node, Reason, Scalar, Schema, Type};
use crate::settings::ReadOptions;
use crate::survey::Survey;

pub(crate) fn infer(
    survey: &Survey,
    options: &ReadOptions,
    findings: &mut Vec<Finding>,
) -> Result<Schema, Error> {
    let profile = &survey.json;
    if profile.records() == 0 {
        return Err(lines::no_records(survey, options));
    }
    findings.extend(skipped_lines(profile)?);
    let schema = Schema { fields: columns(&profile.root) };
    report::report(&schema, profile, options, findings);
    Ok(schema)
}

fn columns(root: &PathProfile) -> Vec<Field> {
    let mut fields = members(root);
    for (segment, child) in &root.children {
        match segment {
            Segment::Position(_) => fields.push(field(segment.clone(), node(child))),
            Segment::Element => {
                let data_type = Type::Array(Box::new(node(child)));
                let whole_record =
                    Node { data_type, reason: Reason::Observed, evidence: Box::new(root.evidence.clone()) };
                fields.push(field(Segment::Element, whole_record));
            }
            Segment::Key(_) | Segment::AnyKey => {}
        }
    }
    if fields.is_empty() {
        // Every record is empty, and a table needs a column.
        fields.push(field(Segment::Key("value".to_owned()), unseen(Reason::AlwaysNull)));
    }
    fields
}

fn field(key: Segment, node: Node) -> Field {
    Field { key, node, comment: None }
}

fn members(object: &PathProfile) -> Vec<Field> {
    object
        .members()
        .into_iter()
        .map(|(key, child)| field(Segment::Key(key.to_owned()), node(child)))
        .collect()
}

fn node(profile: &PathProfile) -> Node {
    let tally = &profile.evidence.tally;
    let is_only = |count: u64| count == tally.non_null();
    let (data_type, reason) = if is_only(0) {
        (Type::Scalar(Scalar::String), Reason::AlwaysNull)
    } else if is_only(tally.count(Kind::Object)) {
        object(profile)
    } else if is_only(tally.count(Kind::Array)) {
        let element =
            profile.children.get(&Segment::Element).map_or_else(|| unseen(Reason::AlwaysEmpty), node);
        (Type::Array(Box::new(element)), Reason::Observed)
    } else if tally.containers() > 0 {
        (Type::Json, Reason::MixedKinds)
    } else {
        let (scalar, reason) = scalars::scalar(tally);
        (Type::Scalar(scalar), reason)
    };
    let mut evidence = Box::new(profile.evidence.clone());
    if data_type == Type::Json {
        // The paths below have no nodes, yet their digits must survive in this node's text.
        evidence.tally.long_fractions = long_fractions(profile);
    }
    Node { data_type, reason, evidence }
}

fn long_fractions(profile: &PathProfile) -> u64 {
    profile.evidence.tally.long_fractions + profile.children.values().map(long_fractions).sum::<u64>()
}

fn object(profile: &PathProfile) -> (Type, Reason) {
    if profile.children.is_empty() {
        (Type::Map(Box::new(unseen(Reason::AlwaysEmpty))), Reason::Observed)
    } else if maps::has_data_keys(profile) {
        (Type::Map(Box::new(node(&profile.members_pooled()))), Reason::KeysAreData)
    } else {
        (Type::Struct(members(profile)), Reason::Observed)
    }
}

fn unseen(reason: Reason) -> Node {
    Node { data_type: Type::Scalar(Scalar::String), reason, evidence: Box::default() }
}

/// The type that all members of a struct would have as the values of a map.
pub(crate) fn pooled(fields: &[Field]) -> Node {
    node(&PathProfile { children: children(fields), ..PathProfile::default() }.members_pooled())
}

fn children(fields: &[Field]) -> std::collections::BTreeMap<Segment, PathProfile> {
    fields.iter().map(|field| (field.key.clone(), evidence_below(&field.node))).collect()
}

fn evidence_below(node: &Node) -> PathProfile {
    let seen = node.children().into_iter().filter(|(_, child)| child.evidence.tally.total() > 0);
    let children = seen.map(|(segment, child)| (segment, evidence_below(child))).collect();
    PathProfile { evidence: (*node.evidence).clone(), children }
}
