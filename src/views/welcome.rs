//! What the page opens with.

use leptos::prelude::*;

use super::panels::PANELS;
use super::paste::PasteButton;
use super::project::KeptProject;
use crate::components::FileButton;
use crate::intake::EXAMPLES;
use crate::session::Session;

#[component]
pub fn Welcome(session: Session) -> impl IntoView {
    let open = UnsyncCallback::new(move |chosen| session.open(chosen));
    let examples = EXAMPLES.iter().map(|example| {
        view! {
            <button on:click=move |_| {
                session.start_anew();
                session.open(example.chosen());
            }>
                <strong>{example.title}</strong>
                <span>{example.summary}</span>
            </button>
        }
    });
    let invitations = PANELS.iter().filter_map(|panel| {
        let text = panel.invitation?;
        Some(view! { <button on:click=move |_| session.panel.set(Some(panel.title))>{text}</button> })
    });
    view! {
        <div class="welcome">
            <KeptProject session />
            <section class="drop-zone">
                <img src="icon.svg" alt="" />
                <h2>"Drop JSON or Avro files here"</h2>
                <p>
                    "Get DDL that Hive or Spark reads back whole. Every record is read, in this tab: \
                     nothing is uploaded."
                </p>
                <div class="buttons">
                    <FileButton label="Choose files" class="primary" on_pick=open />
                    <FileButton label="Choose a folder" picks_folder=true on_pick=open />
                    <PasteButton session />
                </div>
                <small>"JSON, plain or packed. Avro files and schemas. BigQuery schemas, CREATE TABLE and projects."</small>
            </section>
            <h3>"Or try an example"</h3>
            <div class="examples">{examples.collect_view()}</div>
            <h3>"Or start without files"</h3>
            <div class="buttons">{invitations.collect_view()}</div>
        </div>
    }
}
