//! A field in which a type is picked or typed.

use hivesmith_engine::edits::SUGGESTED_TYPES;
use hivesmith_engine::schema::Scalar;
use leptos::prelude::*;

use crate::components::{TextField, datalist};

const SUGGESTIONS: &str = "suggested-types";

/// Once on the page, for all such fields.
pub fn suggested_types() -> AnyView {
    datalist(SUGGESTIONS, SUGGESTED_TYPES.iter().map(Scalar::to_string).collect())
}

pub fn type_field(
    label: String,
    placeholder: Signal<String>,
    chosen: Signal<Option<Scalar>>,
    on_change: Callback<Option<Scalar>>,
) -> AnyView {
    let value = Signal::derive(move || chosen.get().map(|scalar| scalar.to_string()).unwrap_or_default());
    let on_text = Box::new(move |text: String| {
        let parsed = (!text.trim().is_empty()).then(|| text.parse::<Scalar>()).transpose();
        parsed.map(|scalar| on_change.run(scalar)).map_err(|error| error.to_string())
    });
    view! { <TextField label placeholder value on_text suggestions=Some(SUGGESTIONS) /> }.into_any()
}
