//! The selected path: what the data holds there, and what the user makes of it.

mod editor;
mod evidence;
mod transform;

use leptos::prelude::*;

use super::findings::FindingList;
use super::schema::Tree;
use crate::session::Session;
use editor::editor;
use evidence::Evidence;

#[component]
pub fn Inspector(session: Session, tree: Tree) -> impl IntoView {
    let selection = Memo::new(move |_| session.selection.get());
    let title = move || match (selection.get(), tree.selected_row()) {
        (Some(slot), _) if !slot.path.segments().is_empty() => slot.path.to_string(),
        (_, Some(row)) => row.name,
        _ => "Field".to_owned(),
    };
    let findings = Memo::new(move |_| {
        let (Some(slot), Some(design)) = (selection.get(), session.last_design.get()) else {
            return Vec::new();
        };
        let own = design
            .findings
            .iter()
            .filter(|it| it.path.as_ref().is_some_and(|path| path.owner() == slot.path));
        own.cloned().collect()
    });
    let content = move || match selection.get() {
        None => empty("Select a path in the schema to see its evidence and to change it."),
        Some(slot) if slot.path.segments().is_empty() => empty("This column does not come from the records."),
        Some(slot) => view! {
            <Evidence session path=slot.path.clone() />
            {editor(session, tree, slot)}
        }
        .into_any(),
    };
    view! {
        <section class="pane inspector" aria-label="Field">
            <header><h2 title=title>{title}</h2></header>
            <div class="scroller">{content}</div>
            <footer data-testid="consequences" aria-live="polite" hidden=move || findings.read().is_empty()>
                <FindingList session findings />
            </footer>
        </section>
    }
}

fn empty(text: &'static str) -> AnyView {
    view! { <p class="empty">{text}</p> }.into_any()
}
