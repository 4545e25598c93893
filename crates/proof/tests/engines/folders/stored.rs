//! Migrations of tables whose files were written to fit them.

use hivesmith_engine::Format;
use hivesmith_engine::migrate::Method;
use proof::{Server, on_every_server};

use super::Site;
use super::migrations::method;

#[test]
fn a_copy_follows_its_source() {
    on_every_server(|database| {
        let mut site = Site::new(database, "orders");
        site.seen("dt=1/a.json", r#"{"id":1,"box":{"w":2}}"#)?;
        site.settings.format = Some(Format::Parquet);
        let script = site.create()?.script;

        site.seen("dt=2/a.json", r#"{"id":2,"box":{"h":3},"note":"n"}"#)?;
        let can_alter = matches!(database.server(), Server::Hive3 | Server::Hive4);
        assert_eq!(site.migrate(&script)?.script.contains("CHANGE COLUMN"), can_alter);
        let columns = "id, box.w, box.h, note, dt";
        assert_eq!(site.rows(columns)?, ["1|2|NULL|NULL|1"]);
        assert_eq!(site.rows_of("_source", columns)?, ["1|2|NULL|NULL|1", "2|NULL|3|n|2"]);
        Ok(())
    });
}

#[test]
fn an_orc_table_is_altered_where_the_engine_can() {
    on_every_server(|database| {
        let mut site = Site::new(database, "counts");
        database.run_script(&format!(
            "CREATE EXTERNAL TABLE counts (n int COMMENT 'how many', f float) STORED AS ORC LOCATION '{}';
             INSERT INTO counts VALUES (1, 1.5);",
            database.location("stored")
        ))?;
        site.seen("a.json", r#"{"n":5000000000,"f":0.123456789,"new-key":"x"}"#)?;
        let expected = if database.server() == Server::Spark { Method::Recreate } else { Method::Alter };
        assert_eq!(method(&site.migrate(&site.shown(&[])?)?), Some(expected));
        assert_eq!(site.rows("n, f, `new-key`")?, ["1|1.5|NULL"]);
        let shown = site.shown(&[])?.to_lowercase();
        assert!(shown.contains("bigint comment 'how many'") && shown.contains("double"), "{shown}");
        Ok(())
    });
}

#[test]
fn a_delimited_table_is_written_again_as_it_was() {
    on_every_server(|database| {
        let site = Site::new(database, "towns");
        site.unseen("run=1/a.txt", "Bergen\t?\n")?;
        let statement = "CREATE TABLE towns (name char(6), size tinyint) PARTITIONED BY (run int)
            ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LINES TERMINATED BY '\\n' STORED AS TEXTFILE LOCATION '${TOWNS}'";
        site.run(hivesmith_engine::design(&site.survey(Some(statement))?, &site.settings)?)?;
        assert_eq!(site.rows("*")?, ["Bergen|NULL|1"]);
        Ok(())
    });
}
