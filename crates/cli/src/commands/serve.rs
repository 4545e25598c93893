//! `hivesmith serve`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use hivesmith_proxy::{Limits, Proxy, Site};
use walkdir::WalkDir;

use crate::bigquery_options::ServiceOptions;
use crate::cluster::{EXIT_CANCELLED, LoginOptions};
use crate::output;

/// Serve the page on loopback, and let it reach your HiveServer2 and BigQuery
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

    /// A server that the page may use. May be repeated
    #[arg(long, value_name = "JDBC_URL")]
    hive: Vec<String>,

    #[command(flatten)]
    login: LoginOptions,

    /// The most sessions to hold at once. A tab takes up to three
    #[arg(long, value_name = "N", default_value_t = 16)]
    max_sessions: u16,

    /// Close a session that the page has not used for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 900)]
    idle_timeout: u64,

    #[command(flatten)]
    bigquery: ServiceOptions,
}

impl Serve {
    pub fn run(self) -> Result<ExitCode> {
        let site = self.site.as_deref().map_or_else(|| Ok(embedded_site()), read_site)?;
        if site.is_empty() {
            output::say(Site::HOW_TO_GET);
        }
        let servers = self.hive.iter().map(|url| self.login.config(url)).collect::<Result<_>>()?;
        let bigquery = self.bigquery.client()?;
        let limits =
            Limits { sessions: self.max_sessions, idle_timeout: Duration::from_secs(self.idle_timeout) };
        let proxy = Proxy::bind(self.port, site, servers, limits)
            .with_context(|| format!("cannot listen on 127.0.0.1:{}. Choose another --port", self.port))?;
        close_on_interrupt(proxy.closer())?;
        output::write(None, |out| Ok(writeln!(out, "{}", proxy.url())?))?;
        proxy.with_bigquery(bigquery).run()?;
        Ok(ExitCode::SUCCESS)
    }
}

/// The first Ctrl-C closes the sessions and then leaves. A second one does not wait for that.
fn close_on_interrupt(close: impl FnOnce() + Send + 'static) -> Result<()> {
    let mut close = Some(close);
    let handler = move || {
        let Some(close) = close.take() else { process::exit(EXIT_CANCELLED.into()) };
        thread::spawn(|| {
            close();
            process::exit(0)
        });
    };
    ctrlc::set_handler(handler).context("cannot catch Ctrl-C")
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
