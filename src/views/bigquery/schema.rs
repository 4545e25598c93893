//! The same design in BigQuery's own terms, and how a table differs from it.

use hivesmith_engine::bigquery::{BigQuery, Definition};
use leptos::prelude::*;

use super::super::script_text::ScriptText;
use super::with_bigquery;
use crate::browser;
use crate::components::{CopyButton, action, text_area};
use crate::session::Session;

pub fn schema(session: Session) -> AnyView {
    let pasted = RwSignal::new(None::<String>);
    let differences = move || {
        let table = Definition::parse("the pasted text", &pasted.get()?);
        with_bigquery(session, |bigquery| {
            table.map_or_else(|error| error.to_string(), |table| bigquery.diff(&table).to_string())
        })
    };
    view! {
        <div class="split">
            {text(session, "Schema file", "schema.json", "bigquery-schema", |bigquery| bigquery.definition.schema_json())}
            {text(session, "CREATE TABLE", "bigquery.sql", "bigquery-create", BigQuery::create_table)}
            <div>
                <div class="form">
                    {text_area("Compare with a table", "Its schema file, or\nbq show --format=json", pasted.into(), Box::new(move |text| pasted.set(text)))}
                </div>
                <pre class="hint" data-testid="pasted-diff">{differences}</pre>
            </div>
        </div>
    }
    .into_any()
}

fn text(
    session: Session,
    title: &'static str,
    ending: &'static str,
    test_id: &'static str,
    write: fn(&BigQuery) -> String,
) -> AnyView {
    let script = Memo::new(move |_| {
        session.with_result(|design| design.bigquery.as_ref().map(write)).flatten().unwrap_or_default()
    });
    let text = NodeRef::new();
    let download = move || {
        let name = with_bigquery(session, |bigquery| format!("{}.{ending}", bigquery.reference.table));
        browser::download(&name.unwrap_or_default(), browser::blob_of(script.read().as_bytes()));
    };
    view! {
        <div class="listing">
            <header><strong>{title}</strong>{action(|| Some("Download".to_owned()), download)}<CopyButton text /></header>
            <ScriptText script text test_id />
        </div>
    }
    .into_any()
}
