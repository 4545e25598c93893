//! Labelled inputs. Each takes effect as it is typed.

use leptos::html::Input;
use leptos::prelude::*;

/// Takes the text, or says what is wrong with it.
pub type OnText = Box<dyn Fn(String) -> Result<(), String>>;

/// An empty field is `None`.
pub fn text_field(
    label: &'static str,
    placeholder: impl Into<Signal<String>>,
    value: impl Fn() -> Option<String> + Send + Sync + 'static,
    on_change: impl Fn(Option<String>) + 'static,
) -> AnyView {
    let on_text = Box::new(move |text: String| {
        on_change(Some(text).filter(|text| !text.is_empty()));
        Ok(())
    });
    view! { <TextField label placeholder value=Signal::derive(move || value().unwrap_or_default()) on_text /> }.into_any()
}

#[component]
pub fn TextField(
    #[prop(into)] label: String,
    #[prop(into)] placeholder: Signal<String>,
    value: Signal<String>,
    on_text: OnText,
    /// The id of a `datalist`.
    #[prop(optional_no_strip)]
    suggestions: Option<&'static str>,
) -> impl IntoView {
    let input = NodeRef::<Input>::new();
    let (fault, is_typing) = (RwSignal::new(None::<String>), RwSignal::new(false));
    // What was typed stays as it was typed, however the setting spells it. Only another change replaces it.
    let known = StoredValue::new(None::<String>);
    Effect::new(move || {
        let (value, Some(input)) = (value.get(), input.get()) else { return };
        if known.read_value().as_ref() != Some(&value) {
            input.set_value(&value);
            known.set_value(Some(value));
            fault.set(None);
        }
    });
    let on_input = move |event| {
        is_typing.set(true);
        fault.set(on_text(event_target_value(&event)).err());
        known.set_value(Some(value.get_untracked()));
    };
    let complaint = move || fault.get().filter(|_| !is_typing.get());
    view! {
        <label class="field">
            <span>{label.clone()}</span>
            <input
                spellcheck="false"
                autocomplete="off"
                data-setting=""
                list=suggestions
                aria-label=label
                placeholder=placeholder
                node_ref=input
                on:input=on_input
                on:change=move |_| is_typing.set(false)
            />
            <small class="fault" role="alert" hidden=move || complaint().is_none()>{complaint}</small>
        </label>
    }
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

pub fn datalist(id: &'static str, entries: Vec<String>) -> AnyView {
    let options = entries.into_iter().map(|entry| view! { <option value=entry></option> });
    view! { <datalist id=id>{options.collect_view()}</datalist> }.into_any()
}

/// Shown only while `label` gives a text.
pub fn action(
    label: impl Fn() -> Option<String> + Send + Sync + 'static,
    act: impl Fn() + 'static,
) -> AnyView {
    button(Signal::derive(label), Box::new(act))
}

fn button(label: Signal<Option<String>>, act: Box<dyn Fn()>) -> AnyView {
    view! { <button class="small" hidden=move || label.read().is_none() on:click=move |_| act()>{label}</button> }
        .into_any()
}
