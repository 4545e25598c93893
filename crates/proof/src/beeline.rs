use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::Database;
use crate::server::setting;

/// Runs `script` with the command that `HIVESMITH_BEELINE` names.
pub fn run(database: &Database, script: &str) -> Result<()> {
    let program = setting("HIVESMITH_BEELINE")?;
    let output = Command::new(&program)
        .args(["-u", &database.url()?])
        .args(["--silent=true", "-f"])
        .arg(database.write("beeline/script.sql", script)?)
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("starting {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    let complaint: Vec<&str> = complaint.lines().filter(|line| !line.starts_with('\t')).collect();
    ensure!(output.status.success(), "beeline failed on\n{script}\n{}", complaint.join("\n"));
    Ok(())
}
