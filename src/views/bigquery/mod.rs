//! A table in BigQuery: where it is, its types, its own schema, and the live service.

mod browser;
mod form;
mod remote;
mod rows;
mod schema;
mod types;
mod writes;

use hivesmith_engine::Format;
use hivesmith_engine::bigquery::{BigQuery, Handler};
use leptos::prelude::*;

use super::panels::Panel;
use crate::components::action;
use crate::session::Session;
use remote::Remote;

pub const PANEL: Panel = Panel { invitation: Some("Browse BigQuery"), ..Panel::new("BigQuery", panel) };

type Section = (&'static str, fn(Session) -> AnyView);

/// All but the last need a design for BigQuery.
const SECTIONS: [Section; 4] =
    [("Table", form::form), ("Types", types::type_map), ("Schema", schema::schema), ("Live", live)];
const LIVE: usize = SECTIONS.len() - 1;

fn panel(session: Session) -> AnyView {
    let open = RwSignal::new(if session.sources.read().is_empty() { LIVE } else { 0 });
    let is_off = Memo::new(move |_| handler(session).is_none());
    let section = move |(index, (title, content)): (usize, Section)| {
        let is_open = move || open.get() == index;
        let was_opened = Memo::new(move |before| before == Some(&true) || is_open());
        let content = move || was_opened.get().then(|| untrack(|| content(session)));
        let button = view! {
            <button class="quiet" aria-pressed=move || is_open().to_string() on:click=move |_| open.set(index)>{title}</button>
        };
        (button, view! { <div hidden=move || !is_open() || (is_off.get() && index != LIVE)>{content}</div> })
    };
    let (buttons, sections): (Vec<_>, Vec<_>) = SECTIONS.into_iter().enumerate().map(section).unzip();
    view! {
        <div class="bigquery">
            <nav aria-label="BigQuery">{buttons}</nav>
            <div hidden=move || !is_off.get() || open.get() == LIVE>{invitation(session)}</div>
            {sections}
        </div>
    }
    .into_any()
}

fn invitation(session: Session) -> AnyView {
    let offer = |label: &'static str, format: Format| {
        action(
            move || Some(label.to_owned()),
            move || session.change(|settings| settings.format = Some(format)),
        )
    };
    view! {
        <p class="hint">"Hive reaches a BigQuery table through a storage handler. Drop a BigQuery schema, or choose a handler for this data."</p>
        <div class="form">
            {offer("Use the connector", Format::BigQuery)}
            {offer("Use the legacy handler", Format::BigQueryLegacy)}
        </div>
    }
    .into_any()
}

fn live(session: Session) -> AnyView {
    let remote = Remote::new();
    let content = move || {
        match remote.about.get() {
        Some(about) => view! {
            <div class="split">{browser::browser(session, remote, about)}{writes::writes(session, remote)}</div>
        }
        .into_any(),
        None => view! {
            <p class="hint">
                "To browse, preview, create and load live tables, run "<code>"hivesmith serve --bigquery-project PROJECT"</code>
                " and open the address that it prints. It uses your Application Default Credentials."
            </p>
        }
        .into_any(),
    }
    };
    view! { {remote.status()}{content} }.into_any()
}

fn handler(session: Session) -> Option<Handler> {
    Handler::chosen(session.survey.read().as_ref()?, &session.settings.read())
}

/// Looks at the last design, which outlives a name that is half typed.
fn with_bigquery<T>(session: Session, look: impl FnOnce(&BigQuery) -> T) -> Option<T> {
    session.last_design.read().as_ref()?.bigquery.as_ref().map(look)
}
