mod guard;
mod site;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use axum::http::{StatusCode, Uri};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::get;
use axum::{Json, Router};
pub use site::Site;

use crate::api::{Health, TOKEN_FRAGMENT};

/// A proxy that listens on loopback, and answers once it is run.
pub struct Proxy {
    listener: TcpListener,
    address: SocketAddr,
    token: Arc<str>,
    site: Site,
}

impl Proxy {
    /// Port 0 takes any free one.
    pub fn bind(port: u16, site: Site) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { address: listener.local_addr()?, listener, token: guard::random_name()?.into(), site })
    }

    /// The address of the page, with the token that lets it use the API.
    pub fn url(&self) -> String {
        format!("http://{}/{TOKEN_FRAGMENT}{}", self.address, self.token)
    }

    /// Serves until the process ends.
    pub fn run(self) -> io::Result<()> {
        let site = Arc::new(self.site);
        let api = Router::new()
            .fallback((StatusCode::NOT_FOUND, "There is no such call.\n"))
            .layer(from_fn_with_state(self.token, guard::require_token))
            .route("/health", get(health));
        let router = Router::new()
            .nest("/api", api)
            .fallback_service(get(async move |address: Uri| site.respond(address.path())))
            .layer(from_fn(guard::refuse_other_sites));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime
            .block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await })
    }
}

async fn health() -> Json<Health> {
    Json(Health { status: "ok".to_owned(), version: env!("CARGO_PKG_VERSION").to_owned() })
}
