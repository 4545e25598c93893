//! One request to BigQuery: its address, its credentials, and when it is tried again.

use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};
use gcp_auth::TokenProvider;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio::sync::OnceCell;
use ureq::Agent;
use ureq::http::{Method, Request, Uri, header};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::api::About;
use crate::api::{Failure, FailureKind};

const GOOGLE: &str = "https://bigquery.googleapis.com";
const SCOPE: &str = "https://www.googleapis.com/auth/bigquery";
const RETRIES: usize = 4;
const MOST_REPLY_BYTES: u64 = 64 << 20;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// The reasons for which BigQuery's manual says to send the same request again.
const PASSING: [&str; 4] = ["backendError", "internalError", "badGateway", "rateLimitExceeded"];

/// The address of an emulator, which is on loopback.
#[derive(Clone, Debug)]
pub struct Endpoint(String);

impl FromStr for Endpoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let usage = "an emulator's address is on loopback, such as http://127.0.0.1:9050";
        let uri: Uri = text.trim().parse().or(Err(usage))?;
        let (host, authority) = uri.host().zip(uri.authority()).ok_or(usage)?;
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        let is_loopback = host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|it| it.is_loopback());
        let is_plain =
            uri.scheme_str() == Some("http") && !authority.as_str().contains('@') && uri.query().is_none();
        let root = uri.path().trim_end_matches('/').trim_end_matches("/bigquery/v2");
        if is_loopback && is_plain { Ok(Self(format!("http://{authority}{root}"))) } else { Err(usage) }
    }
}

pub struct BigQuery {
    root: String,
    project: Option<String>,
    /// An emulator gets none, and none is looked up for it.
    credentials: Option<Credentials>,
    agent: Agent,
    pub(super) first_delay: Duration,
}

/// Application Default Credentials. They are looked up at the first request.
struct Credentials {
    provider: OnceCell<Arc<dyn TokenProvider>>,
    runtime: Runtime,
}

pub(super) struct Call<'a> {
    pub method: Method,
    /// From the root of the host, with its query.
    pub path: String,
    pub headers: Vec<(header::HeaderName, &'a str)>,
    pub body: &'a [u8],
}

/// What BigQuery, or the way to it, said was wrong.
#[derive(Debug, Default)]
pub(super) struct Fault {
    /// None if no reply came.
    pub status: Option<u16>,
    pub reason: String,
    pub message: String,
}

impl BigQuery {
    /// With no endpoint it is Google's service. `project` pays for jobs.
    pub fn new(project: Option<String>, endpoint: Option<Endpoint>) -> std::io::Result<Self> {
        // A redirect would take the token elsewhere.
        let settings = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(15)))
            .timeout_recv_response(Some(Duration::from_secs(120)))
            .timeout_per_call(Some(Duration::from_secs(1800)));
        let (root, settings, credentials) = match endpoint {
            Some(Endpoint(root)) => (root, settings.proxy(None), None),
            None => {
                let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
                let credentials = Credentials { provider: OnceCell::new(), runtime };
                (GOOGLE.to_owned(), settings.tls_config(tls()), Some(credentials))
            }
        };
        Ok(Self {
            root,
            project,
            credentials,
            agent: settings.build().new_agent(),
            first_delay: Duration::from_secs(1),
        })
    }

    /// How long to wait before the first retry. Each further one waits twice as long.
    pub fn with_first_delay(self, first_delay: Duration) -> Self {
        Self { first_delay, ..self }
    }

    pub fn about(&self) -> About {
        About { project: self.project.clone(), is_emulator: self.credentials.is_none() }
    }

    pub(super) fn payer<'a>(&'a self, owner: &'a str) -> &'a str {
        self.project.as_deref().unwrap_or(owner)
    }

    pub(super) fn backoff(&self) -> ExponentialBuilder {
        ExponentialBuilder::new().with_min_delay(self.first_delay).with_max_times(RETRIES).with_jitter()
    }

    pub(super) fn get(&self, path: String) -> Result<Value, Fault> {
        self.send(&Call { method: Method::GET, path, headers: Vec::new(), body: &[] })
    }

    pub(super) fn post(&self, path: String, body: &Value) -> Result<Value, Fault> {
        let headers = vec![(header::CONTENT_TYPE, "application/json")];
        self.send(&Call { method: Method::POST, path, headers, body: body.to_string().as_bytes() })
    }

    /// Every call is safe to repeat: it reads, or it names what it makes, or it has an etag or a request ID.
    pub(super) fn send(&self, call: &Call) -> Result<Value, Fault> {
        let token = self.credentials.as_ref().map(Credentials::token).transpose()?;
        (|| self.send_once(call, token.as_deref())).retry(self.backoff()).when(Fault::is_passing).call()
    }

    fn send_once(&self, call: &Call, token: Option<&str>) -> Result<Value, Fault> {
        let mut request = Request::builder().method(&call.method).uri(format!("{}{}", self.root, call.path));
        for (name, value) in &call.headers {
            request = request.header(name, *value);
        }
        if let Some(token) = token {
            request = request.header(header::AUTHORIZATION, format!("Bearer {token}"));
        }
        let lost = |error: ureq::Error| Fault {
            message: format!("Cannot reach {}: {error}", self.root),
            ..Fault::default()
        };
        let reply = match call.body {
            [] => request.body(()).map(|request| self.agent.run(request)),
            body => request.body(body).map(|request| self.agent.run(request)),
        };
        let mut reply = reply.map_err(|error| Fault::own(error.to_string()))?.map_err(lost)?;
        let bytes = reply.body_mut().with_config().limit(MOST_REPLY_BYTES).read_to_vec().map_err(lost)?;
        let (status, json) = (reply.status(), serde_json::from_slice::<Value>(&bytes).unwrap_or_default());
        if status.is_success() && json.is_object() {
            return Ok(json);
        }
        let error = &json["error"];
        let message = error["message"]
            .as_str()
            .map_or(format!("The reply was {status}, and none of BigQuery's"), str::to_owned);
        Err(Fault { status: Some(status.as_u16()), reason: text(&error["errors"][0]["reason"]), message })
    }
}

