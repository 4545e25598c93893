//! The sessions that the proxy holds for the page. A server ends a session when its socket closes.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use hs2::{Config, Filter, Info, Session, escape_pattern};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::statement::Running;
use super::{Limits, guard, lock};
use crate::api::{Entry, Failure, FailureKind, Listing, OpenSession, Server, SessionInfo};

const STATEMENTS_PER_SESSION: usize = 8;
/// A statement that makes a table must end before the one that drops it starts.
const WAIT_FOR_CANCELLED: Duration = Duration::from_secs(60);

pub struct Sessions {
    servers: Vec<Config>,
    idle_timeout: Duration,
    room: Arc<Semaphore>,
    open: Mutex<BTreeMap<String, Arc<Held>>>,
}

pub struct Held {
    // Before the session, so that they are freed on the server while it is still open.
    statements: Mutex<BTreeMap<u32, Arc<Running>>>,
    session: Session,
    on_close: Vec<String>,
    next_statement: AtomicU32,
    calls: AtomicU32,
    last_used: Mutex<Instant>,
    _room: OwnedSemaphorePermit,
}

impl Sessions {
    pub fn new(servers: Vec<Config>, limits: Limits) -> Self {
        let room = Arc::new(Semaphore::new(limits.sessions.into()));
        Self { servers, idle_timeout: limits.idle_timeout, room, open: Mutex::default() }
    }

    pub fn servers(&self) -> Vec<Server> {
        let name = |config: &Config| {
            format!("{}/{}", config.address(), config.database.as_deref().unwrap_or("default"))
        };
        self.servers.iter().map(|config| Server { name: name(config) }).collect()
    }

    pub fn open(&self, request: OpenSession) -> Result<SessionInfo, Failure> {
        let config = self.servers.get(request.server);
        let config = config
            .ok_or_else(|| Failure::new(FailureKind::NotFound, "no such server was named with --hive"))?;
        let full = "too many sessions are open. Close a tab, or raise --max-sessions";
        let room =
            self.room.clone().try_acquire_owned().map_err(|_| Failure::new(FailureKind::Busy, full))?;
        let id = guard::random_name().map_err(|error| Failure::new(FailureKind::Busy, error.to_string()))?;
        let session = Session::open(config)?;
        let info =
            SessionInfo { id, product: session.info(Info::Product)?, version: session.info(Info::Version)? };
        let (statements, last_used) = (Mutex::default(), Mutex::new(Instant::now()));
        let held = Held {
            statements,
            session,
            on_close: request.on_close,
            next_statement: AtomicU32::new(1),
            calls: AtomicU32::new(0),
            last_used,
            _room: room,
        };
        lock(&self.open).insert(info.id.clone(), Arc::new(held));
        Ok(info)
    }

    /// A session is not idle while a call is at work in it.
    pub fn with<T>(
        &self,
        id: &str,
        work: impl FnOnce(&Arc<Held>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let held = lock(&self.open).get(id).cloned();
        let held = held.ok_or_else(|| {
            Failure::new(FailureKind::SessionLost, "the session was closed after being idle")
        })?;
        held.calls.fetch_add(1, Ordering::Relaxed);
        let outcome = work(&held);
        *lock(&held.last_used) = Instant::now();
        held.calls.fetch_sub(1, Ordering::Relaxed);
        outcome
    }

    /// Gives those of its closing statements that could not be run.
    pub fn close(&self, id: &str) -> Vec<String> {
        let Some(held) = lock(&self.open).remove(id) else { return Vec::new() };
        let statements = std::mem::take(&mut *lock(&held.statements));
        statements.values().for_each(|statement| statement.stop());
        if !held.on_close.is_empty() {
            statements.values().for_each(|statement| _ = statement.wait(WAIT_FOR_CANCELLED));
        }
        drop(statements);
        held.session.execute_regardless(&held.on_close)
    }

    /// A statement that still runs, with no page asking after it, does not keep its session open.
    pub fn close_idle(&self) {
        let is_idle = |held: &Arc<Held>| {
            held.calls.load(Ordering::Relaxed) == 0 && lock(&held.last_used).elapsed() >= self.idle_timeout
        };
        self.close_those(is_idle);
    }

    pub fn close_all(&self) {
        self.close_those(|_| true);
    }

    fn close_those(&self, is_chosen: impl Fn(&Arc<Held>) -> bool) {
        let ids: Vec<String> =
            lock(&self.open).iter().filter(|(_, held)| is_chosen(held)).map(|(id, _)| id.clone()).collect();
        thread::scope(|scope| ids.iter().for_each(|id| _ = scope.spawn(|| self.close(id))));
    }
}

impl Held {
    pub fn start(self: &Arc<Self>, sql: String) -> Result<u32, Failure> {
        let mut statements = lock(&self.statements);
        if statements.len() >= STATEMENTS_PER_SESSION {
            return Err(Failure::new(FailureKind::Busy, "too many statements are open in this session"));
        }
        let (number, running) =
            (self.next_statement.fetch_add(1, Ordering::Relaxed), Arc::new(Running::default()));
        statements.insert(number, running.clone());
        let held = self.clone();
        thread::spawn(move || running.run(&held.session, sql));
        Ok(number)
    }

    pub fn statement(&self, number: u32) -> Result<Arc<Running>, Failure> {
        let found = lock(&self.statements).get(&number).cloned();
        found.ok_or_else(|| Failure::new(FailureKind::NotFound, "the statement is closed"))
    }

    pub fn close_statement(&self, number: u32) {
        let removed = lock(&self.statements).remove(&number);
        if let Some(statement) = removed {
            statement.stop();
        }
    }

    /// Names are sent as patterns, which match more than themselves, so the answers are sifted again.
    pub fn list(&self, Listing { database, table }: Listing) -> Result<Vec<Entry>, Failure> {
        let Some(database) = database else {
            let names = self.session.schemas(&Filter::default())?;
            return Ok(names.into_iter().map(|name| Entry { name, kind: "DATABASE".to_owned() }).collect());
        };
        let filter = Filter::default().schema(escape_pattern(&database));
        let Some(table) = table else {
            let tables = self.session.tables(&filter)?.into_iter().filter(|it| it.schema == database);
            return Ok(tables.map(|it| Entry { name: it.name, kind: it.kind }).collect());
        };
        let columns = self.session.columns(&filter.name(escape_pattern(&table)))?.into_iter();
        let own = columns.filter(|it| it.schema == database && it.table == table);
        Ok(own.map(|it| Entry { name: it.name, kind: it.type_name }).collect())
    }
}
