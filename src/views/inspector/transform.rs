//! The choice of a transform, and its details.

use hivesmith_engine::edits::{DecimalMark, Edit, EpochUnit, Transform};
use leptos::prelude::*;

use super::editor::Editor;
use crate::components::{pair_list, select, text_field};

/// Each has a name, a title, and the transform that choosing it starts with.
fn menu() -> [(&'static str, &'static str, Option<Transform>); 8] {
    [
        ("", "None", None),
        ("labels", "Code to label", Some(Transform::Labels { labels: Vec::new(), fallback: None })),
        ("seconds", "Epoch seconds", Some(Transform::Epoch(EpochUnit::Seconds))),
        ("millis", "Epoch millis", Some(Transform::Epoch(EpochUnit::Millis))),
        ("micros", "Epoch micros", Some(Transform::Epoch(EpochUnit::Micros))),
        ("pattern", "Date pattern", Some(Transform::DatePattern("dd/MM/yyyy HH:mm:ss".to_owned()))),
        ("point", "Number like 1,234.5", Some(Transform::TextToNumber(DecimalMark::Point))),
        ("comma", "Number like 1.234,5", Some(Transform::TextToNumber(DecimalMark::Comma))),
    ]
}

pub fn transform_fields(editor: Editor) -> AnyView {
    let name = Memo::new(move |_| match editor.chosen.get().transform {
        Some(Transform::Labels { .. }) => "labels",
        Some(Transform::DatePattern(_)) => "pattern",
        plain => menu().into_iter().find(|(.., start)| *start == plain).map_or("", |(name, ..)| name),
    });
    let choose = move |chosen: &str| {
        set(editor, menu().into_iter().find(|(name, ..)| *name == chosen).and_then(|entry| entry.2))
    };
    let details = move || match name.get() {
        "labels" => Some(label_fields(editor)),
        "pattern" => Some(pattern_field(editor)),
        _ => None,
    };
    let entries = menu().into_iter().map(|(name, title, _)| (name, title)).collect();
    view! { {select("Transform", entries, name.into(), Box::new(choose))}{details} }.into_any()
}

fn set(editor: Editor, transform: Option<Transform>) {
    editor.edit(|slot| Edit::Transform(slot, transform));
}

fn label_fields(editor: Editor) -> AnyView {
    let parts = move || match editor.chosen.get().transform {
        Some(Transform::Labels { labels, fallback }) => (labels, fallback),
        _ => Default::default(),
    };
    let set_labels = move |labels| set(editor, Some(Transform::Labels { labels, fallback: parts().1 }));
    let set_fallback = move |fallback| set(editor, Some(Transform::Labels { labels: parts().0, fallback }));
    view! {
        {pair_list("Labels", ["Code", "Label"], Signal::derive(move || parts().0), Callback::new(set_labels))}
        {text_field("Otherwise", "NULL", move || parts().1, set_fallback)}
    }
    .into_any()
}

fn pattern_field(editor: Editor) -> AnyView {
    let pattern = move || match editor.chosen.get().transform {
        Some(Transform::DatePattern(pattern)) => Some(pattern),
        _ => None,
    };
    let on_change =
        move |text: Option<String>| set(editor, Some(Transform::DatePattern(text.unwrap_or_default())));
    view! { <div class="wide">{text_field("Pattern", "dd MMM yyyy", pattern, on_change)}</div> }.into_any()
}