impl Credentials {
    fn token(&self) -> Result<String, Fault> {
        let token = self.runtime.block_on(async {
            self.provider.get_or_try_init(gcp_auth::provider).await?.token(&[SCOPE]).await
        });
        token.map(|token| token.as_str().to_owned()).map_err(|error| {
            Fault::own(format!(
                "No credentials for BigQuery: {error}. Run gcloud auth application-default login"
            ))
        })
    }
}

fn tls() -> TlsConfig {
    let roots = rustls_native_certs::load_native_certs().certs;
    let roots = Vec::from_iter(roots.iter().map(|der| Certificate::from_der(der).to_owned()));
    let builder = TlsConfig::builder().root_certs(RootCerts::new_with_certs(&roots));
    builder.unversioned_rustls_crypto_provider(hs2::crypto_provider()).build()
}

impl Fault {
    /// One that the proxy found, and that no retry mends.
    pub fn own(message: impl Into<String>) -> Fault {
        Fault { status: Some(400), reason: String::new(), message: message.into() }
    }

    /// An entry of a job's or a query's `errors`.
    pub fn of_job(error: &Value) -> Fault {
        Fault { reason: text(&error["reason"]), ..Fault::own(text(&error["message"])) }
    }

    /// A status alone counts only where there is no reason: an exhausted quota can be a 429 too.
    fn is_passing(&self) -> bool {
        PASSING.contains(&self.reason.as_str())
            || self.reason.is_empty() && self.status.is_none_or(|status| status == 429 || status >= 500)
    }

    /// The job failed, and another may succeed.
    pub fn needs_new_job(&self) -> bool {
        ["jobBackendError", "jobInternalError", "jobRateLimitExceeded"].contains(&self.reason.as_str())
            || self.status == Some(400) && self.is_passing()
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Failure {
        let Fault { status, reason, message } = fault;
        let message = match status {
            Some(412) => "The table has changed since it was compared. Compare it again.".to_owned(),
            _ if reason.is_empty() => message,
            _ => format!("{message} ({reason})"),
        };
        Failure::new(if status == Some(404) { FailureKind::NotFound } else { FailureKind::Refused }, message)
    }
}

/// The path of a resource of a project. No name can add a step to it.
pub(super) fn path(project: &str, steps: &[&str]) -> Result<String, Fault> {
    let mut path = "/bigquery/v2/projects".to_owned();
    for step in [&project].into_iter().chain(steps) {
        if step.trim_matches('.').is_empty() {
            return Err(Fault::own("The project, the dataset or the table has no name."));
        }
        path += &format!("/{}", utf8_percent_encode(step, ESCAPED));
    }
    Ok(path)
}

/// Parameters without a value are left out.
pub(super) fn with_query(path: String, parameters: &[(&str, &str)]) -> String {
    let given = parameters.iter().filter(|(_, value)| !value.is_empty());
    let pairs =
        Vec::from_iter(given.map(|(key, value)| format!("{key}={}", utf8_percent_encode(value, ESCAPED))));
    if pairs.is_empty() { path } else { format!("{path}?{}", pairs.join("&")) }
}

/// Empty for a member that is absent or null.
pub(super) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// The API writes 64-bit numbers as strings.
pub(super) fn number(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}
