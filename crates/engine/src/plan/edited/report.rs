//! Findings about edits: what they lose, and which could not be made.

use hashbrown::{HashMap, HashSet};

use super::risk;
use super::walk::{Refusal, Walker};
use crate::choice::Choice;
use crate::edits::{Change, Edit, Edits, FieldEdits, MixedKinds, Role, Shape, Slot, Transform};
use crate::error::Error;
use crate::finding::{Code, Finding, Fix, Severity};
use crate::path::Path;
use crate::profile::Kind;
use crate::rows::{Answer, Question};
use crate::schema::{Node, Reason, Type};
use crate::settings::Conversion;
use crate::survey::Survey;
use crate::target::{MAX_COMMENT_LENGTH, Reach, fitted_comment};
use crate::wording::{counted, grouped};

pub fn report(
    mut walker: Walker,
    survey: &Survey,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Question>, Error> {
    let edits = walker.edits;
    for path in walker.mixed.iter().filter(|path| edits.mixed_kinds_at(path) == MixedKinds::Fail) {
        let found = findings.iter().find(|it| {
            it.code == Code::MixedKinds && it.path.as_ref().map(Path::owner).as_ref() == Some(path)
        });
        if let Some(Finding { first: Some(at), message, .. }) = found {
            let kinds = message.split(". ").next().unwrap_or_default().to_lowercase();
            return Err(Error::Input {
                at: at.clone(),
                cause: format!("{path} holds {kinds}, and the choice for that is to fail"),
            });
        }
    }
    let refused: HashSet<Path> = walker.refusals.iter().map(|(slot, _)| slot.path.clone()).collect();
    for path in walker.mixed.iter().filter(|path| edits.mixed_kinds_at(path) == MixedKinds::Union) {
        if !refused.contains(path) {
            let message =
                "In a uniontype, a number in quotes takes the branch for numbers, so 007 reads as 7.";
            findings.push(Finding::warning(Code::DataLoss, message).at(path));
        }
    }
    let retyped =
        walker.changes.iter().map(|(slot, ..)| slot).filter(|slot| !matches!(slot.role, Role::Added(_)));
    let retyped: HashSet<Path> = retyped.map(|slot| slot.path.clone()).collect();
    findings.retain(|finding| !is_settled(finding, edits, &retyped));
    let is_edited = !(edits.fields.is_empty() && walker.changes.is_empty());
    let nodes = if is_edited { walker.schema.nodes() } else { HashMap::new() };
    for field in &edits.fields {
        findings.extend(about(field, nodes.get(&field.path).copied(), &mut walker));
    }
    findings.extend(walker.refusals.iter().map(|(slot, refusal)| not_applied(slot, refusal, &walker)));

    let mut answers: HashMap<&Path, Vec<(&Change, &Answer)>> = HashMap::new();
    for (question, answer) in &survey.counts {
        answers.entry(&question.path).or_default().push((&question.change, answer));
    }
    let mut questions = Vec::new();
    for (slot, change, node) in &walker.changes {
        let question = Question {
            path: innermost_path(&slot.path, nodes.get(&slot.path).copied()),
            change: change.clone(),
        };
        let (finding, is_open) =
            match answers.get(&question.path).into_iter().flatten().find(|(asked, _)| *asked == change) {
                Some((_, answer)) => (counted_loss(answer, change), false),
                None => loss(change, node, survey),
            };
        findings.extend(finding.map(|finding| finding.at(&slot.path).fix(way_back(slot, edits))));
        questions.extend((is_open && !survey.json.has_stored_files()).then_some(question));
    }
    Ok(questions)
}

/// The user has answered what the finding asks.
fn is_settled(finding: &Finding, edits: &Edits, retyped: &HashSet<Path>) -> bool {
    let Some(path) = finding.path.as_ref().map(Path::owner) else { return false };
    let field = edits.of(&path, Role::Original);
    let is_typed = retyped.contains(&path);
    let is_text = path.ancestors().any(|path| edits.shape(&path) == Some(Shape::Json));
    match finding.code {
        Code::Renamed if field.is_some_and(|field| field.name.is_some()) => true,
        Code::MixedKinds if matches!(edits.mixed_kinds_at(&path), MixedKinds::Text | MixedKinds::Union) => {
            true
        }
        Code::MixedKinds | Code::NoEvidence | Code::WideNumber | Code::QuotedNumbers | Code::TimeAsString => {
            is_typed || is_text || edits.leaves_out(&path)
        }
        Code::KeysAreData | Code::Widened | Code::Renamed => is_text || edits.leaves_out(&path),
        _ => false,
    }
}

fn about(field: &FieldEdits, node: Option<&Node>, walker: &mut Walker) -> Option<Finding> {
    let (edits, path, slot) = (walker.edits, &field.path, field.slot());
    let is_added = matches!(field.role, Role::Added(_));
    let is_hidden_on_purpose = path.parent().ancestors().any(|above| {
        !is_added
            && (edits.leaves_out(&above) || matches!(edits.shape(&above), Some(Shape::Json | Shape::Map)))
    });
    let finding = match node {
        _ if is_hidden_on_purpose && (!field.left_out || edits.leaves_out(&path.parent())) => return None,
        _ if is_hidden_on_purpose => {
            let message =
                "It is not left out, since a map or JSON text keeps every key. Make the object a struct.";
            Finding::new(Severity::Error, Code::EditNotApplied, message)
        }
        None => {
            let message =
                "The data has no such path, so its edits do nothing. They apply again if it comes back.";
            Finding::warning(Code::StaleEdit, message).fix(Fix::Edit(Edit::Reset(slot)))
        }
        Some(node)
            if field.shape == Some(Shape::Struct) && node.in_arrays().reason == Reason::KeysAreData =>
        {
            walker.refusals.retain(|(refused, _)| *refused != slot);
            Finding::warning(Code::EditNotApplied, "It has so many keys that the scan did not keep them.")
                .fix(Fix::Edit(Edit::Unfold(path.clone())))
        }
        _ if walker.refusals.iter().any(|(refused, _)| *refused == slot) => return None,
        Some(node) if field.left_out && walker.reached.contains(&slot) => {
            let values = node.evidence.tally.non_null();
            let with =
                if values > 0 { format!(", with {}", counted(values, "value")) } else { String::new() };
            Finding::note(Code::DataLoss, format!("Left out{with}."))
                .fix(Fix::Edit(Edit::LeaveOut(slot, false)))
        }
        _ if !walker.reached.contains(&slot) && !matches!(field.role, Role::Kind(_)) => {
            walker.refusals.push((slot, Refusal::OutOfReach));
            return None;
        }
        _ if field.comment.as_ref().is_some_and(|comment| fitted_comment(comment) != comment) => {
            let message = format!(
                "Its comment is cut to the {MAX_COMMENT_LENGTH} characters that the metastore holds."
            );
            Finding::note(Code::EditNotApplied, message)
        }
        _ => return None,
    };
    Some(finding.at(path))
}

fn not_applied(slot: &Slot, refusal: &Refusal, walker: &Walker) -> Finding {
    let engine = walker.target.engine.title();
    let warning = |message: String| Finding::warning(Code::EditNotApplied, message).at(&slot.path);
    let limit = match walker.reach {
        Reach::Nowhere => "runs no view of Hive's",
        _ => "cannot reach it inside an array, a map or JSON text",
    };
    match refusal {
        Refusal::Because(why) => {
            warning(format!("An edit is not made: {why}.")).fix(way_back(slot, walker.edits))
        }
        Refusal::OutOfReach if walker.reach == Reach::Records => {
            warning("An edit is not made, since it lies inside a map or JSON text.".to_owned())
        }
        Refusal::OutOfReach => warning(format!(
            "An edit is not made, since {engine} {limit}. Files converted to Avro hold its result."
        ))
        .fix(Fix::Convert(Conversion::Avro)),
    }
}

fn way_back(slot: &Slot, edits: &Edits) -> Option<Fix> {
    let field = edits.of(&slot.path, slot.role)?;
    Some(Fix::Edit(match field {
        FieldEdits { transform: Some(_), .. } => Edit::Transform(slot.clone(), None),
        FieldEdits { data_type: Some(_), .. } => Edit::Type(slot.clone(), None),
        _ => Edit::Reset(slot.clone()),
    }))
}

fn innermost_path(path: &Path, mut node: Option<&Node>) -> Path {
    let mut path = path.clone();
    while let Some(outer @ Node { data_type: Type::Array(_) | Type::Map(_), .. }) = node {
        let Some((segment, inner)) = outer.children().pop() else { break };
        (path, node) = (path.child(segment), Some(inner));
    }
    path
}

/// What the change loses, and whether that is only a bound until the records are counted.
fn loss(change: &Change, node: &Node, survey: &Survey) -> (Option<Finding>, bool) {
    let warning = |message: String| Finding::warning(Code::DataLoss, message);
    if let (Reason::Declared, Type::Scalar(from)) = (node.reason, &node.data_type) {
        let is_safe = change.transform.is_none() && risk::widens(*from, change.to);
        let finding =
            (!is_safe).then(|| warning(format!("Some values may be NULL or altered as {}.", change.to)));
        return (finding, !is_safe && !survey.data_files().is_empty());
    }
    let (evidence, tally) = (&node.evidence, &node.evidence.tally);
    let risk = risk::of(tally, change);
    let kinds = || risk.lost.iter().chain(&risk.doubtful);
    let count: u64 = kinds().map(|kind: &Kind| tally.count(*kind)).sum();
    let share = format!("{} of {}", grouped(count), counted(tally.non_null(), "value"));
    if risk.is_nil() {
        (None, false)
    } else if risk.doubtful.is_empty() {
        let first = kinds().filter_map(|kind| evidence.first_of(*kind)).map(|first| first.place).min();
        let finding = warning(format!("{share} would be NULL as {}.", change.to));
        (Some(finding.count(count).first(first.and_then(|place| survey.json.locate(place)))), false)
    } else {
        (
            Some(warning(format!("Up to {share} would be NULL or altered as {}.", change.to)).count(count)),
            true,
        )
    }
}

fn counted_loss(answer: &Answer, change: &Change) -> Option<Finding> {
    let first = answer.first.as_ref()?;
    let altered = match (&change.transform, change.to) {
        (Some(Transform::Labels { .. }), _) => "get the fallback",
        (_, crate::schema::Scalar::Timestamp) => "lose their offset from UTC or their last digits",
        _ => "be rounded or cut",
    };
    let of = counted(answer.values, "value");
    let what = match (answer.nulled, answer.altered) {
        (nulled, 0) => format!("{} of {of} would be NULL", grouped(nulled)),
        (0, count) => format!("{} of {of} would {altered}", grouped(count)),
        (nulled, count) => {
            format!("{} of {of} would be NULL and {} {altered}", grouped(nulled), grouped(count))
        }
    };
    let code = if answer.nulled > 0 { Code::DataLoss } else { Code::AlteredValues };
    let finding = Finding::warning(code, format!("{what} as {}.", change.to));
    Some(finding.count(answer.nulled + answer.altered).first(first.clone()))
}
