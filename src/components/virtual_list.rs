//! A scrolling list that only builds the rows in sight, so its length does not matter.
//!
//! It is one stop for Tab. Give a button in a row `tabindex="-1"`: the arrow keys lead to it.

use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use crate::browser::window_height;

const ROW_PIXELS: usize = 24;
const SPARE_ROWS: usize = 8;

#[component]
pub fn VirtualList(
    #[prop(into)] length: Signal<usize>,
    /// Reads signals as it likes. It may be asked for a row that has just gone.
    #[prop(into)]
    row: Callback<usize, Option<AnyView>>,
    /// A row to keep in sight.
    #[prop(into, optional)]
    current: Signal<Option<usize>>,
) -> impl IntoView {
    let viewport = NodeRef::<Div>::new();
    let scrolled = RwSignal::new(0);
    // The window's height is an upper bound for the list's, and is known even while the list is hidden.
    let height = RwSignal::new(window_height());
    let resizing = window_event_listener(ev::resize, move |_| height.set(window_height()));
    on_cleanup(move || resizing.remove());

    let in_sight = Memo::new(move |_| {
        let rows = height.get() / ROW_PIXELS;
        let first = (scrolled.get() / ROW_PIXELS).min(length.get().saturating_sub(1));
        first.saturating_sub(SPARE_ROWS)..(first + rows + SPARE_ROWS).min(length.get())
    });
    Effect::new(move || {
        let (Some(index), Some(viewport)) = (current.get(), viewport.get()) else { return };
        let (top, bottom) = ((index * ROW_PIXELS) as i32, ((index + 1) * ROW_PIXELS) as i32);
        viewport.set_scroll_top(viewport.scroll_top().max(bottom - viewport.client_height()).min(top));
    });
    let on_scroll = move |event| scrolled.set(event_target::<Element>(&event).scroll_top().max(0) as usize);

    view! {
        <div
            class="virtual-list"
            tabindex="0"
            node_ref=viewport
            on:scroll=on_scroll
            on:keydown=|event| { step_button(&event); }
        >
            <div style:height=move || pixels(length.get())>
                <For each=move || in_sight.get() key=|index| *index let:index>
                    <div style:top=pixels(index) style:height=pixels(1)>{move || row.run(index)}</div>
                </For>
            </div>
        </div>
    }
}

/// Focus scrolls a spare row into sight, and the next ones are then built.
fn step_button(event: &KeyboardEvent) -> Option<()> {
    let step = match event.key().as_str() {
        "ArrowDown" => Element::next_element_sibling,
        "ArrowUp" => Element::previous_element_sibling,
        _ => return None,
    };
    let focused = event_target::<Element>(event);
    let row = match focused.closest(".virtual-list > * > *").ok()? {
        Some(row) => step(&row)?,
        None => focused,
    };
    row.query_selector("button").ok()??.unchecked_into::<HtmlElement>().focus().ok()?;
    event.prevent_default();
    Some(())
}

fn pixels(rows: usize) -> String {
    format!("{}px", rows * ROW_PIXELS)
}
