//! A session on which the engine's work on a cluster is carried out.

use anyhow::{Context, Result};
use hivesmith_engine::Engine;
use hivesmith_engine::cluster::{Cells, Cluster, Fault};
use hs2::{Canceller, Config, Info, Rows, Session, Statement};
use indicatif::ProgressBar;

use crate::{cluster, output};

/// A server that meets a bad record fails the whole batch, and those before it go uncompared.
const FETCH_SIZE: u32 = 1000;

pub struct Live {
    pub engine: Engine,
    /// The product and its version, as the server gives them.
    pub release: String,
    session: Session,
    canceller: Canceller,
    progress: ProgressBar,
}

impl Live {
    pub fn open(mut config: Config) -> Result<Live> {
        config.fetch_size = FETCH_SIZE;
        let session = Session::open(&config)?;
        let (product, version) = (session.info(Info::Product)?, session.info(Info::Version)?);
        let release = format!("{product} {version}");
        let engine = Engine::of_server(&product, &version)
            .with_context(|| format!("{release} is no engine that Hivesmith knows"))?;
        Ok(Live {
            engine,
            release,
            session,
            canceller: Canceller::default(),
            progress: ProgressBar::new_spinner(),
        })
    }

    /// Does the work and then cleans up, however the work ended. There is no result if the user cancelled.
    pub fn carry_out<T>(
        &self,
        work: impl Future<Output = Result<T, Fault>>,
        clean_up: &[String],
    ) -> Result<Option<T>> {
        cluster::cancel_with_interrupt(&self.canceller)?;
        let outcome = pollster::block_on(work);
        self.progress.finish_and_clear();
        for statement in self.session.execute_regardless(clean_up) {
            output::say(format_args!("warning: this could not be run, so run it yourself: {statement}"));
        }
        if outcome.is_err() && self.canceller.is_cancelled() { Ok(None) } else { Ok(Some(outcome?)) }
    }
}

impl Cluster for Live {
    type Rows = Rows;

    async fn execute(&self, statement: &str) -> Result<(), Fault> {
        self.session.execute(Statement::new(statement).cancelled_by(&self.canceller)).map_err(fault)
    }

    async fn query(&self, statement: &str) -> Result<Rows, Fault> {
        self.session.query(Statement::new(statement).cancelled_by(&self.canceller)).map_err(fault)
    }

    async fn fetch(&self, rows: &mut Rows) -> Result<Vec<Cells>, Fault> {
        let cells =
            |row: hs2::Row| row.iter().map(|value| (!value.is_null()).then(|| value.to_string())).collect();
        rows.take(FETCH_SIZE as usize).map(|row| row.map(cells).map_err(fault)).collect()
    }

    fn announce(&self, step: &str) {
        self.progress.set_message(step.to_owned());
    }
}

fn fault(error: hs2::Error) -> Fault {
    match error {
        hs2::Error::Server(error) => Fault::Refused(error.message),
        other => Fault::Stopped(other.to_string()),
    }
}
