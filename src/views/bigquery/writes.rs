//! The designed table in BigQuery: creating it, comparing and patching it, and loading the dropped data.

use futures::channel::oneshot;
use futures::future::LocalBoxFuture;
use hivesmith_engine::bigquery::{BigQuery, Remedy};
use hivesmith_engine::convert::Recipe;
use hivesmith_engine::folders::Bundle;
use hivesmith_engine::wording::counted;
use hivesmith_engine::{Conversion, Finding};
use hivesmith_proxy::bigquery::api::{Call, Loaded, MOST_LOAD_BYTES};
use leptos::prelude::*;
use web_sys::Blob;

use super::super::status::PassProgress;
use super::remote::{Remote, Told, table_from, wire};
use crate::components::action;
use crate::jobs::{Pass, out_of_turn};
use crate::live::api;
use crate::protocol::{Outcome, Task};
use crate::session::Session;
use crate::units;

/// The changes of a patch that its question lists.
const CHANGES_ASKED: usize = 12;

#[derive(Clone, Copy)]
struct Writer {
    session: Session,
    remote: Remote,
    pass: Pass,
    differences: RwSignal<String>,
}

type Job = fn(Writer, BigQuery) -> LocalBoxFuture<'static, Told>;

pub fn writes(session: Session, remote: Remote) -> AnyView {
    let writer = Writer { session, remote, pass: Pass::new(session), differences: RwSignal::default() };
    let Writer { pass, differences, .. } = writer;
    let table = Memo::new(move |_| {
        session
            .with_result(|design| design.bigquery.clone())
            .flatten()
            .filter(|it| it.reference.is_complete())
    });
    Effect::new(move || {
        table.with(|_| ());
        differences.set(String::new());
    });
    let offer = move |label: &'static str, needs_records: bool, job: Job| {
        let is_offered = move || {
            table.read().is_some()
                && (!needs_records || session.with_result(|design| design.records > 0) == Some(true))
        };
        action(
            move || is_offered().then(|| label.to_owned()),
            move || table.get().into_iter().for_each(|table| remote.start(job(writer, table))),
        )
    };
    let title = move || {
        match &*table.read() {
        Some(table) => format!("The designed table is {}.", table.reference),
        None => "To create or load a table, open its data, and give a handler, a project and a dataset under Table.".to_owned(),
    }
    };
    view! {
        <div>
            <p class="hint">{title}</p>
            <div class="form">
                {offer("Create the table", false, |writer, table| Box::pin(writer.create(table)))}
                {offer("Compare", false, |writer, table| Box::pin(writer.compare(table, false)))}
                {offer("Add the new fields", false, |writer, table| Box::pin(writer.compare(table, true)))}
                {offer("Load the data", true, |writer, table| Box::pin(writer.load(table)))}
                <PassProgress pass />
            </div>
            <pre class="hint" data-testid="live-diff">{differences}</pre>
        </div>
    }
    .into_any()
}

impl Writer {
    async fn create(self, table: BigQuery) -> Told {
        let (name, columns) = (&table.reference, counted(table.definition.fields.len() as u64, "column"));
        if !self.remote.agrees(format!("Create {name} in BigQuery, with {columns}?"), "Create").await {
            return Ok("Nothing was created.".to_owned());
        }
        let made = table_from(Call::Create { table: wire(name), resource: table.definition.resource_json() })
            .await?;
        self.differences.set(table.diff(&made).to_string());
        Ok(format!("Created {name}."))
    }

    async fn compare(self, table: BigQuery, patches: bool) -> Told {
        let name = &table.reference;
        let live = table_from(Call::Get(wire(name))).await?;
        let diff = table.diff(&live);
        self.differences.set(diff.to_string());
        let changes = Vec::from_iter(
            diff.changes.iter().filter(|it| it.remedy == Remedy::Patch).map(ToString::to_string),
        );
        let count = counted(changes.len() as u64, "change");
        if !patches || changes.is_empty() {
            return Ok(format!("A patch can make {count} in {name}."));
        }
        let listed = changes[..changes.len().min(CHANGES_ASKED)].join("\n");
        let question = format!("Make {count} in {name}? No patch takes them back.\n\n{listed}");
        if !self.remote.agrees(question, "Patch").await {
            return Ok("Nothing was changed.".to_owned());
        }
        let (etag, resource) = (live.etag.unwrap_or_default(), diff.patched.resource_json());
        let left = table.diff(&table_from(Call::Patch { table: wire(name), etag, resource }).await?);
        self.differences.set(left.to_string());
        match left.needs(Remedy::Patch) {
            true => {
                Err("The patch was accepted, but the table that was read back lacks some of its changes."
                    .to_owned())
            }
            false => Ok(format!("Made {count} in {name}, and read the table back.")),
        }
    }

    async fn load(self, table: BigQuery) -> Told {
        let name = &table.reference;
        let (records, lines, findings) = self.converted().await?;
        let size = units::bytes(lines.size() as u64);
        if lines.size() > MOST_LOAD_BYTES as f64 {
            return Err(format!(
                "The records take {size}, and the page loads up to {} MiB. Download them under Convert, and use bq load.",
                MOST_LOAD_BYTES >> 20
            ));
        }
        let warnings: String = findings.iter().map(|finding| format!("\n{}", finding.summary())).collect();
        let question = format!(
            "Upload {} ({size}) to BigQuery, and append them to {name}?{warnings}",
            counted(records, "record")
        );
        if !self.remote.agrees(question, "Load").await {
            return Ok("Nothing was loaded.".to_owned());
        }
        let steps = [&name.project, &name.dataset, &name.table]
            .map(|step| String::from(js_sys::encode_uri_component(step)));
        let Loaded { job, rows, is_repeat } =
            api::upload(&format!("bigquery/load/{}", steps.join("/")), lines)
                .await
                .map_err(|it| it.message)?;
        Ok(match is_repeat {
            true => format!("The job {job} has already loaded this data into {name}, so nothing was added."),
            false => format!("Loaded {} into {name}.", counted(rows, "row")),
        })
    }

    /// The records as one file of JSON Lines in the table's shape, with their number and what was left out.
    async fn converted(self) -> Result<(u64, Blob, Vec<Finding>), String> {
        let (sender, answer) = oneshot::channel();
        {
            let (survey, to) = (self.session.survey.read_untracked(), Conversion::JsonLines);
            let survey = survey.as_ref().ok_or("There is no data.")?;
            let recipe = Box::new(
                Recipe::new(to, survey, &self.session.settings.read_untracked())
                    .map_err(|error| error.to_string())?,
            );
            self.pass.start(
                |inputs| Task::Convert {
                    bundle: Bundle::new(&inputs, survey, to).in_one_file(),
                    inputs,
                    recipe,
                    keeps_rejects: false,
                },
                move |answer| drop(sender.send(answer)),
            );
        }
        match answer.await.or(Err("Nothing was loaded."))?? {
            (Outcome::Converted { records, findings, .. }, files) if !files.is_empty() => {
                Ok((records, files[0].clone(), findings))
            }
            _ => Err(out_of_turn()),
        }
    }
}
