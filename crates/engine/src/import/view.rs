//! Works out which key of a JSON line each column of a view reads, and as which type.

use super::expressions::Scope;
use super::table::DeclaredTable;
use super::tokens::{Cursor, Kind, Token, written};
use super::types::Member;
use crate::folders::Key;

/// What stands before and after a key in the pattern that finds it in any letter case.
pub const ANY_CASE: [&str; 2] = [r#"(?iu)(?<=[{,])\s*"\Q"#, r#"\E"\s*:"#];

/// A view of one table that only takes values out of its rows.
#[derive(Clone, Debug, Default)]
pub struct DeclaredView {
    pub columns: Vec<Member>,
    pub keys: Vec<Key>,
    /// The table has one column, a line of JSON.
    pub reads_lines: bool,
    pub drops_broken_lines: bool,
    /// The keys that it reads in any letter case.
    pub respelled: Vec<String>,
    /// Where the view is kept as it is written: each data column's name and expression.
    pub select: Vec<(String, String)>,
}

/// The partition columns, as they are seen through the view if there is one.
pub fn keys(table: &DeclaredTable, view: Option<&DeclaredView>) -> Vec<Key> {
    let key = |key: &Member| Key { stored: key.name.clone(), queried: key.name.clone() };
    view.map_or_else(|| table.partition_columns.iter().map(key).collect(), |view| view.keys.clone())
}

/// The name of the table after the first `FROM` that has one.
pub fn source(query: &[Token]) -> Option<String> {
    let named = |at: usize| Cursor::new(&query[at + 1..]).dotted_name().ok()?.pop();
    (0..query.len()).filter(|at| query[*at].is("FROM")).find_map(named)
}

/// Keeps the expressions as they are written. Gives nothing for a view with more than a `SELECT` and a `FROM`.
pub fn read_as_written(query: &[Token], keys: &[String]) -> Option<DeclaredView> {
    let (mut select, rest) = select_list(query)?;
    let mut view = DeclaredView::default();
    while !select.rest.is_empty() {
        let (expression, name) = match select.until(&[","]) {
            [expression @ .., word, name] if word.is("AS") => (expression, name),
            plain => (plain, plain.last()?),
        };
        select.advance();
        let is_it =
            |key: &&String| expression.last().is_some_and(|last| key.eq_ignore_ascii_case(&last.text));
        match keys.iter().find(is_it) {
            Some(key) => view.keys.push(Key { stored: key.clone(), queried: name.text.clone() }),
            None => view.select.push((name.text.clone(), written(expression))),
        }
    }
    rest.rest.is_empty().then_some(view)
}

/// What stands between `SELECT` and `FROM`, and what follows the table's name.
fn select_list(query: &[Token]) -> Option<(Cursor<'_>, Cursor<'_>)> {
    let mut cursor = Cursor::new(query);
    cursor.expect("SELECT").ok()?;
    let select = Cursor::new(cursor.until(&["FROM"]));
    cursor.expect("FROM").and_then(|()| cursor.dotted_name()).ok()?;
    Some((select, cursor))
}

/// Gives nothing for a view that does more, such as a join, a computation or a filter of its own.
pub fn read(query: &[Token], table: &DeclaredTable) -> Option<DeclaredView> {
    let (mut select, mut cursor) = select_list(query)?;
    let reads_lines = table.holds_raw_lines();
    let mut scope = Scope::of(table);
    while cursor.takes("LATERAL VIEW") {
        scope.add_lateral_view(&mut cursor)?;
    }
    let filter: &[&str] = match reads_lines {
        true => &["WHERE", "line", "RLIKE", "AND", "get_json_object", "IS", "NOT", "NULL"],
        false => &["WHERE", "IS", "NOT", "NULL", "OR"],
    };
    let is_known = |token: &Token| match token.kind {
        Kind::Word => filter.iter().any(|word| token.is(word)) || scope.has(&token.text),
        Kind::Symbol => reads_lines || ["(", ")", "."].iter().any(|sign| token.is(sign)),
        Kind::Quoted | Kind::Literal => true,
    };
    if !cursor.rest.iter().all(is_known) {
        return None;
    }
    let drops_broken_lines = cursor.rest.iter().any(|token| token.is("get_json_object"));
    let mut view = DeclaredView { reads_lines, drops_broken_lines, ..DeclaredView::default() };
    for key in
        query.iter().filter_map(|token| token.text.strip_prefix(ANY_CASE[0])?.strip_suffix(ANY_CASE[1]))
    {
        if !view.respelled.iter().any(|known| known == key) {
            view.respelled.push(key.to_owned());
        }
    }
    while !select.rest.is_empty() {
        let mut ahead = select;
        let plain = ahead.dotted_name().ok().and_then(|mut parts| parts.pop());
        let value = scope.value(&mut select, 0);
        let is_key =
            |name: &&String| table.partition_columns.iter().any(|key| key.name.eq_ignore_ascii_case(name));
        let key = plain.as_ref().filter(|name| value.is_none() && is_key(name));
        select = if key.is_some() { ahead } else { select };
        let name = if select.takes("AS") { select.name().ok()? } else { plain.clone()? };
        match key {
            Some(key) => view.keys.push(Key { stored: key.clone(), queried: name }),
            None => view.columns.push(value?.member(name)),
        }
        if !select.takes(",") && !select.rest.is_empty() {
            return None;
        }
    }
    Some(view)
}
