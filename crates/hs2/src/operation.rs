use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fmt, thread};

use crate::session::Link;
use crate::wire::{self, TCliServiceSyncClient};
use crate::{Canceller, Column, Error, Result, Rows, ServerError};

const FIRST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);
const LOG_LINES_PER_CALL: i64 = 1000;
const FROM_LOG: i16 = 1;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Orientation {
    Next = 0,
    First = 4,
}

mod state {
    pub const INITIALIZED: i32 = 0;
    pub const RUNNING: i32 = 1;
    pub const FINISHED: i32 = 2;
    pub const CANCELED: i32 = 3;
    pub const CLOSED: i32 = 4;
    pub const ERROR: i32 = 5;
    pub const PENDING: i32 = 7;
    pub const TIMED_OUT: i32 = 8;
}

/// A statement that the server has accepted. Dropping it frees it there, and stops it if it still runs.
pub struct Operation {
    link: Arc<Link>,
    handle: wire::OperationHandle,
    canceller: Canceller,
    started: Instant,
    fraction_done: Option<f64>,
    modified_rows: Option<u64>,
    /// Impala sends its whole log each time.
    last_impala_log: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Running,
    Finished,
}

/// What a statement came to.
#[derive(Debug)]
pub enum Outcome {
    Rows(Box<Rows>),
    /// Only Hive 4 counts the rows that a statement changed.
    Done {
        modified_rows: Option<u64>,
    },
}

impl Operation {
    pub(crate) fn new(link: Arc<Link>, handle: wire::OperationHandle, canceller: Canceller) -> Self {
        canceller.watch(Some((link.config.clone(), handle.clone())));
        let (started, last_impala_log) = (Instant::now(), String::new());
        Self { link, handle, canceller, started, fraction_done: None, modified_rows: None, last_impala_log }
    }

    /// Asks once how the statement is doing. One that failed or was cancelled gives an error.
    pub fn poll(&mut self) -> Result<Progress> {
        match self.ask_state() {
            Ok(Progress::Running) if self.canceller.is_cancelled() => {
                self.cancel().and(Err(Error::Cancelled))
            }
            Err(Error::Server(_)) if self.canceller.is_cancelled() => Err(Error::Cancelled),
            outcome => outcome,
        }
    }

    fn ask_state(&mut self) -> Result<Progress> {
        let request = wire::OperationStatusRequest::new(self.handle.clone(), true);
        let reply = self.link.connection.call(|client| client.get_operation_status(request))?;
        reply.status.check()?;
        // The handle's own flag dates from before compilation, but Spark sends no other.
        self.handle.has_result_set = reply.has_result_set.unwrap_or(self.handle.has_result_set);
        self.fraction_done =
            reply.progress.and_then(|report| Some(report.fraction?.0)).filter(|n| *n > 0.0 && *n <= 1.0);
        self.modified_rows = reply.modified_rows.and_then(|count| count.try_into().ok());
        match wire::required(reply.state, "operation state")? {
            state::INITIALIZED | state::PENDING | state::RUNNING => Ok(Progress::Running),
            state::FINISHED => Ok(Progress::Finished),
            state::CANCELED | state::CLOSED => Err(Error::Cancelled),
            state::TIMED_OUT => Err(Error::ServerTimeout),
            state::ERROR => {
                let trace = reply.message.map(wire::text).unwrap_or_default();
                Err(ServerError::new(trace, reply.sql_state.map(wire::text), reply.error_code).into())
            }
            other => Err(Error::Protocol(format!("the operation is in the unknown state {other}"))),
        }
    }

    /// How far the statement was at the last poll, from 0 to 1, if the server said.
    pub fn fraction_done(&self) -> Option<f64> {
        self.fraction_done
    }

    /// The lines of the statement's log that are new since the last call. A server that keeps no log
    /// gives none, so the only errors are those that end the session.
    pub fn logs(&mut self) -> Result<Vec<String>> {
        // Impala takes a request for the log as one for rows, which would then be lost.
        match self
            .link
            .is_impala()
            .and_then(|is_impala| if is_impala { self.impala_log() } else { self.hive_log() })
        {
            Err(Error::Server(_)) => Ok(Vec::new()),
            outcome => outcome,
        }
    }

