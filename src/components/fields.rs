//! Labelled inputs. Each takes effect as it is typed.

use leptos::prelude::*;

/// An empty field is `None`.
pub fn text_field(
    label: &'static str,
    placeholder: impl Into<Signal<String>>,
    value: impl Fn() -> Option<String> + Send + Sync + 'static,
    on_change: impl Fn(Option<String>) + 'static,
) -> AnyView {
    let on_change = move |text: String| on_change(Some(text).filter(|text| !text.is_empty()));
    text_input(
        label,
        placeholder.into(),
        Signal::derive(move || value().unwrap_or_default()),
        Box::new(on_change),
    )
}

fn text_input(
    label: &'static str,
    placeholder: Signal<String>,
    value: Signal<String>,
    on_change: Box<dyn Fn(String)>,
) -> AnyView {
    view! {
        <label class="field">
            <span>{label}</span>
            <input
                spellcheck="false"
                data-setting=""
                placeholder=placeholder
                prop:value=value
                on:input=move |event| on_change(event_target_value(&event))
            />
        </label>
    }
    .into_any()
}

pub fn check_field(
    label: &'static str,
    value: impl Fn() -> bool + Send + Sync + 'static,
    on_change: impl Fn(bool) + 'static,
) -> AnyView {
    checkbox(label, Signal::derive(value), Box::new(on_change))
}

fn checkbox(label: &'static str, value: Signal<bool>, on_change: Box<dyn Fn(bool)>) -> AnyView {
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=value on:change=move |event| on_change(event_target_checked(&event)) />
            {label}
        </label>
    }
    .into_any()
}
