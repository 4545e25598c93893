//! What the commands that talk to a server share: the login, its errors, and Ctrl-C.

use std::{env, process, thread};

use anyhow::{Context, Result, ensure};
use clap::Args;
use hs2::{Authentication, Canceller, Config, Password};

use crate::output;

/// What a shell gives for a program that Ctrl-C ended.
pub const EXIT_CANCELLED: u8 = 130;
const PASSWORD_VARIABLE: &str = "HIVESMITH_PASSWORD";

#[derive(Args)]
pub struct LoginOptions {
    /// Ask for the password [default: the URL's, or else $HIVESMITH_PASSWORD]
    #[arg(long)]
    ask_password: bool,
}

impl LoginOptions {
    pub fn config(&self, url: &str) -> Result<Config> {
        let mut config = Config::from_url(url)?;
        if self.ask_password && !matches!(config.authentication, Authentication::Kerberos { .. }) {
            config.password = Some(ask_password(&config)?);
        } else if config.password.is_none() {
            config.password = env::var(PASSWORD_VARIABLE).ok().map(Password::new);
        }
        // Hive would name each column of SELECT * as `table.column`.
        config
            .settings
            .entry("hive.resultset.use.unique.column.names".into())
            .or_insert_with(|| "false".into());
        Ok(config)
    }
}

fn ask_password(config: &Config) -> Result<Password> {
    let terminal = console::Term::stderr();
    ensure!(terminal.is_term(), "--ask-password needs a terminal. Set {PASSWORD_VARIABLE} instead");
    terminal.write_str(&format!("Password for {} at {}: ", config.user, config.address()))?;
    Ok(Password::new(terminal.read_secure_line()?))
}

/// The first Ctrl-C cancels the statement on the server. A second one gives up waiting for that.
pub fn cancel_with_interrupt(canceller: &Canceller) -> Result<()> {
    let shared = canceller.clone();
    let handler = move || {
        if shared.is_cancelled() {
            process::exit(EXIT_CANCELLED.into());
        }
        output::say("Cancelling. Press Ctrl-C again to leave at once.");
        let canceller = shared.clone();
        // If this fails, the statement's own connection cancels it at its next call.
        thread::spawn(move || canceller.cancel());
    };
    ctrlc::set_handler(handler).context("cannot catch Ctrl-C")
}
