//! A dialog for typing or pasting data.

use leptos::html::{Dialog, Textarea};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::intake::Chosen;
use crate::session::Session;

#[component]
pub fn PasteButton(session: Session) -> impl IntoView {
    let dialog = NodeRef::<Dialog>::new();
    let text = NodeRef::<Textarea>::new();
    let close = move || dialog.get().iter().for_each(|dialog| dialog.close());
    let read = move || {
        let Some(text) = text.get().filter(|text| text.report_validity()) else { return };
        close();
        session.open(vec![Chosen::text(&text.value())]);
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            read();
        }
    };
    let show = move |_| {
        dialog.get().and_then(|dialog| dialog.show_modal().ok());
    };
    view! {
        <button on:click=show>"Paste text"</button>
        <dialog aria-label="Paste text" node_ref=dialog>
            <h2>"Paste JSON, an Avro or BigQuery schema, or a CREATE TABLE"</h2>
            <textarea
                aria-label="Text to read"
                required
                spellcheck="false"
                placeholder=r#"{"id": 7, "tags": ["a", "b"]}"#
                node_ref=text
                on:keydown=on_key
            ></textarea>
            <div class="buttons">
                <small>"You can also paste straight onto the page."</small>
                <button on:click=move |_| close()>"Close"</button>
                <button class="primary" title="Ctrl+Enter" on:click=move |_| read()>"Read"</button>
            </div>
        </dialog>
    }
}
