//! The page's side of the proxy. Without the proxy's token in its address, the page makes no call at all.

pub mod api;
mod console;
mod job;
mod remote;
mod results;

use std::rc::Rc;

use hivesmith_engine::Engine;
use hivesmith_proxy::api::{Entry, Failure, FailureKind, Listing, Server, SessionInfo};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

pub use console::{Console, Step};
pub use job::Job;
use remote::Remote;
pub use results::{PAGE_ROWS, Results};

/// What the live panels share. The page provides it as context.
#[derive(Clone, Copy)]
pub struct Live {
    pub proxy: RwSignal<Proxy>,
    /// A place in the list of servers.
    pub server: RwSignal<usize>,
    /// The session for the catalog, which no statement of the user's holds up.
    browsing: StoredValue<Option<Rc<Remote>>, LocalStorage>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Proxy {
    Absent,
    Failed(String),
    Ready(Vec<Server>),
}

impl Live {
    pub fn start() -> Live {
        let live = Live {
            proxy: RwSignal::new(Proxy::Absent),
            server: RwSignal::new(0),
            browsing: StoredValue::new_local(None),
        };
        live.connect();
        // A restarted proxy prints the same address with a new token, and opening that reloads nothing.
        let listeners = [
            window_event_listener(ev::hashchange, move |_| live.connect()),
            window_event_listener(ev::pagehide, |_| remote::close_all()),
        ];
        on_cleanup(move || listeners.into_iter().for_each(|listener| listener.remove()));
        live
    }

    pub fn connect(self) {
        if api::has_token() {
            spawn_local(async move {
                let servers = api::call("GET", "servers", None).await;
                self.proxy.set(servers.map_or_else(|failure| Proxy::Failed(failure.message), Proxy::Ready));
            });
        }
    }

    /// Listing changes nothing, so one that finds its session gone is tried again in a new one.
    pub async fn list(self, listing: &Listing) -> Result<Vec<Entry>, Failure> {
        match self.browsing().await?.list(listing).await {
            Err(failure) if failure.kind == FailureKind::SessionLost => {
                self.browsing.set_value(None);
                self.browsing().await?.list(listing).await
            }
            outcome => outcome,
        }
    }

    pub async fn engine(self) -> Result<Engine, String> {
        let remote = self.browsing().await.map_err(|failure| failure.message)?;
        let SessionInfo { product, version, .. } = &remote.info;
        Engine::of_server(product, version)
            .ok_or_else(|| format!("{product} {version} is no engine that Hivesmith knows"))
    }

    async fn browsing(self) -> Result<Rc<Remote>, Failure> {
        Remote::kept_in(self.browsing, self.server.get_untracked()).await
    }
}
