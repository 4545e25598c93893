//! Undo and redo, by button and by key.

use leptos::ev;
use leptos::prelude::*;

use crate::session::Session;

const OTHER_TEXT: &str = "textarea, input:not([data-setting], [type=checkbox])";

#[component]
pub fn UndoButtons(session: Session) -> impl IntoView {
    let keys = window_event_listener(ev::keydown, move |event| {
        // Text that is no setting, such as a query, keeps the browser's own undo.
        let is_other_text = event_target::<web_sys::Element>(&event).matches(OTHER_TEXT);
        if !(event.ctrl_key() || event.meta_key()) || is_other_text == Ok(true) {
            return;
        }
        match (event.key().as_str(), event.shift_key()) {
            ("z" | "Z", false) => session.undo(),
            ("z" | "Z", true) | ("y", false) => session.redo(),
            _ => return,
        }
        event.prevent_default();
    });
    on_cleanup(move || keys.remove());
    let history = session.history;
    view! {
        <button class="quiet" title="Ctrl+Z" disabled=move || !history.read().can_undo() on:click=move |_| session.undo()>
            "Undo"
        </button>
        <button
            class="quiet"
            title="Ctrl+Shift+Z"
            disabled=move || !history.read().can_redo()
            on:click=move |_| session.redo()
        >
            "Redo"
        </button>
    }
}
