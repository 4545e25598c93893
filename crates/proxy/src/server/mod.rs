mod guard;
mod routes;
mod sessions;
mod site;
mod statement;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, thread};

use axum::Router;
use axum::http::Uri;
use axum::middleware::from_fn;
use axum::routing::get;
pub(crate) use guard::random_name;
pub(crate) use routes::blocking;
use sessions::Sessions;
pub use site::Site;

use crate::api::TOKEN_FRAGMENT;
use crate::bigquery::BigQuery;

const IDLE_CHECK_PERIOD: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// A tab of the page holds up to three.
    pub sessions: u16,
    /// How long a session stays open with no call from the page.
    pub idle_timeout: Duration,
}

/// A proxy that listens on loopback, and answers once it is run.
pub struct Proxy {
    listener: TcpListener,
    address: SocketAddr,
    token: Arc<str>,
    site: Site,
    sessions: Arc<Sessions>,
    bigquery: Option<Arc<BigQuery>>,
}

impl Proxy {
    /// Port 0 takes any free one. It will connect to `servers`, and to nothing else.
    pub fn bind(port: u16, site: Site, servers: Vec<hs2::Config>, limits: Limits) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let (address, token) = (listener.local_addr()?, guard::random_name()?.into());
        Ok(Self {
            listener,
            address,
            token,
            site,
            sessions: Arc::new(Sessions::new(servers, limits)),
            bigquery: None,
        })
    }

    pub fn with_bigquery(self, bigquery: Option<BigQuery>) -> Self {
        Self { bigquery: bigquery.map(Arc::new), ..self }
    }

    /// What to call before the process ends, so that statements are cancelled and scratch tables removed.
    pub fn closer(&self) -> impl FnOnce() + Send + use<> {
        let sessions = self.sessions.clone();
        move || sessions.close_all()
    }

    /// The address of the page, with the token that lets it use the API.
    pub fn url(&self) -> String {
        format!("http://{}/{TOKEN_FRAGMENT}{}", self.address, self.token)
    }

    /// Serves until the process ends.
    pub fn run(self) -> io::Result<()> {
        let site = Arc::new(self.site);
        let sessions = self.sessions.clone();
        thread::spawn(move || {
            loop {
                thread::sleep(IDLE_CHECK_PERIOD);
                sessions.close_idle();
            }
        });
        let router = Router::new()
            .nest("/api", routes::api(self.sessions, self.bigquery, self.token))
            .fallback_service(get(async move |address: Uri| site.respond(address.path())))
            .layer(from_fn(guard::refuse_other_sites));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime
            .block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await })
    }
}

/// What these locks hold stays sound if a thread panics, and the other sessions must go on.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
