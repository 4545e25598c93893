//! Where the table is, how it is laid out, and what must be in place first.

use hivesmith_engine::bigquery::{BigQuerySettings, Handler, Part, TableReference, check_temp_path};
use hivesmith_engine::{Error, Settings};
use leptos::prelude::*;

use super::{handler, with_bigquery};
use crate::components::{TextField, check_field, choice_select};
use crate::session::Session;

pub fn form(session: Session) -> AnyView {
    let own = move || session.settings.read().bigquery.clone();
    let is_legacy = move || handler(session) == Some(Handler::Legacy);
    let known = move |part: fn(&TableReference) -> &String| {
        Signal::derive(move || {
            with_bigquery(session, |bigquery| part(&bigquery.reference).clone()).unwrap_or_default()
        })
    };
    let needs =
        move || handler(session).map(|handler| handler.prerequisites().map(|need| view! { <li>{need}</li> }));
    view! {
        <div class="split">
            <div class="form">
                {name(session, "Project ID", known(|it| &it.project), |it| &mut it.project, |text| Part::Project.check(text))}
                {name(session, "Dataset", known(|it| &it.dataset), |it| &mut it.dataset, |text| Part::Dataset.check(text))}
                {name(session, "BigQuery table", known(|it| &it.table), |it| &mut it.table, |text| Part::Table.check(text))}
                {name(session, "Bucket", "gs://bucket/tmp".into(), |it| &mut it.temp_path, |text| check_temp_path(text).map(drop))}
                <div class="field" hidden=move || !is_legacy()>
                    {name(session, "Billing project", known(|it| &it.project), |it| &mut it.billing_project, |text| Part::Project.check(text))}
                </div>
                <div class="field" hidden=is_legacy>
                    {choice_select(
                        "Write method",
                        Some("As usual"),
                        move || own().write_method,
                        move |method| session.change(|settings| settings.bigquery.write_method = method),
                    )}
                </div>
                {layout(session)}
                {check_field(
                    "Add the table over the files, and an INSERT",
                    move || own().load,
                    move |is_on| session.change(|settings| settings.bigquery.load = is_on),
                )}
            </div>
            <div class="hint" data-testid="prerequisites"><strong>"What must be in place first"</strong><ol>{needs}</ol></div>
        </div>
    }
    .into_any()
}

/// A name that is not legal is kept all the same, so that no script is shown for the one before it.
fn name(
    session: Session,
    label: &'static str,
    placeholder: Signal<String>,
    place: fn(&mut BigQuerySettings) -> &mut Option<String>,
    check: fn(&str) -> Result<(), Error>,
) -> AnyView {
    let value = Signal::derive(move || {
        place(&mut session.settings.read().bigquery.clone()).take().unwrap_or_default()
    });
    let on_text = Box::new(move |text: String| {
        let given = Some(text.trim()).filter(|text| !text.is_empty());
        session.change(|settings| *place(&mut settings.bigquery) = given.map(str::to_owned));
        given.map_or(Ok(()), check).map_err(|error| error.to_string())
    });
    view! { <TextField label placeholder value on_text /> }.into_any()
}

fn layout(session: Session) -> AnyView {
    let settings = session.settings;
    let columns =
        |label: &'static str, placeholder: &'static str, place: fn(&mut Settings) -> &mut Vec<String>| {
            let value = Signal::derive(move || place(&mut settings.get()).join(", "));
            let on_text = Box::new(move |text: String| {
                let names = text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned);
                session.change(|settings| *place(settings) = names.collect());
                Ok(())
            });
            view! { <TextField label placeholder value on_text /> }.into_any()
        };
    let expiration = Signal::derive(move || {
        settings.read().bigquery.partition_expiration_ms.map(|time| time.to_string()).unwrap_or_default()
    });
    let set_expiration = Box::new(move |text: String| {
        let time = (!text.trim().is_empty())
            .then(|| text.trim().parse())
            .transpose()
            .or(Err("Give a whole number."))?;
        session.change(|settings| settings.bigquery.partition_expiration_ms = time);
        Ok(())
    });
    view! {
        {columns("Partition column", "a date or time", |settings| &mut settings.partition_by)}
        {choice_select(
            "Partition unit",
            Some("As usual"),
            move || settings.read().bigquery.partition_unit,
            move |unit| session.change(|settings| settings.bigquery.partition_unit = unit),
        )}
        <TextField label="Partitions expire after" placeholder="milliseconds" value=expiration on_text=set_expiration />
        {columns("Cluster by", "up to 4 columns", |settings| &mut settings.bigquery.cluster_by)}
        {check_field(
            "Require a partition filter",
            move || settings.read().bigquery.require_partition_filter,
            move |is_on| session.change(|settings| settings.bigquery.require_partition_filter = is_on),
        )}
    }
    .into_any()
}
