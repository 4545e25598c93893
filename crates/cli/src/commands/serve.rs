//! `hivesmith serve`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Args;
use hivesmith_proxy::{Proxy, Site};
use walkdir::WalkDir;

use crate::output;

/// Serve the page on loopback
///
/// The address goes to stdout. It holds the token that lets the page use the API.
#[derive(Args)]
pub struct Serve {
    /// The port on 127.0.0.1, or 0 for any free one
    #[arg(long, default_value_t = 8642)]
    port: u16,

    /// Serve the built page in this folder [default: the page inside this program]
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
}

impl Serve {
    pub fn run(self) -> Result<ExitCode> {
        let site = self.site.as_deref().map_or_else(|| Ok(embedded_site()), read_site)?;
        if site.is_empty() {
            output::say("warning: this program holds no page, so only the API is served. Pass --site DIR");
        }
        let proxy = Proxy::bind(self.port, site)
            .with_context(|| format!("cannot listen on 127.0.0.1:{}. Choose another --port", self.port))?;
        output::write(None, |out| Ok(writeln!(out, "{}", proxy.url())?))?;
        proxy.run()?;
        Ok(ExitCode::SUCCESS)
    }
}

fn read_site(folder: &Path) -> Result<Site> {
    let is_built = ["index.html", "page_bg.wasm"].iter().all(|name| folder.join(name).is_file());
    ensure!(is_built, "{}: this is not a built page. ./dev build writes one to dist/", folder.display());
    let mut site = Site::default();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let content = fs::read(entry.path()).with_context(|| entry.path().display().to_string())?;
            site.add(entry.path().strip_prefix(folder)?.to_string_lossy().replace('\\', "/"), content);
        }
    }
    Ok(site)
}

#[cfg(feature = "embed-site")]
fn embedded_site() -> Site {
    static DIST: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/../../dist");
    let mut site = Site::default();
    let mut folders = vec![&DIST];
    while let Some(folder) = folders.pop() {
        folder.files().for_each(|file| site.add(file.path().to_string_lossy(), file.contents()));
        folders.extend(folder.dirs());
    }
    site
}

#[cfg(not(feature = "embed-site"))]
fn embedded_site() -> Site {
    Site::default()
}
