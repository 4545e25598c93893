//! Brings fields within BigQuery's limits and the metastore's: names, depth, width.

use hashbrown::HashSet;

use super::create::quoted;
use super::field::{Origin, all};
use super::{Field, Handler};
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::render::sql::is_word_character;
use crate::target::{NameRules, Names, Position, Target};
use crate::wording::grouped;

const MAX_RECORD_LEVELS: usize = 15;
const MAX_COLUMNS: usize = 10_000;
const MAX_DESCRIPTION_LENGTH: usize = 1024;

/// BigQuery takes 300, and a suffix needs room.
const NAME_LENGTH: usize = 290;
const MAX_NAME_LENGTH: usize = 300;

const BANNED_PREFIXES: [&str; 9] = [
    "_table_",
    "_file_",
    "_partition",
    "_row_timestamp",
    "__root__",
    "_colidentifier",
    "_change_sequence_number",
    "_change_type",
    "_change_timestamp",
];

/// Gives names that both BigQuery and Hive take. A table that exists keeps its capitals, and a new one gets none.
pub fn names(fields: &mut [Field], position: Position, keeps_case: bool, findings: &mut Vec<Finding>) {
    let mut names = Names::new(NameRules::Hive, position);
    let mut chosen = vec![None; fields.len()];
    // Names that need no change choose first, and of those the ones in lower case.
    let mut kept = HashSet::new();
    for has_capitals in [false, true] {
        for (field, chosen) in fields.iter().zip(&mut chosen) {
            let lower = field.name.to_ascii_lowercase();
            let is_legal = legal(&lower) == lower && NameRules::Hive.name_for(&lower, position).is_some();
            if has_capitals == (lower != field.name) && is_legal && kept.insert(lower.clone()) {
                *chosen = Some(names.claim(&lower));
            }
        }
    }
    for (field, chosen) in fields.iter_mut().zip(chosen) {
        let is_kept = chosen.is_some();
        let name = chosen.unwrap_or_else(|| names.claim(&legal(&field.name.to_ascii_lowercase())));
        if !is_kept {
            let message = format!(
                "Its name is {name}, since BigQuery or Hive does not take the other, or has it twice."
            );
            findings.push(Finding::note(Code::Renamed, message).at(&field.source));
        }
        if !(is_kept && keeps_case) {
            field.name = name;
        }
        self::names(field.fields_mut(), Position::Field, keeps_case, findings);
    }
}

fn legal(lower: &str) -> String {
    let is_plain =
        !lower.is_empty() && lower.len() <= MAX_NAME_LENGTH && lower.chars().all(is_word_character);
    let mut name = lower.to_owned();
    if !is_plain {
        let words = lower.split(|character| !is_word_character(character)).filter(|word| !word.is_empty());
        name = Vec::from_iter(words).join("_");
        name.truncate(NAME_LENGTH);
    }
    if name.is_empty() {
        name = "unnamed".to_owned();
    } else if name.starts_with(|first: char| first.is_ascii_digit()) {
        name = format!("_{name:.NAME_LENGTH$}");
    } else if BANNED_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
        name = format!("x{name:.NAME_LENGTH$}");
    }
    name
}

/// Makes JSON text of what lies too deep, and of the widest records if there are too many fields.
pub fn size(fields: &mut [Field], findings: &mut Vec<Finding>) -> Result<(), Error> {
    depth(fields, 1, findings);
    let count = |field: &Field| all(field.fields()).len();
    let mut counts: Vec<usize> = fields.iter().map(count).collect();
    let mut total = fields.len() + counts.iter().sum::<usize>();
    if fields.len() > MAX_COLUMNS {
        let columns = grouped(fields.len() as u64);
        return Err(Error::Usage(format!("a BigQuery table holds 10,000 columns, and these are {columns}")));
    }
    while let Some(widest) = largest(&counts).filter(|_| total > MAX_COLUMNS) {
        total -= std::mem::take(&mut counts[widest]);
        fields[widest].make_text();
        let message = "A BigQuery table holds 10,000 fields in all, so this is JSON text in a STRING.";
        findings.push(Finding::warning(Code::Reshaped, message).at(&fields[widest].source));
    }
    Ok(())
}

fn depth(fields: &mut [Field], level: usize, findings: &mut Vec<Finding>) {
    for field in fields {
        if let Some(description) = &mut field.description {
            *description = description.chars().take(MAX_DESCRIPTION_LENGTH).collect();
        }
        if level > MAX_RECORD_LEVELS && !field.fields().is_empty() {
            field.make_text();
            let message =
                "BigQuery nests 15 levels of records, so from here on this is JSON text in a STRING.";
            findings.push(Finding::note(Code::Reshaped, message).at(&field.source));
        }
        depth(field.fields_mut(), level + 1, findings);
    }
}

fn largest(sizes: &[usize]) -> Option<usize> {
    (0..sizes.len()).filter(|index| sizes[*index] > 0).max_by_key(|index| sizes[*index])
}

/// Makes JSON text of a column whose type the metastore cannot hold, or of its largest records if that is enough.
/// Returns the BigQuery expression that does the same.
pub fn type_length(column: &mut Field, handler: Handler, target: &Target) -> Option<String> {
    let length =
        |field: &Field| handler.column(field, target.engine).map_or(0, |it| it.sql_type.stored_text().len());
    let mut excess = length(column).checked_sub(target.max_type_length).filter(|excess| *excess > 0)?;
    let as_text = |value: &str| format!("IF({value} IS NULL, NULL, TO_JSON_STRING({value}))");
    let name = quoted(&column.name);
    let saving = |field: &Field| {
        if field.fields().is_empty() { 0 } else { length(field).saturating_sub("string".len()) }
    };
    let mut savings: Vec<usize> = column.fields().iter().map(saving).collect();
    if column.is_repeated() || column.origin != Origin::AsItIs || savings.iter().sum::<usize>() < excess {
        column.make_text();
        return Some(as_text(&name));
    }
    let mut replaced = Vec::new();
    while let Some(index) = largest(&savings).filter(|_| excess > 0) {
        excess = excess.saturating_sub(std::mem::take(&mut savings[index]));
        let field = &mut column.fields_mut()[index];
        field.make_text();
        let field = quoted(&field.name);
        replaced.push(format!("\n    {} AS {field}", as_text(&format!("{name}.{field}"))));
    }
    Some(format!(
        "IF({name} IS NULL, NULL, (SELECT AS STRUCT {name}.* REPLACE ({}\n  )))",
        replaced.join(",")
    ))
}
