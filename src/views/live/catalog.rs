//! The server's databases, tables and columns, each level loaded when it is opened.

use std::collections::BTreeMap;

use hivesmith_engine::cluster::{describe, select_some};
use hivesmith_proxy::api::{Entry, Listing};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{job_status, server_select};
use crate::components::{VirtualList, action};
use crate::intake::Chosen;
use crate::live::{Console, Job, Live};
use crate::session::Session;

/// No names for the server itself, then a database, a table and a column.
type Place = Vec<String>;
const TABLE_DEPTH: usize = 2;

#[derive(Clone, Copy)]
struct Catalog {
    job: Job,
    /// What each open place holds. `None` while that is loading.
    open: RwSignal<BTreeMap<Place, Option<Vec<Entry>>>>,
    table: RwSignal<Option<Place>>,
}

#[derive(Clone, PartialEq)]
struct Line {
    place: Place,
    detail: String,
    is_open: bool,
}

pub fn view(session: Session, live: Live, console: Console) -> AnyView {
    let catalog = Catalog { job: Job::new(live), open: RwSignal::default(), table: RwSignal::default() };
    Effect::new(move || {
        live.server.track();
        catalog.reload();
    });
    let filter = RwSignal::new(String::new());
    let lines = Memo::new(move |_| {
        let mut lines = Vec::new();
        add_lines(&catalog.open.read(), &Place::new(), &filter.read().trim().to_lowercase(), &mut lines);
        lines
    });
    let row = move |index: usize| lines.read().get(index).cloned().map(|line| row(catalog, line));
    let label = move |text: &'static str, is_wanted: bool| {
        (is_wanted && catalog.table.read().is_some()).then(|| text.to_owned())
    };
    let has_data = move || session.survey.read().as_ref().is_some_and(|survey| survey.ddl.is_empty());
    let query = move || {
        if let Some([database, table]) = catalog.table.get().as_deref() {
            console.text.set(select_some(database, table));
            console.submit(console.text.get(), true);
        }
    };
    view! {
        <div class="catalog">
            <div class="tools">
                {server_select(live)}
                <input type="search" aria-label="Find a table" placeholder="Find a table" on:input=move |event| filter.set(event_target_value(&event)) />
                <button class="small" on:click=move |_| catalog.reload()>"Refresh"</button>
            </div>
            {job_status(catalog.job)}
            <VirtualList length=Signal::derive(move || lines.read().len()) row attr:role="group" attr:aria-label="Catalog" />
            <div class="tools" hidden=move || catalog.table.read().is_none()>
                {action(move || label("Query", true), query)}
                {action(move || label("Open as source", true), move || catalog.take_table(session, false))}
                {action(move || label("Migrate to my files", has_data()), move || catalog.take_table(session, true))}
            </div>
        </div>
    }
    .into_any()
}

fn add_lines(
    open: &BTreeMap<Place, Option<Vec<Entry>>>,
    parent: &Place,
    filter: &str,
    lines: &mut Vec<Line>,
) {
    for Entry { name, kind } in open.get(parent).into_iter().flatten().flatten() {
        let place = [parent.as_slice(), std::slice::from_ref(name)].concat();
        if place.len() == TABLE_DEPTH && !name.to_lowercase().contains(filter) {
            continue;
        }
        let detail = match open.get(&place) {
            Some(None) => "loading".to_owned(),
            Some(Some(tables)) if place.len() < TABLE_DEPTH => {
                hivesmith_engine::wording::counted(tables.len() as u64, "table")
            }
            _ if place.len() > TABLE_DEPTH || kind == "VIEW" => kind.to_lowercase(),
            _ => String::new(),
        };
        lines.push(Line { place: place.clone(), detail, is_open: open.contains_key(&place) });
        add_lines(open, &place, filter, lines);
    }
}

fn row(catalog: Catalog, Line { place, detail, is_open }: Line) -> AnyView {
    let (name, depth, own) = (place.last().cloned(), place.len(), place.clone());
    view! {
        <button
            class="catalog-row"
            tabindex="-1"
            class:chosen=move || catalog.table.read().as_ref() == Some(&own)
            style:padding-left=format!("{}px", depth * 14 - 6)
            aria-expanded=(depth <= TABLE_DEPTH).then(|| is_open.to_string())
            title=detail.clone()
            on:click=move |_| catalog.toggle(place.clone())
        >
            <span>{name}</span>" "<small>{detail.clone()}</small>
        </button>
    }
    .into_any()
}

impl Catalog {
    fn reload(self) {
        self.open.write().clear();
        self.table.set(None);
        self.toggle(Place::new());
    }

    fn toggle(self, place: Place) {
        self.table.set(place.get(..TABLE_DEPTH).map(<[String]>::to_vec));
        if place.len() > TABLE_DEPTH || self.open.write().remove(&place).is_some() {
            return;
        }
        self.open.write().insert(place.clone(), None);
        self.job.failure.set(None);
        let (live, server) = (self.job.live, self.job.live.server.get_untracked());
        spawn_local(async move {
            let listed =
                live.list(&Listing { database: place.first().cloned(), table: place.get(1).cloned() }).await;
            let mut open = self.open.write();
            if live.server.get_untracked() == server && open.remove(&place).is_some() {
                match listed {
                    Ok(entries) => drop(open.insert(place, Some(entries))),
                    Err(failure) => self.job.failure.set(Some(failure.message)),
                }
            }
        });
    }

    /// Beside the user's files, the table's statement makes the design a migration.
    fn take_table(self, session: Session, keeps_files: bool) {
        let Some(Ok([database, table])) = self.table.get().map(<[String; 2]>::try_from) else { return };
        self.job.start(async move {
            let engine = self.job.live.engine().await.ok();
            let described =
                self.job.on_cluster(Vec::new(), async |site| describe(site, &database, &table).await).await?;
            let source = vec![Chosen::named(format!("{table}.sql"), &described.script)];
            if keeps_files {
                session.add(source);
            } else {
                session.start_anew();
                session.open(source);
            }
            session.change(|settings| {
                settings.table = Some(format!("{database}.{table}"));
                settings.engine = engine.unwrap_or(settings.engine);
                settings.old_partitions = described.partitions;
            });
            Ok(())
        });
    }
}
