//! Keys with their values, a row each. Typing in the blank last row adds one.

use leptos::prelude::*;

use super::TextField;

pub type Pairs = Vec<(String, String)>;

/// `parts` names the key and the value.
pub fn pair_list(
    title: &'static str,
    parts: [&'static str; 2],
    pairs: Signal<Pairs>,
    on_change: Callback<Pairs>,
) -> AnyView {
    let change = move |change: &dyn Fn(&mut Pairs)| {
        let mut pairs = pairs.get_untracked();
        pairs.push(Default::default());
        change(&mut pairs);
        while pairs.pop_if(|(key, value)| key.is_empty() && value.is_empty()).is_some() {}
        on_change.run(pairs);
    };
    let cell = move |index: usize, part: usize| {
        let value = Signal::derive(move || {
            pairs.read().get(index).map(|(key, value)| [key, value][part].clone()).unwrap_or_default()
        });
        let on_text = Box::new(move |text: String| {
            change(&|pairs| {
                if let Some((key, value)) = pairs.get_mut(index) {
                    (if part == 0 { key } else { value }).clone_from(&text);
                }
            });
            Ok(())
        });
        view! { <TextField label=format!("{} {}", parts[part], index + 1) placeholder=parts[part] value on_text /> }
    };
    let row = move |index: usize| {
        view! {
            <div class="pair">
                {cell(index, 0)}
                {cell(index, 1)}
                <button
                    class="quiet"
                    aria-label=format!("Remove row {}", index + 1)
                    disabled=move || pairs.read().len() <= index
                    on:click=move |_| change(&|pairs| drop(pairs.remove(index)))
                >
                    "×"
                </button>
            </div>
        }
    };
    view! {
        <div class="field wide" role="group" aria-label=title>
            <span>{title}</span>
            <For each=move || 0..pairs.read().len() + 1 key=|index| *index children=row />
        </div>
    }
    .into_any()
}
