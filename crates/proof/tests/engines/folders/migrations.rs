//! Migrations of JSON tables, from the script that made them and from what the engine prints.

use hivesmith_engine::edits::{Edit, EpochUnit, Slot, Transform};
use hivesmith_engine::migrate::Method;
use hivesmith_engine::{Code, Design};
use proof::{Server, on_every_server, on_servers};

use super::Site;

const HIVES: [Server; 3] = [Server::Hive4, Server::Hive3, Server::Hive2];

pub fn method(design: &Design) -> Option<Method> {
    design.migration.as_ref().map(|migration| migration.method)
}

#[test]
fn a_json_table_gains_widens_and_keeps_columns() {
    on_every_server(|database| {
        let mut site = Site::new(database, "events");
        let old = r#"{"id":9007199254740993,"userId":"u","gone":true,"at":"2020-01-31T10:00:00Z","geo":{"lat":1.5}}"#;
        site.seen("dt=1/a.json", old)?;
        site.unseen("dt=2/a.json", r#"{"id":2}"#)?;
        site.create()?;
        database.execute("ALTER TABLE events SET TBLPROPERTIES ('team' = 'it\\'s ours')")?;

        site.seen("dt=3/a.json", r#"{"extra":[1],"geo":{"lon":2.5},"userId":"v","id":0.5}"#)?;
        assert_eq!(method(&site.migrate(&site.shown(&[])?)?), Some(Method::Recreate));
        assert_eq!(
            site.rows("CAST(id * 2 AS bigint), userId, gone, hour(`at`), geo.lat, geo.lon, extra[0], dt")?,
            [
                "18014398509481986|u|true|10|1.5|NULL|NULL|1",
                "1|v|NULL|NULL|NULL|2.5|1|3",
                "4|NULL|NULL|NULL|NULL|NULL|NULL|2"
            ]
        );
        assert!(site.shown(&[])?.contains("s ours"));

        site.seen("dt=4/a.json", r#"{"id":4,"userId":"w"}"#)?;
        assert_eq!(method(&site.migrate(&site.shown(&[])?)?), Some(Method::Unchanged));
        assert_eq!(site.rows("dt")?, ["1", "2", "3", "4"]);
        Ok(())
    });
}

#[test]
fn a_managed_table_keeps_its_files() {
    on_servers(&HIVES, |database| {
        let mut site = Site::new(database, "managed");
        site.unseen("dt=1/a.json", r#"{"id":1,"code":"ab"}"#)?;
        database.write("elsewhere/a.json", r#"{"id":2}"#)?;
        let (location, elsewhere) = (database.location("managed"), database.location("elsewhere"));
        database.run_script(&format!(
            "CREATE TABLE managed (id smallint, code varchar(2)) PARTITIONED BY (dt int)
             ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe' LOCATION '{location}';
             ALTER TABLE managed ADD PARTITION (dt=1) PARTITION (dt=2) LOCATION '{elsewhere}';"
        ))?;
        site.seen("dt=3/a.json", r#"{"id":70000,"code":"abc"}"#)?;
        site.settings.old_partitions = Some(format!("dt=1\ndt=2 {elsewhere}\n"));
        site.migrate(&site.shown(&[])?)?;
        assert_eq!(site.rows("*")?, ["1|ab|1", "2|NULL|2", "70000|abc|3"]);
        database.execute("DROP TABLE managed")?;
        assert!(database.path("managed/dt=1/a.json").exists() && database.path("elsewhere/a.json").exists());
        Ok(())
    });
}

#[test]
fn listed_partitions_come_back_from_padded_folders_and_from_the_one_for_null() {
    on_every_server(|database| {
        for (name, kind, folders, expected) in [
            ("padded", "int", ["07", "12", "08"], ["1|7", "2|12", "three|8"]),
            ("nulls", "string", ["a", "__HIVE_DEFAULT_PARTITION__", "c"], ["1|a", "2|NULL", "three|c"]),
        ] {
            let mut site = Site::new(database, name);
            site.unseen(&format!("k={}/a.json", folders[0]), r#"{"id":1}"#)?;
            site.unseen(&format!("k={}/a.json", folders[1]), r#"{"id":2}"#)?;
            site.seen(&format!("k={}/a.json", folders[2]), r#"{"id":"three"}"#)?;
            let format = match database.server() {
                Server::Spark => format!("(id int, k {kind}) USING json PARTITIONED BY (k)"),
                _ => format!(
                    "(id int) PARTITIONED BY (k {kind}) ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'"
                ),
            };
            database.execute(&format!(
                "CREATE EXTERNAL TABLE {name} {format} LOCATION '{}'",
                database.location(name)
            ))?;
            let listed = folders[..2].iter().map(|value| format!("k={}\n", value.trim_start_matches('0')));
            site.settings.old_partitions = Some(listed.collect());
            site.migrate(&site.shown(&[])?)?;
            let rows = site.rows("*")?.join(" ").replace("__HIVE_DEFAULT_PARTITION__", "NULL");
            assert_eq!(rows, expected.join(" "));
        }
        Ok(())
    });
}

#[test]
fn spark_alters_a_managed_table_or_leaves_it_alone() {
    on_servers(&[Server::Spark], |database| {
        database.run_script("CREATE TABLE managed (id int) USING json; INSERT INTO managed VALUES (1);")?;
        let mut site = Site::new(database, "managed");
        site.seen("a.json", r#"{"id":2,"more":"x"}"#)?;
        assert_eq!(method(&site.migrate(&site.shown(&[])?)?), Some(Method::Alter));

        site.seen("b.json", r#"{"id":"text"}"#)?;
        let shown = site.shown(&[])?;
        assert_eq!(method(&site.plan_migration(&shown)?), Some(Method::Blocked));
        let described = database.query_text("DESCRIBE FORMATTED managed")?;
        site.settings.location =
            described.into_iter().find(|row| row[0] == "Location").map(|row| row[1].clone());
        let design = site.run(hivesmith_engine::design(&site.survey(Some(&shown))?, &site.settings)?)?;
        assert_eq!(method(&design), Some(Method::Beside));
        assert_eq!(site.rows("*")?, ["1|NULL"]);
        assert_eq!(site.lines("SELECT * FROM managed_v2")?, ["1|NULL"]);
        Ok(())
    });
}

#[test]
fn dated_partitions_are_asked_for_and_brought_back() {
    on_every_server(|database| {
        let mut site = Site::new(database, "loads");
        site.seen("full/a.json", r#"{"id":1}"#)?;
        site.seen("incremental/30-01-2020/a.json", r#"{"id":2}"#)?;
        site.create()?;

        site.seen("full/b.json", r#"{"id":3}"#)?;
        site.seen("incremental/31-01-2020/a.json", r#"{"id":"four"}"#)?;
        let asking = site.plan_migration(&site.shown(&[])?)?;
        assert!(asking.findings.iter().any(|finding| finding.code == Code::NeedsPartitions));
        assert!(asking.script.lines().all(|line| line.is_empty() || line.starts_with("--")));

        site.settings.old_partitions = Some(site.lines("SHOW PARTITIONS loads")?.join("\n"));
        site.migrate(&site.shown(&[])?)?;
        assert_eq!(site.rows("*")?, ["1|full", "2|2020-01-30", "3|full", "four|2020-01-31"]);
        Ok(())
    });
}

#[test]
fn a_table_becomes_a_view_and_the_view_grows() {
    on_every_server(|database| {
        let mut site = Site::new(database, "probes");
        site.seen("dt=1/a.json", r#"{"unit":"m","At":"2020-01-31T10:00:00Z","box":{"W":1}}"#)?;
        site.create()?;

        site.seen("dt=2/a.json", "{\"unit\":\"s\",\"Unit\":\"S\"}\n{\"unit\":\"cut\n")?;
        assert_eq!(method(&site.migrate(&site.shown(&[])?)?), Some(Method::Recreate));
        assert_eq!(site.rows("unit, hour(`at`), box.w, unit_2, dt")?, ["m|10|1|NULL|1", "s|NULL|NULL|S|2"]);

        site.seen("dt=3/a.json", r#"{"unit_2":7,"box":{"h":2,"W":5}}"#)?;
        assert_eq!(method(&site.migrate(&site.shown(&["_raw"])?)?), Some(Method::View));
        assert_eq!(
            site.rows("hour(`at`), box.w, box.h, unit_2, unit_2_2, dt")?,
            ["10|1|NULL|NULL|NULL|1", "NULL|5|2|NULL|7|3", "NULL|NULL|NULL|S|NULL|2"]
        );
        Ok(())
    });
}

#[test]
fn a_view_that_makes_edits_keeps_them() {
    on_every_server(|database| {
        let mut site = Site::new(database, "edited");
        site.seen("dt=1/a.json", "{\"sent\":3600}\n# a comment\n")?;
        let epoch = Transform::Epoch(EpochUnit::Seconds);
        site.settings.edit(Edit::Transform(Slot::original(&"sent".parse()?), Some(epoch)));
        site.create()?;
        site.seen("dt=2/a.json", r#"{"sent":7200,"extra":true}"#)?;
        site.migrate(&site.shown(&["_base", "_raw"])?)?;
        assert_eq!(site.rows("hour(sent), extra, dt")?, ["1|NULL|1", "2|true|2"]);
        Ok(())
    });
}
