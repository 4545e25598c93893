//! The engine's work on a cluster, carried out in a session of its own.

use std::rc::Rc;

use hivesmith_engine::cluster::{Cells, Cluster, Fault};
use hivesmith_proxy::api::{Failure, FailureKind};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Live;
use super::remote::{Brake, Remote, Statement};

const FETCH_ROWS: u32 = 1000;

/// One piece of work at a time, with what the user sees of it.
#[derive(Clone, Copy)]
pub struct Job {
    pub live: Live,
    /// Set while it runs.
    pub step: RwSignal<Option<String>>,
    pub failure: RwSignal<Option<String>>,
    brake: StoredValue<Rc<Brake>, LocalStorage>,
}

pub struct Worksite {
    remote: Remote,
    job: Job,
}

impl Job {
    pub fn new(live: Live) -> Job {
        Job {
            live,
            step: RwSignal::new(None),
            failure: RwSignal::new(None),
            brake: StoredValue::new_local(Rc::default()),
        }
    }

    pub fn is_busy(self) -> bool {
        self.step.read().is_some()
    }

    pub fn start(self, work: impl Future<Output = Result<(), String>> + 'static) {
        if self.step.read_untracked().is_some() {
            return;
        }
        self.brake.set_value(Rc::default());
        self.step.set(Some("Connecting".to_owned()));
        self.failure.set(None);
        spawn_local(async move {
            if let Err(cause) = work.await {
                self.add_failure(&cause);
            }
            self.step.set(None);
        });
    }

    pub fn cancel(self) {
        self.brake.get_value().pull();
    }

    /// The proxy runs `clean_up` when the session closes, so it is run even if this tab is gone.
    pub async fn on_cluster<T>(
        self,
        clean_up: Vec<String>,
        work: impl AsyncFnOnce(&Worksite) -> Result<T, Fault>,
    ) -> Result<T, String> {
        let remote = Remote::open(self.live.server.get_untracked(), clean_up.clone())
            .await
            .map_err(|failure| failure.message)?;
        let site = Worksite { remote, job: self };
        let outcome = work(&site).await;
        site.announce("Tidying up");
        let left = site.remote.close().await.unwrap_or(clean_up);
        if !left.is_empty() {
            self.add_failure(&format!(
                "These could not be run, so run them yourself:\n{};",
                left.join(";\n")
            ));
        }
        outcome.map_err(|fault| fault.to_string())
    }

    fn add_failure(self, text: &str) {
        self.failure.update(|known| *known = Some(format!("{text}\n{}", known.take().unwrap_or_default())));
    }
}

impl Cluster for Worksite {
    /// `None` once its last page is read.
    type Rows = Option<Statement>;

    async fn execute(&self, statement: &str) -> Result<(), Fault> {
        self.query(statement).await.map(drop)
    }

    async fn query(&self, statement: &str) -> Result<Self::Rows, Fault> {
        let (statement, status) =
            self.remote.run(statement, &self.job.brake.get_value(), &|_| {}).await.map_err(fault)?;
        Ok(status.columns.map(|_| statement))
    }

    async fn fetch(&self, rows: &mut Self::Rows) -> Result<Vec<Cells>, Fault> {
        let Some(statement) = rows else { return Ok(Vec::new()) };
        let page = statement.fetch(FETCH_ROWS, &self.job.brake.get_value()).await.map_err(fault)?;
        rows.take_if(|_| page.is_last);
        Ok(page.rows)
    }

    fn announce(&self, step: &str) {
        self.job.step.set(Some(step.to_owned()));
    }
}

fn fault(failure: Failure) -> Fault {
    match failure.kind {
        FailureKind::Refused => Fault::Refused(failure.message),
        _ => Fault::Stopped(failure.message),
    }
}
