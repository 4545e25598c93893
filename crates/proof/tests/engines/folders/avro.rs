//! Avro files whose schema drifts: over folders, in copies, and in migrations.

use anyhow::Result;
use apache_avro::types::Value;
use apache_avro::{Schema, Writer};
use hivesmith_engine::migrate::Method;
use hivesmith_engine::{Format, design};
use proof::{Server, on_every_server, on_servers};

use super::Site;
use super::migrations::method;

const V1: &str = r#"{"name":"userId","type":"int"},{"name":"gone","type":"string","doc":"it's \"old\""}"#;
const V2: &str = r#"{"name":"added","type":"string"},{"name":"userId","type":"long"}"#;

fn schema(fields: &str) -> String {
    format!(r#"{{"type":"record","name":"Event","fields":[{fields}]}}"#)
}

fn file(fields: &str, record: &str) -> Result<Vec<u8>> {
    let schema = Schema::parse_str(&schema(fields))?;
    let mut writer = Writer::new(&schema, Vec::new())?;
    writer.append_value(
        Value::try_from(serde_json::from_str::<serde_json::Value>(record)?)?.resolve(&schema)?,
    )?;
    Ok(writer.into_inner()?)
}

fn old_file() -> Result<Vec<u8>> {
    file(V1, r#"{"userId":1,"gone":"g"}"#)
}

fn new_file() -> Result<Vec<u8>> {
    file(V2, r#"{"userId":5000000000,"added":"a"}"#)
}

#[test]
fn full_and_incremental_loads_are_one_table_and_one_copy() {
    on_every_server(|database| {
        for (name, format) in [("in_parquet", Format::Parquet), ("in_orc", Format::Orc)] {
            let mut site = Site::new(database, name);
            site.seen("full/a.avro", old_file()?)?;
            site.seen("incremental/13-01-2020/a.avro", new_file()?)?;
            site.settings.format = Some(format);
            site.create()?;
            let expected = ["1|g|NULL|full", "5000000000|NULL|a|2020-01-13"];
            assert_eq!(site.rows("*")?, expected);
            assert_eq!(
                site.lines(&format!("SELECT * FROM {name}_source WHERE batch = 'full'"))?,
                expected[..1]
            );
        }
        Ok(())
    });
}

#[test]
fn a_union_is_a_struct_in_parquet() {
    const PAYMENT: &str = r#"{"name":"id","type":"long"},{"name":"method","default":null,"type":["null",
        {"type":"record","name":"Cash","fields":[{"name":"till","type":"int"}]},
        {"type":"record","name":"Voucher","fields":[{"name":"series","type":"string"}]}]}"#;
    // Spark reads no union, and gets converted files that hold the struct already.
    on_servers(&[Server::Hive4, Server::Hive3, Server::Hive2], |database| {
        let mut site = Site::new(database, "payments");
        site.seen("a.avro", file(PAYMENT, r#"{"id":1,"method":{"till":4}}"#)?)?;
        site.seen("b.avro", file(PAYMENT, r#"{"id":2,"method":{"series":"S"}}"#)?)?;
        site.seen("c.avro", file(PAYMENT, r#"{"id":3,"method":null}"#)?)?;
        site.settings.format = Some(Format::Parquet);
        site.create()?;
        assert_eq!(
            site.rows("id, method.tag_0.till, method.tag_1.series")?,
            ["1|4|NULL", "2|NULL|S", "3|NULL|NULL"]
        );
        Ok(())
    });
}

#[test]
fn an_avro_table_gets_a_wider_schema() {
    on_every_server(|database| {
        let mut site = Site::new(database, "events");
        site.seen("dt=1/a.avro", old_file()?)?;
        site.create()?;
        site.seen("dt=2/a.avro", new_file()?)?;
        assert_eq!(method(&site.migrate(&site.shown(&[])?)?), Some(Method::Properties));
        assert_eq!(site.rows("*")?, ["1|g|NULL|1", "5000000000|NULL|a|2"]);

        site.seen("dt=3/a.avro", old_file()?)?;
        assert_eq!(method(&site.plan_migration(&site.shown(&[])?)?), Some(Method::Unchanged));
        Ok(())
    });
}

#[test]
fn the_view_over_an_avro_table_keeps_its_times() {
    let time = |name: &str| {
        format!(r#"{{"name":"{name}","type":{{"type":"long","logicalType":"timestamp-micros"}}}}"#)
    };
    on_every_server(|database| {
        let mut site = Site::new(database, "times");
        site.seen("a.avro", file(&time("sent"), r#"{"sent":3600000000}"#)?)?;
        site.create()?;
        site.seen("b.avro", file(&time("came"), r#"{"came":7200000000}"#)?)?;
        site.migrate(&site.shown(&["_raw"])?)?;
        assert_eq!(site.rows("hour(sent), hour(came)")?, ["1|NULL", "NULL|2"]);
        Ok(())
    });
}

#[test]
fn a_schema_may_lie_in_the_serde_or_at_a_url() {
    on_every_server(|database| {
        let mut site = Site::new(database, "in_serde");
        site.unseen("dt=1/a.avro", old_file()?)?;
        let statement = format!(
            "CREATE EXTERNAL TABLE in_serde PARTITIONED BY (dt string)
             ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.avro.AvroSerDe'
             WITH SERDEPROPERTIES ('avro.schema.literal' = {})
             STORED AS INPUTFORMAT 'org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat'
             OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.avro.AvroContainerOutputFormat' LOCATION '{}'",
            hivesmith_engine::render::sql::literal(&schema(V1)),
            database.location("in_serde")
        );
        database.run_script(&format!("{statement}; MSCK REPAIR TABLE in_serde;"))?;
        site.seen("dt=2/a.avro", new_file()?)?;
        assert_eq!(method(&site.migrate(&statement)?), Some(Method::Recreate));
        assert_eq!(site.rows("*")?, ["1|g|NULL|1", "5000000000|NULL|a|2"]);

        let mut site = Site::new(database, "at_url");
        site.seen("a.avro", old_file()?)?;
        site.settings.avro.schema_url = Some(database.location("v1.avsc"));
        let first = design(&site.survey(None)?, &site.settings)?;
        database.write("v1.avsc", &first.side_files[0].content)?;
        site.create()?;
        site.seen("b.avro", new_file()?)?;
        assert_eq!(method(&site.plan_migration(&first.script)?), Some(Method::Blocked));
        site.chosen.push("v1.avsc".to_owned());
        site.migrate(&first.script)?;
        assert_eq!(site.rows("*")?, ["1|g|NULL", "5000000000|NULL|a"]);
        Ok(())
    });
}

#[test]
fn a_field_gives_way_to_the_partition_key_of_its_name() {
    on_every_server(|database| {
        let mut site = Site::new(database, "clash");
        site.seen("userid=7/a.avro", old_file()?)?;
        site.unseen("userid=8/a.avro", old_file()?)?;
        site.create()?;
        assert_eq!(site.rows("userid_record, userid")?, ["1|7", "1|8"]);
        site.seen("userid=9/a.avro", new_file()?)?;
        assert_eq!(site.migrate(&site.shown(&[])?)?.findings, []);
        assert_eq!(site.rows("userid_record, userid")?, ["1|7", "1|8", "5000000000|9"]);
        Ok(())
    });
}

#[test]
fn a_table_with_only_a_column_list_gets_a_schema() {
    on_servers(&[Server::Hive4, Server::Hive3, Server::Hive2], |database| {
        let mut site = Site::new(database, "listed");
        site.unseen("a.avro", old_file()?)?;
        let location = database.location("listed");
        database.execute(&format!(
            "CREATE TABLE listed (userId int, gone string) STORED AS AVRO LOCATION '{location}'"
        ))?;
        site.seen("b.avro", new_file()?)?;
        site.migrate(&site.shown(&[])?)?;
        assert_eq!(site.rows("*")?, ["1|g|NULL", "5000000000|NULL|a"]);
        Ok(())
    });
}
