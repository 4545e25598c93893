//! Calls to BigQuery through the proxy: one job at a time, and a question before any that writes or costs money.

use futures::channel::oneshot;
use futures::future::LocalBoxFuture;
use hivesmith_engine::bigquery::{Definition, TableReference};
use hivesmith_proxy::bigquery::api::{About, Call, Table};
use leptos::html::Dialog;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;

use crate::live::{Live, Proxy, api};

/// What to tell the user, of success or of failure.
pub type Told = Result<String, String>;

#[derive(Clone, Copy)]
pub struct Remote {
    /// Set once the proxy has said that it reaches BigQuery.
    pub about: RwSignal<Option<About>>,
    pub is_busy: RwSignal<bool>,
    told: RwSignal<Told>,
    /// Its text, and the word on the button that agrees.
    question: RwSignal<(String, &'static str)>,
    answer: StoredValue<Option<oneshot::Sender<()>>>,
    dialog: NodeRef<Dialog>,
}

impl Remote {
    pub fn new() -> Remote {
        let remote = Remote {
            about: RwSignal::new(None),
            is_busy: RwSignal::new(false),
            told: RwSignal::new(Ok(String::new())),
            question: RwSignal::default(),
            answer: StoredValue::new(None),
            dialog: NodeRef::new(),
        };
        let live = expect_context::<Live>();
        Effect::new(move || {
            if matches!(*live.proxy.read(), Proxy::Ready(_)) {
                spawn_local(async move {
                    remote.about.set(api::call("GET", "bigquery", None).await.unwrap_or_default())
                });
            }
        });
        remote
    }

    /// It does nothing while another job runs, so a double click starts one.
    pub fn start(self, job: LocalBoxFuture<'static, Told>) {
        if self.is_busy.get_untracked() {
            return;
        }
        self.is_busy.set(true);
        self.told.set(Ok("Working…".to_owned()));
        spawn_local(async move {
            self.told.set(job.await);
            self.is_busy.set(false);
        });
    }

    /// Whether the user agrees. Escape and Cancel are no.
    pub async fn agrees(self, question: String, verb: &'static str) -> bool {
        let (sender, answer) = oneshot::channel();
        self.question.set((question, verb));
        self.answer.set_value(Some(sender));
        self.dialog.get_untracked().is_some_and(|dialog| dialog.show_modal().is_ok()) && answer.await.is_ok()
    }

    pub fn status(self) -> AnyView {
        let Remote { told, question, answer, dialog, .. } = self;
        let close = move |is_agreed: bool| {
            answer.write_value().take().filter(|_| is_agreed).map(|sender| sender.send(()));
            dialog.get().iter().for_each(|dialog| dialog.close());
        };
        view! {
            <p class="hint told" role="status" data-testid="bigquery-status" class:fault=move || told.read().is_err()>
                {move || told.get().unwrap_or_else(|failure| failure)}
            </p>
            <dialog aria-label="Confirm" node_ref=dialog on:cancel=move |_: web_sys::Event| close(false)>
                <p class="told">{move || question.get().0}</p>
                <div class="buttons">
                    <small></small>
                    <button on:click=move |_| close(false)>"Cancel"</button>
                    <button class="primary" on:click=move |_| close(true)>{move || question.read().1}</button>
                </div>
            </dialog>
        }
        .into_any()
    }
}

pub async fn call<T: DeserializeOwned>(call: Call) -> Result<T, String> {
    api::call("POST", "bigquery", api::json(&call)).await.map_err(|failure| failure.message)
}

/// For a call that gives a table resource.
pub async fn table_from(request: Call) -> Result<Definition, String> {
    parsed(&call::<String>(request).await?)
}

pub fn parsed(resource: &str) -> Result<Definition, String> {
    Definition::parse("BigQuery's table", resource).map_err(|error| error.to_string())
}

pub fn wire(reference: &TableReference) -> Table {
    let TableReference { project, dataset, table } = reference.clone();
    Table { project, dataset, table }
}
