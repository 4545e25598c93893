//! The user's choices that touch every statement of a finished script.

use super::{TokenKind, highlight};
use crate::plan::TableOptions;
use crate::target::needs_quotes;

/// A literal is always on one line and never starts one, so a line that starts with these words is a statement.
pub fn restyled(script: String, options: &TableOptions) -> String {
    let guard = if options.if_not_exists { "IF NOT EXISTS " } else { "" };
    let kind = if options.managed { "" } else { "EXTERNAL " };
    let mut script = script;
    if options.if_not_exists || options.managed {
        script = (script.replace("\nCREATE EXTERNAL TABLE `", &format!("\nCREATE {kind}TABLE {guard}`")))
            .replace("\nCREATE VIEW `", &format!("\nCREATE VIEW {guard}`"));
    }
    if !options.quote_only_where_needed {
        return script;
    }
    let is_reserved = |name: &str| {
        needs_quotes(name) || options.reserved_words.iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    let pieces = highlight(&script).map(|(kind, text)| match text.trim_matches('`') {
        name if kind == TokenKind::Name && !is_reserved(name) => name,
        _ => text,
    });
    pieces.collect()
}
