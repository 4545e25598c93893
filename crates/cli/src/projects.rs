//! Reads and writes project files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use hivesmith_engine::wording::listed;
use hivesmith_engine::{Settings, project};

use crate::output;

pub fn open(path: &Path) -> Result<Settings> {
    let name = path.display().to_string();
    let mut settings = project::from_text(&name, &fs::read_to_string(path).with_context(|| name.clone())?)?;
    settings.unfold_structs();
    Ok(settings)
}

pub fn save(path: &Path, settings: &Settings) -> Result<()> {
    let saved = project::to_text(settings);
    output::write(Some(path), |out| Ok(out.write_all(saved.text.as_bytes())?))?;
    if !saved.withheld.is_empty() {
        output::say(format_args!(
            "{} holds no secrets, so it lacks {}.",
            path.display(),
            listed(&saved.withheld)
        ));
    }
    Ok(())
}
