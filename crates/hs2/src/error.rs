use std::io;
use std::time::Duration;

pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, from the socket up to the statement. Each displays as one line.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A URL, certificate file or other setting is at fault, and nothing was sent.
    #[error("{0}")]
    Config(String),
    #[error("cannot connect to {address}: {cause}")]
    Connect { address: String, cause: io::Error },
    #[error("the server refused the login: {0}")]
    Login(String),
    /// The server expects another transport or login. The text names the likely one.
    #[error("the server is in another mode: {0}")]
    Mode(String),
    #[error("TLS failed: {0}")]
    Tls(String),
    #[error("Kerberos failed: {0}")]
    Kerberos(String),
    /// The call may or may not have taken effect, so nothing more is sent on this connection.
    #[error("the connection to the server failed: {0}")]
    Transport(String),
    #[error("the server's reply cannot be read: {0}")]
    Protocol(String),
    #[error("the session is closed, or its connection failed earlier")]
    Disconnected,
    #[error("the server no longer knows the session: it was idle for too long, or the server restarted")]
    SessionExpired,
    #[error(transparent)]
    Server(#[from] ServerError),
    #[error("the statement was cancelled")]
    Cancelled,
    #[error("the server ended the statement at its time limit")]
    ServerTimeout,
    #[error("the statement was cancelled after running for {0:?}")]
    Timeout(Duration),
    #[error("the statement returns no rows")]
    NoResultSet,
}

impl Error {
    /// Whether the session is gone, so that only a new one can go on.
    pub fn ends_session(&self) -> bool {
        !matches!(
            self,
            Self::Server(_) | Self::Cancelled | Self::ServerTimeout | Self::Timeout(_) | Self::NoResultSet
        )
    }

    /// All that the server said, for an error that came from it.
    pub fn trace(&self) -> Option<&str> {
        match self {
            Self::Server(error) => Some(&error.trace),
            _ => None,
        }
    }
}

/// A failure that the server reported. The session stays usable.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct ServerError {
    /// The first line of the server's message, and its root cause where that says more.
    pub message: String,
    pub sql_state: Option<String>,
    pub code: Option<i32>,
    /// All that the server said, usually with a Java stack trace.
    pub trace: String,
}

impl ServerError {
    pub(crate) fn new(trace: String, sql_state: Option<String>, code: Option<i32>) -> Self {
        Self { message: summarize(&trace), sql_state, code, trace }
    }
}

fn summarize(trace: &str) -> String {
    let mut lines = trace.lines().map(str::trim).filter(|line| !line.is_empty());
    let Some(first) = lines.next().map(without_exception_classes) else {
        return "the server reported an error and gave no message".to_owned();
    };
    match lines.rev().find_map(|line| line.strip_prefix("Caused by: ")).map(without_exception_classes) {
        Some(cause) if !first.contains(cause) => format!("{first} (caused by: {cause})"),
        _ => first.to_owned(),
    }
}

/// Java puts the class of each wrapping exception before the message.
fn without_exception_classes(mut line: &str) -> &str {
    // Spark adds words of its own, and its code for the error, which comes again after the class.
    let is_preamble = |part: &str| {
        let class = part.split_once("] ").filter(|_| part.starts_with('[')).map_or(part, |(_, class)| class);
        part == "Error running query"
            || (class.ends_with("Exception") && class.contains('.') && !class.contains(' '))
    };
    while let Some((part, rest)) = line.split_once(": ")
        && is_preamble(part)
    {
        line = rest;
    }
    line
}

#[cfg(test)]
mod tests {
    use super::summarize;

    #[test]
    fn a_trace_becomes_its_first_line_and_root_cause() {
        let trace = "a.HiveSQLException: java.io.IOException: Task failed\n\tat a.B.c(B.java:1)\n\
                     Caused by: a.Exception: outer\nCaused by: a.SerDeException: bad row\n\tat x";
        assert_eq!(summarize(trace), "Task failed (caused by: bad row)");
    }

    #[test]
    fn a_cause_that_adds_nothing_is_left_out() {
        assert_eq!(summarize("Failed: bad row\nCaused by: a.BException: bad row"), "Failed: bad row");
    }

    #[test]
    fn a_class_is_kept_when_it_is_the_whole_message() {
        assert_eq!(summarize("a.IOException: a.NullPointerException"), "a.NullPointerException");
    }

    #[test]
    fn the_preamble_of_spark_is_dropped() {
        assert_eq!(summarize("Error running query: [X] a.BException: [X] No table."), "[X] No table.");
    }

    #[test]
    fn silence_is_said_in_words() {
        assert_eq!(summarize(" \n"), "the server reported an error and gave no message");
    }
}
