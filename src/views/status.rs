//! How the reading is going, or how it went.

use hivesmith_engine::wording::counted;
use leptos::prelude::*;

use crate::jobs::{Pass, Progress};
use crate::session::{Reading, Session, State};
use crate::units;

#[component]
pub fn Status(session: Session) -> impl IntoView {
    let progress = Signal::derive(move || match *session.reading.read() {
        Reading::Busy(progress) | Reading::Ended(progress) => progress,
        Reading::Idle | Reading::Failed(_) => Progress::default(),
    });
    let is_partial = move || session.survey.read().as_ref().is_some_and(|survey| survey.is_partial);
    let name = move || match *session.state.read() {
        State::Idle => "idle",
        State::Reading => "reading",
        State::Done => "done",
        State::Failed(_) => "failed",
    };
    let words = move || match session.state.get() {
        State::Idle => "Your files stay in this tab".to_owned(),
        State::Reading => "Reading".to_owned(),
        State::Failed(message) => message,
        State::Done => {
            let records = counted(session.with_result(|design| design.records).unwrap_or_default(), "record");
            let Progress { total_bytes, milliseconds, .. } = progress.get();
            if is_partial() {
                format!("Stopped early, after {records}")
            } else {
                format!("{records} · {} in {}", units::bytes(total_bytes), units::duration(milliseconds))
            }
        }
    };
    view! {
        <div class="status" class:partial=is_partial data-testid="status" data-state=name>
            <span role="status">{words}</span>
            <Show when=move || *session.state.read() == State::Reading>
                <ProgressBar progress on_cancel=move || session.cancel() />
            </Show>
        </div>
    }
}

#[component]
pub fn Notice(session: Session) -> impl IntoView {
    let notice = session.notice;
    view! {
        <div class="offer notice" hidden=move || notice.read().is_none()>
            <p role="alert" data-testid="notice" class:fault=move || matches!(*notice.read(), Some(Err(_)))>
                {move || notice.get().map(|(Ok(text) | Err(text))| text)}
            </p>
            <button class="quiet" on:click=move |_| notice.set(None)>"Dismiss"</button>
        </div>
    }
}

/// Nothing, while the pass is not running.
#[component]
pub fn PassProgress(pass: Pass) -> impl IntoView {
    let progress = Signal::derive(move || pass.progress.get().unwrap_or_default());
    view! {
        <Show when=move || pass.is_running()>
            <ProgressBar progress on_cancel=move || pass.cancel() />
        </Show>
    }
}

#[component]
pub fn ProgressBar(
    #[prop(into)] progress: Signal<Progress>,
    #[prop(into)] on_cancel: Callback<()>,
) -> impl IntoView {
    let thousandths = move || {
        let Progress { read_bytes, total_bytes, .. } = progress.get();
        (read_bytes * 1000).checked_div(total_bytes)
    };
    let figures = move || {
        let progress = Some(progress.get()).filter(|progress| progress.total_bytes > 0)?;
        let [read, total, speed] =
            [progress.read_bytes, progress.total_bytes, progress.bytes_per_second()].map(units::bytes);
        Some(format!("{read} of {total} · {speed}/s"))
    };
    view! {
        <progress aria-label="Progress" max="1000" value=thousandths></progress>
        <button class="small" on:click=move |_| on_cancel.run(())>"Cancel"</button>
        <span class="figures">{figures}</span>
    }
}
