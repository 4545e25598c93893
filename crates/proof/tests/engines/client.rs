//! The HiveServer2 client and the harness, on which the other tests rest.

use std::time::Duration;

use hs2::{Error, Session};
use proof::{Json, Server, Value, on_every_server, on_servers};

#[test]
fn values_arrive_with_their_types() {
    on_every_server(|database| {
        let rows = database.query(
            "SELECT true, 1Y, 2S, 3, 9007199254740993L, CAST(0.5 AS double), CAST(1.5 AS decimal(4,2)), 'é', \
             CAST('2024-01-31' AS date), CAST('2024-01-31 10:00:00.25' AS timestamp), CAST('ab' AS binary), \
             array(1, 2), CAST(NULL AS boolean)",
        )?;
        let expected = [
            Value::Boolean(true),
            Value::Integer(1),
            Value::Integer(2),
            Value::Integer(3),
            Value::Integer(9_007_199_254_740_993),
            Value::Double(0.5),
            Value::Decimal("1.50".into()),
            Value::Text("é".into()),
            Value::Date("2024-01-31".into()),
            Value::Timestamp("2024-01-31 10:00:00.25".into()),
            Value::Binary(b"ab".into()),
            Value::Nested("[1,2]".into()),
            Value::Null,
        ];
        assert_eq!(rows, [expected]);
        Ok(())
    });
}

#[test]
fn a_result_of_several_batches_arrives_whole() {
    let number = |n: i64| (n % 7 != 0).then_some(n);
    let lines: Vec<String> = (0..20_500).map(|n| number(n).map_or("\\N".into(), |n| n.to_string())).collect();
    let expected: Vec<_> = (0..20_500).map(|n| vec![number(n).map_or(Value::Null, Value::Integer)]).collect();
    on_every_server(|database| {
        database.write("numbers/all.txt", lines.join("\n"))?;
        let location = database.location("numbers");
        database
            .execute(&format!("CREATE EXTERNAL TABLE t (n int) STORED AS TEXTFILE LOCATION '{location}'"))?;
        assert!(database.query("SELECT n FROM t")? == expected);
        Ok(())
    });
}

#[test]
fn an_error_is_one_line_and_leaves_the_session_usable() {
    on_every_server(|database| {
        let Err(Error::Server(error)) = database.session().execute("SELECT * FROM no_such_table") else {
            panic!("the server should refuse the query");
        };
        assert!(error.message.contains("no_such_table") && !error.message.contains('\n'), "{error}");
        assert_eq!(database.query_text("SELECT 1")?, [["1"]]);
        Ok(())
    });
}

#[test]
fn a_statement_is_cancelled_at_its_deadline() {
    on_servers(&[Server::Spark], |database| {
        let mut config = database.server().config()?;
        config.statement_timeout = Some(Duration::ZERO);
        let slow = "SELECT reflect('java.lang.Thread', 'sleep', 60000L)";
        let outcome = Session::open(&config)?.execute(slow);
        assert!(matches!(outcome, Err(Error::Timeout(_))), "{outcome:?}");
        Ok(())
    });
}

#[test]
fn nested_strings_come_back_exactly() {
    on_every_server(|database| {
        let rows =
            database.query_json(r#"SELECT named_struct('a', array('x"y\\', NULL)) AS s, '[1]' AS t"#)?;
        assert_eq!(rows, [Json::parse(r#"{"s": {"a": ["x\"y\\", null]}, "t": "[1]"}"#)?]);
        Ok(())
    });
}

#[test]
fn a_statement_that_fails_in_beeline_fails_the_test() {
    on_servers(&[Server::Hive2], |database| {
        let outcome = database.run_script_in_beeline("CREATE TABLE t (n int);\nSELECT * FROM absent;\n");
        assert!(outcome.is_err_and(|error| error.to_string().contains("Table not found 'absent'")));
        assert_eq!(database.query_text("SHOW TABLES")?, [["t"]]);
        Ok(())
    });
}
