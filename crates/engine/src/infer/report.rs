//! A finding for each inferred type that a user might question.

use super::scalars::time_loss;
use crate::edits::{Edit, MixedKinds, Shape, Slot};
use crate::finding::{Code, Finding, Fix};
use crate::path::{Path, Segment};
use crate::profile::{Evidence, Kind, Profile};
use crate::schema::{Node, Reason, Scalar, Schema, Type};
use crate::settings::ReadOptions;
use crate::sorting::Sorting;
use crate::wording::counted;

/// So few records are more likely to be envelopes than the rows that were meant.
const FEW_DOCUMENTS: u64 = 2;

pub fn report(schema: &Schema, profile: &Profile, options: &ReadOptions, findings: &mut Vec<Finding>) {
    let root = &profile.root.evidence;
    if let Some(first) = root.first_of(Kind::Array) {
        let arrays = root.tally.count(Kind::Array);
        let message = format!(
            "Found {} written as arrays. Their columns are named by position.",
            counted(arrays, "record")
        );
        findings.push(
            Finding::note(Code::ArrayRecords, message).count(arrays).first(profile.locate(first.place)),
        );
    }
    if options.records.is_none() && profile.records() <= FEW_DOCUMENTS * profile.files.len() as u64 {
        findings.extend(records_offer(schema, profile.records()));
    }
    for field in &schema.fields {
        report_node(&field.node, &Path::default().child(field.key.clone()), profile, findings);
    }
}

fn report_node(node: &Node, path: &Path, profile: &Profile, findings: &mut Vec<Finding>) {
    if let Some((finding, place)) = question(node) {
        findings.push(
            finding
                .at(path)
                .fix(offer(node, &path.owner()))
                .first(place.and_then(|place| profile.locate(place))),
        );
    }
    for (segment, child) in node.children() {
        if child.reason != Reason::AlwaysEmpty {
            report_node(child, &path.child(segment), profile, findings);
        }
    }
}

/// The edit that a user who questions the type most likely wants.
fn offer(node: &Node, owner: &Path) -> Option<Fix> {
    let tally = &node.evidence.tally;
    let typed = |scalar| Edit::Type(Slot::original(owner), Some(scalar));
    Some(Fix::Edit(match (node.reason, &node.data_type) {
        (Reason::MixedKinds, _) => Edit::MixedKinds(owner.clone(), Some(MixedKinds::Columns)),
        (Reason::KeysAreData, _) => Edit::Shape(owner.clone(), Some(Shape::Struct)),
        (Reason::Observed, Type::Scalar(Scalar::String)) if tally.string_forms.all_numbers() => {
            let mut samples = node.evidence.sightings.iter().filter_map(|seen| seen.sample.as_ref());
            let is_integer = tally.string_lengths.max <= 18 && !samples.any(|sample| sample.contains('.'));
            typed(if is_integer { Scalar::BigInt } else { Scalar::Decimal { precision: 38, scale: 9 } })
        }
        (Reason::Observed, Type::Scalar(Scalar::String)) => {
            typed(if tally.string_forms.has_times() { Scalar::Timestamp } else { Scalar::Date })
        }
        _ => return None,
    }))
}

