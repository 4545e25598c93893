//! The script's text. All of it is in the document, but only the stretches near the viewport are coloured.

use leptos::html::Pre;
use leptos::prelude::*;

use crate::components::coloured;

const STRETCH_LINES: usize = 100;
const LINE_PIXELS: usize = 18;

#[component]
pub fn ScriptText(script: Memo<String>, text: NodeRef<Pre>, test_id: &'static str) -> impl IntoView {
    let stretches = Memo::new(move |_| {
        let script = script.read();
        let lines: Vec<&str> = script.split_inclusive('\n').collect();
        lines.chunks(STRETCH_LINES).map(<[&str]>::concat).collect::<Vec<String>>()
    });
    let scrolled = RwSignal::new(0);
    let at_top = Memo::new(move |_| scrolled.get() / (STRETCH_LINES * LINE_PIXELS));
    let stretch = move |index: usize| {
        let content = Memo::new(move |_| stretches.read().get(index).cloned().unwrap_or_default());
        let is_near = Memo::new(move |_| index.abs_diff(at_top.get()) <= 1);
        let height = move || format!("auto {}px", content.read().lines().count() * LINE_PIXELS);
        view! {
            <code class:far=move || !is_near.get() style:contain-intrinsic-height=height>
                {move || if is_near.get() { coloured(&content.read()) } else { content.get().into_any() }}
            </code>
        }
    };
    view! {
        <pre
            class="sql"
            data-testid=test_id
            tabindex="0"
            style:line-height=format!("{LINE_PIXELS}px")
            node_ref=text
            on:scroll=move |event| scrolled.set(event_target::<web_sys::Element>(&event).scroll_top().max(0) as usize)
        >
            <For each=move || 0..stretches.read().len() key=|index| *index children=stretch />
        </pre>
    }
}
