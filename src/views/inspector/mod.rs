//! The selected path: what the data holds there, and what the user makes of it.

mod evidence;

use leptos::prelude::*;

use crate::session::Session;
use evidence::Evidence;

#[component]
pub fn Inspector(session: Session) -> impl IntoView {
    let selection = Memo::new(move |_| session.selection.get());
    let title = move || selection.get().map_or("Field".to_owned(), |path| path.to_string());
    let content = move || match selection.get() {
        None => {
            view! { <p class="empty">"Select a path in the schema to see its evidence and change it."</p> }
                .into_any()
        }
        Some(path) => view! { <Evidence session path /> }.into_any(),
    };
    view! {
        <section class="pane inspector" aria-label="Field">
            <header><h2 title=title>{title}</h2></header>
            <div class="scroller">{content}</div>
        </section>
    }
}
