//! One page of a query's rows.

use hivesmith_engine::wording::grouped;
use hivesmith_proxy::api::Entry;
use leptos::prelude::*;

use super::folded;
use crate::live::{Console, PAGE_ROWS};

/// A longer value opens on a click, as a nested one does.
const LONGEST_INLINE: usize = 48;

pub fn controls(console: Console) -> AnyView {
    let extent = Memo::new(move |_| {
        console.results.read().as_ref().map(|results| (results.rows.len(), results.is_whole))
    });
    let first = move || console.page.get() * PAGE_ROWS;
    let words = move || {
        let (count, is_whole) = extent.get()?;
        let (from, to) =
            (grouped((first() + 1).min(count) as u64), grouped(count.min(first() + PAGE_ROWS) as u64));
        Some(format!("{from}–{to} of {}", if is_whole { grouped(count as u64) } else { "more".to_owned() }))
    };
    let is_last =
        move || extent.get().is_none_or(|(count, is_whole)| is_whole && first() + PAGE_ROWS >= count);
    view! {
        <span class="tools paging" hidden=move || extent.get().is_none()>
            <small data-testid="extent">{words}</small>
            <button class="small" disabled=move || first() == 0 on:click=move |_| console.turn_to(console.page.get() - 1)>"Previous"</button>
            <button class="small" disabled=is_last on:click=move |_| console.turn_to(console.page.get() + 1)>"Next"</button>
            <button class="small" on:click=move |_| console.export()>"Export CSV"</button>
        </span>
    }
    .into_any()
}

pub fn grid(console: Console) -> AnyView {
    // An export adds rows far past this page, which must not be built again each time.
    let shown = Memo::new(move |_| {
        let results = console.results.read();
        let results = results.as_ref()?;
        let rows = results.rows.iter().skip(console.page.get() * PAGE_ROWS).take(PAGE_ROWS);
        Some((results.columns.clone(), Vec::from_iter(rows.cloned())))
    });
    let table = move || {
        let (columns, rows) = shown.get()?;
        let head = |Entry { name, kind }: &Entry| view! { <th>{name.clone()}" "<span class="type">{kind.clone()}</span></th> };
        let row = |cells: Vec<Option<String>>| view! { <tr>{cells.into_iter().zip(&columns).map(cell).collect_view()}</tr> };
        Some(view! {
            <table class="grid" data-testid="rows">
                <thead><tr>{columns.iter().map(head).collect_view()}</tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        })
    };
    table.into_any()
}

fn cell((value, column): (Option<String>, &Entry)) -> AnyView {
    let is_nested = ["array", "map", "struct", "union"].contains(&column.kind.as_str());
    let is_null = value.is_none();
    let text = value.unwrap_or_else(|| "NULL".to_owned());
    let content = if !is_null && (is_nested || text.len() > LONGEST_INLINE || text.contains('\n')) {
        let opening = text[..text.floor_char_boundary(2 * LONGEST_INLINE)].replace('\n', " ");
        folded(&opening, if is_nested { indented(&text) } else { text })
    } else {
        text.into_any()
    };
    view! { <td class:null=is_null>{content}</td> }.into_any()
}

/// The server's text only resembles JSON, so it is laid out by its marks and never parsed.
fn indented(text: &str) -> String {
    let (mut out, mut depth, mut in_string, mut is_escaped) = (String::new(), 0_usize, false, false);
    let new_line = |out: &mut String, depth: usize| out.extend(["\n", &"  ".repeat(depth.min(40))]);
    for letter in text.chars() {
        if !in_string && matches!(letter, ']' | '}') {
            depth = depth.saturating_sub(1);
            out.truncate(out.trim_end().len());
            if !out.ends_with(['[', '{']) {
                new_line(&mut out, depth);
            }
        }
        out.push(letter);
        match letter {
            '"' if !is_escaped => in_string = !in_string,
            '[' | '{' | ',' if !in_string => {
                depth += usize::from(letter != ',');
                new_line(&mut out, depth);
            }
            _ => {}
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    out
}
