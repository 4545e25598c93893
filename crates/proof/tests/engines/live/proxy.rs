//! `hivesmith serve`, called as the page calls it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use proof::{Database, Server, hivesmith, on_servers};
use serde_json::{Value, json};

struct Proxy {
    process: Child,
    api: String,
    token: String,
}

impl Proxy {
    fn start(database: &Database, options: &[&str]) -> Result<Self> {
        let mut command = hivesmith()?;
        command.args(["serve", "--port=0", "--hive", &database.url()?]).args(options);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut url = String::new();
        BufReader::new(process.stdout.take().context("stdout is piped")?).read_line(&mut url)?;
        let (page, token) = url.trim().split_once("#token=").context("it prints its address")?;
        Ok(Self { process, api: format!("{page}api"), token: token.to_owned() })
    }

    fn call(&self, method: &str, path: &str, body: Value) -> Result<Value> {
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
        let request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.api));
        let request = request
            .header("Authorization", format!("Bearer {}", self.token))
            .header("Content-Type", "application/json");
        let body = if body.is_null() { String::new() } else { body.to_string() };
        Ok(serde_json::from_str(&agent.run(request.body(body)?)?.body_mut().read_to_string()?)?)
    }

    /// The path of a new session.
    fn open(&self, on_close: &[&str]) -> Result<String> {
        let info = self.call("POST", "/sessions", json!({"server": 0, "on_close": on_close}))?;
        Ok(format!("/sessions/{}", info["id"].as_str().with_context(|| info.to_string())?))
    }

    /// The path of a new statement.
    fn submit(&self, session: &str, sql: &str) -> Result<String> {
        let path = format!("{session}/statements");
        Ok(format!("{path}/{}", self.call("POST", &path, json!({"sql": sql}))?))
    }

    fn finish(&self, statement: &str) -> Result<Value> {
        loop {
            match self.call("GET", statement, Value::Null)? {
                status if status["is_finished"] == false => {}
                status => return Ok(status),
            }
        }
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn rows_come_in_pages_while_a_slow_statement_runs() {
    on_servers(&[Server::Spark], |database| {
        let proxy = Proxy::start(database, &[])?;
        let (busy, free) = (proxy.open(&[])?, proxy.open(&[])?);
        let slow = proxy.submit(&busy, "SELECT reflect('java.lang.Thread', 'sleep', 120000L)")?;

        let query = proxy.submit(&free, "SELECT explode(array(9007199254740993L, NULL, 3L)) AS n")?;
        assert_eq!(proxy.finish(&query)?["columns"], json!([{"name": "n", "kind": "bigint"}]));
        let page = || proxy.call("POST", &format!("{query}/rows"), json!({"rows": 2}));
        assert_eq!(page()?, json!({"rows": [["9007199254740993"], [null]], "is_last": false}));
        assert_eq!(page()?, json!({"rows": [["3"]], "is_last": true}));

        assert_eq!(proxy.call("GET", &slow, Value::Null)?["is_finished"], false);
        proxy.call("POST", &format!("{slow}/cancel"), Value::Null)?;
        assert_eq!(proxy.finish(&slow)?["failure"]["kind"], "cancelled");
        Ok(())
    });
}

#[test]
fn the_catalog_lists_exactly_the_names_asked_for() {
    on_servers(&[Server::Hive4], |database| {
        database.run_script("CREATE TABLE a_b (d decimal(5,2)); CREATE TABLE axb (n int)")?;
        let proxy = Proxy::start(database, &[])?;
        let catalog = format!("{}/catalog", proxy.open(&[])?);
        let tables = proxy.call("POST", &catalog, json!({"database": database.name()}))?;
        assert_eq!(tables, json!([{"name": "a_b", "kind": "TABLE"}, {"name": "axb", "kind": "TABLE"}]));
        let columns = proxy.call("POST", &catalog, json!({"database": database.name(), "table": "a_b"}))?;
        assert_eq!(columns, json!([{"name": "d", "kind": "decimal(5,2)"}]));
        Ok(())
    });
}

#[test]
fn an_idle_session_is_tidied_and_makes_room_for_another() {
    on_servers(&[Server::Hive4], |database| {
        database.execute("CREATE TABLE scratch (n int)")?;
        let proxy = Proxy::start(database, &["--max-sessions=1", "--idle-timeout=3"])?;
        let first = proxy.open(&["DROP TABLE IF EXISTS scratch"])?;
        assert!(proxy.open(&[]).is_err_and(|error| error.to_string().contains("too many sessions")));
        for _ in 0..600 {
            thread::sleep(Duration::from_millis(200));
            if proxy.open(&[]).is_ok() {
                assert_eq!(database.query("SHOW TABLES")?.len(), 0);
                assert_eq!(
                    proxy.call("POST", &format!("{first}/catalog"), json!({}))?["kind"],
                    "session-lost"
                );
                return Ok(());
            }
        }
        bail!("the idle session was never closed")
    });
}
