//! A script's text. All of it is in the document, but only the stretches near the viewport are coloured.

use std::ops::Range;

use leptos::html::Pre;
use leptos::prelude::*;

use crate::components::coloured_part;

const STRETCH_LINES: usize = 60;
const LINE_PIXELS: usize = 18;
/// Lines kept in sight around a mark.
const MARGIN_LINES: usize = 3;

#[component]
pub fn ScriptText(
    script: Memo<String>,
    text: NodeRef<Pre>,
    test_id: &'static str,
    /// Bytes within one line, which is marked and scrolled to.
    #[prop(into, optional)]
    mark: Signal<Option<Range<usize>>>,
) -> impl IntoView {
    // Each with its offset.
    let stretches = Memo::new(move |_| {
        let script = script.read();
        let lines: Vec<&str> = script.split_inclusive('\n').collect();
        let mut end = 0;
        let placed = lines.chunks(STRETCH_LINES).map(<[&str]>::concat).map(|stretch| {
            end += stretch.len();
            (end - stretch.len(), stretch)
        });
        placed.collect::<Vec<_>>()
    });
    let scrolled = RwSignal::new(0);
    let at_top = Memo::new(move |_| scrolled.get() / (STRETCH_LINES * LINE_PIXELS));
    let stretch = move |index: usize| {
        let content = Memo::new(move |_| {
            let (start, lines) = stretches.read().get(index).cloned().unwrap_or_default();
            let inside = mark.get().filter(|mark| (start..start + lines.len()).contains(&mark.start));
            (lines, inside.map(|mark| mark.start - start..mark.end - start))
        });
        let is_near = Memo::new(move |_| index.abs_diff(at_top.get()) <= 1);
        let height = move || format!("auto {}px", content.read().0.lines().count() * LINE_PIXELS);
        let lines = move || {
            let ((lines, mark), script) = (content.get(), script.read_untracked());
            let start = stretches.read_untracked().get(index).map_or(0, |(start, _)| *start);
            let part = start..start + lines.len();
            match mark.and_then(|mark| marked(&script, part.clone(), start + mark.start..start + mark.end)) {
                Some(marked) => marked,
                None if is_near.get() => coloured_part(&script, part, None),
                None => lines.into_any(),
            }
        };
        view! { <code class:far=move || !is_near.get() style:contain-intrinsic-height=height>{lines}</code> }
    };

    let marked_line = Memo::new(move |_| Some(script.read().get(..mark.get()?.start)?.matches('\n').count()));
    Effect::new(move || {
        let (Some(line), Some(text)) = (marked_line.get(), text.get()) else { return };
        let [above, below] = [line.saturating_sub(MARGIN_LINES), line + 1 + MARGIN_LINES]
            .map(|line| (line * LINE_PIXELS) as i32);
        text.set_scroll_top(text.scroll_top().max(below - text.client_height()).min(above));
    });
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

fn marked(script: &str, part: Range<usize>, mark: Range<usize>) -> Option<AnyView> {
    let start = script.get(..mark.start)?.rfind('\n').map_or(0, |index| index + 1);
    let end = script.get(start..part.end)?.find('\n').map_or(part.end, |index| start + index + 1);
    let [above, below] = [part.start..start, end..part.end].map(|lines| coloured_part(script, lines, None));
    Some(
        view! { {above}<span class="marked">{coloured_part(script, start..end, Some(mark))}</span>{below} }
            .into_any(),
    )
}
