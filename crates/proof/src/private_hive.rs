use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use tempfile::TempDir;

const LAUNCHER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/servers/private-hive");
const LONGEST_START: Duration = Duration::from_secs(300);

/// A Hive 4 that one test has to itself, in a mode of `scripts/servers/private-hive`. Dropping it ends it.
pub struct PrivateHive {
    process: Child,
    folder: TempDir,
    pub port: u16,
    pub http_port: u16,
}

impl PrivateHive {
    pub fn start(mode: &str) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("private_hive_").tempdir()?;
        let [port, http_port, kdc_port] = free_ports()?;
        let log = File::create(folder.path().join("log"))?;
        let mut command = Command::new(LAUNCHER);
        command.arg(mode).arg(folder.path()).args([port, http_port, kdc_port].map(|port| port.to_string()));
        let process = command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn()?;
        let mut server = Self { process, folder, port, http_port };
        let started = Instant::now();
        while [port, http_port].iter().any(|port| TcpStream::connect(("127.0.0.1", *port)).is_err()) {
            if server.process.try_wait()?.is_some() || started.elapsed() > LONGEST_START {
                bail!("Hive did not start in the mode {mode}:\n{}", fs::read_to_string(server.path("log"))?);
            }
            thread::sleep(Duration::from_millis(200));
        }
        check_loopback(&[port, http_port, kdc_port])?;
        Ok(server)
    }

    /// A file in the server's folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The URL of its socket, followed by `parameters`.
    pub fn url(&self, parameters: &str) -> String {
        format!("jdbc:hive2://localhost:{}/{parameters}", self.port)
    }

    pub fn http_url(&self, parameters: &str) -> String {
        format!("jdbc:hive2://localhost:{}/;transportMode=http{parameters}", self.http_port)
    }

    /// As a crash would, with no goodbye to its clients.
    pub fn kill(&mut self) -> Result<()> {
        self.process.kill()?;
        Ok(self.process.wait().map(drop)?)
    }
}

impl Drop for PrivateHive {
    fn drop(&mut self) {
        // The launcher's watcher ends it with this process in any case.
        let _ = self.kill();
    }
}

fn free_ports() -> Result<[u16; 3]> {
    let hold = || TcpListener::bind("127.0.0.1:0");
    let held = [hold()?, hold()?, hold()?];
    Ok([held[0].local_addr()?.port(), held[1].local_addr()?.port(), held[2].local_addr()?.port()])
}

/// Linux lists each listening socket as `ADDRESS:PORT` in hexadecimal, with the state `0A`.
fn check_loopback(ports: &[u16]) -> Result<()> {
    let table =
        fs::read_to_string("/proc/net/tcp")? + &fs::read_to_string("/proc/net/tcp6").unwrap_or_default();
    for line in table.lines() {
        if let [_, local, _, "0A", ..] = line.split_whitespace().collect::<Vec<_>>()[..]
            && let Some(address) = ports.iter().find_map(|port| local.strip_suffix(&format!(":{port:04X}")))
        {
            ensure!(address.ends_with("0100007F"), "a test server listens beyond loopback, on {local}");
        }
    }
    Ok(())
}
