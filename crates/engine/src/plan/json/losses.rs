//! Compares the planned columns with the schema: what lost its type or its name on the way.

use hashbrown::{HashMap, HashSet};

use crate::choice::Choice;
use crate::finding::{Code, Finding};
use crate::path::{Path, Segment};
use crate::plan::{Column, SqlType};
use crate::profile::Profile;
use crate::schema::{Field, Node, Reason, Scalar, Schema, Type};
use crate::target::{NameRules, Target};
use crate::wording::{counted, listed};

/// A type that rests on fewer values than this is worth a word.
const FEW_VALUES: u64 = 10;

/// Each field with the column that holds it. One that has none held no value, or is left in the record's text.
fn paired<'a>(
    fields: &'a [Field],
    columns: &'a [Column],
) -> impl Iterator<Item = (&'a Field, Option<&'a Column>)> {
    let by_key: HashMap<&Segment, &Column> =
        columns.iter().filter_map(|column| Some((column.source.segments().last()?, column))).collect();
    fields.iter().map(move |field| (field, by_key.get(&field.key).copied()))
}

/// How many values are buried in JSON text, or are read as strings though they have a type of their own.
pub fn untyped_values(fields: &[Field], columns: &[Column]) -> u64 {
    let untyped_in = |(field, column): (&Field, Option<&Column>)| match column {
        Some(column) => untyped(&field.node, &column.sql_type),
        // A field that held no value still counts for one, so that a view which keeps it wins a tie.
        None => scalars(&field.node).max(1),
    };
    paired(fields, columns).map(untyped_in).sum()
}

fn untyped(node: &Node, sql_type: &SqlType) -> u64 {
    match (&node.data_type, sql_type) {
        (Type::Array(inner), SqlType::Array(planned)) | (Type::Map(inner), SqlType::Map(planned)) => {
            untyped(inner, planned)
        }
        (Type::Struct(fields), SqlType::Struct(columns)) => untyped_values(fields, columns),
        (Type::Struct(fields), SqlType::Map(planned)) => {
            // A map that a new key could break counts for one value, so that a view wins a tie.
            let is_fragile = **planned != SqlType::JsonText;
            u64::from(is_fragile) + fields.iter().map(|field| untyped(&field.node, planned)).sum::<u64>()
        }
        (Type::Scalar(Scalar::String) | Type::Json | Type::Union(_), _) => 0,
        (Type::Scalar(_), SqlType::Scalar(planned)) if *planned != Scalar::String => 0,
        _ => scalars(node),
    }
}

fn scalars(node: &Node) -> u64 {
    node.sum(&|node| node.evidence.tally.non_null() - node.evidence.tally.containers())
}

pub fn report(
    fields: &[Field],
    columns: &[Column],
    profile: &Profile,
    target: &Target,
    findings: &mut Vec<Finding>,
) {
    let mut report = Report { profile, target, findings, non_ascii: Vec::new(), left_out: Vec::new() };
    report.fields(fields, columns, &Path::default());
    report.left_out_guesses();
    if !report.non_ascii.is_empty() && target.names == NameRules::Hive {
        let names = listed(&report.non_ascii);
        let message = format!(
            "Some names are not ASCII: {names}. A metastore on MySQL stores only Latin-1 unless it was changed."
        );
        findings.push(Finding::note(Code::NonAsciiName, message));
    }
}

struct Report<'a> {
    profile: &'a Profile,
    target: &'a Target,
    findings: &'a mut Vec<Finding>,
    non_ascii: Vec<String>,
    left_out: Vec<Path>,
}

