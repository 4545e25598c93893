//! The choices that a user might question, and their fixes.

use hivesmith_engine::wording::{counted, grouped};
use hivesmith_engine::{Finding, Severity};
use leptos::prelude::*;

use crate::session::Session;

const PAGE_FINDINGS: usize = 100;

#[component]
pub fn Findings(session: Session) -> impl IntoView {
    let findings =
        Memo::new(move |_| session.with_result(|design| design.findings.clone()).unwrap_or_default());
    let limit = RwSignal::new(PAGE_FINDINGS);
    let rest = move || findings.read().len().saturating_sub(limit.get()) as u64;
    let totals = move || {
        let totals =
            [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(|severity| {
                let count = findings.read().iter().filter(|finding| finding.severity == severity).count();
                (count > 0).then(|| counted(count as u64, &severity.to_string()))
            });
        totals.collect::<Vec<_>>().join(" · ")
    };
    let rows = move || {
        findings.read().iter().take(limit.get()).cloned().map(|finding| row(session, finding)).collect_view()
    };
    let is_clean = move || session.with_result(|design| design.findings.is_empty()) == Some(true);
    view! {
        <section class="pane findings" aria-label="Findings">
            <header><h2>"Findings"<span class="count">{totals}</span></h2></header>
            <div class="scroller" tabindex="0">
                <ul data-testid="findings">{rows}</ul>
                <p class="empty" hidden=move || !is_clean()>"Nothing to question."</p>
                <button class="quiet" hidden=move || rest() == 0 on:click=move |_| *limit.write() += PAGE_FINDINGS>
                    {move || format!("Show more ({} left)", grouped(rest()))}
                </button>
            </div>
        </section>
    }
}

fn row(session: Session, finding: Finding) -> impl IntoView {
    let Finding { code, severity, path, message, first, fix, .. } = finding;
    let path = path.map(|path| {
        let text = path.to_string();
        view! { <button class="path" on:click=move |_| session.selection.set(Some(path.clone()))>{text}</button> }
    });
    let fix = fix.map(|fix| {
        let label = fix.label();
        view! { <button class="small" on:click=move |_| session.change(|settings| settings.apply(&fix))>{label}</button> }
    });
    view! {
        <li>
            <span class="severity" data-severity=severity.to_string()>{severity.to_string()}</span>
            <p>{path}{message}{first.map(|first| view! { <span class="first">{format!(" First: {first}")}</span> })}</p>
            {fix}
            <span class="code" title=code.meaning()>{code.name()}</span>
        </li>
    }
}
