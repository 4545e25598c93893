//! What the user sees. Each view takes the [`Session`], and keeps only its own looks as state.

mod bigquery;
mod conversion;
mod counting;
mod drop_target;
mod evolution;
mod findings;
mod focus;
mod folders;
mod inspector;
mod live;
mod migrate;
mod options;
mod own_serde;
mod panels;
mod paste;
mod preview;
mod project;
mod schema;
mod script;
mod script_text;
mod sources;
mod status;
mod table_fields;
mod type_field;
mod undo;
mod welcome;

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::components::FileButton;
use crate::jobs::rehearse;
use crate::session::{Session, State};
use drop_target::DropTarget;
use inspector::Inspector;
use panels::Panels;
use paste::PasteButton;
use project::ProjectButtons;
use schema::{Schema, Tree};
use script::Script;
use sources::Sources;
use status::{Notice, Status};
use table_fields::TableFields;
use undo::UndoButtons;
use welcome::Welcome;

#[component]
pub fn App() -> impl IntoView {
    let session = Session::default();
    session.keep_through_reloads();
    session.pool().fill();
    spawn_local(async move { rehearse(&session.pool()).await.unwrap_or_default() });
    view! { <Page session /> }
}

#[component]
pub fn Page(session: Session) -> impl IntoView {
    let is_idle = move || *session.state.read() == State::Idle && session.panel.read().is_none();
    provide_context(crate::live::Live::start());
    let focus_was_here = StoredValue::new(false);
    focus::follow_screen(session, Memo::new(move |_| is_idle()), focus_was_here);
    let tree = Tree::new(session);
    let open = UnsyncCallback::new(move |chosen| session.open(chosen));
    view! {
        <header class="top">
            <h1><img src="icon.svg" alt="" />"Hivesmith"</h1>
            <Status session />
            <nav aria-label="Project"><UndoButtons session /><ProjectButtons session /></nav>
            <nav aria-label="Open">
                <FileButton label="Open files" test_id="files" on_pick=open />
                <FileButton label="Open folder" test_id="folder" picks_folder=true on_pick=open />
                <PasteButton session />
            </nav>
        </header>
        <Notice session />
        <main on:focusin=move |_| focus_was_here.set_value(true)>
            <Show when=is_idle><Welcome session /></Show>
            <div class="workbench" hidden=is_idle>
                <aside>
                    <Sources session />
                    <Inspector session tree />
                </aside>
                <TableFields session />
                <Schema session tree />
                <Script session />
                <Panels session />
            </div>
        </main>
        <DropTarget session />
        {type_field::suggested_types()}
    }
}
