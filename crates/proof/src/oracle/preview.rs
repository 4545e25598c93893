//! Compares a design's preview with the rows that the engine returns.

use anyhow::{Result, ensure};
use hivesmith_engine::rows::Preview;

use super::scalars::{same_instant, same_number};
use crate::Json;

pub fn check_preview(preview: &Preview, rows: &[Json]) -> Result<()> {
    ensure!(
        !preview.rows.is_empty() && preview.rows.len() <= rows.len(),
        "{} rows shown",
        preview.rows.len()
    );
    for (number, (shown, row)) in (1..).zip(preview.rows.iter().zip(rows)) {
        for ((name, _), shown) in preview.columns.iter().zip(shown) {
            let is_same = match (shown, row.get(name)) {
                (None, returned) => *returned == Json::Null,
                (Some(shown), Json::String(returned)) => {
                    shown == returned || is_same_document(shown, returned)
                }
                (Some(shown), returned) => Json::parse(shown).is_ok_and(|shown| is_same(&shown, returned)),
            };
            ensure!(
                is_same,
                "row {number}, `{name}`: the preview has {shown:?}, and the engine {}",
                row.get(name)
            );
        }
    }
    Ok(())
}

/// The spaces and escapes in JSON text are the engine's own, and so are the quotes that keep a number's digits.
fn is_same_document(shown: &str, returned: &str) -> bool {
    fn unquoted(value: Json) -> Json {
        match value {
            Json::String(text) if same_number(&text, &text) => Json::Number(text),
            Json::Array(elements) => Json::Array(elements.into_iter().map(unquoted).collect()),
            Json::Object(members) => {
                Json::Object(members.into_iter().map(|(key, it)| (key, unquoted(it))).collect())
            }
            other => other,
        }
    }
    let parsed = |text| Json::parse(text).map(unquoted);
    shown.starts_with(['{', '['])
        && matches!((parsed(shown), parsed(returned)), (Ok(a), Ok(b)) if is_same(&a, &b))
}

fn is_same(shown: &Json, returned: &Json) -> bool {
    match (shown, returned) {
        (Json::Number(shown), Json::Number(returned)) => same_number(shown, returned),
        (Json::String(shown), Json::String(returned)) => {
            shown == returned
                || (shown.contains(':') && same_instant(shown, returned))
                || is_same_document(shown, returned)
        }
        (Json::Array(shown), Json::Array(returned)) => {
            shown.len() == returned.len() && shown.iter().zip(returned).all(|(a, b)| is_same(a, b))
        }
        (Json::Object(one), Json::Object(other)) => {
            one.keys().chain(other.keys()).all(|key| is_same(shown.get(key), returned.get(key)))
        }
        _ => shown == returned,
    }
}
