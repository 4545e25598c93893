//! A button that opens the browser's file or folder picker.

use leptos::html::Input;
use leptos::prelude::*;

use crate::intake::{self, Chosen};

#[component]
pub fn FileButton(
    label: &'static str,
    #[prop(optional)] class: &'static str,
    #[prop(optional)] picks_folder: bool,
    #[prop(optional)] test_id: Option<&'static str>,
    #[prop(into)] on_pick: UnsyncCallback<Vec<Chosen>>,
) -> impl IntoView {
    let picker = NodeRef::<Input>::new();
    let take_files = move |_| {
        let Some(picker) = picker.get() else { return };
        let chosen = picker.files().map(|files| intake::picked(&files)).unwrap_or_default();
        // Otherwise picking the same file again, after it has changed, would go unnoticed.
        picker.set_value("");
        if !chosen.is_empty() {
            on_pick.run(chosen);
        }
    };
    view! {
        <button class=class on:click=move |_| picker.get().iter().for_each(|picker| picker.click())>{label}</button>
        <input
            type="file"
            multiple
            hidden
            prop:webkitdirectory=picks_folder
            data-testid=test_id
            node_ref=picker
            on:change=take_files
        />
    }
}
