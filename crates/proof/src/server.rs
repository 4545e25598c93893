use std::fs::File;
use std::time::Duration;
use std::{env, fmt, thread};

use anyhow::{Context, Result, anyhow};
use hivesmith_engine::{Choice, Engine};

use crate::Database;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Server {
    Hive4,
    Hive3,
    Hive2,
    Spark,
}

impl Server {
    pub const ALL: [Self; 4] = [Self::Hive4, Self::Hive3, Self::Hive2, Self::Spark];

    /// The setting that makes scripts for it.
    pub fn engine(self) -> Engine {
        match self {
            Self::Hive4 => Engine::Hive4,
            Self::Hive3 => Engine::Hive3,
            Self::Hive2 => Engine::Hive2,
            Self::Spark => Engine::Spark,
        }
    }

    pub fn name(self) -> &'static str {
        self.engine().name()
    }

    /// How to reach it, from `HIVESMITH_HIVE4=HOST:PORT` and its like.
    pub fn config(self) -> Result<hs2::Config> {
        let variable = format!("HIVESMITH_{}", self.name().to_uppercase());
        let address = setting(&variable)?;
        let (host, port) = address
            .rsplit_once(':')
            .and_then(|(host, port)| Some((host, port.parse().ok()?)))
            .with_context(|| format!("{variable} must be HOST:PORT, not {address}"))?;
        let mut config = hs2::Config::new(host, port);
        config.statement_timeout = Some(Duration::from_secs(300));
        Ok(config)
    }

    /// Waits until no other test, in any process, has a statement running here. Jobs that run inside
    /// Hive's own process share their notion of the current input file, and two at once fail.
    pub(crate) fn take_turn(self) -> Result<Option<File>> {
        if self == Self::Spark {
            return Ok(None);
        }
        let turn = File::create(env::temp_dir().join(format!("hivesmith-proof-{self}.lock")))?;
        turn.lock()?;
        Ok(Some(turn))
    }
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

pub(crate) const HOW_TO_RUN: &str = "these tests need real servers: run them with `./dev test`";

pub(crate) fn setting(variable: &str) -> Result<String> {
    env::var(variable).map_err(|_| anyhow!("{variable} is not set; {HOW_TO_RUN}"))
}

/// Runs `test` on all four servers at once, each time in a new database.
#[track_caller]
pub fn on_every_server(test: impl Fn(&Database) -> Result<()> + Sync) {
    on_servers(&Server::ALL, test);
}

/// Runs `test` on `servers` at once, and then panics with the failure of each one that failed.
#[track_caller]
pub fn on_servers(servers: &[Server], test: impl Fn(&Database) -> Result<()> + Sync) {
    let test = &test;
    let failures: Vec<String> = thread::scope(|scope| {
        let start = |server: &Server| {
            let server = *server;
            let thread = thread::Builder::new().name(server.to_string());
            thread.spawn_scoped(scope, move || test(&Database::create(server)?)).expect("a thread")
        };
        let runs: Vec<_> = servers.iter().map(start).collect();
        let outcomes = runs.into_iter().map(|run| run.join().unwrap_or_else(|_| Err(anyhow!("panicked"))));
        let failures =
            servers.iter().zip(outcomes).filter_map(|(server, outcome)| Some((server, outcome.err()?)));
        failures.map(|(server, error)| format!("on {server}: {error:#}")).collect()
    });
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n\n"));
}
