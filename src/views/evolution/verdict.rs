//! The two verdicts, and each fault with its cures.

use hivesmith_engine::Choice;
use hivesmith_engine::avro::{Cure, Fault, History, Mode};
use hivesmith_engine::wording::counted;
use leptos::prelude::*;

use super::{SHOWN_ITEMS, button, item};
use crate::components::{action, choice_select};
use crate::session::Session;

pub fn verdict(session: Session, history: RwSignal<History>, as_read: Memo<History>) -> AnyView {
    let mode = RwSignal::new(Mode::default());
    let select = choice_select(
        "Mode",
        None,
        move || Some(mode.get()),
        move |chosen| mode.set(chosen.unwrap_or_default()),
    );
    let reset = action(
        move || (*history.read() != *as_read.read()).then(|| "Back to the schemas as read".to_owned()),
        move || history.set(as_read.get()),
    );
    let judged = move || {
        let engine = session.settings.read().engine;
        let verdict = history.read().judge(mode.get(), engine);
        let is_alone = history.read().editions.len() < 2;
        let more = verdict.faults.len().saturating_sub(SHOWN_ITEMS) as u64;
        let hint = match more {
            _ if is_alone => {
                "There is one version. Add another schema or file to compare it with.".to_owned()
            }
            0 => String::new(),
            _ => format!("And {}.", counted(more, "more fault")),
        };
        let faults =
            verdict.faults.into_iter().take(SHOWN_ITEMS).map(|it| fault(it, engine.title(), history));
        view! {
            <p class="verdicts" role="status" data-testid="verdicts" hidden=is_alone>
                {answer("Avro-compatible", verdict.avro)}
                {answer(&format!("{} reads it", engine.title()), verdict.engine)}
            </p>
            <p class="hint" hidden=is_alone>"These judge the files' own schemas. The script has one that reads every version."</p>
            <ul class="faults">{faults.collect_view()}</ul>
            <p class="hint" hidden=hint.is_empty()>{hint.clone()}</p>
        }
        .into_any()
    };
    view! { <div class="form">{select}{reset}</div>{judged} }.into_any()
}

fn answer(question: &str, passes: bool) -> AnyView {
    let text = format!("{question}: {}", if passes { "yes" } else { "no" });
    view! { <strong class=if passes { "passes" } else { "fails" }>{text}</strong> }.into_any()
}

fn fault(fault: Fault, engine: &str, history: RwSignal<History>) -> AnyView {
    let scope = match (fault.breaks_avro, fault.breaks_engine) {
        (true, false) => format!(" {engine} reads it all the same."),
        (false, true) => " Avro's own checker passes it.".to_owned(),
        _ => String::new(),
    };
    let cure = |cure: Cure| button(cure.label.clone(), Box::new(move || history.write().apply(&cure)));
    item(&fault.finding, &scope, fault.cures.into_iter().map(cure).collect())
}
