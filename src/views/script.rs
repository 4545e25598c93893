//! The script, and the files that go with it.

use hivesmith_engine::Settings;
use hivesmith_engine::plan::SideFile;
use leptos::html::Pre;
use leptos::prelude::*;

use super::conversion::ConversionOffer;
use super::counting::Counting;
use super::script_text::ScriptText;
use crate::browser::{self, blob_of};
use crate::components::{CopyButton, action};
use crate::session::{Reading, Session, State};

#[component]
pub fn Script(session: Session) -> impl IntoView {
    let script = Memo::new(move |_| session.with_result(|design| design.script.clone()).unwrap_or_default());
    let lacks_script = move || script.read().is_empty();
    let text = NodeRef::<Pre>::new();
    let mark = Memo::new(move |_| session.with_result(|design| design.span_of(&session.selection.get()?))?);
    let download = move |_| {
        session.with_result(|design| {
            browser::download(&format!("{}.sql", design.table.name), blob_of(design.script.as_bytes()));
        });
    };
    let export = move |_| {
        session.with_result(|design| {
            match design.to_avsc(session.survey.read().as_ref()?, &session.settings.read()) {
                Ok(text) => {
                    browser::download(&format!("{}.avsc", design.table.name), blob_of(text.as_bytes()))
                }
                Err(error) => session.notice.set(Some(Err(error.to_string()))),
            }
            Some(())
        });
    };
    let side_files =
        move || session.with_result(|design| design.side_files.iter().cloned().map(side_file).collect_view());
    view! {
        <section class="pane script" aria-label="Script">
            <header>
                <h2>"Script"</h2>
                <button class="quiet" disabled=lacks_script on:click=export>"Export .avsc"</button>
                <button disabled=lacks_script on:click=download>"Download"</button>
                <CopyButton text disabled=Signal::derive(lacks_script) class:primary=true />
            </header>
            <ConversionOffer session />
            {side_files}
            {move || absence(session)}
            <ScriptText script text mark test_id="ddl" />
            <Counting session />
        </section>
    }
}

fn side_file(file: SideFile) -> impl IntoView {
    let label = format!("Download {}", file.name);
    view! {
        <div class="offer">
            <p>"The script needs this file."</p>
            <button on:click=move |_| browser::download(&file.name, blob_of(file.content.as_bytes()))>{label}</button>
        </div>
    }
}

/// Why there is no script.
fn absence(session: Session) -> Option<AnyView> {
    let may_retry =
        move || matches!(*session.reading.read(), Reading::Failed(_)) && !session.sources.read().is_empty();
    match session.state.get() {
        State::Idle | State::Done => None,
        State::Reading => {
            Some(view! { <p class="empty">"The script appears once every record has been read."</p> }.into_any())
        }
        State::Failed(message) => Some(
            view! {
                <div class="failure">
                    <strong>"No script"</strong>
                    <p>{message}</p>
                    <button hidden=move || !may_retry() on:click=move |_| session.retry()>"Read again"</button>
                    {action(
                        move || (*session.settings.read() != Settings::default()).then(|| "Try without the project's settings".to_owned()),
                        move || session.start_anew(),
                    )}
                </div>
            }
            .into_any(),
        ),
    }
}
