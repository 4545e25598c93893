use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fmt};

/// Even a server with no authentication refuses an empty user or password.
const ANONYMOUS: &str = "anonymous";

/// Where a server is, who logs in, and how long to wait for it. [`Config::from_url`] reads a JDBC URL.
#[derive(Clone)]
#[non_exhaustive]
pub struct Config {
    pub host: String,
    pub port: u16,
    pub authentication: Authentication,
    /// By default, the login name of this process's user.
    pub user: String,
    pub password: Option<Password>,
    /// The SASL identity to act as, if not the one that logs in.
    pub authorization_id: Option<String>,
    /// The user to impersonate, where the server's proxy rules allow it.
    pub proxy_user: Option<String>,
    /// Calls go by HTTP if this is set, and straight over a socket if not.
    pub http: Option<Http>,
    pub tls: Option<Tls>,
    pub protocol: Protocol,
    /// The database that the session starts in, if not the server's default.
    pub database: Option<String>,
    /// Settings for the whole session, as `SET` would make them.
    pub settings: BTreeMap<String, String>,
    /// Values for `${name}` in statements.
    pub variables: BTreeMap<String, String>,
    /// The rows to ask for in one call. Hive sends no more than 10,000 unless it is set to.
    pub fetch_size: u32,
    /// How long connecting, and then each step of logging in, may take.
    pub connect_timeout: Duration,
    /// How long one call may take. Hive compiles a statement before it answers.
    pub reply_timeout: Duration,
    /// How long [`Operation::wait`](crate::Operation::wait) lets a statement run before it cancels it.
    pub statement_timeout: Option<Duration>,
}

impl Config {
    /// The settings for a server in its default mode, which asks for no password.
    pub fn new(host: impl Into<String>, port: u16) -> Self {
        let login_name = env::var("USER").or_else(|_| env::var("USERNAME")).ok();
        Self {
            host: host.into(),
            port,
            authentication: Authentication::Plain,
            user: login_name.filter(|name| !name.is_empty()).unwrap_or_else(|| ANONYMOUS.to_owned()),
            password: None,
            authorization_id: None,
            proxy_user: None,
            http: None,
            tls: None,
            protocol: Protocol::Binary,
            database: None,
            settings: BTreeMap::new(),
            variables: BTreeMap::new(),
            fetch_size: 10_000,
            connect_timeout: Duration::from_secs(30),
            reply_timeout: Duration::from_secs(600),
            statement_timeout: None,
        }
    }

    /// `host:port`, which is safe to show.
    pub fn address(&self) -> String {
        let Self { host, port, .. } = self;
        if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
    }

    pub(crate) fn password_to_send(&self) -> &str {
        self.password.as_ref().map(Password::expose).filter(|text| !text.is_empty()).unwrap_or(ANONYMOUS)
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::new("localhost", 10000)
    }
}

/// Settings and variables often hold keys to storage, so only their names are shown.
impl fmt::Debug for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Config")
            .field("address", &self.address())
            .field("authentication", &self.authentication)
            .field("user", &self.user)
            .field("http", &self.http)
            .field("tls", &self.tls)
            .field("database", &self.database)
            .field("settings", &self.settings.keys())
            .field("variables", &self.variables.keys())
            .finish_non_exhaustive()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Authentication {
    /// A user and password, for a server whose authentication is `NONE`, `LDAP`, `PAM` or `CUSTOM`.
    Plain,
    NoSasl,
    /// The ticket that `kinit` left in the user's cache. The system's MIT Kerberos library is loaded
    /// at the first such login, so building needs no headers.
    Kerberos {
        /// The server's own name, such as `hive/_HOST@EXAMPLE.COM`. `_HOST` stands for [`Config::host`].
        principal: String,
        /// The least that will do. The strongest that the server offers is taken.
        protection: Protection,
    },
}

/// What Kerberos does for each message after the login. HTTP has none of it, and relies on TLS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Protection {
    /// `auth`
    #[default]
    None,
    /// `auth-int`
    Integrity,
    /// `auth-conf`
    Privacy,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Http {
    pub path: String,
    pub headers: BTreeMap<String, Password>,
    /// Cookies to send from the start.
    pub cookies: BTreeMap<String, Password>,
    /// Whether the server's cookies are sent back in place of the credentials.
    pub cookie_login: bool,
}

impl Default for Http {
    fn default() -> Self {
        Self {
            path: "cliservice".into(),
            headers: BTreeMap::new(),
            cookies: BTreeMap::new(),
            cookie_login: true,
        }
    }
}

/// The server's certificate and name are always checked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tls {
    /// A PEM file of the certificates to trust, in place of the system's.
    pub trusted: Option<PathBuf>,
}

/// Thrift's encoding. Hive, Spark, Impala and Kyuubi all take only the binary one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Binary,
    Compact,
}

/// A secret that `Debug` does not show.
#[derive(Clone, PartialEq, Eq)]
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
