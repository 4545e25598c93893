//! Servers that misbehave. The tests against real ones are in the `hivesmith-proof` package.

use std::io::{self, Write};
use std::net::{Shutdown, TcpListener};
use std::thread;
use std::time::Duration;

use hs2::{Config, Session};

const LOGIN_COMPLETE: &[u8] = b"\x05\0\0\0\0";

enum Then {
    HangUp,
    StaySilent,
}

/// The error from opening a session with a server that sends `bytes`, whatever it is asked.
fn error_from(bytes: &[u8], then: Then) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut config = Config::new("127.0.0.1", listener.local_addr().unwrap().port());
    if let Then::StaySilent = then {
        config.reply_timeout = Duration::from_millis(50);
    }
    thread::scope(|scope| {
        scope.spawn(|| -> io::Result<u64> {
            let (mut socket, _) = listener.accept()?;
            socket.write_all(bytes)?;
            if let Then::HangUp = then {
                socket.shutdown(Shutdown::Write)?;
            }
            io::copy(&mut socket, &mut io::sink())
        });
        Session::open(&config).unwrap_err().to_string()
    })
}

#[test]
fn a_refused_login_gives_the_reason() {
    assert_eq!(error_from(b"\x03\0\0\0\x07Not you", Then::HangUp), "the server refused the login: Not you");
}

#[test]
fn the_first_answer_tells_the_likely_mode() {
    for (answer, advice) in [
        (&b"HTTP/1.1 400 Bad Request\r\n"[..], "transportMode=http"),
        (b"\x15\x03\x03\0\x02", "ssl=true"),
        (b"", "auth=noSasl"),
        (b"\x03\0\0\0\x15Unsupported mechanism", "principal="),
        (b"SSH-2.0", "port of a HiveServer2"),
    ] {
        let error = error_from(answer, Then::HangUp);
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn silence_ends_at_the_deadline() {
    let error = error_from(LOGIN_COMPLETE, Then::StaySilent);
    assert_eq!(error, "the connection to the server failed: no answer in time");
}

#[test]
fn a_reply_that_is_cut_off_is_an_error() {
    let error = error_from(&[LOGIN_COMPLETE, b"\0\0\0\x20\x80\x01"].concat(), Then::HangUp);
    assert_eq!(error, "the connection to the server failed: the server closed it");
}

#[test]
fn a_huge_list_is_refused_before_room_is_made_for_it() {
    let header = b"\x80\x01\0\x02\0\0\0\x0bOpenSession\0\0\0\x01";
    let status_with_trace = b"\x0c\0\0\x0c\0\x01\x0f\0\x02\x0b\x7f\xff\xff\xff";
    let error =
        error_from(&[LOGIN_COMPLETE, b"\0\0\0\x40", header, status_with_trace].concat(), Then::HangUp);
    assert!(error.starts_with("the server's reply cannot be read"), "{error}");
}

#[test]
fn a_login_that_gets_no_answer_ends_at_the_connect_deadline() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    for parameters in ["", ";ssl=true", ";transportMode=http"] {
        let mut config =
            Config::from_url(&format!("jdbc:hive2://{}/{parameters}", listener.local_addr().unwrap()))
                .unwrap();
        (config.connect_timeout, config.reply_timeout) =
            (Duration::from_millis(200), Duration::from_millis(400));
        let error = Session::open(&config).unwrap_err().to_string();
        assert!(error.ends_with("no answer in time"), "{parameters}: {error}");
    }
}
