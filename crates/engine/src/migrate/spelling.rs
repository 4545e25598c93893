//! A SerDe reads a key in any letter case, and a view only as it is spelled. Where a table becomes a view and the
//! new data does not show how a key is spelled, the view first brings that key into one spelling.

use hashbrown::HashSet;

use super::merge::partners;
use crate::import::{ANY_CASE, Member};
use crate::path::Segment;
use crate::plan::View;
use crate::render::sql::literal;

/// Each costs a pass over every line.
pub const MOST_RESPELLED: usize = 25;

/// The old keys that the new data lacks, and whether each can be respelled without hiding a key that it has.
pub fn unseen_keys(before: &[Member], seen: &[Member]) -> Vec<(String, bool)> {
    let mut spellings = Vec::new();
    seen.iter().for_each(|member| add_keys(member, &mut spellings));
    let mut unseen = Vec::new();
    add_unseen(before, seen, &mut unseen);
    let mut known = HashSet::new();
    unseen.retain(|key| key.contains(char::is_alphabetic) && known.insert(key.to_lowercase()));
    let is_safe =
        |key: &String| !spellings.iter().any(|other| other != key && other.eq_ignore_ascii_case(key));
    unseen.into_iter().map(|key| (key.clone(), is_safe(&key))).collect()
}

fn add_unseen(before: &[Member], seen: &[Member], keys: &mut Vec<String>) {
    for (old, partner) in before.iter().zip(partners(before, seen, true)) {
        match partner {
            Some(index) => add_unseen(fields(old), fields(&seen[index]), keys),
            None => add_keys(old, keys),
        }
    }
}

fn add_keys(member: &Member, keys: &mut Vec<String>) {
    if let Segment::Key(key) = &member.key {
        keys.push(key.clone());
    }
    fields(member).iter().for_each(|field| add_keys(field, keys));
}

fn fields(member: &Member) -> &[Member] {
    member.declared.fields().unwrap_or_default()
}

/// Gives the new data's keys the spelling in which the view finds them.
pub fn as_respelled(seen: &mut [Member], keys: &[String]) {
    let mut adopt = |member: &mut Member| {
        if let Some(key) = keys.iter().find(|key| key.eq_ignore_ascii_case(&member.name)) {
            member.key = Segment::Key(key.clone());
        }
    };
    seen.iter_mut().for_each(|member| member.visit(&mut adopt));
}

/// The view's first lateral views are those that take the line apart.
pub fn respell(view: &mut View, keys: &[String]) {
    let [before, after] = ANY_CASE;
    let line = keys.iter().fold("line".to_owned(), |text, key| {
        let spelled = format!("\"{}\":", key.replace('\\', r"\\").replace('$', r"\$"));
        format!(
            "regexp_replace({text},\n  {}, {})",
            literal(&format!("{before}{key}{after}")),
            literal(&spelled)
        )
    });
    for clause in view.clauses.iter_mut().take(2).filter(|clause| clause.starts_with("LATERAL")) {
        // The line, where it is an argument, comes before any literal.
        if clause.split('\'').next().is_some_and(|head| head.contains("line,")) {
            *clause = clause.replacen("line,", &format!("{line},"), 1);
        }
    }
}
