//! Findings on how the fields differ between versions.

use hashbrown::HashMap;

use crate::avro::Rename;
use crate::avro::schema::{AvroField, Kind};
use crate::avro::unify::{Form, Member, Slot, Source, Unified};
use crate::avro::versions::Version;
use crate::finding::{Code, Finding, Fix};
use crate::path::{Path, Segment};
use crate::wording::{counted, listed};

pub fn report(tree: &Unified, versions: &[Version], findings: &mut Vec<Finding>) {
    for path in &tree.unmatched {
        findings.push(
            Finding::warning(Code::NoSuchField, "It is to be left out or renamed, but no version has it.")
                .at(path),
        );
    }
    if versions.len() == 1 {
        return;
    }
    record(&tree.columns, &tree.sources, &Path::default(), versions, findings);
    tree.each_member(&mut |member, path| match &member.form {
        Form::Record(slots) => record(slots, &member.sources, path, versions, findings),
        Form::Leaf(_) | Form::Text => {
            findings.extend(changed_type(member, versions).map(|found| found.at(path)))
        }
        Form::Array(_) | Form::Map(_) => {}
    });
}

fn record(
    slots: &[Slot],
    records: &[Source],
    path: &Path,
    versions: &[Version],
    findings: &mut Vec<Finding>,
) {
    let child = |slot: &Slot| path.child(Segment::Key(slot.key.clone()));
    let partial: Vec<&Slot> =
        slots.iter().filter(|slot| (1..records.len()).contains(&slot.origins.len())).collect();
    let mut arrivals: HashMap<Typing, Vec<&Slot>> = HashMap::new();
    for slot in &partial {
        if let Some(first) = slot.declarations(records, versions).next() {
            arrivals.entry(typing(first, versions)).or_default().push(slot);
        }
    }
    for slot in &partial {
        let has_it = |record: &&Source| {
            slot.origins.binary_search_by_key(&record.version, |(version, _)| *version).is_ok()
        };
        let lacking: Vec<&Version> =
            records.iter().filter(|record| !has_it(record)).map(|record| &versions[record.version]).collect();
        let files = lacking.iter().map(|version| version.files.len() as u64).sum();
        let value = slot
            .default
            .as_ref()
            .map_or("NULL".to_owned(), |(value, _)| format!("its default, {:.60}", value.to_string()));
        let mut message = format!("In the {} without this field, it is {value}.", counted(files, "file"));
        let successor = successor(slot, &arrivals, records, versions);
        message.extend(
            successor
                .map(|new| format!(" If it was renamed to {}, say so, and both fill one column.", new.key)),
        );
        let fix = successor.map(|new| Fix::Rename(Rename { from: child(slot), to: new.key.clone() }));
        let first = lacking.first().and_then(|version| version.first());
        findings
            .push(Finding::note(Code::Evolved, message).at(&child(slot)).count(files).first(first).fix(fix));
    }
    for slot in slots {
        let mut old_names: Vec<String> = slot
            .written_names(records, versions)
            .filter(|name| *name != slot.key)
            .map(str::to_owned)
            .collect();
        old_names.dedup();
        if !old_names.is_empty() {
            let message =
                format!("It also holds the values of {}, as other files name it.", listed(&old_names));
            findings.push(Finding::note(Code::Evolved, message).at(&child(slot)));
        }
    }
}

/// A version, and the types other than null that a field has in it.
type Typing = (usize, Vec<String>);

fn typing((version, field): (usize, &AvroField), versions: &[Version]) -> Typing {
    let schema = &versions[version].schema;
    (version, schema.non_null(field.type_id).into_iter().map(|id| schema.describe(id)).collect())
}

/// The one field of the same type that appears just as this one goes.
fn successor<'a>(
    slot: &Slot,
    arrivals: &HashMap<Typing, Vec<&'a Slot>>,
    records: &[Source],
    versions: &[Version],
) -> Option<&'a Slot> {
    let (last, types) = typing(slot.declarations(records, versions).last()?, versions);
    let next = records.iter().find(|record| record.version > last)?.version;
    if let [only] = arrivals.get(&(next, types))?[..] { Some(only) } else { None }
}

pub fn changed_type(member: &Member, versions: &[Version]) -> Option<Finding> {
    let mut types: Vec<String> =
        member.sources.iter().map(|source| versions[source.version].schema.describe(source.id)).collect();
    types.dedup();
    let has = |kind: Kind| member.sources.iter().any(|source| source.node(versions).kind == kind);
    let was = format!("The files have it as {}", listed(&types));
    Some(match &member.form {
        Form::Leaf(leaf) if leaf.kind == Kind::Double && has(Kind::Long) => Finding::warning(
            Code::Evolved,
            format!("{was}. It is read as double, which rounds a long of more than 15 digits."),
        ),
        Form::Leaf(leaf)
            if matches!(leaf.kind, Kind::Enum(_))
                && member.sources.iter().any(|old| old.node(versions).kind != leaf.kind) =>
        {
            Finding::note(Code::Evolved, "The enum has the symbols of every version.")
        }
        _ if types.len() == 1 => return None,
        Form::Leaf(leaf) => {
            let widest = leaf.logical().map_or(leaf.kind.word().to_owned(), |logical| logical.to_string());
            Finding::note(Code::Evolved, format!("{was}. It is read as {widest}."))
        }
        _ => Finding::note(Code::Evolved, format!("{was}. It is kept as text.")),
    })
}
