//! Compares new data with the accepted schema.

use hashbrown::{HashMap, HashSet};
use serde::Serialize;

use super::Quirk;
use super::entry::Entry;
use super::widen::{fits, has_known_forms};
use crate::choice::Choice;
use crate::design::Design;
use crate::edits::{MixedKinds, Role, Shape};
use crate::error::Error;
use crate::finding::{Code, Finding, Severity};
use crate::infer;
use crate::path::Path;
use crate::plan::edited::may_be_taken_for_another;
use crate::profile::Kind;
use crate::schema::{Field, Node, Reason, Scalar, Type};
use crate::settings::Settings;
use crate::survey::Survey;
use crate::wording::{counted, listed};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Drift {
    /// Whether any finding is an error: a new path, or values that no longer fit.
    pub drift: bool,
    pub records: u64,
    pub findings: Vec<Finding>,
}

/// `design` is that of the same survey and settings, with its questions answered. Its edits may be
/// [`crate::edits::Edits::without_failing`].
pub fn check(design: &Design, survey: &Survey, settings: &Settings) -> Result<Drift, Error> {
    if settings.accepted.is_empty() {
        return Err(Error::Usage(
            "the project has no accepted schema yet. Accept this data first".to_owned(),
        ));
    }
    let as_seen =
        if survey.is_avro() { design.schema.clone() } else { infer::as_seen(&survey.json, settings) };
    let entries = settings.accepted.by_path();
    let mut checker = Checker { settings, survey, design, entries, findings: Vec::new() };
    checker.fields(&as_seen.fields, &design.schema.fields, &Path::default());
    let mut findings = checker.findings;
    if findings.is_empty() {
        findings.extend(new_quirk(design, survey, settings));
    }
    let accepted = &settings.accepted;
    let reported = findings.iter().filter_map(|finding| finding.path.as_ref().map(Path::owner));
    let mut known: HashSet<Path> = reported.chain(accepted.nulled.iter().cloned()).collect();
    let altered: HashSet<&Path> = accepted.altered.iter().collect();
    for finding in design.findings.iter().filter(|finding| finding.severity != Severity::Note) {
        let path = finding.path.as_ref().map(Path::owner).unwrap_or_default();
        let is_drift = match finding.code {
            Code::DataLoss => known.insert(path),
            Code::AlteredValues => !altered.contains(&path) && known.insert(path),
            Code::MixedKinds => {
                settings.edits.mixed_kinds_at(&path) == MixedKinds::Fail && known.insert(path)
            }
            Code::SkippedLines | Code::StaleEdit | Code::PartialRead => {
                findings.push(finding.clone());
                false
            }
            _ => false,
        };
        if is_drift {
            findings.push(Finding { code: Code::NoLongerFits, severity: Severity::Error, ..finding.clone() });
        }
    }
    let drift = findings.iter().any(|finding| finding.severity == Severity::Error);
    Ok(Drift { drift, records: design.records, findings })
}

/// Files that the table was not made for lose records or fail queries, whatever their keys.
fn new_quirk(design: &Design, survey: &Survey, settings: &Settings) -> Option<Finding> {
    let was = |quirk| settings.accepted.files.contains(&quirk);
    let is_coped_with = |quirk: Quirk| {
        was(quirk)
            || was(Quirk::Converted)
            || (was(Quirk::RawLines) && matches!(quirk, Quirk::EmptyLines | Quirk::BlankLines))
    };
    let quirk = design.quirks.iter().find(|quirk| !is_coped_with(**quirk) && !survey.is_avro())?;
    let codes = [Code::NeedsConversion, Code::SkippedLines, Code::RawView];
    let cause = codes.iter().find_map(|code| design.findings.iter().find(|finding| finding.code == *code));
    let message = format!("{}, and the table was not made for that.", quirk.title());
    let message = cause.map_or(message.clone(), |cause| format!("{message} {}", cause.message));
    Some(
        Finding::new(Severity::Error, Code::NoLongerFits, message)
            .first(cause.and_then(|it| it.first.clone())),
    )
}

struct Checker<'a> {
    settings: &'a Settings,
    survey: &'a Survey,
    design: &'a Design,
    entries: HashMap<&'a Path, Entry>,
    findings: Vec<Finding>,
}

