use super::mock::*;
use crate::{Error, Protocol, Result, Rows, Value, wire};

fn start(script: Script) -> Mock {
    Mock::start(Protocol::Binary, script)
}

fn numbers(rows: &mut Rows) -> Result<Vec<Option<i64>>> {
    rows.map(|row| Ok(row?[0].as_i64())).collect()
}

fn read(script: Script) -> Result<Vec<Option<i64>>> {
    numbers(&mut start(script).session().query("q")?)
}

#[test]
fn records_go_on_past_the_first_batch_in_both_protocols() {
    for protocol in [Protocol::Binary, Protocol::Compact] {
        let session = Mock::start(protocol, Script::numbers(&[&[1, 2], &[3]])).session();
        assert_eq!(numbers(&mut session.query("q").unwrap()).unwrap(), [1, 2, 3].map(Some));
    }
}

#[test]
fn a_bitmap_of_one_byte_counts_and_rows_past_it_are_not_null() {
    let batches = [batch(vec![integers(&[7; 10], &[0b10])], false)].into();
    let mut expected = [Some(7); 10];
    expected[1] = None;
    assert_eq!(read(Script { batches, ..Script::numbers(&[]) }).unwrap(), expected);
}

#[test]
fn an_empty_batch_is_not_the_end_when_more_is_promised() {
    let mut script = Script::numbers(&[&[1]]);
    script.batches.push_front(batch(vec![integers(&[], &[])], true));
    script.batches.push_front(wire::FetchReply::new(
        wire::Status::new(2, None, None, None, None),
        None,
        None,
    ));
    assert_eq!(read(script).unwrap(), [Some(1)]);
}

#[test]
fn chunks_take_up_where_records_left_off() {
    let session = start(Script::numbers(&[&[1, 2], &[3], &[4]])).session();
    let mut rows = session.query("q").unwrap();
    rows.next();
    assert_eq!(rows.next_chunk().unwrap().unwrap().values(), [[Value::Integer(2)]]);
    assert_eq!(rows.into_chunk().unwrap().column("N").unwrap(), [3, 4].map(Value::Integer));
}

#[test]
fn a_narrow_decimal_keeps_its_digits() {
    let batches = [batch(vec![strings(&["0.10"])], false)].into();
    let session = start(Script { columns: vec![("d", 15)], batches, ..Script::numbers(&[]) }).session();
    let value = session.query("q").unwrap().next().unwrap().unwrap().remove(0);
    assert_eq!((value.as_decimal(), value.as_f64()), (Some((10, 2)), None));
}

#[test]
fn ragged_or_missing_columns_are_refused() {
    for sent in [vec![integers(&[1, 2], &[]), integers(&[1], &[])], vec![integers(&[1], &[])]] {
        let script = Script {
            columns: vec![("a", 4), ("b", 4)],
            batches: [batch(sent, false)].into(),
            ..Script::numbers(&[])
        };
        assert!(matches!(read(script), Err(Error::Protocol(_))));
    }
}

#[test]
fn reading_the_log_eats_no_rows_on_impala() {
    for (product, line) in [("Impala", "from GetLog"), ("Apache Hive", "from the log")] {
        let session = start(Script { product, ..Script::numbers(&[&[1], &[2]]) }).session();
        let mut operation = session.submit("q").unwrap();
        assert_eq!(operation.logs().unwrap(), [line]);
        assert_eq!(operation.logs().unwrap().is_empty(), product == "Impala");
        assert_eq!(numbers(&mut operation.into_rows().unwrap()).unwrap(), [1, 2].map(Some));
    }
}

#[test]
fn a_call_that_may_have_run_is_never_sent_again() {
    for call in ["ExecuteStatement", "FetchResults"] {
        let mock = start(Script { hang_up_at: Some(call), ..Script::numbers(&[&[1]]) });
        let session = mock.session();
        let error = session.query("q").and_then(Rows::into_chunk).unwrap_err();
        assert_eq!(error.to_string(), "the connection to the server failed: the server closed it");
        assert!(matches!(session.execute("q"), Err(Error::Disconnected)));
        assert_eq!((mock.count(call), mock.count("OpenSession")), (1, 1));
    }
}

#[test]
fn no_damaged_byte_in_a_reply_causes_a_panic() {
    let script = || Script {
        columns: vec![("n", 4), ("s", 7)],
        batches: [batch(vec![integers(&[1], &[1]), strings(&["x"])], false)].into(),
        ..Script::numbers(&[])
    };
    for protocol in [Protocol::Binary, Protocol::Compact] {
        let mock = Mock::start(protocol, script());
        let read = || crate::Session::open(&mock.config)?.query("q")?.into_chunk();
        assert_eq!(read().unwrap().len(), 1);
        let length = mock.script.lock().unwrap().longest_reply;
        for call in ["GetOperationStatus", "GetResultSetMetadata", "FetchResults"] {
            for (place, value) in
                (0..length).flat_map(|place| [0, 0x0f, 0x7f, 0xff].map(|value| (place, value)))
            {
                *mock.script.lock().unwrap() = Script { damage: Some((call, place, value)), ..script() };
                // The mock hangs up after the damage, so no result with a row can be read to its end.
                assert!(!read().is_ok_and(|all| !all.is_empty()), "{call} at {place}");
            }
        }
    }
}
