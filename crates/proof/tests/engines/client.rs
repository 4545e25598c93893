//! The HiveServer2 client and the harness, on which the other tests rest.

use std::time::Duration;

use hs2::{Error, Filter, Info, Session, Statement, escape_pattern};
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

#[test]
fn the_catalog_is_listed_by_pattern() {
    on_every_server(|database| {
        database.run_script(
            "CREATE TABLE a_b (price decimal(10,2) COMMENT 'net', tags array<string>) PARTITIONED BY (day string);
             CREATE TABLE axb (code varchar(3)); CREATE VIEW v AS SELECT code FROM axb",
        )?;
        let (session, here) = (database.session(), Filter::default().schema(escape_pattern(database.name())));
        let names = |filter: Filter| {
            session.tables(&filter).map(|all| all.into_iter().map(|table| table.name).collect::<Vec<_>>())
        };
        assert_eq!(names(here.clone().name("a_b"))?, ["a_b", "axb"]);
        assert_eq!(names(here.clone().name(escape_pattern("a_b")))?, ["a_b"]);
        assert_eq!(names(here.clone().table_types(["VIEW"]))?, ["v"]);

        let columns = session.columns(&here.clone().name(escape_pattern("a_b")))?;
        let described: Vec<_> =
            columns.iter().map(|c| format!("{} {} {}", c.name, c.type_name, c.comment)).collect();
        assert_eq!(described, ["price decimal(10,2) net", "tags array<string> ", "day string "]);
        assert_eq!(session.columns(&here.clone().name("axb").column("co%"))?[0].type_name, "varchar(3)");

        assert!(session.schemas(&here)?.contains(&database.name().to_owned()));
        assert!(session.table_types()?.contains(&"VIEW".to_owned()));
        assert_eq!(session.catalogs()?, [""; 0]);
        assert!(
            session
                .functions(&Filter::default().name("concat%"))?
                .iter()
                .any(|function| function.name == "concat_ws")
        );
        Ok(())
    });
}

#[test]
fn a_server_tells_what_it_is() {
    on_every_server(|database| {
        let (product, major) = match database.server() {
            Server::Hive4 => ("Apache Hive", "4."),
            Server::Hive3 => ("Apache Hive", "3."),
            Server::Hive2 => ("Apache Hive", "2."),
            Server::Spark => ("Spark SQL", "4."),
        };
        let session = database.session();
        assert_eq!(session.info(Info::Product)?, product);
        assert!(
            session.info(Info::Version)?.starts_with(major) && !session.info(Info::ServerName)?.is_empty()
        );
        Ok(())
    });
}

#[test]
fn a_url_sets_the_database_variables_and_fetch_size() {
    on_every_server(|database| {
        database.write("t/all.txt", "1\n2\n3\n")?;
        let location = database.location("t");
        database
            .execute(&format!("CREATE EXTERNAL TABLE t (n int) STORED AS TEXTFILE LOCATION '{location}'"))?;
        let session = Session::connect(&format!("{};fetchSize=2#town=Oslo", database.url()?))?;
        let query = "SELECT current_database(), '${hivevar:town}', CAST(n AS decimal(5,1)) FROM t";
        let mut operation = session.submit(query)?;
        operation.wait()?;
        operation.logs()?;
        let mut rows = operation.into_rows()?;
        assert_eq!(rows.columns()[2].type_name(), "decimal(5,1)");
        let first = rows.next_chunk()?.expect("a first batch");
        assert!(first.row(0).map(Value::to_string).eq([database.name(), "Oslo", "1.0"]));
        assert_eq!(first.len(), 2);
        rows.rewind();
        assert_eq!(rows.into_chunk()?.len(), 3);
        Ok(())
    });
}

#[test]
fn an_overlay_holds_for_one_statement() {
    on_servers(&[Server::Hive4, Server::Hive3, Server::Hive2], |database| {
        let query = "SELECT 1 AS `a b`";
        let strict = Statement::new(query).setting("hive.support.quoted.identifiers", "none");
        assert!(matches!(database.session().execute(strict), Err(Error::Server(_))));
        Ok(database.session().execute(query)?)
    });
}
