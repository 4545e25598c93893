//! The first rows, as the chosen engine will return them.

use hivesmith_engine::rows::{Preview, Record};
use hivesmith_engine::wording::counted;
use leptos::prelude::*;

use super::panels::Panel;
use crate::jobs::{Pass, out_of_turn};
use crate::protocol::{Outcome, Task};
use crate::session::{Reading, Session};

pub const PANEL: Panel = Panel::new("Preview", panel);

pub const PAGE_COLUMNS: usize = 40;
const CELL_BYTES: usize = 60;
const TOOLTIP_BYTES: usize = 2000;

fn panel(session: Session) -> AnyView {
    let pass = Pass::new(session);
    let records = RwSignal::new(None::<Result<Vec<Record>, String>>);
    let is_read = Memo::new(move |_| matches!(*session.reading.read(), Reading::Ended(_)));
    let is_open = Memo::new(move |_| session.panel.get() == Some(PANEL.title));
    Effect::new(move || {
        if !is_read.get() {
            pass.cancel();
            records.set(None);
        } else if is_open.get() && records.read_untracked().is_none() {
            let options = session.settings.read_untracked().read.clone();
            pass.start(
                |inputs| Task::Preview { inputs, options },
                move |answer| {
                    records.set(Some(answer.and_then(|(outcome, _)| match outcome {
                        Outcome::Records(records) => Ok(records),
                        _ => Err(out_of_turn()),
                    })));
                },
            );
        }
    });
    let limit = RwSignal::new(PAGE_COLUMNS);
    let note = |class: &'static str, text: &str| view! { <p class=class>{text.to_owned()}</p> }.into_any();
    let content = move || match &*is_open.get().then(|| records.read())? {
        None => is_read.get().then(|| note("empty", "Reading the first records…")),
        Some(Err(message)) => Some(note("failure", message)),
        Some(Ok(records)) if records.is_empty() => Some(note(
            "empty",
            "There are no records to show. A schema, a statement or a profile holds none.",
        )),
        Some(Ok(records)) => Some(table(&session.last_design.get()?.preview(records), limit)),
    };
    content.into_any()
}

pub fn table(preview: &Preview, limit: RwSignal<usize>) -> AnyView {
    let shown = limit.get();
    let heading = |(name, type_text): &(String, String)| {
        view! { <th>{name.clone()}" "<span class="type">{type_text.clone()}</span></th> }
    };
    let row =
        |cells: &Vec<Option<String>>| view! { <tr>{cells.iter().take(shown).map(cell).collect_view()}</tr> };
    let rest = preview.columns.len().saturating_sub(shown) as u64;
    view! {
        <table class="grid" data-testid="preview">
            <thead><tr>{preview.columns.iter().take(shown).map(heading).collect_view()}</tr></thead>
            <tbody>{preview.rows.iter().map(row).collect_view()}</tbody>
        </table>
        <button class="quiet" hidden=rest == 0 on:click=move |_| *limit.write() += PAGE_COLUMNS>
            {format!("Show more ({} left)", counted(rest, "column"))}
        </button>
    }
    .into_any()
}

fn cell(value: &Option<String>) -> impl IntoView + use<> {
    let text = value.as_deref().unwrap_or("NULL");
    let cut = |most: usize| match text.split_at(text.floor_char_boundary(most)) {
        (whole, "") => whole.to_owned(),
        (start, _) => format!("{start}…"),
    };
    view! { <td class:null=value.is_none() title=cut(TOOLTIP_BYTES)>{cut(CELL_BYTES).replace('\n', "↵")}</td> }
}
