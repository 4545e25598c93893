//! `hivesmith sql`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Args;
use hivesmith_engine::wording::counted;
use hs2::{Info, Operation, Outcome, Session, Statement};

use crate::cluster::{self, EXIT_CANCELLED, LoginOptions};
use crate::output;
use crate::results::{self, Nested, OutputFormat};

const EXIT_STATEMENT_FAILED: u8 = 1;

/// Run SQL on a HiveServer2, and print the rows
///
/// A script is split as beeline splits it, and stops at the first failure. Ctrl-C cancels the statement on the
/// server. The exit code is 1 if a statement fails, and 2 if none could be sent.
#[derive(Args)]
pub struct Sql {
    /// Such as jdbc:hive2://localhost:10000/default
    #[arg(value_name = "JDBC_URL")]
    url: String,

    /// Run these statements. With neither -e nor -f, they come from standard input
    #[arg(short = 'e', long = "execute", value_name = "STATEMENT", allow_hyphen_values = true)]
    statements: Vec<String>,

    /// Run this script, after any -e
    #[arg(short = 'f', long = "file", value_name = "FILE")]
    files: Vec<PathBuf>,

    #[arg(long, value_enum, default_value = "table")]
    output_format: OutputFormat,

    /// Print each statement's log to stderr as it runs
    #[arg(long, short)]
    verbose: bool,

    /// Print all that the server says of an error, with its stack trace
    #[arg(long)]
    trace: bool,

    #[command(flatten)]
    login: LoginOptions,
}

impl Sql {
    pub fn run(self) -> Result<ExitCode> {
        let config = self.login.config(&self.url)?;
        let statements = self.read_statements()?;
        let session = Session::open(&config).inspect_err(|error| self.say_trace(error))?;
        let is_spark =
            self.output_format == OutputFormat::Json && session.info(Info::Product)?.contains("Spark");
        let nested = if is_spark { Nested::Ambiguous } else { Nested::Escaped };
        let canceller = hs2::Canceller::default();
        cluster::cancel_with_interrupt(&canceller)?;
        for (index, text) in statements.iter().enumerate() {
            let Err(error) = self.run_one(&session, Statement::new(text).cancelled_by(&canceller), nested)
            else {
                continue;
            };
            if is_broken_pipe(&error) && index + 1 == statements.len() {
                // The reader, such as head, has all that it wants.
                break;
            }
            error.downcast_ref().into_iter().for_each(|error| self.say_trace(error));
            let opening: String = text
                .lines()
                .next()
                .unwrap_or_default()
                .chars()
                .take_while(|c| !"='\"".contains(*c))
                .take(60)
                .collect();
            output::say(format_args!("error: statement {} ({}): {error:#}", index + 1, opening.trim_end()));
            return Ok(ExitCode::from(if canceller.is_cancelled() {
                EXIT_CANCELLED
            } else {
                EXIT_STATEMENT_FAILED
            }));
        }
        Ok(ExitCode::SUCCESS)
    }

    fn read_statements(&self) -> Result<Vec<String>> {
        let mut scripts = self.statements.clone();
        for file in &self.files {
            scripts.push(read_script(file)?);
        }
        if scripts.is_empty() {
            scripts.push(read_script(Path::new("-"))?);
        }
        let statements: Vec<String> = scripts.iter().flat_map(|script| hs2::split_script(script)).collect();
        ensure!(!statements.is_empty(), "there is no statement to run");
        Ok(statements)
    }

    fn run_one(&self, session: &Session, statement: Statement, nested: Nested) -> Result<()> {
        let mut operation = session.submit(statement)?;
        if self.verbose {
            output::say("The server accepted the statement.");
            let ended = operation.watch(say_log);
            ended.and(say_log(&mut operation))?;
        }
        match operation.finish()? {
            Outcome::Rows(rows) => {
                let count =
                    output::write(None, |out| results::write(*rows, self.output_format, nested, out))?;
                if self.output_format == OutputFormat::Table {
                    output::say(counted(count, "row"));
                }
            }
            Outcome::Done { modified_rows: Some(count @ 1..) } => {
                output::say(format_args!("{} changed", counted(count, "row")))
            }
            Outcome::Done { .. } => {}
        }
        Ok(())
    }

    fn say_trace(&self, error: &hs2::Error) {
        if let Some(trace) = error.trace().filter(|_| self.trace) {
            output::say(trace.replace('\t', "    "));
        }
    }
}

fn say_log(operation: &mut Operation) -> hs2::Result<()> {
    operation.logs()?.iter().for_each(|line| output::say(line.replace('\t', "    ")));
    Ok(())
}

fn read_script(path: &Path) -> Result<String> {
    if path != Path::new("-") {
        return std::fs::read_to_string(path).with_context(|| path.display().to_string());
    }
    if io::stdin().is_terminal() {
        output::say("Type the statements, then Ctrl-D.");
    }
    io::read_to_string(io::stdin()).context("standard input")
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let from_csv = error.downcast_ref().and_then(|error: &csv::Error| match error.kind() {
        csv::ErrorKind::Io(cause) => Some(cause),
        _ => None,
    });
    from_csv
        .or(error.downcast_ref())
        .is_some_and(|cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe)
}
