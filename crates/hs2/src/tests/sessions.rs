use std::time::Duration;

use super::mock::*;
use crate::{Canceller, Error, Outcome, Password, Progress, Protocol, Session, Statement};

fn in_states(states: &[i32]) -> Mock {
    Mock::start(Protocol::Binary, Script { states: states.iter().copied().collect(), ..Script::default() })
}

#[test]
fn the_login_carries_the_authorisation_id() {
    let mut mock = in_states(&[]);
    mock.config.authorization_id = Some("etl".into());
    mock.config.user = "ann".into();
    mock.config.password = Some(Password::new("secret"));
    mock.session();
    assert_eq!(mock.script.lock().unwrap().login, b"etl\0ann\0secret");
}

#[test]
fn an_old_server_is_offered_an_old_protocol() {
    let mock = Mock::start(Protocol::Binary, Script { newest_protocol: Some(5), ..Script::default() });
    mock.session();
    assert_eq!(mock.count("OpenSession"), 2);
}

#[test]
fn polling_a_running_statement_is_no_error() {
    let session = in_states(&[0, 7, RUNNING, FINISHED]).session();
    let mut operation = session.submit("q").unwrap();
    assert_eq!([(); 3].map(|()| operation.poll().unwrap()), [Progress::Running; 3]);
    assert_eq!(operation.fraction_done(), Some(0.25));
    assert!(matches!(operation.finish(), Ok(Outcome::Done { modified_rows: Some(3) })));
}

#[test]
fn each_bad_end_is_an_error_and_frees_the_operation() {
    for (state, words) in [(3, "cancelled"), (5, "it broke"), (8, "time limit"), (6, "unknown state")] {
        let mock = in_states(&[RUNNING, state]);
        let error = mock.session().run("q").unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(mock.count("CloseOperation"), 1);
    }
}

#[test]
fn a_statement_carries_its_overlay_and_timeout() {
    let mock = in_states(&[FINISHED]);
    mock.session()
        .execute(Statement::new("q").setting("a", "1").server_timeout(Duration::from_millis(1500)))
        .unwrap();
    let sent = mock.script.lock().unwrap().statement.take().unwrap();
    assert_eq!((sent.overlay.unwrap()["a"].as_str(), sent.timeout_seconds), ("1", Some(2)));
}

#[test]
fn a_canceller_stops_the_statement_and_holds_back_later_ones() {
    let (mock, canceller) = (in_states(&[RUNNING]), Canceller::default());
    let (session, statement) = (mock.session(), Statement::new("q").cancelled_by(&canceller));
    let mut operation = session.submit(statement.clone()).unwrap();
    canceller.cancel().unwrap();
    assert_eq!(mock.count("CancelOperation"), 1);
    assert!(matches!(operation.wait(), Err(Error::Cancelled)));
    assert!(matches!(session.execute(statement), Err(Error::Cancelled)));
    assert_eq!(mock.count("ExecuteStatement"), 1);
}

#[test]
fn a_result_that_was_cancelled_does_not_look_whole() {
    let (mock, canceller) = (Mock::start(Protocol::Binary, Script::numbers(&[&[1]])), Canceller::default());
    let session = mock.session();
    let mut rows = session.query(Statement::new("q").cancelled_by(&canceller)).unwrap();
    rows.next();
    canceller.cancel().unwrap();
    assert!(matches!(rows.next(), Some(Err(Error::Cancelled))));
}

#[test]
fn closing_closes_the_socket_though_an_operation_is_still_held() {
    let mock = in_states(&[RUNNING]);
    let session = mock.session();
    let _operation = session.submit("q").unwrap();
    session.close().unwrap();
    let has_hung_up = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        mock.count("(client hung up)") == 1
    });
    assert!(has_hung_up && mock.count("CloseSession") == 1);
}

#[test]
fn an_unknown_method_leaves_the_session_usable() {
    let session = in_states(&[FINISHED]).session();
    assert!(matches!(session.catalogs(), Err(Error::Server(_))));
    session.execute("q").unwrap();
}

#[test]
fn debug_output_has_no_secret() {
    let mock = Mock::start(Protocol::Binary, Script::numbers(&[]));
    let url = format!("jdbc:hive2://{}/;password=hunter2?key=hunter2#name=hunter2", mock.config.address());
    let over_http = crate::Config::from_url(
        "jdbc:hive2://h/;transportMode=http;http.header.A=hunter2;http.cookie.B=hunter2",
    );
    let session = Session::connect(&url).unwrap();
    let statement = Statement::new("SET key=hunter2").setting("key", "hunter2");
    let shown =
        format!("{session:?} {statement:?} {:?} {:?}", over_http.unwrap(), session.query("q").unwrap());
    assert!(!shown.contains("hunter2") && !shown.contains(&format!("{HANDLE_SECRET:?}")), "{shown}");
}
