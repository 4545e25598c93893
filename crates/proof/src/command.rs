use std::process::{Command, Stdio};

use anyhow::Result;

use crate::server::setting;

/// The built `hivesmith` command, which `HIVESMITH_COMMAND` names.
pub fn hivesmith() -> Result<Command> {
    let mut command = Command::new(setting("HIVESMITH_COMMAND")?);
    command.env_remove("HIVESMITH_PASSWORD").stdin(Stdio::null());
    Ok(command)
}

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Result<Self> {
        let output = command.output()?;
        let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
        Ok(Self { code: output.status.code(), stdout, stderr })
    }
}
