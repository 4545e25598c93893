//! What the user sees. Each view takes the [`Session`], and keeps only its own looks as state.

mod conversion;
mod drop_target;
mod findings;
mod inspector;
mod panels;
mod paste;
mod schema;
mod script;
mod script_text;
mod sources;
mod status;
mod table_fields;
mod undo;
mod welcome;

use leptos::prelude::*;

use crate::components::FileButton;
use crate::session::{Session, State};
use drop_target::DropTarget;
use inspector::Inspector;
use panels::Panels;
use paste::PasteButton;
use schema::Schema;
use script::Script;
use sources::Sources;
use status::Status;
use table_fields::TableFields;
use undo::UndoButtons;
use welcome::Welcome;

#[component]
pub fn App() -> impl IntoView {
    let session = Session::default();
    session.pool().fill();
    view! { <Page session /> }
}

#[component]
pub fn Page(session: Session) -> impl IntoView {
    let is_idle = move || *session.state.read() == State::Idle && session.panel.read().is_none();
    let open = UnsyncCallback::new(move |chosen| session.open(chosen));
    view! {
        <header class="top">
            <h1><img src="icon.svg" alt="" />"Hivesmith"</h1>
            <Status session />
            <nav aria-label="Project"><UndoButtons session /></nav>
            <nav aria-label="Open">
                <FileButton label="Open files" test_id="files" on_pick=open />
                <FileButton label="Open folder" test_id="folder" picks_folder=true on_pick=open />
                <PasteButton session />
            </nav>
        </header>
        <main>
            <Show when=is_idle><Welcome session /></Show>
            <div class="workbench" hidden=is_idle>
                <aside>
                    <Sources session />
                    <Inspector session />
                </aside>
                <TableFields session />
                <Schema session />
                <Script session />
                <Panels session />
            </div>
        </main>
        <DropTarget session />
    }
}
