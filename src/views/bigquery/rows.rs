//! A preview of a live table, with chosen columns and a filter.

use hivesmith_engine::bigquery::{Comparison, Filter, Query};
use hivesmith_engine::rows::{PREVIEW_ROWS, Preview};
use hivesmith_engine::wording::counted;
use hivesmith_proxy::bigquery::api::{self, Call, LEAST_BYTES_BILLED};
use leptos::prelude::*;

use super::super::preview;
use super::browser::Opened;
use super::remote::{Remote, Told, call, wire};
use crate::components::{TextField, action, choice_select, datalist, text_field};
use crate::units;

const MEBIBYTE: u64 = 1 << 20;
const USUAL_CAP_MEBIBYTES: u64 = 1024;
const FIELDS: &str = "bigquery-fields";

/// A query is billed by its columns, so a wide table starts with only some.
const FIRST_COLUMNS: usize = 20;

pub fn preview(remote: Remote, table: Opened) -> AnyView {
    let names = Vec::from_iter(table.definition.fields.iter().map(|field| field.name.clone()));
    let columns = RwSignal::new(Vec::from_iter(names.iter().take(FIRST_COLUMNS).cloned()));
    let (field, comparison) = (RwSignal::new(String::new()), RwSignal::new(Comparison::Equal));
    let (value, cap) = (RwSignal::new(None::<String>), RwSignal::new(None::<String>));
    let (shown, limit) = (RwSignal::new(None::<Preview>), RwSignal::new(preview::PAGE_COLUMNS));
    let tick = move |name: String| {
        let (label, is_first) = (name.clone(), columns.read_untracked().contains(&name));
        let toggle = move |event| {
            columns.write().retain(|known| *known != name);
            columns.write().extend(event_target_checked(&event).then(|| name.clone()));
        };
        view! { <label class="check"><input type="checkbox" checked=is_first on:change=toggle />{label}</label> }
    };
    let set_field = Box::new(move |text: String| {
        field.set(text.trim().to_owned());
        Ok(())
    });
    let suggestions = datalist(FIELDS, table.definition.filterable());
    let run = move || {
        let filter = Filter {
            field: field.get(),
            comparison: comparison.get(),
            value: value.get().unwrap_or_default(),
        };
        let query = table.definition.query(
            &table.reference,
            &columns.read(),
            Some(&filter).filter(|it| !it.field.is_empty()),
        );
        let (table, cap) = (table.clone(), cap.get());
        remote.start(Box::pin(async move {
            shown.set(None);
            fetch(remote, table, query.map_err(|error| error.to_string())?, cap, shown).await
        }));
    };
    view! {
        <div class="form" role="group" aria-label="Columns">{names.into_iter().map(tick).collect_view()}</div>
        <div class="form filter">
            <TextField label="Filter by" placeholder="a field" value=field.into() on_text=set_field suggestions=Some(FIELDS) />
            {suggestions}
            {choice_select("Comparison", None, move || Some(comparison.get()), move |it| comparison.set(it.unwrap_or(Comparison::Equal)))}
            {text_field("Value", "", move || value.get(), move |text| value.set(text))}
            {text_field("Cap in MiB billed", USUAL_CAP_MEBIBYTES.to_string(), move || cap.get(), move |text| cap.set(text))}
            {action(|| Some("Preview rows".to_owned()), run)}
        </div>
        <div data-testid="bigquery-rows">{move || shown.read().as_ref().map(|rows| preview::table(rows, limit))}</div>
    }
    .into_any()
}

async fn fetch(
    remote: Remote,
    table: Opened,
    query: Query,
    cap: Option<String>,
    shown: RwSignal<Option<Preview>>,
) -> Told {
    let (rows, is_free) = (PREVIEW_ROWS as u32, query.parameters.is_empty() && !table.definition.is_virtual);
    let request = if is_free {
        Call::Rows {
            table: wire(&table.reference),
            columns: query.columns.iter().map(|it| it.name.clone()).collect(),
            rows,
        }
    } else {
        let mebibytes = cap.map_or(Ok(USUAL_CAP_MEBIBYTES), |text| text.trim().parse());
        let cap =
            mebibytes.ok().map(|it| it.saturating_mul(MEBIBYTE)).filter(|cap| *cap >= LEAST_BYTES_BILLED);
        let cap =
            cap.ok_or("The cap is a whole number of MiB, from 10, which is the least that BigQuery bills.")?;
        let parameters =
            query.parameters.iter().map(|it| (it.name.to_owned(), it.type_name.to_owned(), it.value.clone()));
        let sent = api::Query {
            project: table.reference.project,
            sql: query.sql.clone(),
            parameters: parameters.collect(),
        };
        let bytes: u64 = call(Call::Estimate(sent.clone())).await?;
        let cost = format!("A dry run says that this query reads {}", units::bytes(bytes));
        if bytes > cap {
            return Err(format!("{cost}, which is over the cap. Choose fewer columns, or raise the cap."));
        }
        let question = format!("{cost}. BigQuery will bill at most {} MiB.\n\n{}", cap / MEBIBYTE, query.sql);
        if !remote.agrees(question, "Run the query").await {
            return Ok("The query was not run.".to_owned());
        }
        Call::Run { query: sent, most_bytes_billed: cap, rows }
    };
    let preview = query.preview(&call::<String>(request).await?);
    let count = counted(preview.rows.len() as u64, "row");
    shown.try_set(Some(preview));
    Ok(format!("{count}{}.", if is_free { ", read free of charge" } else { "" }))
}
