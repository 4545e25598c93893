//! A statement runs on a thread of its own, so that no call ever waits for it.

use std::sync::{Condvar, Mutex};
use std::time::Duration;

use hs2::{Canceller, Operation, Outcome, Rows, Session, Statement, Value};

use super::lock;
use crate::api::{Entry, Failure, FailureKind, Page, Status};

/// A status call waits this long for the end, so that a quick statement needs only one.
const STATUS_WAIT: Duration = Duration::from_millis(500);
const MOST_LOG_LINES: usize = 2000;
const MOST_PAGE_ROWS: u32 = 10_000;
const MOST_PAGE_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Running {
    canceller: Canceller,
    status: Mutex<Status>,
    finished: Condvar,
    /// A failure stays, so that a result which was cut off never comes to a last page.
    result: Mutex<Option<Result<Box<Rows>, Failure>>>,
}

impl Running {
    pub fn run(&self, session: &Session, sql: String) {
        let outcome =
            session.submit(Statement::new(sql).cancelled_by(&self.canceller)).and_then(|mut operation| {
                let ended = operation.watch(|operation| self.note_progress(operation));
                ended.and(self.note_progress(&mut operation))?;
                operation.finish()
            });
        let mut status = lock(&self.status);
        match outcome {
            Ok(Outcome::Rows(rows)) => {
                let entry =
                    |column: &hs2::Column| Entry { name: column.name.clone(), kind: column.type_name() };
                status.columns = Some(rows.columns().iter().map(entry).collect());
                *lock(&self.result) = Some(Ok(rows));
            }
            Ok(Outcome::Done { modified_rows }) => status.modified_rows = modified_rows,
            Err(error) => status.failure = Some(error.into()),
        }
        status.is_finished = true;
        self.finished.notify_all();
    }

    fn note_progress(&self, operation: &mut Operation) -> hs2::Result<()> {
        let lines = operation.logs()?;
        let mut status = lock(&self.status);
        status.percent = operation.fraction_done().map(|fraction| (fraction * 100.0) as u8);
        status.log.extend(lines);
        let excess = status.log.len().saturating_sub(MOST_LOG_LINES);
        status.log.drain(..excess);
        Ok(())
    }

    pub fn status(&self) -> Status {
        self.wait(STATUS_WAIT);
        let mut status = lock(&self.status);
        Status { log: std::mem::take(&mut status.log), ..status.clone() }
    }

    /// Whether it has finished by then.
    pub fn wait(&self, longest: Duration) -> bool {
        let waited =
            self.finished.wait_timeout_while(lock(&self.status), longest, |status| !status.is_finished);
        waited.is_ok_and(|(status, _)| status.is_finished)
    }

    pub fn cancel(&self) {
        // If the second connection fails, the statement's own thread cancels it at its next poll.
        let _ = self.canceller.cancel();
    }

    /// One that has finished needs no word to the server.
    pub fn stop(&self) {
        if !self.wait(Duration::ZERO) {
            self.cancel();
        }
    }

    pub fn fetch(&self, wanted: u32) -> Result<Page, Failure> {
        let mut result = lock(&self.result);
        let rows = result
            .as_mut()
            .ok_or_else(|| Failure::new(FailureKind::NotFound, "the statement has no rows yet"))?;
        let page =
            read_page(rows.as_mut().map_err(|failure| failure.clone())?, wanted.clamp(1, MOST_PAGE_ROWS));
        page.map_err(Failure::from).inspect_err(|failure| *rows = Err(failure.clone()))
    }
}

fn read_page(rows: &mut Rows, wanted: u32) -> hs2::Result<Page> {
    rows.set_fetch_size(wanted);
    let (mut page, mut bytes) = (Page::default(), 0);
    while page.rows.len() < wanted as usize && bytes < MOST_PAGE_BYTES {
        let Some(row) = rows.next().transpose()? else { break };
        let cells: Vec<_> =
            row.iter().map(|value| (*value != Value::Null).then(|| value.to_string())).collect();
        bytes += cells.iter().flatten().map(String::len).sum::<usize>();
        page.rows.push(cells);
    }
    page.is_last = rows.is_at_end()?;
    Ok(page)
}