impl Report<'_> {
    fn left_out_guesses(&mut self) {
        if self.left_out.is_empty() {
            return;
        }
        let left_out: HashSet<&[Segment]> = self.left_out.iter().map(Path::segments).collect();
        let is_left_out =
            |path: &Path| (1..=path.segments().len()).any(|end| left_out.contains(&path.segments()[..end]));
        self.findings.retain(|finding| !finding.path.as_ref().is_some_and(is_left_out));
        let paths: Vec<String> = self.left_out.iter().map(Path::to_string).collect();
        let message = format!(
            "Left out {} that held no value: {}. On {} a wrong guess at a type corrupts the whole row, \
             so make the script again once the data fills them.",
            counted(paths.len() as u64, "nested field"),
            listed(&paths),
            self.target.engine.title(),
        );
        self.findings.push(Finding::warning(Code::NoEvidence, message).count(paths.len() as u64));
    }

    fn fields(&mut self, fields: &[Field], columns: &[Column], parent: &Path) {
        let has_whole_record = columns.last().is_some_and(|column| column.source == Path::default());
        let mut left_in_text = 0;
        for (field, column) in paired(fields, columns) {
            let Some(column) = column else {
                match has_whole_record {
                    true => left_in_text += 1,
                    false => self.left_out.push(parent.child(field.key.clone())),
                }
                continue;
            };
            if !column.name.is_ascii() {
                self.non_ascii.push(column.name.clone());
            }
            if field.source_name().to_lowercase() != column.name.to_lowercase() {
                let message = format!(
                    "Named {}, since its key is not a legal name or clashes with another.",
                    column.name
                );
                self.add(Finding::note(Code::Renamed, message), &field.node, &column.source);
            }
            self.node(&field.node, &column.sql_type, &column.source);
        }
        if left_in_text > 0 {
            let message = format!(
                "The metastore cannot hold a view of all columns. The rarest {} are only in the last column, \
                 which is the whole record as JSON text.",
                counted(left_in_text, "key"),
            );
            self.findings.push(Finding::warning(Code::Widened, message).count(left_in_text));
        }
    }

    fn node(&mut self, node: &Node, sql_type: &SqlType, path: &Path) {
        let engine = self.target.engine.title();
        let (code, message) = match (&node.data_type, sql_type) {
            (Type::Array(inner), SqlType::Array(planned)) => {
                return self.node(inner, planned, &path.element());
            }
            (Type::Map(inner), SqlType::Map(planned)) => {
                return self.node(inner, planned, &path.child(Segment::AnyKey));
            }
            (Type::Struct(fields), SqlType::Struct(columns)) => return self.fields(fields, columns, path),
            (Type::Struct(_), SqlType::Map(_)) => {
                let text = sql_type.short_text();
                (
                    Code::Widened,
                    format!(
                        "Its keys cannot all be field names on {engine}, so it is {text}, which keeps them."
                    ),
                )
            }
            (Type::Scalar(Scalar::Timestamp), &SqlType::STRING) => (
                Code::TimeAsString,
                format!("These are times. They stay strings, since {engine} would not read every digit."),
            ),
            (Type::Scalar(Scalar::Double), &SqlType::STRING) => (
                Code::Widened,
                format!("The numbers are strings, since {engine} does not read NaN into a double."),
            ),
            (Type::Scalar(Scalar::Decimal { .. }), &SqlType::STRING) => (
                Code::Widened,
                format!("The numbers are strings, since the SerDe of {engine} may not read a decimal."),
            ),
            (Type::Array(_) | Type::Map(_) | Type::Struct(_), SqlType::JsonText) if scalars(node) > 0 => {
                let message = format!(
                    "Kept as JSON text, since {engine} cannot safely give it a type here. Use get_json_object."
                );
                (Code::Widened, message)
            }
            _ => return,
        };
        self.add(Finding::note(code, message), node, path);
    }

    fn add(&mut self, finding: Finding, node: &Node, path: &Path) {
        let first = node.evidence.first_place().and_then(|place| self.profile.locate(place));
        self.findings.push(finding.at(path).count(node.evidence.tally.non_null()).first(first));
    }
}

pub fn thin_evidence(schema: &Schema, target: &Target, misfit: &str) -> Option<Finding> {
    let mut thin = Vec::new();
    for field in &schema.fields {
        add_thin_paths(&field.node, &Path::default().child(field.key.clone()), &mut thin);
    }
    let message = format!(
        "Fewer than {FEW_VALUES} values decided the type of {}. On {}, a later value that does not fit {misfit}.",
        listed(&thin),
        target.engine.title(),
    );
    (!thin.is_empty()).then(|| Finding::note(Code::ThinEvidence, message).count(thin.len() as u64))
}

fn add_thin_paths(node: &Node, path: &Path, thin: &mut Vec<String>) {
    if matches!(node.data_type, Type::Scalar(_))
        && !matches!(node.reason, Reason::Edited | Reason::Accepted)
        && node.evidence.tally.non_null() < FEW_VALUES
    {
        thin.push(path.to_string());
    }
    node.children()
        .into_iter()
        .for_each(|(segment, child)| add_thin_paths(child, &path.child(segment), thin));
}
