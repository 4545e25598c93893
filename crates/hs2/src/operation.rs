use std::time::{Duration, Instant};
use std::{fmt, thread};

use crate::connection::Connection;
use crate::wire::{self, TCliServiceSyncClient};
use crate::{Column, Error, Result, Rows, ServerError};

const FIRST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);
/// Hive sends no more than this in one batch, whatever is asked for.
const BATCH_ROWS: i64 = 10_000;
const FETCH_NEXT: i32 = 0;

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
    connection: Connection,
    handle: wire::OperationHandle,
    timeout: Option<Duration>,
    started: Instant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Running,
    Finished,
}

impl Operation {
    pub(crate) fn new(
        connection: Connection,
        handle: wire::OperationHandle,
        timeout: Option<Duration>,
    ) -> Self {
        Self { connection, handle, timeout, started: Instant::now() }
    }

    /// Asks once how the statement is doing. One that failed or was cancelled gives an error.
    pub fn poll(&mut self) -> Result<Progress> {
        let reply = self.connection.call(|client| client.get_operation_status(self.request()))?;
        reply.status.check()?;
        // The handle's own flag dates from before compilation, but Spark sends no other.
        self.handle.has_result_set = reply.has_result_set.unwrap_or(self.handle.has_result_set);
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

    /// Waits for the statement's end, or cancels it at the session's statement timeout.
    pub fn wait(&mut self) -> Result<()> {
        let mut pause = FIRST_PAUSE;
        while self.poll()? == Progress::Running {
            if let Some(timeout) = self.timeout.filter(|timeout| self.started.elapsed() >= *timeout) {
                self.cancel()?;
                return Err(Error::Timeout(timeout));
            }
            thread::sleep(pause);
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
        Ok(())
    }

    /// Stops the statement. One that has finished is left as it is.
    pub fn cancel(&self) -> Result<()> {
        self.connection.call(|client| client.cancel_operation(self.request()))?.status.check()
    }

    /// Waits for the statement's end, and starts on its rows.
    pub fn into_rows(mut self) -> Result<Rows> {
        self.wait()?;
        if !self.handle.has_result_set {
            return Err(Error::NoResultSet);
        }
        let reply = self.connection.call(|client| client.get_result_set_metadata(self.request()))?;
        reply.status.check()?;
        let columns = wire::required(reply.schema, "schema")?.columns.into_iter().map(Column::from_wire);
        Ok(Rows::new(self, columns.collect()))
    }

    pub(crate) fn fetch(&self) -> Result<wire::FetchReply> {
        let request = wire::FetchRequest::new(self.handle.clone(), FETCH_NEXT, BATCH_ROWS);
        self.connection.call(|client| client.fetch_results(request))
    }

    fn request(&self) -> wire::OperationRequest {
        wire::OperationRequest::new(self.handle.clone())
    }
}

impl Drop for Operation {
    fn drop(&mut self) {
        // If the call fails, the server frees the operation with its session.
        let _ = self.connection.call(|client| client.close_operation(self.request()));
    }
}

impl fmt::Debug for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Operation").finish_non_exhaustive()
    }
}
