//! The `hivesmith` command: arguments, files, threads and progress around the engine.

mod avro_options;
mod bigquery_options;
mod cluster;
mod commands;
mod converting;
mod ddl_options;
mod designing;
mod folder_options;
mod inputs;
mod live;
mod options;
mod output;
mod output_folder;
mod progress;
mod projects;
mod read_ahead;
mod reading;
mod results;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Hive DDL for JSON and Avro files, which the engine accepts and which reads every value back.
#[derive(Parser)]
#[command(name = "hivesmith", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Ddl(commands::ddl::Ddl),
    Convert(commands::convert::Convert),
    Check(commands::check::Check),
    Evolve(commands::evolve::Evolve),
    Migrate(commands::migrate::Migrate),
    Export(commands::export::Export),
    #[command(name = "bigquery")]
    BigQuery(commands::bigquery::BigQuery),
    Verify(commands::verify::Verify),
    Profile(commands::profile::Profile),
    Sql(commands::sql::Sql),
    Serde(commands::serde::Serde),
    Serve(commands::serve::Serve),
    Completions(commands::completions::Completions),
}

/// Bad usage or unreadable input. Clap exits with the same code.
const EXIT_REFUSED: u8 = 2;

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Ddl(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Evolve(command) => command.run(),
        Command::Migrate(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::BigQuery(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Profile(command) => command.run(),
        Command::Sql(command) => command.run(),
        Command::Serde(command) => command.run(),
        Command::Serve(command) => command.run(),
        Command::Completions(command) => command.run(),
    };
    outcome.unwrap_or_else(|error| {
        output::say(format_args!("error: {error:#}"));
        ExitCode::from(EXIT_REFUSED)
    })
}
