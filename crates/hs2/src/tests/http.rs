use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex};

use super::mock::*;
use crate::{Error, Http, Password, Protocol, Session};

/// The login cookie that the server takes at present, and the head of each request.
#[derive(Default)]
struct Gate {
    generation: u32,
    heads: Vec<String>,
}

fn start(script: Script) -> (Mock, Arc<Mutex<Gate>>) {
    let gate = Arc::new(Mutex::new(Gate::default()));
    let shared = gate.clone();
    let mut mock = Mock::listen(script, move |mock, socket| serve(mock, socket, &shared));
    mock.config.http = Some(Http::default());
    (mock.config.user, mock.config.password) = ("ann".into(), Some(Password::new("secret")));
    (mock, gate)
}

fn serve(mock: &Mock, mut socket: TcpStream, gate: &Mutex<Gate>) -> io::Result<()> {
    let mut input = BufReader::new(socket.try_clone()?);
    loop {
        let lines = input.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let head = lines.collect::<Vec<_>>().join("\n");
        let Some(length) = head.lines().find_map(|line| line.strip_prefix("content-length: ")) else {
            return Ok(());
        };
        let mut request = vec![0; length.parse().unwrap()];
        input.read_exact(&mut request)?;

        let mut gate = gate.lock().unwrap();
        let cookie = format!("login={}", gate.generation);
        let is_known = head.contains(&cookie) || head.contains("Basic YW5uOnNlY3JldA==");
        gate.heads.push(head);
        if !is_known {
            socket.write_all(b"HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\n\r\n")?;
            continue;
        }
        let Some((reply, _)) = mock.answer(&request, Protocol::Binary) else { return Ok(()) };
        let cookies = format!("Set-Cookie: {cookie}; HttpOnly\r\nSet-Cookie: balancer=b");
        let head = format!("HTTP/1.1 200 OK\r\n{cookies}\r\nContent-Length: {}\r\n\r\n", reply.len());
        socket.write_all(&[head.as_bytes(), &reply].concat())?;
    }
}

#[test]
fn cookies_stand_in_for_the_password_until_they_expire() {
    let (mock, gate) = start(Script::numbers(&[]));
    let session = mock.session();
    session.execute("q").unwrap();
    gate.lock().unwrap().generation += 1;
    session.execute("q").unwrap();

    let heads = gate.lock().unwrap().heads.clone();
    assert_eq!(heads.iter().filter(|head| head.contains("Basic")).count(), 2);
    assert!(heads[1..].iter().all(|head| head.contains("balancer=b") && head.contains("x-xsrf-header")));
    assert_eq!(mock.count("ExecuteStatement"), 2);
}

#[test]
fn a_wrong_password_is_tried_once() {
    let (mut mock, gate) = start(Script::default());
    mock.config.password = None;
    assert!(matches!(Session::open(&mock.config), Err(Error::Login(_))));
    assert_eq!(gate.lock().unwrap().heads.len(), 1);
}

#[test]
fn a_statement_whose_answer_is_lost_is_not_posted_again() {
    let (mock, _) = start(Script { hang_up_at: Some("ExecuteStatement"), ..Script::default() });
    assert!(matches!(mock.session().execute("q"), Err(Error::Transport(_))));
    assert_eq!(mock.count("ExecuteStatement"), 1);
}