impl Checker<'_> {
    /// `known` also has the accepted fields that today's data lacks.
    fn fields(&mut self, fields: &[Field], known: &[Field], parent: &Path) {
        let edits = &self.settings.edits;
        for field in fields {
            let path = parent.child(field.key.clone());
            let is_unread = edits.leaves_out(&path) && !may_be_taken_for_another(field, known);
            let is_lifted_from = edits.added().any(|added| added.path.starts_with(&path));
            if is_lifted_from || !(is_unread || edits.shape(&path) == Some(Shape::Json)) {
                self.node(&field.node, &path);
            }
        }
    }

    fn node(&mut self, node: &Node, path: &Path) {
        let Some(&entry) = self.entries.get(path) else {
            let values = node.evidence.tally.total();
            let seen =
                if values > 0 { format!(", with {}", counted(values, "value")) } else { String::new() };
            if node.reason != Reason::AlwaysEmpty {
                self.report(
                    Code::NewPath,
                    format!("A new path{seen}. The accepted schema lacks it."),
                    node,
                    path,
                    &Kind::ALL,
                );
            }
            return;
        };
        match (entry, &node.data_type) {
            (Entry::Json, _) | (Entry::Union, Type::Union(_)) => {}
            _ if node.reason.is_guess() => {}
            (Entry::Struct, Type::Map(value)) if value.reason == Reason::AlwaysEmpty => {}
            (Entry::Struct, Type::Struct(fields)) => {
                let design = self.design;
                // Only a field that is left out needs its siblings, and finding them is slow.
                let leaves_out =
                    self.settings.edits.fields.iter().any(|it| it.left_out && it.path.parent() == *path);
                match leaves_out.then(|| design.schema.node(path)).flatten() {
                    Some(Node { data_type: Type::Struct(known), .. }) => self.fields(fields, known, path),
                    _ => self.fields(fields, fields, path),
                }
            }
            (Entry::Mixed(kinds), _)
                if kinds.has_containers() || matches!(node.data_type, Type::Scalar(_)) => {}
            (Entry::Array, Type::Array(_)) | (Entry::Map, Type::Map(_)) => {
                node.children()
                    .into_iter()
                    .for_each(|(segment, child)| self.node(child, &path.child(segment)));
            }
            _ if self.fits(node, entry, path) => {}
            _ => self.misfit(node, entry, path),
        }
    }

    fn fits(&self, node: &Node, entry: Entry, path: &Path) -> bool {
        let edits = &self.settings.edits;
        let owner = path.owner();
        let chosen =
            edits.choice(edits.of(&owner, Role::Original), node).filter(|(_, transform)| transform.is_none());
        chosen.is_some_and(|(to, _)| !to.is_time() && fits(node, to))
            || match entry {
                Entry::Scalar(known) => fits(node, known),
                Entry::Time(known) => {
                    fits(node, Scalar::Timestamp) && has_known_forms(node.evidence.tally.string_forms, known)
                }
                // A reader that a wrong guess would derail was given no nested guesses.
                Entry::Unknown => {
                    (owner.segments().len() == 1
                        || self.design.target.json.nested_as_text
                        || self.settings.accepted.files.contains(&Quirk::RawLines))
                        && fits(node, Scalar::String)
                }
                _ => false,
            }
    }

    fn misfit(&mut self, node: &Node, entry: Entry, path: &Path) {
        let tally = &node.evidence.tally;
        let expected: &[Kind] = match entry {
            Entry::Array => &[Kind::Array],
            Entry::Map | Entry::Struct => &[Kind::Object],
            Entry::Scalar(Scalar::Boolean) => &[Kind::Boolean],
            Entry::Scalar(known) if known.integer_range().is_some() => &[Kind::Integer],
            Entry::Scalar(known) if known.is_number() => &[Kind::Integer, Kind::Fraction],
            Entry::Scalar(Scalar::String) | Entry::Mixed(_) => {
                &[Kind::String, Kind::Integer, Kind::Fraction, Kind::Boolean]
            }
            _ => &[Kind::String],
        };
        let is_strange =
            |kind: &Kind| *kind != Kind::Null && !expected.contains(kind) && tally.count(*kind) > 0;
        let strange: Vec<Kind> = Kind::ALL.into_iter().filter(is_strange).collect();
        let counts: Vec<String> =
            strange.iter().map(|kind| counted(tally.count(*kind), kind.title())).collect();
        let message = match entry {
            Entry::Unknown => format!("It had held no value, and now needs {}.", Entry::of(node)),
            _ if counts.is_empty() => {
                format!("Some values no longer fit {entry}. They need {}.", Entry::of(node))
            }
            _ => format!("{entry} does not hold {}.", listed(&counts)),
        };
        self.report(Code::NoLongerFits, message, node, path, &strange);
    }

    /// The place is that of the first value of these kinds.
    fn report(&mut self, code: Code, message: String, node: &Node, path: &Path, kinds: &[Kind]) {
        let first =
            kinds.iter().filter_map(|kind| node.evidence.first_of(*kind)).map(|seen| seen.place).min();
        let count: u64 = kinds.iter().map(|kind| node.evidence.tally.count(*kind)).sum();
        let finding = Finding::new(Severity::Error, code, message).at(path);
        let finding = Finding { count: (count > 0).then_some(count), ..finding };
        self.findings.push(finding.first(first.and_then(|place| self.survey.json.locate(place))));
    }
}