fn question(node: &Node) -> Option<(Finding, Option<crate::profile::Place>)> {
    let (evidence, tally) = (&node.evidence, &node.evidence.tally);
    let finding = match (node.reason, &node.data_type) {
        (Reason::MixedKinds, _) if evidence.kinds() == evidence.earlier_kinds => return None,
        (Reason::MixedKinds, _) => return Some(mixed_kinds(evidence)),
        (Reason::AlwaysNull, _) => {
            Finding::note(Code::NoEvidence, "Always null, so string is a guess.").count(tally.total())
        }
        (_, Type::Array(inner) | Type::Map(inner)) if inner.reason == Reason::AlwaysEmpty => {
            Finding::note(Code::NoEvidence, "Always empty, so the type of its contents is a guess.")
                .count(tally.non_null())
        }
        (Reason::KeysAreData, _) => {
            let message = "Its keys look like data (ids, or many that seldom repeat), so it is a map and takes new keys too.";
            Finding::note(Code::KeysAreData, message).count(tally.non_null())
        }
        (Reason::TooManyDigits, Type::Scalar(scalar)) => {
            let message =
                format!("A bigint or a double would change some of these numbers, so the type is {scalar}.");
            Finding::note(Code::WideNumber, message).count(tally.non_null())
        }
        (_, Type::Scalar(Scalar::String)) if tally.string_forms.all_numbers() => {
            let message = "Every value is a number in quotes. They stay strings, which keeps leading zeros.";
            Finding::note(Code::QuotedNumbers, message).count(tally.non_null())
        }
        (_, Type::Scalar(Scalar::String)) if tally.string_forms.all_dates_or_times() => {
            let message = format!(
                "These look like times. They stay strings, since {}.",
                time_loss(tally.string_forms)?
            );
            Finding::note(Code::TimeAsString, message).count(tally.non_null())
        }
        _ => return None,
    };
    Some((finding, evidence.first_place()))
}

/// The place is that of the first value of the rarest kind, which is the one to go and look at.
fn mixed_kinds(evidence: &Evidence) -> (Finding, Option<crate::profile::Place>) {
    const GROUPS: [(&str, &[Kind]); 5] = [
        ("number", &[Kind::Integer, Kind::Fraction, Kind::NonFinite]),
        ("string", &[Kind::String]),
        ("boolean", &[Kind::Boolean]),
        ("array", &[Kind::Array]),
        ("object", &[Kind::Object]),
    ];
    let mut seen: Vec<_> = (GROUPS.iter())
        .map(|(noun, kinds)| {
            let count: u64 = kinds.iter().map(|kind| evidence.tally.count(*kind)).sum();
            (
                count,
                kinds.iter().filter_map(|kind| evidence.first_of(*kind)).map(|first| first.place).min(),
                *noun,
            )
        })
        .filter(|(count, ..)| *count > 0)
        .collect();
    seen.order_by_key(|(count, place, _)| (std::cmp::Reverse(*count), *place));
    let counts: Vec<String> = seen.iter().map(|(count, _, noun)| counted(*count, noun)).collect();
    let how = if evidence.tally.containers() > 0 { ", with objects and arrays as JSON text" } else { "" };
    let message = format!("Mixed kinds: {}. All are read as string{how}.", counts.join(", "));
    let (count, place, _) = seen.last().copied().unwrap_or_default();
    (Finding::warning(Code::MixedKinds, message).count(count), place)
}

/// The longest list of objects that can be reached through structs alone.
fn records_offer(schema: &Schema, records: u64) -> Option<Finding> {
    let mut best: Option<(u64, Path)> = None;
    let mut pending: Vec<(Path, &Node)> = schema
        .fields
        .iter()
        .rev()
        .map(|field| (Path::default().child(field.key.clone()), &field.node))
        .collect();
    while let Some((path, node)) = pending.pop() {
        match &node.data_type {
            Type::Array(element) if path.segments() != [Segment::Element] => {
                let objects = element.evidence.tally.count(Kind::Object);
                if objects > best.as_ref().map_or(records, |(most, _)| *most) {
                    best = Some((objects, path));
                }
            }
            Type::Struct(_) => {
                pending.extend(node.children().into_iter().rev().map(|(key, child)| (path.child(key), child)))
            }
            _ => {}
        }
    }
    let (objects, path) = best?;
    let message = format!(
        "The table has {}, with {} in this array. Taking the records from here gives a row for each, \
         and leaves out the rest of the document.",
        counted(records, "row"),
        counted(objects, "object"),
    );
    Some(Finding::note(Code::RecordsOffer, message).at(&path).count(objects).fix(Fix::Records(path)))
}
