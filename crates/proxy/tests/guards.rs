//! What the proxy answers, and to whom. Its calls to a real Hive are tested in `hivesmith-proof`.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use hivesmith_proxy::api::TOKEN_FRAGMENT;
use hivesmith_proxy::{Limits, Proxy, Site};

struct Running {
    address: String,
    token: String,
}

impl Running {
    fn start() -> Self {
        let mut site = Site::default();
        site.add("index.html", "<title>page</title>");
        site.add("page_bg.wasm", "\0asm");
        // No test here opens a session with it.
        let server = hs2::Config::from_url("jdbc:hive2://hive.test/sales;user=ann;password=hunter2").unwrap();
        let proxy =
            Proxy::bind(0, site, vec![server], Limits { sessions: 1, idle_timeout: Duration::MAX }).unwrap();
        let url = proxy.url();
        thread::spawn(|| proxy.run());
        let (address, token) = url.strip_prefix("http://").unwrap().split_once(TOKEN_FRAGMENT).unwrap();
        Self { address: address.trim_end_matches('/').to_owned(), token: token.to_owned() }
    }

    /// The whole response. A client library would not let a test choose the `Host` or an odd path.
    fn send(&self, call: &str, headers: &[&str], body: &str) -> String {
        let mut socket = TcpStream::connect(&self.address).unwrap();
        let headers: String = headers.iter().map(|line| format!("{line}\r\n")).collect();
        let fixed =
            format!("Connection: close\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        write!(socket, "{call} HTTP/1.1\r\n{headers}{fixed}\r\n\r\n{body}").unwrap();
        let mut response = String::new();
        socket.read_to_string(&mut response).unwrap();
        response
    }

    fn call(&self, call: &str, body: &str) -> String {
        self.send(call, &["Host: localhost", &format!("Authorization: Bearer {}", self.token)], body)
    }

    fn get(&self, path: &str) -> String {
        self.send(&format!("GET {path}"), &["Host: localhost"], "")
    }
}

fn status(response: &str) -> &str {
    &response[9..12]
}

#[test]
fn it_listens_on_loopback_with_a_new_token_each_time() {
    let (first, second) = (Running::start(), Running::start());
    assert!(first.address.starts_with("127.0.0.1:"));
    assert_eq!(first.token.len(), 32);
    assert_ne!(first.token, second.token);
}

#[test]
fn the_page_and_its_health_need_no_token_and_show_none() {
    let proxy = Running::start();
    let (page, health) = (proxy.get("/"), proxy.get("/api/health"));
    assert!(page.ends_with("<title>page</title>") && page.contains("frame-ancestors 'none'"), "{page}");
    assert!(health.contains(r#""status":"ok""#) && !health.contains(&proxy.token), "{health}");
    assert!(proxy.get("/page_bg.wasm").contains("content-type: application/wasm"));
}

#[test]
fn nothing_but_the_site_is_served() {
    let proxy = Running::start();
    for path in ["/Cargo.toml", "/../Cargo.toml", "/%2e%2e/Cargo.toml"] {
        assert_eq!(status(&proxy.get(path)), "404", "{path}");
    }
}

#[test]
fn every_other_call_needs_the_token() {
    let proxy = Running::start();
    let with = |token: &str| {
        proxy.send("GET /api/absent", &["Host: localhost", &format!("Authorization: Bearer {token}")], "")
    };
    for call in [
        "GET /api/absent",
        "GET /api/servers",
        "POST /api/sessions",
        "POST /api/split",
        "DELETE /api/sessions/a",
    ] {
        assert_eq!(status(&proxy.send(call, &["Host: localhost"], "")), "401", "{call}");
    }
    assert_eq!(status(&with(&proxy.token[1..])), "401");
    assert_eq!(status(&with(&proxy.token)), "404");
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let proxy = Running::start();
    let answer = |headers: &[&str]| status(&proxy.send("GET /api/health", headers, "")).to_owned();
    assert_eq!(answer(&["Host: localhost:9000", "Origin: http://localhost:9000"]), "200");
    for headers in [
        &["Host: example.test"][..],
        &["Host: localhost.example.test:9000"],
        &["Host: localhost:9000", "Origin: http://example.test"],
        &["Host: localhost:9000", "Origin: http://localhost:9001"],
        &["Host: localhost:9000", "Origin: null"],
        &[],
    ] {
        assert_eq!(answer(headers), "403", "{headers:?}");
    }
}

#[test]
fn the_page_learns_a_servers_address_and_cannot_name_another() {
    let proxy = Running::start();
    assert!(proxy.call("GET /api/servers", "").ends_with(r#"[{"name":"hive.test:10000/sales"}]"#));
    assert_eq!(status(&proxy.call("POST /api/sessions", r#"{"server": 1}"#)), "404");
    assert_eq!(status(&proxy.call("POST /api/sessions", r#"{"server": 1, "url": "elsewhere"}"#)), "422");
}

#[test]
fn a_body_past_the_limit_is_refused() {
    let proxy = Running::start();
    let split = |length: usize| {
        proxy.call("POST /api/split", &format!(r#"{{"sql":"a;b{}"}}"#, " ".repeat(length - 13)))
    };
    assert!(split(100).ends_with(r#"["a","b"]"#));
    assert_eq!(status(&split((10 << 20) + 1)), "413");
}
