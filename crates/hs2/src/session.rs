use std::fmt;
use std::time::Duration;

use crate::connection::Connection;
use crate::wire::{self, TCliServiceSyncClient};
use crate::{Config, Error, Operation, Result, Rows};

/// On the wire a version is its number less one. Hive 2.3 knows none after V10.
const PROTOCOL_V10: i32 = 9;
/// The first version that sends results by column.
const PROTOCOL_V6: i32 = 5;

/// A login to a server, with its current database and settings. Dropping it ends the session.
pub struct Session {
    connection: Connection,
    handle: wire::SessionHandle,
    statement_timeout: Option<Duration>,
}

impl Session {
    pub fn open(config: &Config) -> Result<Self> {
        let connection = Connection::open(config)?;
        let settings =
            config.settings.iter().map(|(key, value)| (format!("set:hiveconf:{key}"), value.clone()));
        let database = config.database.clone().map(|name| ("use:database".to_owned(), name));
        let request = wire::OpenSessionRequest {
            protocol_version: PROTOCOL_V10,
            user: Some(config.user.clone()),
            configuration: Some(settings.chain(database).collect()),
        };
        let reply = connection.call(|client| client.open_session(request))?;
        reply.status.check()?;
        if reply.protocol_version < PROTOCOL_V6 {
            return Err(Error::Protocol("the server is older than protocol V6 (Hive 0.13)".into()));
        }
        let handle = wire::required(reply.session, "session handle")?;
        Ok(Self { connection, handle, statement_timeout: config.statement_timeout })
    }

    /// Runs one statement, given without its `;`, to its end.
    pub fn execute(&self, statement: &str) -> Result<()> {
        self.submit(statement)?.wait()
    }

    /// Runs one statement that returns rows. They are fetched as they are read.
    pub fn query(&self, statement: &str) -> Result<Rows> {
        self.submit(statement)?.into_rows()
    }

    /// Starts one statement and does not wait for it.
    pub fn submit(&self, statement: &str) -> Result<Operation> {
        let request = wire::ExecuteRequest::new(self.handle.clone(), statement.to_owned(), true);
        let reply = self.connection.call(|client| client.execute_statement(request))?;
        reply.status.check()?;
        let handle = wire::required(reply.operation, "operation handle")?;
        Ok(Operation::new(self.connection.clone(), handle, self.statement_timeout))
    }

    /// Ends the session as dropping it does, but reports a failure.
    pub fn close(self) -> Result<()> {
        self.end()
    }

    fn end(&self) -> Result<()> {
        let request = wire::SessionRequest::new(self.handle.clone());
        let reply = self.connection.call(|client| client.close_session(request));
        self.connection.close();
        reply?.status.check()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // If the call fails, the server ends the session when the socket closes.
        let _ = self.end();
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}