    fn hive_log(&self) -> Result<Vec<String>> {
        let request = wire::FetchRequest::new(
            self.handle.clone(),
            Orientation::Next as i32,
            LOG_LINES_PER_CALL,
            FROM_LOG,
        );
        let reply = self.link.connection.call(|client| client.fetch_results(request))?;
        reply.status.check()?;
        let lines = reply.rows.and_then(|set| set.columns?.into_iter().next()?.strings);
        Ok(lines.into_iter().flat_map(|column| column.values).map(wire::text).collect())
    }

    fn impala_log(&mut self) -> Result<Vec<String>> {
        let reply = self.link.connection.call(|client| client.get_log(self.request()))?;
        reply.status.check()?;
        let last =
            std::mem::replace(&mut self.last_impala_log, reply.log.map(wire::text).unwrap_or_default());
        let seen = self.last_impala_log.lines().zip(last.lines()).take_while(|(new, old)| new == old).count();
        Ok(self.last_impala_log.lines().skip(seen).map(str::to_owned).collect())
    }

    /// Waits for the statement's end, or cancels it at the session's statement timeout.
    pub fn wait(&mut self) -> Result<()> {
        self.watch(|_| Ok(()))
    }

    /// As [`wait`](Self::wait), calling `observe` after each poll that finds the statement still running.
    pub fn watch(&mut self, mut observe: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut pause = FIRST_PAUSE;
        while self.poll()? == Progress::Running {
            if let Some(timeout) =
                self.link.config.statement_timeout.filter(|limit| self.started.elapsed() >= *limit)
            {
                self.cancel()?;
                return Err(Error::Timeout(timeout));
            }
            observe(self)?;
            thread::sleep(pause);
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
        Ok(())
    }

    /// Stops the statement. One that has finished is left as it is.
    pub fn cancel(&self) -> Result<()> {
        self.link.connection.call(|client| client.cancel_operation(self.request()))?.status.check()
    }

    /// Waits for the statement's end, and starts on its rows if it has any.
    pub fn finish(mut self) -> Result<Outcome> {
        self.wait()?;
        if !self.handle.has_result_set {
            return Ok(Outcome::Done { modified_rows: self.modified_rows });
        }
        let mut rows = self.open_rows()?;
        // Spark claims a result for every statement, and gives one that has none this empty column.
        if matches!(rows.columns(), [only] if only.name == "Result") && rows.is_at_end()? {
            return Ok(Outcome::Done { modified_rows: None });
        }
        Ok(Outcome::Rows(Box::new(rows)))
    }

    /// As [`finish`](Self::finish), for a statement that must have a result.
    pub fn into_rows(mut self) -> Result<Rows> {
        self.wait()?;
        if self.handle.has_result_set { self.open_rows() } else { Err(Error::NoResultSet) }
    }

    fn open_rows(self) -> Result<Rows> {
        let reply = self.link.connection.call(|client| client.get_result_set_metadata(self.request()))?;
        reply.status.check()?;
        let described = wire::required(reply.schema, "schema")?.columns;
        let columns: Arc<[Column]> = described.into_iter().map(Column::from_wire).collect();
        let fetch_size = self.link.config.fetch_size;
        Ok(Rows::new(self, columns, fetch_size))
    }

    pub(crate) fn fetch(&self, orientation: Orientation, rows: u32) -> Result<wire::FetchReply> {
        let request = wire::FetchRequest::new(self.handle.clone(), orientation as i32, rows.into(), None);
        let reply = self.link.connection.call(|client| client.fetch_results(request))?;
        // A server may answer a cancelled fetch with no rows, which looks like the end.
        if self.canceller.is_cancelled() { Err(Error::Cancelled) } else { Ok(reply) }
    }

    fn request(&self) -> wire::OperationRequest {
        wire::OperationRequest::new(self.handle.clone())
    }
}

impl Drop for Operation {
    fn drop(&mut self) {
        self.canceller.watch(None);
        // If the call fails, the server frees the operation with its session.
        let _ = self.link.connection.call(|client| client.close_operation(self.request()));
    }
}

impl fmt::Debug for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Operation").finish_non_exhaustive()
    }
}
