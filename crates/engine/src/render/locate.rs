//! Finds the place in a script that declares a column or field.

use std::ops::Range;

use super::{TokenKind, highlight, sql};
use crate::design::Design;
use crate::edits::{Role, Slot};
use crate::plan::Column;

/// Its kind, its text and its offset in the script.
type Token<'a> = (TokenKind, &'a str, usize);

impl Design {
    /// The bytes of the name of a column or field. For a field that the script does not spell out, those of the
    /// nearest name around it.
    pub fn span_of(&self, slot: &Slot) -> Option<Range<usize>> {
        let route = route(&self.columns, slot)?;
        let tokens = tokens(&self.script, 0);
        let statements = tokens.split(|&(kind, text, _)| kind == TokenKind::Plain && text.contains(';'));
        let mut creations: Vec<&[Token]> =
            statements.filter(|tokens| position(tokens, "CREATE").is_some()).collect();
        // Tables that only feed the user's own come before it.
        creations.reverse();
        let declared = creations.iter().find_map(|statement| in_statement(statement, &route));
        declared.or_else(|| in_avro_literal(&self.script, &route))
    }
}

/// A column, and the fields that lead from it to the slot.
fn route<'a>(columns: &'a [Column], slot: &Slot) -> Option<Vec<&'a Column>> {
    let sourced = || columns.iter().filter(|column| !column.source.segments().is_empty());
    let exact = sourced().find(|column| column.source == slot.path && column.role == slot.role);
    exact.map(|column| vec![column]).or_else(|| {
        let column = sourced()
            .find(|column| column.role == Role::Original && slot.path.starts_with(&column.source))?;
        Some([vec![column], route(column.sql_type.fields(), slot).unwrap_or_default()].concat())
    })
}

fn tokens(text: &str, mut offset: usize) -> Vec<Token<'_>> {
    let mut placed = Vec::new();
    for (kind, text) in highlight(text) {
        match kind {
            TokenKind::Comment => {}
            // Spark's from_json takes a type as a literal.
            TokenKind::Literal if text.contains("struct<`") => {
                placed.extend(
                    tokens(&text[1..], offset + 1).into_iter().filter(|(kind, ..)| *kind == TokenKind::Name),
                );
            }
            _ => placed.push((kind, text, offset)),
        }
        offset += text.len();
    }
    placed
}

fn position(tokens: &[Token], word: &str) -> Option<usize> {
    tokens.iter().position(|(_, text, _)| *text == word)
}

fn in_statement(statement: &[Token], route: &[&Column]) -> Option<Range<usize>> {
    let (column, fields) = route.split_first()?;
    let is_view = position(statement, "VIEW").is_some();
    let items = items(statement, is_view);
    let (name, mut rest) = items.iter().find_map(|item| {
        let (name, rest) = if is_view { item.split_last()? } else { item.split_first()? };
        spells(name, column).then_some((name, rest))
    })?;
    // Fields are written in order, so those before the one wanted are passed one by one.
    let mut found = name;
    for (parent, field) in route.iter().zip(fields) {
        for sibling in parent.sql_type.fields().iter().take_while(|sibling| sibling.name != field.name) {
            rest = after_all(rest, sibling);
        }
        let Some(index) = rest.iter().position(|token| spells(token, field)) else { break };
        (found, rest) = (&rest[index], &rest[index + 1..]);
    }
    Some(found.2..found.2 + found.1.len())
}

fn after_all<'a>(tokens: &'a [Token<'a>], field: &Column) -> &'a [Token<'a>] {
    match tokens.iter().position(|token| spells(token, field)) {
        Some(index) => field.sql_type.fields().iter().fold(&tokens[index + 1..], after_all),
        None => tokens,
    }
}

fn spells(&(kind, text, _): &Token, column: &Column) -> bool {
    match kind {
        TokenKind::Name => text.get(1..text.len() - 1) == Some(&column.name),
        TokenKind::Literal => text == sql::literal(&column.name),
        _ => text == column.name,
    }
}

/// The words of each of a table's columns, or of each thing that a view selects.
fn items<'a>(statement: &[Token<'a>], is_view: bool) -> Vec<Vec<Token<'a>>> {
    let start = if is_view { position(statement, "SELECT").map_or(0, |index| index + 1) } else { 0 };
    let list_depth = i32::from(!is_view);
    let mut items = vec![Vec::new()];
    let mut depth = 0;
    for &token @ (kind, text, _) in &statement[start..] {
        if kind != TokenKind::Plain || text.starts_with(sql::is_word_character) {
            if is_view && depth == 0 && text == "FROM" {
                break;
            }
            items.last_mut().into_iter().filter(|_| depth >= list_depth).for_each(|item| item.push(token));
            continue;
        }
        for character in text.chars() {
            // In a view, < and > may compare.
            match character {
                '(' => depth += 1,
                ')' => depth -= 1,
                '<' if !is_view => depth += 1,
                '>' if !is_view => depth -= 1,
                _ => {}
            }
            if depth < list_depth || (character == ',' && depth == list_depth) {
                items.push(Vec::new());
            }
        }
    }
    items
}

fn in_avro_literal(script: &str, route: &[&Column]) -> Option<Range<usize>> {
    let script = script.to_ascii_lowercase();
    route.iter().fold(None, |found: Option<Range<usize>>, column| {
        let from = found.as_ref().map_or(0, |found| found.end);
        let name = format!("\"{}\"", column.name.to_ascii_lowercase());
        let mut starts = script[from..].match_indices(&name).map(|(index, _)| from + index);
        let start = starts.find(|&start| script[..start].trim_end().ends_with("\"name\":"));
        start.map(|start| start..start + name.len()).or(found)
    })
}

#[cfg(test)]
mod tests {
    use crate::{Choice, Engine, Input, Part, Settings, Surveyor, design};

    #[test]
    fn every_path_has_a_place_of_its_own_that_spells_its_name() {
        let plain = r#"{"a":{"id":1,"b":{"id":2,"c":[{"id":3}]},"c":1.5},"id":4,"t":"x"}"#;
        let needs_a_view = format!("{plain}\n{{\"id\":5,\"ID\":6}}\nnot JSON\n");
        for (text, &engine) in [plain, &needs_a_view]
            .into_iter()
            .flat_map(|text| Engine::ALL.iter().map(move |engine| (text, engine)))
        {
            let mut surveyor = Surveyor::new(Default::default());
            let input = Input { index: 0, label: "t.json".into(), path: Some("t.json".into()) };
            surveyor.read(&Part::whole(input), &text.as_bytes(), &mut |_| {}).unwrap();
            let design = design(&surveyor.survey(), &Settings { engine, ..Settings::default() }).unwrap();
            let mut spans = Vec::new();
            for row in design.outline() {
                let span = design.span_of(&row.slot()).unwrap();
                assert_eq!(
                    design.script[span.clone()].trim_matches(['`', '\'']),
                    row.name,
                    "{}",
                    design.script
                );
                assert!(!spans.contains(&span), "{} in {}", row.path, design.script);
                spans.push(span);
            }
        }
    }
}
