//! The project file's buttons, and a word on what the present project holds.

use hivesmith_engine::wording::{counted, listed};
use hivesmith_engine::{Settings, project};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::findings::FindingList;
use crate::browser::{blob_of, download};
use crate::components::FileButton;
use crate::intake::Chosen;
use crate::session::Session;

#[component]
pub fn ProjectButtons(session: Session) -> impl IntoView {
    let open = UnsyncCallback::new(move |chosen: Vec<Chosen>| {
        spawn_local(async move {
            if let Some(file) = chosen.first() {
                session.open_project(file).await;
            }
        });
    });
    let is_new = move || *session.settings.read() == Settings::default();
    view! {
        <button class="quiet" disabled=is_new on:click=move |_| session.start_anew()>"New project"</button>
        <FileButton label="Open project" class="quiet" test_id="project" on_pick=open />
        <button class="quiet" disabled=move || is_new() && session.last_design.read().is_none() on:click=move |_| save(session)>
            "Save project"
        </button>
    }
}

/// A project's first schema is accepted by saving it. A later one takes the button beside what has changed.
fn save(session: Session) {
    if session.settings.read().accepted.is_empty() {
        accept(session);
    }
    let saved = project::to_text(&session.settings.read());
    let table = session.last_design.get().map_or("project".to_owned(), |design| design.table.name.clone());
    download(&format!("{table}.hivesmith.json"), blob_of(saved.text.as_bytes()));
    if !saved.withheld.is_empty() {
        session.notice.set(Some(Ok(format!(
            "A project file holds no secrets, so it lacks {}.",
            listed(&saved.withheld)
        ))));
    }
}

fn accept(session: Session) {
    if let Some(design) = session.last_design.get() {
        session.change(|settings| settings.accept(&design));
    }
}

/// Says what the next files will be read with, which the opening screen would otherwise hide.
#[component]
pub fn KeptProject(session: Session) -> impl IntoView {
    let contents = move || {
        let settings = session.settings.read();
        let edits =
            settings.edits.fields.len() + settings.edits.type_rules.len() + settings.edits.orders.len();
        let parts = [
            settings.table.as_ref().map(|table| format!("the table name {table}")),
            settings.read.records.as_ref().map(|path| format!("the records path {path}")),
            (edits > 0).then(|| counted(edits as u64, "edit")),
            (!settings.accepted.is_empty()).then(|| "an accepted schema".to_owned()),
        ];
        listed(&parts.into_iter().flatten().collect::<Vec<_>>())
    };
    view! {
        <div class="offer" data-testid="kept" hidden=move || contents().is_empty()>
            <p>{move || format!("Your project has {}. It applies to the files that you open next.", contents())}</p>
            <button on:click=move |_| session.start_anew()>"Start anew"</button>
        </div>
    }
}

/// How the data differs from the project's accepted schema.
#[component]
pub fn Drift(session: Session) -> impl IntoView {
    let findings = Memo::new(move |_| {
        let drift = session.with_result(|design| {
            let mut drift =
                project::check(design, session.survey.read().as_ref()?, &session.settings.read()).ok()?;
            drift.findings.retain(|finding| !design.findings.contains(finding));
            Some(drift.findings)
        });
        drift.flatten().unwrap_or_default()
    });
    view! {
        <div data-testid="drift" hidden=move || findings.read().is_empty()>
            <div class="offer">
                <p>"The data differs from the project's accepted schema."</p>
                <button class="small" on:click=move |_| accept(session)>"Accept the new schema"</button>
                <button class="small" on:click=move |_| session.start_anew()>"Start anew"</button>
            </div>
            <FindingList session findings />
        </div>
    }
}
