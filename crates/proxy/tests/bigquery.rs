//! What the emulator gets wrong or never does, against a mock: paging, retries, failed loads and cost caps.

use std::collections::VecDeque;
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use axum::http::{HeaderMap, Method, StatusCode, Uri};
use hivesmith_proxy::api::{FailureKind, TOKEN_FRAGMENT};
use hivesmith_proxy::bigquery::api::{LEAST_BYTES_BILLED, Query, Table};
use hivesmith_proxy::bigquery::{BigQuery, Endpoint};
use hivesmith_proxy::{Limits, Proxy, Site};
use serde_json::{Value, json};

type Reply = (u16, Value);

struct Request {
    /// The method and the address, without the API's root.
    line: String,
    headers: HeaderMap,
    body: String,
}

/// Gives the replies in turn, and keeps the requests.
struct Mock(Arc<Mutex<Vec<Request>>>);

impl Mock {
    fn start(replies: impl Into<VecDeque<Reply>>) -> (BigQuery, Mock) {
        let (replies, seen) = (Arc::new(Mutex::new(replies.into())), Arc::<Mutex<Vec<_>>>::default());
        let requests = seen.clone();
        let answer = async move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
            let line = format!("{method} {uri}").replace("/bigquery/v2/projects", "");
            requests.lock().unwrap().push(Request { line, headers, body });
            let (status, body) = replies.lock().unwrap().pop_front().unwrap_or((418, Value::Null));
            (StatusCode::from_u16(status).unwrap(), body.to_string())
        };
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
        listener.set_nonblocking(true).unwrap();
        let serve = async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, axum::Router::new().fallback(answer))
                .await
        };
        thread::spawn(|| tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(serve));
        (
            BigQuery::new(Some("payer".into()), Some(endpoint))
                .unwrap()
                .with_first_delay(Duration::from_millis(1)),
            Mock(seen),
        )
    }

    fn lines(&self) -> Vec<String> {
        self.0.lock().unwrap().iter().map(|request| request.line.clone()).collect()
    }

    fn json(&self, index: usize) -> Value {
        self.0.lock().unwrap()[index].body.parse().unwrap()
    }

    fn uploads(&self) -> Vec<String> {
        let requests = self.0.lock().unwrap();
        requests.iter().filter(|it| it.line.starts_with("POST /upload")).map(|it| it.body.clone()).collect()
    }
}

fn ok(body: Value) -> Reply {
    (200, body)
}

fn error(status: u16, reason: &str) -> Reply {
    (status, json!({"error": {"code": status, "message": "No.", "errors": [{"reason": reason}]}}))
}

fn table() -> Table {
    Table { project: "p".into(), dataset: "d".into(), table: "t".into() }
}

fn query() -> Query {
    Query {
        project: "p".into(),
        sql: "SELECT @v".into(),
        parameters: vec![("v".into(), "STRING".into(), "'".into())],
    }
}

#[test]
fn lists_go_page_by_page_with_no_credentials() {
    let first = json!({"tables": [{"tableReference": {"tableId": "a"}}], "nextPageToken": "x/+="});
    let (bigquery, mock) = Mock::start([ok(first), ok(json!({"tables": null, "nextPageToken": null}))]);
    let page = bigquery.list("p", Some("d"), None).unwrap();
    assert_eq!(page.names, ["a"]);
    assert_eq!(bigquery.list("p", Some("d"), page.next_page.as_deref()).unwrap(), Default::default());
    assert_eq!(mock.lines()[1], "GET /p/datasets/d/tables?maxResults=100&pageToken=x%2F%2B%3D");
    assert!(mock.0.lock().unwrap().iter().all(|request| !request.headers.contains_key("authorization")));
}

#[test]
fn no_name_leads_to_another_resource_and_no_endpoint_off_loopback() {
    let (bigquery, mock) = Mock::start([error(404, "notFound")]);
    assert_eq!(
        bigquery.table(&Table { table: "../x?y".into(), ..table() }).unwrap_err().kind,
        FailureKind::NotFound
    );
    assert!(bigquery.table(&Table { dataset: "..".into(), ..table() }).is_err());
    assert_eq!(mock.lines(), ["GET /p/datasets/d/tables/%2E%2E%2Fx%3Fy"]);
    // These are only parsed.
    for address in [
        "http://example.test",
        "http://127.0.0.1.example.test",
        "http://127.0.0.1@example.test",
        "127.0.0.1:9050",
    ] {
        assert!(address.parse::<Endpoint>().is_err(), "{address}");
    }
}

