//! The datasets and tables of a project, a page at a time.

use hivesmith_engine::bigquery::{Definition, Handler, TableReference};
use hivesmith_engine::wording::counted;
use hivesmith_proxy::bigquery::api::{About, Call, Names};
use leptos::prelude::*;

use super::remote::{Remote, call, parsed, wire};
use super::rows;
use crate::components::{action, text_field};
use crate::intake::Chosen;
use crate::session::Session;

/// A table, with its resource as BigQuery gave it.
#[derive(Clone)]
pub struct Opened {
    pub reference: TableReference,
    pub definition: Definition,
    resource: String,
}

#[derive(Clone, Copy)]
struct Browser {
    remote: Remote,
    project: RwSignal<Option<String>>,
    /// Whose tables are listed. Without one, the datasets are.
    dataset: RwSignal<Option<String>>,
    listed: RwSignal<Names>,
    opened: RwSignal<Option<Opened>>,
}

pub fn browser(session: Session, remote: Remote, about: About) -> AnyView {
    let project = RwSignal::new(about.project.or(session.settings.read_untracked().bigquery.project.clone()));
    let browser = Browser {
        remote,
        project,
        dataset: RwSignal::new(None),
        listed: RwSignal::default(),
        opened: RwSignal::new(None),
    };
    let Browser { dataset, listed, opened, .. } = browser;
    let entry = move |name: String| {
        let label = name.clone();
        view! { <li><button class="small" on:click=move |_| browser.open(name.clone())>{label}</button></li> }
    };
    let set_project = move |text| {
        project.set(text);
        browser.show(None, Names::default());
    };
    let use_dataset = move || {
        session.change(|settings| {
            (settings.bigquery.project, settings.bigquery.dataset) = (project.get(), dataset.get())
        });
    };
    let table = move || {
        let table = opened.get()?;
        let title = format!(
            "{}: {}",
            table.reference,
            table.definition.rows.map_or("a view".to_owned(), |rows| counted(rows, "row"))
        );
        let preview = rows::preview(remote, table.clone());
        Some(view! {
            <div class="form"><strong>{title}</strong>{action(|| Some("Import its schema".to_owned()), move || import(session, &table))}</div>
            {preview}
        })
    };
    view! {
        <div>
            <div class="form">
                {text_field(if about.is_emulator { "Project in the emulator" } else { "Project to browse" }, "", move || project.get(), set_project)}
                {action(|| Some("List datasets".to_owned()), move || browser.list(None, None))}
                {action(move || dataset.get().filter(|_| !session.sources.read().is_empty()).map(|name| format!("Put the table in {name}")), use_dataset)}
            </div>
            <ul class="form" data-testid="bigquery-names">
                {move || listed.get().names.into_iter().map(entry).collect_view()}
                <li>{action(move || listed.read().next_page.as_ref().map(|_| "More".to_owned()), move || browser.list(dataset.get(), listed.get().next_page))}</li>
            </ul>
            {table}
        </div>
    }
    .into_any()
}

impl Browser {
    fn show(self, dataset: Option<String>, names: Names) {
        self.dataset.set(dataset);
        self.listed.set(names);
        self.opened.set(None);
    }

    fn project(self) -> String {
        self.project.get_untracked().unwrap_or_default().trim().to_owned()
    }

    fn list(self, dataset: Option<String>, page: Option<String>) {
        self.remote.start(Box::pin(async move {
            let mut names = page.as_ref().map(|_| self.listed.get_untracked().names).unwrap_or_default();
            let more: Names =
                call(Call::List { project: self.project(), dataset: dataset.clone(), page }).await?;
            names.extend(more.names);
            let count = counted(names.len() as u64, if dataset.is_some() { "table" } else { "dataset" });
            let told = format!(
                "{count}{} in {}.",
                if more.next_page.is_some() { " so far" } else { "" },
                dataset.clone().unwrap_or(self.project())
            );
            self.show(dataset, Names { names, next_page: more.next_page });
            Ok(told)
        }));
    }

    fn open(self, name: String) {
        let Some(dataset) = self.dataset.get() else { return self.list(Some(name), None) };
        let reference = TableReference { project: self.project(), dataset, table: name };
        self.remote.start(Box::pin(async move {
            let resource: String = call(Call::Get(wire(&reference))).await?;
            self.opened.set(Some(Opened { reference, definition: parsed(&resource)?, resource }));
            Ok(String::new())
        }));
    }
}

/// The table becomes the source, as a dropped file of `bq show` would. Its own names and layout then hold.
fn import(session: Session, table: &Opened) {
    session.change(|settings| {
        settings.format = Handler::chosen(&Default::default(), settings).map(Handler::format);
        settings.bigquery = settings.bigquery.for_another_table();
        settings.partition_by.clear();
    });
    session.open(vec![Chosen::named(format!("{}.json", table.reference.table), &table.resource)]);
}
