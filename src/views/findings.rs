//! The choices that a user might question, and their fixes.

use hivesmith_engine::wording::{counted, grouped};
use hivesmith_engine::{Finding, Severity};
use leptos::prelude::*;

use super::panels::Panel;
use super::project::Drift;
use crate::session::Session;

pub const PANEL: Panel = Panel { badge: totals, ..Panel::new("Findings", panel) };

const PAGE_FINDINGS: usize = 100;

fn totals(session: Session) -> Option<String> {
    session.with_result(|design| {
        let totals =
            [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(|severity| {
                let count = design.findings.iter().filter(|finding| finding.severity == severity).count();
                (count > 0).then(|| counted(count as u64, &severity.to_string()))
            });
        totals.collect::<Vec<_>>().join(" · ")
    })
}

fn panel(session: Session) -> AnyView {
    let findings =
        Memo::new(move |_| session.with_result(|design| design.findings.clone()).unwrap_or_default());
    let is_clean = move || session.with_result(|design| design.findings.is_empty()) == Some(true);
    view! {
        <Drift session />
        <div data-testid="findings"><FindingList session findings /></div>
        <p class="empty" hidden=move || !is_clean()>"Nothing to question."</p>
    }
    .into_any()
}

#[component]
pub fn FindingList(session: Session, findings: Memo<Vec<Finding>>) -> impl IntoView {
    let limit = RwSignal::new(PAGE_FINDINGS);
    let rest = move || findings.read().len().saturating_sub(limit.get()) as u64;
    let rows = move || {
        findings.read().iter().take(limit.get()).cloned().map(|finding| row(session, finding)).collect_view()
    };
    view! {
        <ul class="findings">{rows}</ul>
        <button class="quiet" hidden=move || rest() == 0 on:click=move |_| *limit.write() += PAGE_FINDINGS>
            {move || format!("Show more ({} left)", grouped(rest()))}
        </button>
    }
}

fn row(session: Session, finding: Finding) -> impl IntoView {
    let Finding { code, severity, path, message, first, fix, .. } = finding;
    let path = path.map(|path| {
        let text = path.to_string();
        view! { <button class="path" on:click=move |_| session.select(&path)>{text}</button> }
    });
    let fix = fix.map(|fix| {
        let label = fix.label();
        view! { <button class="small" on:click=move |_| session.change(|settings| settings.apply(&fix))>{label}</button> }
    });
    view! {
        <li>
            <span class="severity" data-severity=severity.to_string()>{severity.to_string()}</span>
            <p>{path}{message}{first.map(|first| view! { " "<span class="first">{format!("First: {first}")}</span> })}</p>
            {fix}
            <span class="code" title=code.meaning()>{code.name()}</span>
        </li>
    }
}
