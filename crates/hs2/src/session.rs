use std::cell::LazyCell;
use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::connection::Connection;
use crate::wire::{self, TCliServiceSyncClient};
use crate::{Canceller, Config, Error, Operation, Outcome, Result, Rows, Statement};

/// On the wire a version is its number less one. Hive 2.3 knows none after V10.
const PROTOCOL_V10: i32 = 9;
/// The first version that sends results by column.
const PROTOCOL_V6: i32 = 5;

/// A login to a server, with its current database and settings. Dropping it ends the session.
pub struct Session(pub(crate) Arc<Link>);

/// What a session shares with its operations.
pub(crate) struct Link {
    pub connection: Connection,
    pub handle: wire::SessionHandle,
    pub config: Arc<Config>,
    product: OnceLock<String>,
}

/// What [`Session::info`] can ask. Hive drops the connection at any other question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Info {
    ServerName = 13,
    /// `Apache Hive`, `Spark SQL` or `Impala`.
    Product = 17,
    Version = 18,
}

impl Session {
    /// Opens a session from a JDBC URL: see [`Config::from_url`].
    pub fn connect(url: &str) -> Result<Self> {
        Self::open(&Config::from_url(url)?)
    }

    pub fn open(config: &Config) -> Result<Self> {
        match Self::open_at(config, PROTOCOL_V10) {
            // A server that does not know the version says this, and hangs up.
            Err(Error::Server(error)) if error.trace.contains("'client_protocol'") => {
                Self::open_at(config, PROTOCOL_V6)
            }
            outcome => outcome,
        }
    }

    fn open_at(config: &Config, protocol_version: i32) -> Result<Self> {
        let connection = Connection::open(config)?;
        let settings =
            config.settings.iter().map(|(key, value)| (format!("set:hiveconf:{key}"), value.clone()));
        let variables =
            config.variables.iter().map(|(key, value)| (format!("set:hivevar:{key}"), value.clone()));
        let others = [("use:database", &config.database), ("hive.server2.proxy.user", &config.proxy_user)];
        let others = others.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value.clone()?)));
        let request = wire::OpenSessionRequest {
            protocol_version,
            user: Some(config.user.clone()),
            configuration: Some(settings.chain(variables).chain(others).collect()),
        };
        let reply = connection.call(|client| client.open_session(request))?;
        reply.status.check()?;
        if reply.protocol_version < PROTOCOL_V6 {
            return Err(Error::Protocol("the server is older than protocol V6 (Hive 0.13)".into()));
        }
        let handle = wire::required(reply.session, "session handle")?;
        Ok(Self(Arc::new(Link {
            connection,
            handle,
            config: Arc::new(config.clone()),
            product: OnceLock::new(),
        })))
    }

    /// Runs one statement to its end, and leaves any rows unread.
    pub fn execute(&self, statement: impl Into<Statement>) -> Result<()> {
        self.submit(statement)?.wait()
    }

    /// Runs one statement that returns rows. They are fetched as they are read.
    pub fn query(&self, statement: impl Into<Statement>) -> Result<Rows> {
        self.submit(statement)?.into_rows()
    }

    /// Runs one statement of any kind.
    pub fn run(&self, statement: impl Into<Statement>) -> Result<Outcome> {
        self.submit(statement)?.finish()
    }

    /// Starts one statement and does not wait for it.
    pub fn submit(&self, statement: impl Into<Statement>) -> Result<Operation> {
        let Statement { text, overlay, server_timeout, canceller } = statement.into();
        if canceller.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let seconds = server_timeout.map(|timeout| timeout.as_secs_f64().ceil().max(1.0) as i64);
        let request = wire::ExecuteRequest::new(self.0.handle.clone(), text, overlay, true, seconds);
        self.accept(self.0.connection.call(|client| client.execute_statement(request))?, canceller)
    }

    /// For tidying up: tries each statement whatever became of the others, and gives those that failed.
    ///
    /// If this session is lost they go to a new one, so each must be safe to run twice.
    pub fn execute_regardless(&self, statements: &[String]) -> Vec<String> {
        let spare = LazyCell::new(|| Self::open(&self.0.config));
        let has_run = |statement: &String| match self.execute(statement) {
            Err(error) if error.ends_session() => {
                spare.as_ref().is_ok_and(|spare| spare.execute(statement).is_ok())
            }
            outcome => outcome.is_ok(),
        };
        statements.iter().filter(|statement| !has_run(statement)).cloned().collect()
    }

    pub fn info(&self, question: Info) -> Result<String> {
        self.0.info(question)
    }

    /// Ends the session as dropping it does, but reports a failure.
    pub fn close(self) -> Result<()> {
        self.end()
    }

    pub(crate) fn accept(&self, reply: wire::ExecuteReply, canceller: Canceller) -> Result<Operation> {
        reply.status.check()?;
        Ok(Operation::new(self.0.clone(), wire::required(reply.operation, "operation handle")?, canceller))
    }

    fn end(&self) -> Result<()> {
        let request = wire::SessionRequest::new(self.0.handle.clone());
        let reply = self.0.connection.call(|client| client.close_session(request));
        self.0.connection.close();
        reply?.status.check()
    }
}

impl Link {
    fn info(&self, question: Info) -> Result<String> {
        let request = wire::InfoRequest::new(self.handle.clone(), question as i32);
        let reply = self.connection.call(|client| client.get_info(request))?;
        reply.status.check()?;
        wire::required(reply.value.and_then(|value| value.text), "answer").map(wire::text)
    }

    pub fn is_impala(&self) -> Result<bool> {
        let product = match self.product.get() {
            Some(product) => product,
            None => {
                let product = self.info(Info::Product)?;
                self.product.get_or_init(|| product)
            }
        };
        Ok(product.to_lowercase().contains("impala"))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // If the call fails, the server ends the session when the socket closes, or at its idle timeout.
        let _ = self.end();
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Session").field(&self.0.config).finish()
    }
}
