//! Runs the user's statements in one session, so that `USE` and `SET` last.

use std::rc::Rc;

use hivesmith_engine::wording::counted;
use hivesmith_proxy::api::{Failure, FailureKind, Sql, Status};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::api::{call, json};
use super::remote::{Brake, Remote, Statement};
use super::{Live, PAGE_ROWS, Results};
use crate::browser;

const MOST_LOG_LINES: usize = 2000;
const EXPORT_BATCH_ROWS: usize = 10_000;
const MOST_RESULT_BYTES: usize = 256 << 20;

#[derive(Clone, Copy)]
pub struct Console {
    live: Live,
    pub text: RwSignal<String>,
    pub steps: RwSignal<Vec<Step>>,
    /// A script's statements are shown, and wait for the user's word.
    pub awaits_consent: RwSignal<bool>,
    pub is_busy: RwSignal<bool>,
    pub percent: RwSignal<Option<u8>>,
    pub log: RwSignal<Vec<String>>,
    pub failure: RwSignal<Option<Failure>>,
    /// Of the last statement that had rows.
    pub results: RwSignal<Option<Results>>,
    pub page: RwSignal<usize>,
    remote: StoredValue<Option<Rc<Remote>>, LocalStorage>,
    open_result: StoredValue<Option<Rc<Statement>>, LocalStorage>,
    brake: StoredValue<Rc<Brake>, LocalStorage>,
}

#[derive(Clone, PartialEq)]
pub struct Step {
    pub sql: String,
    pub outcome: String,
}

impl Console {
    pub fn new(live: Live) -> Console {
        Console {
            live,
            text: RwSignal::default(),
            steps: RwSignal::default(),
            awaits_consent: RwSignal::default(),
            is_busy: RwSignal::default(),
            percent: RwSignal::default(),
            log: RwSignal::default(),
            failure: RwSignal::default(),
            results: RwSignal::default(),
            page: RwSignal::default(),
            remote: StoredValue::new_local(None),
            open_result: StoredValue::new_local(None),
            brake: StoredValue::new_local(Rc::default()),
        }
    }

    /// One statement that the user typed runs at once. Anything else is only listed.
    pub fn submit(self, script: String, is_typed: bool) {
        self.work(Box::pin(async move {
            let statements: Vec<String> = call("POST", "split", json(&Sql { sql: script })).await?;
            let runs_now = is_typed && statements.len() == 1;
            self.awaits_consent.set(!runs_now && !statements.is_empty());
            self.steps
                .set(statements.into_iter().map(|sql| Step { sql, outcome: "Not run".to_owned() }).collect());
            self.results.set(None);
            self.log.set(Vec::new());
            if runs_now { self.run_steps().await } else { Ok(()) }
        }));
    }

    pub fn consent(self) {
        self.awaits_consent.set(false);
        self.work(Box::pin(self.run_steps()));
    }

    pub fn cancel(self) {
        self.brake.get_value().pull();
    }

    pub fn turn_to(self, page: usize) {
        self.work(Box::pin(async move {
            self.fetch_up_to((page + 1) * PAGE_ROWS, PAGE_ROWS).await?;
            self.page.set(page);
            Ok(())
        }));
    }

    /// There is a file only if every row arrives.
    pub fn export(self) {
        self.work(Box::pin(async move {
            self.fetch_up_to(usize::MAX, EXPORT_BATCH_ROWS).await?;
            if let Some(results) = &*self.results.read_untracked() {
                browser::download("result.csv", browser::blob_of(results.to_csv().as_bytes()));
            }
            Ok(())
        }));
    }

    fn work(self, work: futures::future::LocalBoxFuture<'static, Result<(), Failure>>) {
        if self.is_busy.get_untracked() {
            return;
        }
        self.is_busy.set(true);
        self.failure.set(None);
        self.brake.set_value(Rc::default());
        spawn_local(async move {
            let mut failure = work.await.err();
            // Nothing is sent again: it may have run, and a new session knows nothing of this one's USE or SET.
            if let Some(lost) = failure.as_mut().filter(|it| it.kind == FailureKind::SessionLost)
                && self.remote.write_value().take().is_some()
            {
                lost.message += ". The next statement opens a new session, without this one's USE and SET.";
            }
            self.failure.set(failure);
            self.percent.set(None);
            self.is_busy.set(false);
        });
    }

    async fn run_steps(self) -> Result<(), Failure> {
        let remote = Remote::kept_in(self.remote, self.live.server.get_untracked()).await?;
        for (index, step) in self.steps.get_untracked().into_iter().enumerate() {
            let say =
                |outcome: &str| self.steps.update(|steps| outcome.clone_into(&mut steps[index].outcome));
            say("Running");
            let outcome = self.run_one(&remote, &step.sql).await;
            say(match &outcome {
                Ok(words) => words,
                Err(failure) if failure.kind == FailureKind::Cancelled => "Cancelled",
                Err(failure) if failure.kind == FailureKind::SessionLost => "Unknown",
                Err(_) => "Failed",
            });
            outcome?;
        }
        Ok(())
    }

    async fn run_one(self, remote: &Remote, sql: &str) -> Result<String, Failure> {
        let observe = |status: &Status| {
            self.percent.set(status.percent);
            self.log.update(|log| {
                log.extend_from_slice(&status.log);
                log.drain(..log.len().saturating_sub(MOST_LOG_LINES));
            });
        };
        let (statement, status) = remote.run(sql, &self.brake.get_value(), &observe).await?;
        let Some(columns) = status.columns else {
            let changed = status.modified_rows.filter(|count| *count > 0);
            return Ok(
                changed.map_or("Done".to_owned(), |count| format!("{} changed", counted(count, "row")))
            );
        };
        let mut results = Results { columns, ..Results::default() };
        results.add(statement.fetch(PAGE_ROWS as u32, &self.brake.get_value()).await?);
        let words = format!(
            "{}{}",
            if results.is_whole { "" } else { "Over " },
            counted(results.rows.len() as u64, "row")
        );
        self.open_result.set_value(Some(Rc::new(statement)));
        self.page.set(0);
        self.results.set(Some(results));
        Ok(words)
    }

    async fn fetch_up_to(self, wanted: usize, batch: usize) -> Result<(), Failure> {
        let lacking = |results: &Option<Results>| {
            results.as_ref().filter(|it| !it.is_whole && it.rows.len() < wanted).map(|it| it.bytes)
        };
        while let (Some(bytes), Some(statement)) =
            (self.results.with_untracked(lacking), self.open_result.get_value())
        {
            if bytes > MOST_RESULT_BYTES {
                let cure =
                    "this result is too large for the page. Use hivesmith sql --output-format spreadsheet";
                return Err(Failure::new(FailureKind::Busy, cure));
            }
            let page = statement.fetch(batch as u32, &self.brake.get_value()).await?;
            if let Some(results) = &mut *self.results.write() {
                results.add(page);
            }
        }
        Ok(())
    }
}
