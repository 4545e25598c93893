//! A drop-down list of the values of one of the engine's choices.

use hivesmith_engine::Choice;
use leptos::prelude::*;

/// `unset` is the title of an entry for no choice, where that is allowed.
pub fn choice_select<C: Choice>(
    label: &'static str,
    unset: Option<&'static str>,
    value: impl Fn() -> Option<C> + Copy + Send + Sync + 'static,
    on_change: impl Fn(Option<C>) + 'static,
) -> impl IntoView {
    let entries = unset.map(|title| (None, title)).into_iter();
    let options = entries.chain(C::ALL.iter().map(|&choice| (Some(choice), choice.title()))).map(|(choice, title)| {
        view! { <option value=choice.map_or("", C::name) prop:selected=move || value() == choice>{title}</option> }
    });
    view! {
        <label class="field">
            <span>{label}</span>
            <select aria-label=label on:change=move |event| on_change(C::from_name(&event_target_value(&event)))>
                {options.collect_view()}
            </select>
        </label>
    }
}
