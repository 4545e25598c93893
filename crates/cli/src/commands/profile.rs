//! `hivesmith profile`.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use hivesmith_engine::cluster::{Fault, Profiling, Scratch, Task};
use hivesmith_engine::wording::counted;
use hivesmith_engine::{Engine, Path, ReadOptions};

use crate::cluster::{EXIT_CANCELLED, LoginOptions};
use crate::live::Live;
use crate::options::choice;
use crate::{inputs, output, reading};

/// Print a small profile of JSON files, which ddl, migrate and check take in place of the files
///
/// Profiles merge: give several, or join them with cat. With --hive the data stays on the cluster, and the engine's
/// own tasks profile it.
#[derive(Args)]
#[command(group(ArgGroup::new("source").required(true).args(["inputs", "hive", "script", "task"])))]
pub struct Profile {
    /// Files, folders or other profiles, or - for standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Take the records from this path in each document
    #[arg(long, value_name = "PATH")]
    records: Option<Path>,

    /// Keep the first values at each path. Without it, a profile holds only keys, counts and ranges
    #[arg(long)]
    samples: bool,

    /// Write to this file and not to stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Profile the files at --location on this server
    #[arg(long, value_name = "JDBC_URL", requires = "location")]
    hive: Option<String>,

    /// Print a script for this engine that profiles the files at --location, to run yourself
    #[arg(long, value_name = "ENGINE", requires = "location", value_parser = choice::<Engine>())]
    script: Option<Engine>,

    /// The folder of the files, as the engine sees it
    #[arg(short, long, value_name = "URI", conflicts_with = "inputs")]
    location: Option<String>,

    /// Where the server finds this program, such as hdfs:///tools/hivesmith [default: where it is here]
    #[arg(long, value_name = "URI", requires = "location")]
    program: Option<String>,

    /// Stream the lines through this client, which is also done if the server runs no program
    #[arg(long, requires = "hive", conflicts_with = "program")]
    stream: bool,

    /// Work in this database, which must exist [default: a new one]
    #[arg(long, value_name = "NAME", requires = "location")]
    scratch_database: Option<String>,

    #[command(flatten)]
    login: LoginOptions,

    /// What the engine's tasks call.
    #[arg(long, hide = true)]
    task: Option<String>,
}

impl Profile {
    pub fn run(self) -> Result<ExitCode> {
        let text = match (&self.task, &self.hive, self.script) {
            (Some(task), ..) => {
                Task::from_argument(task)?.run(&mut BufReader::with_capacity(1 << 20, io::stdin()))?
            }
            (_, _, Some(engine)) => self.profiling(engine)?.script()?,
            (_, Some(url), _) => match self.on_cluster(url)? {
                Some(text) => text,
                None => return Ok(ExitCode::from(EXIT_CANCELLED)),
            },
            _ => self.of_files()?,
        };
        output::write(self.output.as_deref(), |out| Ok(out.write_all(text.as_bytes())?))?;
        Ok(ExitCode::SUCCESS)
    }

    fn read_options(&self) -> ReadOptions {
        ReadOptions { records: self.records.clone(), ..ReadOptions::default() }
    }

    fn of_files(&self) -> Result<String> {
        let inputs = inputs::find(&self.inputs)?;
        self.output.iter().try_for_each(|output| output::refuse_to_overwrite_input(output, &inputs))?;
        let (profile, findings) =
            reading::survey(&inputs, &self.read_options())?.into_profile(&self.read_options())?;
        output::say_findings(&findings);
        Ok(profile.to_text(self.samples))
    }

    fn profiling(&self, engine: Engine) -> Result<Profiling> {
        ensure!(
            engine != Engine::Athena,
            "Athena runs no programs. Run hivesmith profile on a machine near the files"
        );
        let here = std::env::current_exe().context("cannot find this program")?.display().to_string();
        let program = (!self.stream).then(|| self.program.as_deref().unwrap_or(&here));
        let scratch =
            Scratch::new(engine, RandomState::new().hash_one(()), self.scratch_database.as_deref())?;
        let location = self.location.as_deref().unwrap_or_default();
        Ok(Profiling::new(location, program, &self.read_options(), self.samples, scratch)?)
    }

    /// There is none if the user cancelled.
    fn on_cluster(&self, url: &str) -> Result<Option<String>> {
        let live = Live::open(self.login.config(url)?)?;
        let profiling = self.profiling(live.engine)?;
        let scan = async |task: &Task, rows: String| {
            task.run(&mut rows.as_bytes()).map_err(|error| Fault::Refused(error.to_string()))
        };
        let Some(profiled) = live.carry_out(profiling.run(&live, scan), &profiling.clean_up())? else {
            return Ok(None);
        };
        match profiled.refusal {
            Some(why) => output::say(format_args!(
                "The server ran no program, so the lines were streamed. It said: {why}"
            )),
            None if profiled.tasks > 0 => {
                output::say(format_args!("Merged the profiles of {}.", counted(profiled.tasks, "task")))
            }
            None => {}
        }
        Ok(Some(profiled.text))
    }
}
