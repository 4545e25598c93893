//! Drop-down lists.

use hivesmith_engine::Choice;
use leptos::prelude::*;

/// The values of one of the engine's choices. `unset` is the title of an entry for no choice, where that is allowed.
pub fn choice_select<C: Choice>(
    label: &'static str,
    unset: Option<&'static str>,
    value: impl Fn() -> Option<C> + Send + Sync + 'static,
    on_change: impl Fn(Option<C>) + 'static,
) -> AnyView {
    let choices = C::ALL.iter().map(|choice| (choice.name(), choice.title()));
    select(
        label,
        unset.map(|title| ("", title)).into_iter().chain(choices).collect(),
        Signal::derive(move || value().map_or("", C::name)),
        Box::new(move |name| on_change(C::from_name(name))),
    )
}

/// Each entry is a name and a title. Not being generic, this is in the site only once.
pub fn select(
    label: &'static str,
    entries: Vec<(&'static str, &'static str)>,
    value: Signal<&'static str>,
    on_change: Box<dyn Fn(&str)>,
) -> AnyView {
    let options = entries
        .into_iter()
        .map(|(name, title)| view! { <option value=name prop:selected=move || value.get() == name>{title}</option> });
    view! {
        <label class="field">
            <span>{label}</span>
            <select aria-label=label on:change=move |event| on_change(&event_target_value(&event))>
                {options.collect_view()}
            </select>
        </label>
    }
    .into_any()
}
