//! Profile to schema: the widest natural type for each path, whatever the engine.

mod lines;
mod maps;
mod report;
mod scalars;

pub(crate) use lines::{no_records, skipped_lines};

use crate::error::Error;
use crate::finding::Finding;
pub(crate) use scalars::time_loss;

use crate::edits::Shape;
use crate::path::{Path, Segment};
use crate::profile::{Kind, Oddity, PathProfile, Profile};
use crate::schema::{Field, Node, Reason, Scalar, Schema, Type};
use crate::settings::Settings;
use crate::survey::Survey;

/// Tells the shape that was chosen for the objects at a path, if any was.
type Shapes<'a> = &'a dyn Fn(&Path) -> Option<Shape>;

pub(crate) fn infer(
    survey: &Survey,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) -> Result<Schema, Error> {
    let (profile, options) = (&survey.json, &settings.read);
    if profile.records() == 0 {
        return Err(lines::no_records(survey, options));
    }
    if options.records.is_some()
        && profile.has_stored_files()
        && profile.occurrences(Oddity::UnderPath).is_none()
    {
        return Err(Error::Usage(
            "the profile was made without a records path. Make it again with that path".to_owned(),
        ));
    }
    findings.extend(skipped_lines(profile)?);
    let mut schema = as_seen(profile, settings);
    crate::project::widen(&mut schema, &settings.accepted);
    if schema.fields.is_empty() {
        // Every record is empty, and a table needs a column.
        schema.fields.push(field(Segment::Key("value".to_owned()), unseen(Reason::AlwaysNull)));
    }
    report::report(&schema, profile, options, findings);
    Ok(schema)
}

/// The schema of this data alone, with objects in the shapes that the user chose or accepted.
pub(crate) fn as_seen(profile: &Profile, settings: &Settings) -> Schema {
    let accepted = settings.accepted.shapes();
    let chosen =
        |path: &Path| settings.edits.shape(&path.outside_arrays()).filter(|shape| *shape != Shape::Json);
    schema(&profile.root, &|path| chosen(path).or_else(|| accepted(path)))
}

fn schema(root: &PathProfile, shapes: Shapes) -> Schema {
    let mut fields = members(root, &Path::default(), shapes);
    for (segment, child) in &root.children {
        let node = |child| node(child, &Path::default().child(segment.clone()), shapes);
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
    Schema { fields }
}

fn field(key: Segment, node: Node) -> Field {
    Field { key, node, comment: None }
}

fn members(object: &PathProfile, path: &Path, shapes: Shapes) -> Vec<Field> {
    let member = |(key, child): (&str, &PathProfile)| {
        let key = Segment::Key(key.to_owned());
        field(key.clone(), node(child, &path.child(key), shapes))
    };
    object.members().into_iter().map(member).collect()
}

fn node(profile: &PathProfile, path: &Path, shapes: Shapes) -> Node {
    let tally = &profile.evidence.tally;
    let is_only = |count: u64| count == tally.non_null();
    let (data_type, reason) = if is_only(0) {
        (Type::Scalar(Scalar::String), Reason::AlwaysNull)
    } else if is_only(tally.count(Kind::Object)) {
        object(profile, path, shapes)
    } else if is_only(tally.count(Kind::Array)) {
        let element = profile
            .children
            .get(&Segment::Element)
            .map_or_else(|| unseen(Reason::AlwaysEmpty), |it| node(it, &path.element(), shapes));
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

fn object(profile: &PathProfile, path: &Path, shapes: Shapes) -> (Type, Reason) {
    let map = || Type::Map(Box::new(node(&profile.members_pooled(), &path.child(Segment::AnyKey), shapes)));
    let fields = || Type::Struct(members(profile, path, shapes));
    let has_data_keys = maps::has_data_keys(profile);
    match shapes(path) {
        _ if profile.children.is_empty() => {
            (Type::Map(Box::new(unseen(Reason::AlwaysEmpty))), Reason::Observed)
        }
        Some(Shape::Map) if !has_data_keys => (map(), Reason::Edited),
        Some(Shape::Struct) if has_data_keys && !profile.children.contains_key(&Segment::AnyKey) => {
            (fields(), Reason::Edited)
        }
        _ if has_data_keys => (map(), Reason::KeysAreData),
        _ => (fields(), Reason::Observed),
    }
}

fn unseen(reason: Reason) -> Node {
    Node { data_type: Type::Scalar(Scalar::String), reason, evidence: Box::default() }
}

/// The type that all members of a struct would have as the values of a map.
pub(crate) fn pooled(fields: &[Field]) -> Node {
    node(
        &PathProfile { children: children(fields), ..PathProfile::default() }.members_pooled(),
        &Path::default(),
        &|_| None,
    )
}

fn children(fields: &[Field]) -> std::collections::BTreeMap<Segment, PathProfile> {
    fields.iter().map(|field| (field.key.clone(), evidence_below(&field.node))).collect()
}

fn evidence_below(node: &Node) -> PathProfile {
    let seen = node.children().into_iter().filter(|(_, child)| child.evidence.tally.total() > 0);
    let children = seen.map(|(segment, child)| (segment, evidence_below(child))).collect();
    PathProfile { evidence: (*node.evidence).clone(), children, is_unfolded: false }
}
