//! Counts in the background what an edit would lose, where the profile only gives a bound.

use std::time::Duration;

use leptos::prelude::*;

use super::status::PassProgress;
use crate::components::action;
use crate::jobs::{Pass, out_of_turn};
use crate::protocol::{Outcome, Task};
use crate::session::Session;

/// Each key that is typed asks a new question.
const PAUSE: Duration = Duration::from_millis(250);

#[component]
pub fn Counting(session: Session) -> impl IntoView {
    let pass = Pass::new(session);
    let questions =
        Memo::new(move |_| session.with_result(|design| design.questions.clone()).unwrap_or_default());
    let is_waiting = RwSignal::new(false);
    let start = move || {
        is_waiting.set(false);
        let (questions, options) =
            (questions.get_untracked(), session.settings.read_untracked().read.clone());
        pass.start(
            |inputs| Task::Count { inputs, questions, options },
            move |answer| match answer {
                Ok((Outcome::Counts(counts), _)) => {
                    session
                        .survey
                        .write()
                        .iter_mut()
                        .for_each(|survey| survey.counts.extend_from_slice(&counts));
                }
                other => session.notice.set(Some(Err(other.err().unwrap_or_else(out_of_turn)))),
            },
        );
    };
    Effect::new(move || {
        pass.cancel();
        // Whoever stopped the scan does not want the rest of the data read unasked.
        let is_whole = session.survey.read_untracked().as_ref().is_some_and(|survey| !survey.is_partial);
        let is_due = !questions.read().is_empty() && is_whole;
        is_waiting.set(is_due);
        if let Some(Ok(timer)) = is_due.then(|| set_timeout_with_handle(start, PAUSE)) {
            on_cleanup(move || timer.clear());
        }
    });
    let is_idle = move || !(pass.is_running() || is_waiting.get());
    view! {
        <div class="offer" data-testid="counting" hidden=move || questions.read().is_empty()>
            <p>{move || if is_idle() { "What the edits lose is only a bound." } else { "Counting what the edits lose" }}</p>
            <PassProgress pass />
            {action(move || is_idle().then(|| "Count exactly".to_owned()), start)}
        </div>
    }
}
