//! A session and its statements, as the proxy holds them. Dropping either closes it there.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hivesmith_proxy::api::{
    Entry, Failure, FailureKind, Fetch, Listing, OpenSession, Page, SessionInfo, Sql, Status,
};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::api::{self, call, json};

thread_local! {
    /// A tab that closes drops nothing.
    static OPEN_SESSIONS: RefCell<Vec<String>> = RefCell::default();
}

pub fn close_all() {
    OPEN_SESSIONS.take().iter().for_each(|path| api::delete(path));
}

pub struct Remote {
    pub info: SessionInfo,
    server: usize,
    path: String,
}

impl Remote {
    pub async fn open(server: usize, on_close: Vec<String>) -> Result<Remote, Failure> {
        let info: SessionInfo = call("POST", "sessions", json(&OpenSession { server, on_close })).await?;
        let path = format!("sessions/{}", info.id);
        OPEN_SESSIONS.with_borrow_mut(|open| open.push(path.clone()));
        Ok(Remote { info, server, path })
    }

    /// The session in `slot`, which is opened if there is none for this server.
    pub async fn kept_in(
        slot: StoredValue<Option<Rc<Remote>>, LocalStorage>,
        server: usize,
    ) -> Result<Rc<Remote>, Failure> {
        if let Some(remote) = slot.get_value().filter(|remote| remote.server == server) {
            return Ok(remote);
        }
        let remote = Rc::new(Remote::open(server, Vec::new()).await?);
        slot.set_value(Some(remote.clone()));
        Ok(remote)
    }

    pub async fn list(&self, listing: &Listing) -> Result<Vec<Entry>, Failure> {
        call("POST", &format!("{}/catalog", self.path), json(listing)).await
    }

    /// Runs a statement to its end. `observe` sees each status on the way.
    pub async fn run(
        &self,
        sql: &str,
        brake: &Brake,
        observe: &dyn Fn(&Status),
    ) -> Result<(Statement, Status), Failure> {
        brake.check()?;
        let path = format!("{}/statements", self.path);
        let number: u32 = call("POST", &path, json(&Sql { sql: sql.to_owned() })).await?;
        let statement = Statement(format!("{path}/{number}"));
        brake.statement.replace(Some(statement.0.clone()));
        if brake.is_pulled.get() {
            brake.pull();
        }
        loop {
            let mut status: Status = call("GET", &statement.0, None).await?;
            observe(&status);
            if status.is_finished {
                return status.failure.take().map_or(Ok((statement, status)), Err);
            }
        }
    }

    /// Gives those of its closing statements that could not be run.
    pub async fn close(self) -> Result<Vec<String>, Failure> {
        self.forget();
        call("DELETE", &self.path, None).await
    }

    /// False if it was closed already.
    fn forget(&self) -> bool {
        OPEN_SESSIONS.with_borrow_mut(|open| {
            open.iter().position(|path| *path == self.path).map(|index| open.remove(index)).is_some()
        })
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        if self.forget() {
            api::delete(&self.path);
        }
    }
}

pub struct Statement(String);

impl Statement {
    pub async fn fetch(&self, rows: u32, brake: &Brake) -> Result<Page, Failure> {
        brake.check()?;
        call("POST", &format!("{}/rows", self.0), json(&Fetch { rows })).await
    }
}

impl Drop for Statement {
    fn drop(&mut self) {
        api::delete(&self.0);
    }
}

/// Cancels the statement that is running, and holds back whatever would follow it.
#[derive(Default)]
pub struct Brake {
    is_pulled: Cell<bool>,
    statement: RefCell<Option<String>>,
}

impl Brake {
    pub fn pull(&self) {
        self.is_pulled.set(true);
        if let Some(path) = self.statement.take() {
            // The statement's own status tells how it went.
            spawn_local(async move { _ = call::<()>("POST", &format!("{path}/cancel"), None).await });
        }
    }

    fn check(&self) -> Result<(), Failure> {
        if self.is_pulled.get() {
            Err(Failure::new(FailureKind::Cancelled, "it was cancelled"))
        } else {
            Ok(())
        }
    }
}
