//! An editor for SQL, with each statement's outcome, the log and the rows below it.

use hivesmith_engine::wording::counted;
use leptos::html::Textarea;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::{failure_box, folded, results};
use crate::components::action;
use crate::live::{Console, Step};
use crate::session::Session;

pub fn view(session: Session, console: Console) -> AnyView {
    let editor = NodeRef::<Textarea>::new();
    let run = move || {
        console.submit(
            editor.get().and_then(|editor| selected(&editor)).unwrap_or_else(|| console.text.get()),
            true,
        )
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            if console.awaits_consent.get() { console.consent() } else { run() }
        }
    };
    let on_input = move |event| {
        console.text.set(event_target_value(&event));
        // What was listed is no longer what the editor says.
        console.awaits_consent.set(false);
    };
    let is_idle = move || !console.is_busy.get();
    let take_script = move || {
        if let Some(script) = session.with_result(|design| design.script.clone()) {
            console.text.set(script.clone());
            console.submit(script, false);
        }
    };
    let consent = move || {
        console
            .awaits_consent
            .get()
            .then(|| format!("Run {}", counted(console.steps.read().len() as u64, "statement")))
    };
    let has_log = Memo::new(move |_| !console.log.read().is_empty());
    view! {
        <div class="console">
            <textarea
                aria-label="SQL"
                placeholder="SELECT …   Ctrl+Enter runs the selection, or else all of it"
                rows="2"
                spellcheck="false"
                node_ref=editor
                prop:value=console.text
                on:input=on_input
                on:keydown=on_key
            ></textarea>
            <div class="tools">
                <button class="small primary" title="Ctrl+Enter" disabled=console.is_busy hidden=console.awaits_consent on:click=move |_| run()>"Run"</button>
                <button class="small primary" hidden=move || consent().is_none() on:click=move |_| console.consent()>{consent}</button>
                {action(move || session.with_result(|_| "Take the script".to_owned()).filter(|_| is_idle()), take_script)}
                <progress aria-label="Running" max="100" value=move || console.percent.get() hidden=is_idle></progress>
                {action(move || console.is_busy.get().then(|| "Cancel".to_owned()), move || console.cancel())}
                {results::controls(console)}
            </div>
            {move || console.failure.get().map(|failure| failure_box(failure.message, failure.trace))}
            <ol class="steps" data-testid="steps">{move || console.steps.get().into_iter().map(step).collect_view()}</ol>
            {results::grid(console)}
            <details class="log" hidden=move || !has_log.get()>
                <summary>"Log"</summary>
                <pre>{move || console.log.read().join("\n")}</pre>
            </details>
        </div>
    }
    .into_any()
}

fn step(Step { sql, outcome }: Step) -> AnyView {
    let opening = sql.split_whitespace().take(30).collect::<Vec<_>>().join(" ");
    view! { <li><strong data-outcome=outcome.clone()>{outcome.clone()}</strong>{folded(&opening, sql)}</li> }
        .into_any()
}

/// The browser counts the selection in UTF-16.
fn selected(editor: &web_sys::HtmlTextAreaElement) -> Option<String> {
    let (start, end) = (editor.selection_start().ok()??, editor.selection_end().ok()??);
    (start < end).then(|| js_sys::JsString::from(editor.value()).slice(start, end).into())
}
