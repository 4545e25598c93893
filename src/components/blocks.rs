//! Text of several lines, and rows of text.

use leptos::prelude::*;

/// An empty area is `None`.
pub fn text_area(
    label: &'static str,
    placeholder: &'static str,
    value: Signal<Option<String>>,
    on_change: Box<dyn Fn(Option<String>)>,
) -> AnyView {
    let text = Memo::new(move |_| value.get().unwrap_or_default());
    let on_input = move |event| on_change(Some(event_target_value(&event)).filter(|text| !text.is_empty()));
    view! {
        <label class="field wide">
            <span>{label}</span>
            <textarea rows="3" spellcheck="false" aria-label=label placeholder=placeholder prop:value=text on:input=on_input></textarea>
        </label>
    }
    .into_any()
}

/// It is not there when it has no rows.
pub fn grid(heads: Vec<String>, rows: Vec<Vec<String>>) -> Option<AnyView> {
    let cell = |text: String| view! { <td title=text.clone()>{text.clone()}</td> };
    let row = move |cells: Vec<String>| view! { <tr>{cells.into_iter().map(cell).collect_view()}</tr> };
    (!rows.is_empty()).then(|| {
        view! {
            <table class="grid">
                <thead><tr>{heads.into_iter().map(|head| view! { <th>{head}</th> }).collect_view()}</tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        }
        .into_any()
    })
}
