//! `hivesmith sql`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, Result};
use proof::{Database, Ran, Server, hivesmith, on_every_server, on_servers};

fn sql(database: &Database, arguments: &[&str]) -> Result<Ran> {
    Ran::of(hivesmith()?.args(["sql", &database.url()?]).args(arguments))
}

#[test]
fn each_format_keeps_the_values() {
    let query = r#"SELECT 9007199254740993L AS n, CAST(1.5 AS decimal(4,2)) AS d, '=a,"b"' AS s, CAST(NULL AS int) AS x, array(1) AS a"#;
    on_every_server(|database| {
        let printed = |format| sql(database, &["-e", query, "--output-format", format]).map(|ran| ran.stdout);
        assert_eq!(printed("csv")?, "n,d,s,x,a\n9007199254740993,1.50,\"=a,\"\"b\"\"\",,[1]\n");
        let nested = if database.server() == Server::Spark { r#""[1]""# } else { "[1]" };
        let object = format!(r#"{{"n":9007199254740993,"d":1.50,"s":"=a,\"b\"","x":null,"a":{nested}}}"#);
        assert_eq!(printed("json")?, object + "\n");
        if database.server() == Server::Hive4 {
            assert!(printed("spreadsheet")?.contains(",\"'=a,"));
            assert!(printed("table")?.contains("│ 9007199254740993 ┆ 1.50 ┆ =a,\"b\" ┆ NULL ┆ [1] │"));
        }
        Ok(())
    });
}

#[test]
fn a_script_stops_at_its_first_failure() {
    let script = "\u{feff}CREATE TABLE a (n int);\r\n-- why; not\r\nSELECT ';' AS s;\r\nSELECT * FROM absent;\r\nCREATE TABLE b (n int);";
    on_servers(&[Server::Hive4, Server::Spark], |database| {
        let file = std::fs::File::open(database.write("script.sql", script)?)?;
        let ran = Ran::of(hivesmith()?.args(["sql", &database.url()?, "--output-format=csv"]).stdin(file))?;
        assert_eq!(
            (ran.code, ran.stdout.as_str(), ran.stderr.lines().count()),
            (Some(1), "s\n;\n", 1),
            "{ran:?}"
        );
        assert!(ran.stderr.starts_with("error: statement 3 (SELECT * FROM absent): "), "{ran:?}");
        assert_eq!(database.query("SHOW TABLES")?.len(), 1);

        let failing = database.write("failing.sql", "SELECT * FROM absent")?;
        let traced = sql(database, &["--trace", "-f", &failing.to_string_lossy()])?;
        assert!(traced.stderr.lines().count() > 1, "{traced:?}");
        Ok(())
    });
}

#[test]
fn ctrl_c_cancels_the_statement_on_the_server() {
    on_servers(&[Server::Spark], |database| {
        let (address, sent) = relay_to(database.server().config()?.address())?;
        let slow = "SELECT reflect('java.lang.Thread', 'sleep', 120000L)";
        let mut command = hivesmith()?;
        let mut child = command
            .args(["sql", &format!("jdbc:hive2://{address}"), "-ve", slow])
            .stderr(Stdio::piped())
            .spawn()?;
        let mut messages = BufReader::new(child.stderr.take().context("stderr is piped")?);
        messages.read_line(&mut String::new())?;
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status()?;

        assert!(io::read_to_string(messages)?.contains("the statement was cancelled"));
        assert_eq!(child.wait()?.code(), Some(130));
        assert!(String::from_utf8_lossy(&sent.lock().unwrap()).contains("CancelOperation"));
        Ok(())
    });
}

/// An address that leads to `server`, and all that clients have sent to it.
fn relay_to(server: String) -> Result<(String, Arc<Mutex<Vec<u8>>>)> {
    let (listener, sent) = (TcpListener::bind("127.0.0.1:0")?, Arc::new(Mutex::new(Vec::new())));
    let relay = (listener.local_addr()?.to_string(), sent.clone());
    thread::spawn(move || -> io::Result<()> {
        loop {
            let (mut client, mut server, sent) =
                (listener.accept()?.0, TcpStream::connect(&server)?, sent.clone());
            let (mut replies, mut back) = (server.try_clone()?, client.try_clone()?);
            thread::spawn(move || io::copy(&mut replies, &mut back));
            thread::spawn(move || {
                let mut buffer = [0; 4096];
                while let count @ 1.. = client.read(&mut buffer)? {
                    sent.lock().unwrap().extend(&buffer[..count]);
                    server.write_all(&buffer[..count])?;
                }
                server.shutdown(Shutdown::Both)
            });
        }
    });
    Ok(relay)
}
