use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

/// Where a server is, who logs in, and how long to wait for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    pub host: String,
    pub port: u16,
    pub user: String,
    pub password: Password,
    /// The database that the session starts in, if not the server's default.
    pub database: Option<String>,
    /// Settings for the whole session, as `SET` would make them.
    pub settings: BTreeMap<String, String>,
    /// How long connecting, and then logging in, may take.
    pub connect_timeout: Duration,
    /// How long the server may stay silent in one call. Hive compiles a statement before it answers.
    pub reply_timeout: Duration,
    /// How long [`Operation::wait`](crate::Operation::wait) lets a statement run before it cancels it.
    pub statement_timeout: Option<Duration>,
}

impl Config {
    /// The settings for a server that asks for no password.
    pub fn new(host: impl Into<String>, port: u16) -> Self {
        // Even a server with no authentication refuses an empty user or password.
        const ANONYMOUS: &str = "anonymous";
        Self {
            host: host.into(),
            port,
            user: ANONYMOUS.to_owned(),
            password: Password::new(ANONYMOUS),
            database: None,
            settings: BTreeMap::new(),
            connect_timeout: Duration::from_secs(30),
            reply_timeout: Duration::from_secs(600),
            statement_timeout: None,
        }
    }
}

/// A password that `Debug` does not show.
#[derive(Clone)]
pub struct Password(String);

impl Password {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub(crate) fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}
