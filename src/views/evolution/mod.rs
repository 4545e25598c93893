//! The versions of an Avro schema: whether they are compatible, and the one table that is made of them.

mod choices;
mod grid;
mod verdict;

use hivesmith_engine::avro::History;
use hivesmith_engine::wording::counted;
use hivesmith_engine::{Code, Finding};
use leptos::prelude::*;

use super::panels::Panel;
use crate::session::Session;

pub const PANEL: Panel = Panel { is_offered, badge, ..Panel::new("Evolution", panel) };

const SHOWN_ITEMS: usize = 100;

fn is_offered(session: Session) -> bool {
    session.survey.read().as_ref().is_some_and(|survey| survey.is_avro())
}

fn badge(session: Session) -> Option<String> {
    let design = session.last_design.get()?;
    let versions = design.findings.iter().find(|finding| finding.code == Code::Versions)?;
    Some(counted(versions.count?, "version"))
}

fn panel(session: Session) -> AnyView {
    let as_read = Memo::new(move |_| {
        session.survey.read().as_ref().and_then(|survey| History::of(survey).ok()).unwrap_or_default()
    });
    // Cures and a new order change this copy, and so the verdicts. The files, and the table for them, stay.
    let history = RwSignal::new(History::default());
    Effect::new(move || history.set(as_read.get()));
    view! {
        <div class="split evolution">
            <div>{verdict::verdict(session, history, as_read)}{choices::choices(session)}</div>
            <div>{grid::grid(session, history)}</div>
        </div>
    }
    .into_any()
}

fn item(finding: &Finding, more_words: &str, buttons: Vec<AnyView>) -> AnyView {
    let path = finding.path.as_ref().map(|path| format!("{path}: ")).unwrap_or_default();
    view! {
        <li>
            <p><code>{path}</code>{format!("{}{more_words}", finding.message)}</p>
            <div class="buttons">{buttons}</div>
        </li>
    }
    .into_any()
}

fn button(label: String, act: Box<dyn Fn()>) -> AnyView {
    view! { <button class="small" on:click=move |_| act()>{label}</button> }.into_any()
}
