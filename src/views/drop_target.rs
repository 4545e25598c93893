//! Takes files and text that are dropped or pasted anywhere on the page.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{DataTransfer, DragEvent, Element, Event};

use crate::intake::{self, Chosen};
use crate::session::Session;

#[component]
pub fn DropTarget(session: Session) -> impl IntoView {
    // Each element that the pointer crosses sends its own enter and leave.
    let entered = RwSignal::new(0_u32);
    let take_files = move |event: &Event, transfer: &DataTransfer| {
        let listing = intake::dropped(transfer)?;
        event.prevent_default();
        session.open_listing(listing);
        Some(())
    };
    let listeners = [
        window_event_listener(ev::dragenter, move |event| {
            if carries_files(&event) {
                *entered.write() += 1;
            }
        }),
        window_event_listener(ev::dragleave, move |_| {
            entered.update(|count| *count = count.saturating_sub(1))
        }),
        window_event_listener(ev::dragover, |event| {
            if carries_files(&event) {
                event.prevent_default();
            }
        }),
        window_event_listener(ev::drop, move |event| {
            entered.set(0);
            event.data_transfer().and_then(|transfer| take_files(&event, &transfer));
        }),
        window_event_listener(ev::paste, move |event| {
            let Some(transfer) = event.clipboard_data().filter(|_| !is_for_a_field(&event)) else { return };
            let text = transfer.get_data("text/plain").unwrap_or_default();
            if take_files(&event, &transfer).is_none() && !text.trim().is_empty() {
                session.open(vec![Chosen::text(&text)]);
            }
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(|listener| listener.remove()));
    view! { <div class="drop-veil" hidden=move || entered.get() == 0><p>"Drop to read"</p></div> }
}

fn carries_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0))
}

fn is_for_a_field(event: &Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| {
        let is_within = |selector| matches!(target.closest(selector), Ok(Some(_)));
        // Firefox aims a paste at the selection, which may be left in a dialog that was closed.
        is_within("input, textarea, dialog") && !is_within("dialog:not([open])")
    })
}
