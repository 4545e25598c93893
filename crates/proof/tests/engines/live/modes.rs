//! Hive 4 in each transport and kind of login. A server takes a while to start, so each test asks much of its own.

use std::thread;
use std::time::Duration;

use anyhow::Result;
use hs2::{Canceller, Error, Operation, Progress, Rows, Session, Statement};
use proof::{PrivateHive, Ran, hivesmith};

/// Its request and its reply each span many TLS records and reads.
fn check_round_trip(url: &str) -> Result<()> {
    let text = "x".repeat(100_000);
    let all = Session::connect(url)?.query(&format!("SELECT '{text}'"))?.into_chunk()?;
    assert!(all.values()[0][0].as_str() == Some(&text), "{url}");
    Ok(())
}

#[track_caller]
fn check_refusal(url: &str, words: &str) {
    let error = Session::connect(url).expect_err(url).to_string();
    assert!(error.contains(words), "{url}: {error}");
}

#[test]
fn passwords_over_tls() -> Result<()> {
    let server = PrivateHive::start("passwords")?;
    let tls = format!(";ssl=true;sslTrustStore={}", server.path("server.pem").display());
    for url in [PrivateHive::url, PrivateHive::http_url] {
        let url = |parameters: &str| url(&server, parameters);
        check_round_trip(&url(&format!("{tls};user=tester;password=open%3Bsesame")))?;
        check_refusal(&url(&format!("{tls};user=tester;password=wrong")), "refused the login");
        check_refusal(&url(";ssl=true"), "unknown authority");
        check_refusal(&url(&tls).replace("localhost", "127.0.0.1"), "not valid for name");
        check_refusal(&url(&tls.replace(".pem", ".jks")), "must be PEM");
        check_refusal(&url(""), "ssl=true");
    }
    check_refusal(&server.url(";auth=noSasl"), "ssl=true");
    check_refusal(&server.url(&format!("{tls};auth=noSasl")), "want SASL");

    let arguments =
        ["sql", &server.url(&format!("{tls};user=tester")), "-e", "SELECT 1 AS n", "--output-format=csv"];
    let ran = Ran::of(hivesmith()?.args(arguments).env("HIVESMITH_PASSWORD", "open;sesame"))?;
    assert_eq!(ran.stdout, "n\n1\n", "{ran:?}");
    Ok(())
}

/// Through the command, since Kerberos finds its files by the environment of the whole process.
#[test]
fn kerberos_from_the_ticket_cache() -> Result<()> {
    let server = PrivateHive::start("kerberos")?;
    let run = |url: &str, tickets: &str| {
        let query =
            "SELECT logged_in_user() AS who, length(repeat('x', 200000)) AS n, repeat('x', 200000) AS x";
        let mut command = hivesmith()?;
        command.env("KRB5_CONFIG", server.path("krb5.conf")).env("KRB5CCNAME", server.path(tickets));
        Ran::of(command.env("LD_LIBRARY_PATH", server.path("lib")).args([
            "sql",
            url,
            "--output-format=csv",
            "-e",
            query,
        ]))
    };
    let principal = ";principal=hive/_HOST@HIVESMITH.TEST";
    for url in [server.url(&format!("{principal};saslQop=auth-conf")), server.http_url(principal)] {
        let ran = run(&url, "tickets")?;
        assert!(
            ran.stdout == format!("who,n,x\ntester,200000,{}\n", "x".repeat(200_000)),
            "{url}: {}",
            ran.stderr
        );
        let ran = run(&url, "no-tickets")?;
        assert!(ran.code == Some(2) && ran.stderr.contains("kinit"), "{ran:?}");
        let ran = run(&url.replace("hive/_HOST", "other/_HOST"), "tickets")?;
        assert!(ran.stderr.contains("not found in Kerberos database"), "{ran:?}");
    }
    check_refusal(&server.url(""), "principal=");
    check_refusal(&server.http_url(""), "principal=");
    Ok(())
}

#[test]
fn nosasl_and_http_until_the_server_is_killed() -> Result<()> {
    let mut server = PrivateHive::start("nosasl")?;
    let urls = [server.url(";auth=noSasl;fetchSize=10"), server.http_url(";fetchSize=10")];
    urls.iter().try_for_each(|url| check_round_trip(url))?;
    check_refusal(&server.url(""), "auth=noSasl");
    check_refusal(&server.url(";ssl=true"), "Take ssl=true out");
    check_refusal(&server.url(";transportMode=http"), "Take transportMode=http out");
    check_refusal(&server.http_url(";ssl=true"), "Take ssl=true out");
    check_refusal(&server.http_url(";transportMode=binary"), "Add ;transportMode=http");
    check_refusal(&server.http_url(";httpPath=elsewhere"), "httpPath");

    let mut in_flight = Vec::new();
    for url in &urls {
        check_cancelling(&Session::connect(url)?)?;
        let (querying, fetching) = (Session::connect(url)?, Session::connect(url)?);
        let mut rows: Rows = fetching.query("SELECT posexplode(split(space(99), ' '))")?;
        rows.next().transpose()?;
        in_flight.push((start_slow_job(&querying, &Canceller::default())?, rows, querying, fetching));
    }
    server.kill()?;
    for (mut operation, rows, querying, _fetching) in in_flight {
        assert!(matches!(operation.wait(), Err(Error::Transport(_))));
        assert!(matches!(querying.execute("SELECT 1"), Err(Error::Disconnected)));
        let rest: Vec<_> = rows.collect();
        assert!(rest.len() == 10 && matches!(rest[9], Err(Error::Transport(_))), "{rest:?}");
    }
    Ok(())
}

fn start_slow_job(session: &Session, canceller: &Canceller) -> Result<Operation> {
    let slow =
        "SELECT count(reflect('java.lang.Thread', 'sleep', n)) FROM (SELECT explode(array(600000L)) AS n) t";
    let mut operation = session.submit(Statement::new(slow).cancelled_by(canceller))?;
    assert_eq!(operation.poll()?, Progress::Running);
    Ok(operation)
}

fn check_cancelling(session: &Session) -> Result<()> {
    let canceller = Canceller::default();
    let mut operation = start_slow_job(session, &canceller)?;
    let (cancelled, ended) = thread::scope(|scope| {
        let waiting = scope.spawn(|| operation.wait());
        thread::sleep(Duration::from_millis(200));
        (canceller.cancel(), waiting.join())
    });
    cancelled?;
    assert!(matches!(ended, Ok(Err(Error::Cancelled))), "{ended:?}");
    Ok(())
}