#[test]
fn only_the_documented_reasons_are_retried() {
    let passing = [
        error(403, "rateLimitExceeded"),
        error(500, "backendError"),
        (502, json!("<html>")),
        (429, Value::Null),
    ];
    let (bigquery, mock) = Mock::start([&passing[..], &[ok(json!({"etag": "e"}))]].concat());
    assert_eq!((bigquery.table(&table()).unwrap().as_str(), mock.lines().len()), (r#"{"etag":"e"}"#, 5));

    for (status, reason) in
        [(403, "quotaExceeded"), (403, "accessDenied"), (400, "invalid"), (501, "notImplemented")]
    {
        let (bigquery, mock) = Mock::start([error(status, reason)]);
        assert_eq!(
            (bigquery.table(&table()).unwrap_err().message, mock.lines().len()),
            (format!("No. ({reason})"), 1)
        );
    }
    let (bigquery, mock) = Mock::start(vec![error(500, "internalError"); 9]);
    assert_eq!((bigquery.table(&table()).is_err(), mock.lines().len()), (true, 5));
}

#[test]
fn a_query_has_its_cap_and_parameters_and_is_followed_to_its_last_page() {
    let running = json!({"jobComplete": false, "jobReference": {"jobId": "j", "location": "EU"}});
    let page = json!({"jobComplete": true, "schema": {"fields": []}, "rows": [1], "pageToken": "n", "errors": [{"message": "A warning"}]});
    let replies = [
        ok(json!({"totalBytesProcessed": "12345678901"})),
        ok(running.clone()),
        ok(running),
        ok(page),
        ok(json!({"rows": [2, 3]})),
    ];
    let (bigquery, mock) = Mock::start(replies);
    assert_eq!(bigquery.estimate(&query()), Ok(12_345_678_901));
    assert_eq!(bigquery.run(&query(), 1 << 30, 2).unwrap(), "[1,2]");
    let (dry, real) = (mock.json(0), mock.json(1));
    assert_eq!(
        (&dry["dryRun"], &real["dryRun"], &real["useLegacySql"]),
        (&json!(true), &Value::Null, &json!(false))
    );
    assert_eq!(real["maximumBytesBilled"], "1073741824");
    assert_eq!(
        real["queryParameters"],
        json!([{"name": "v", "parameterType": {"type": "STRING"}, "parameterValue": {"value": "'"}}])
    );
    assert_eq!(
        mock.lines()[4],
        "GET /payer/queries/j?location=EU&maxResults=2&pageToken=n&formatOptions.useInt64Timestamp=true"
    );
}

#[test]
fn a_query_over_its_cap_is_reported_and_not_tried_again() {
    let (bigquery, mock) =
        Mock::start([error(400, "bytesBilledLimitExceeded"), ok(json!({"errors": [{"message": "Bad."}]}))]);
    assert!(bigquery.run(&query(), LEAST_BYTES_BILLED - 1, 5).unwrap_err().message.contains("10 MiB"));
    assert!(
        bigquery
            .run(&query(), LEAST_BYTES_BILLED, 5)
            .unwrap_err()
            .message
            .contains("bytesBilledLimitExceeded")
    );
    assert_eq!(mock.lines().len(), 1);
    assert_eq!(bigquery.run(&query(), LEAST_BYTES_BILLED, 5).unwrap_err().message, "Bad.");
}

#[test]
fn a_repeated_request_keeps_its_id_and_a_new_job_gets_another() {
    let (bigquery, mock) = Mock::start([
        error(503, "backendError"),
        error(400, "jobBackendError"),
        ok(json!({"jobComplete": true})),
    ]);
    assert_eq!(bigquery.run(&query(), 1 << 30, 5).unwrap(), "[]");
    let [first, again, new] =
        [0, 1, 2].map(|index| mock.json(index)["requestId"].as_str().unwrap().to_owned());
    assert!(first == again && again != new);
}

#[test]
fn a_patch_has_the_etag_and_the_table_is_read_back() {
    let (bigquery, mock) = Mock::start([
        ok(json!({"etag": "claimed"})),
        ok(json!({"etag": "read"})),
        error(412, "conditionNotMet"),
    ]);
    assert_eq!(bigquery.patch(&table(), "old", "{}").unwrap(), r#"{"etag":"read"}"#);
    assert_eq!(mock.0.lock().unwrap()[0].headers["if-match"], "old");
    assert!(bigquery.patch(&table(), "old", "{}").unwrap_err().message.contains("has changed"));
    assert!(bigquery.patch(&table(), "", "{}").is_err() && mock.lines().len() == 3);
}

fn made_at(time: &str) -> Reply {
    ok(json!({"creationTime": time, "location": "EU", "schema": {"fields": []}}))
}

fn loaded() -> Reply {
    ok(json!({"status": {"state": "DONE"}, "statistics": {"load": {"outputRows": "2"}}}))
}

fn failed(reason: &str) -> Reply {
    let errors = json!([{"message": "Row 2 has no such field."}]);
    ok(
        json!({"status": {"state": "DONE", "errorResult": {"reason": reason, "message": "It failed."}, "errors": errors}}),
    )
}

#[test]
fn a_load_runs_once_though_its_reply_is_lost_or_it_is_asked_for_again() {
    let (missing, running) = (error(404, "notFound"), ok(json!({"status": {"state": "RUNNING"}})));
    let first =
        [made_at("1"), missing.clone(), (502, Value::Null), error(409, "duplicate"), running, loaded()];
    let later = [made_at("1"), loaded(), made_at("2"), missing, loaded()];
    let (bigquery, mock) = Mock::start([&first[..], &later].concat());
    let [first, again, remade] = [(); 3].map(|()| bigquery.load(&table(), b"{}\n{}\n").unwrap());
    assert_eq!([first.is_repeat, again.is_repeat, remade.is_repeat], [false, true, false]);
    assert!(first.rows == 2 && first.job == again.job && first.job != remade.job);
    let uploads = mock.uploads();
    assert!(uploads.len() == 3 && uploads[0] == uploads[1] && uploads[0].contains(&first.job));
    assert!(uploads[0].contains(r#""schema":{"fields":[]}"#));
    assert!(uploads[0].contains("CREATE_NEVER") && uploads[0].contains("\r\n\r\n{}\n{}\n\r\n--"));
}

#[test]
fn a_load_that_is_done_with_an_error_has_failed_and_may_be_tried_anew() {
    let missing = || error(404, "notFound");
    let bad_rows = [made_at("1"), missing(), failed("invalid")];
    let second = [made_at("1"), failed("invalid"), missing(), failed("backendError")];
    let third = [failed("invalid"), failed("backendError"), missing(), loaded()];
    let (bigquery, mock) = Mock::start([&bad_rows[..], &second, &third].concat());
    let message = bigquery.load(&table(), b"{}").unwrap_err().message;
    assert_eq!(message, "Nothing was loaded.\nIt failed.\nRow 2 has no such field. (invalid)");
    let loaded = bigquery.load(&table(), b"{}").unwrap();
    assert!(loaded.job.ends_with("_3") && !loaded.is_repeat && mock.uploads().len() == 3);
}

#[test]
fn the_guards_stand_before_bigquery_too() {
    let (bigquery, mock) = Mock::start([ok(json!({}))]);
    let limits = Limits { sessions: 1, idle_timeout: Duration::MAX };
    let proxy = Proxy::bind(0, Site::default(), Vec::new(), limits).unwrap().with_bigquery(Some(bigquery));
    let url = proxy.url();
    thread::spawn(|| proxy.run());
    let (address, token) = url.split_once(TOKEN_FRAGMENT).unwrap();
    let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
    let status = |path: &str, token: &str, origin: &str| {
        let request = agent.post(format!("{address}api/{path}")).content_type("application/json");
        let request = request.header("Authorization", format!("Bearer {token}")).header("Origin", origin);
        request.send(json!({"get": table()}).to_string()).unwrap().status().as_u16()
    };
    let own = address.trim_end_matches('/');
    for path in ["bigquery", "bigquery/load/p/d/t"] {
        assert_eq!((status(path, "wrong", own), status(path, token, "http://example.test")), (401, 403));
    }
    assert_eq!((status("bigquery", token, own), mock.lines().len()), (200, 1));
}
