//! JSON text to values, with every digit kept. The scanner stays out of the page, and `serde_json` takes
//! neither the `NaN` that Hive prints nor a number's own spelling.

use std::collections::BTreeMap;

use crate::limits::MAX_DEPTH;
use crate::rows::Value;

/// The text as one value. An object's members are in order of key, and of repeated keys the last counts.
pub fn whole(text: &str) -> Option<Value> {
    first(text).filter(|(_, rest)| rest.trim_ascii().is_empty()).map(|(value, _)| value)
}

/// The value that the text starts with, and what follows it.
pub fn first(text: &str) -> Option<(Value, &str)> {
    let mut rest = text;
    Some((value(&mut rest, 0)?, rest))
}

/// The member of an object from [`whole`] or [`first`].
pub fn member<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    let Value::Object(members) = object else { return None };
    members.binary_search_by(|(name, _)| name.as_str().cmp(key)).ok().map(|index| &members[index].1)
}

fn value(rest: &mut &str, depth: usize) -> Option<Value> {
    if depth > MAX_DEPTH {
        return None;
    } else if eat(rest, '[') {
        let mut elements = Vec::new();
        items(rest, ']', &mut |rest| value(rest, depth + 1).map(|element| elements.push(element)))?;
        return Some(Value::Array(elements));
    } else if eat(rest, '{') {
        let mut members = BTreeMap::new();
        items(rest, '}', &mut |rest| {
            let key = string(rest).filter(|_| eat(rest, ':'))?;
            members.insert(key, value(rest, depth + 1)?);
            Some(())
        })?;
        return Some(Value::Object(members.into_iter().collect()));
    } else if rest.starts_with('"') {
        return string(rest).map(Value::String);
    }
    let word;
    (word, *rest) = rest.split_at(
        rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c)).unwrap_or(rest.len()),
    );
    match word {
        "null" => Some(Value::Null),
        "true" | "false" => Some(Value::Boolean(word == "true")),
        "NaN" | "Infinity" | "-Infinity" => Some(Value::Number(word.to_owned())),
        _ => crate::rows::Number::parse(word).map(|_| Value::Number(word.to_owned())),
    }
}

fn items(rest: &mut &str, close: char, item: &mut dyn FnMut(&mut &str) -> Option<()>) -> Option<()> {
    let mut is_first = true;
    while !eat(rest, close) {
        (std::mem::take(&mut is_first) || eat(rest, ',')).then_some(())?;
        item(rest)?;
    }
    Some(())
}

fn eat(rest: &mut &str, mark: char) -> bool {
    *rest = rest.trim_ascii_start();
    rest.strip_prefix(mark).map(|after| *rest = after).is_some()
}

fn string(rest: &mut &str) -> Option<String> {
    let mut tokens = serde_json::Deserializer::from_str(rest).into_iter();
    let token = tokens.next()?.ok()?;
    *rest = &rest[tokens.byte_offset()..];
    Some(token)
}
