//! The files, and how they are read.

use hivesmith_engine::Path;
use hivesmith_engine::wording::grouped;
use leptos::prelude::*;

use crate::components::{FileButton, VirtualList, choice_select};
use crate::intake::Source;
use crate::session::Session;
use crate::units;

#[component]
pub fn Sources(session: Session) -> impl IntoView {
    let length = Signal::derive(move || session.sources.read().len());
    let row = move |index: usize| session.sources.read().get(index).map(|source| source_row(session, source));
    let clear = move |_| {
        session.clear();
        session.panel.set(None);
    };
    view! {
        <section class="pane sources" aria-label="Sources">
            <header>
                <h2>"Sources"<span class="count">{move || grouped(length.get() as u64)}</span></h2>
                <FileButton label="Add" class="quiet" on_pick=UnsyncCallback::new(move |more| session.add(more)) />
                <button class="quiet" on:click=clear>"Clear"</button>
            </header>
            <VirtualList length row=Callback::new(row) attr:role="group" attr:aria-label="Files" attr:data-testid="sources" />
            <footer>
                {choice_select(
                    "Read as",
                    Some("By content"),
                    move || session.settings.read().read.kind,
                    move |kind| session.change(|settings| settings.read.kind = kind),
                )}
                <RecordsField session />
            </footer>
        </section>
    }
}

fn source_row(session: Session, source: &Source) -> AnyView {
    let (index, label) = (source.input.index, source.input.label.clone());
    let name = source.input.file_name().unwrap_or(&label).to_owned();
    let folder = label.strip_suffix(&name).unwrap_or_default().to_owned();
    let removal = format!("Remove {label}");
    view! {
        <div class="source" title=label>
            <span class="folder">{folder}</span>
            <span class="name">{name}</span>
            <span class="size">{units::bytes(source.content.size() as u64)}</span>
            <button class="quiet" tabindex="-1" aria-label=removal on:click=move |_| session.remove(index)>"×"</button>
        </div>
    }
    .into_any()
}

#[component]
fn RecordsField(session: Session) -> impl IntoView {
    let path = Memo::new(move |_| session.settings.read().read.records.as_ref().map(Path::to_string));
    let fault = RwSignal::new(None::<String>);
    let on_change = move |event| {
        let text = event_target_value(&event);
        let parsed = Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse::<Path>).transpose();
        fault.set(parsed.as_ref().err().map(ToString::to_string));
        if let Ok(records) = parsed {
            session.change(|settings| settings.read.records = records);
        }
    };
    // A new path, or new sources, replace whatever was typed.
    let text = move || {
        session.sources.track();
        fault.set(None);
        path.get().unwrap_or_default()
    };
    view! {
        <label class="field">
            <span>"Records path"</span>
            <input placeholder="the top level" spellcheck="false" prop:value=text on:change=on_change />
        </label>
        {move || fault.get().map(|fault| view! { <small class="fault" role="alert">{fault}</small> })}
    }
}
