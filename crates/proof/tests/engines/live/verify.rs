//! `hivesmith verify`: a table made from a small sample, tried on more data.

use anyhow::{Context, Result};
use apache_avro::types::Value as Avro;
use apache_avro::{Schema, Writer};
use proof::{Database, Ran, Server, hivesmith, on_every_server, on_servers};
use serde_json::Value;

const SAMPLE: &str = r#"{"id":1,"n":5,"at":"2024-01-31T10:00:00Z","user":{"Name":"a\"b","tags":["x",null]}}"#;

/// The report on the table of `sample` over the folder `data`. Its exit code must agree with it.
fn verify(database: &Database, sample: &str, options: &[&str]) -> Result<Value> {
    let mut command = hivesmith()?;
    command.args(["verify", "--json", "--hive", &database.url()?, "--location", &database.location("data")]);
    let ran = database.in_turn(|| Ran::of(command.arg(database.path(sample)).args(options)))?;
    let report: Value = serde_json::from_str(&ran.stdout).with_context(|| format!("{ran:?}"))?;
    assert_eq!(ran.code, Some(i32::from(!problems(&report).is_empty())), "{ran:?}");
    assert!(!ran.stderr.contains("warning"), "{ran:?}");
    Ok(report)
}

/// Each as `kind path count`, with the end of its first place.
fn problems(report: &Value) -> Vec<String> {
    let brief = |problem: &Value| {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let file = text(&problem["first"]["file"]);
        let place = file.rsplit_once('/').map(|(_, name)| format!(" {name}:{}", problem["first"]["line"]));
        format!(
            "{} {} {}{}",
            text(&problem["kind"]),
            text(&problem["path"]),
            problem["count"],
            place.unwrap_or_default()
        )
    };
    report["problems"].as_array().into_iter().flatten().map(brief).collect()
}

fn lines(ids: std::ops::Range<u32>) -> String {
    ids.map(|id| SAMPLE.replace(r#""id":1"#, &format!(r#""id":{id}"#)) + "\n").collect()
}

#[test]
fn a_sound_table_passes_and_leaves_only_the_data() {
    on_every_server(|database| {
        database.write("sample.json", SAMPLE)?;
        let files = [
            database.write("data/a.json", lines(0..1500))?,
            database.write("data/b.json", lines(1500..2200))?,
        ];
        let options = [
            "--scratch-database",
            database.name(),
            "--managed",
            "--table-property=external.table.purge=true",
        ];
        let report = verify(database, "sample.json", &options)?;
        assert_eq!(problems(&report), [""; 0]);
        assert_eq!([&report["records"], &report["rows"], &report["files"]], [2200, 2200, 2]);
        assert!(files.iter().all(|file| file.exists()) && database.query("SHOW TABLES")?.is_empty());
        Ok(())
    });
}

#[test]
fn a_wrong_type_text_among_numbers_and_a_new_key_are_reported() {
    let data = [
        SAMPLE.to_owned(),
        SAMPLE.replace(r#""id":1"#, r#""id":2.5"#),
        SAMPLE.replace(r#""n":5"#, r#""n":"n/a""#),
        SAMPLE.replace(r#""tags""#, r#""age":3,"tags""#),
    ];
    on_every_server(|database| {
        database.write("sample.json", SAMPLE)?;
        database.write("data/a.json", data.join("\n"))?;
        let report = verify(database, "sample.json", &[])?;
        let expected: &[&str] = match database.server() {
            Server::Hive4 => &["changed id 1 a.json:2", "changed n 1 a.json:3"],
            Server::Spark => &["turned-null id 1 a.json:2", "turned-null n 1 a.json:3"],
            Server::Hive3 | Server::Hive2 => &["unreadable  1", "misfit n 1 a.json:3"],
        };
        assert_eq!(problems(&report), [expected, &["unknown-key user.age 1 a.json:4"]].concat());
        if database.server() == Server::Hive4 {
            assert_eq!(report["problems"][1]["example"], r#""n/a" was read as 0 in bigint"#);
        }
        Ok(())
    });
}

#[test]
fn a_lost_row_is_seen_through_a_view() {
    let sample = "{\"a.b\":1,\"A\":1,\"a\":2}\n\n# note\n";
    on_servers(&[Server::Hive4, Server::Hive2, Server::Spark], |database| {
        database.write("sample.json", sample)?;
        database.write(
            "data/a.json",
            format!("{sample}{{\"a.b\":2}}{{\"a.b\":3}}\n{{\"a.b\":4}}\n{{\"a.b\":5}}\n"),
        )?;
        assert_eq!(problems(&verify(database, "sample.json", &[])?), ["row-lost  1 a.json:4"]);
        Ok(())
    });
}

#[test]
fn one_partition_and_a_sample_are_taken_unless_told_otherwise() {
    on_servers(&[Server::Hive4, Server::Spark], |database| {
        database.write("sample/day=01/a.json", SAMPLE)?;
        database.write("data/day=01/a.json", SAMPLE.replace(r#""n""#, r#""m""#))?;
        database.write("data/day=02/a.json", lines(0..50))?;
        std::fs::create_dir(database.path("data/day=03"))?;
        let report = verify(database, "sample", &["--sample=20"])?;
        assert_eq!(
            (&report["partition"], &report["records"], &report["is_sample"]),
            (&"day=02".into(), &20.into(), &true.into())
        );
        assert_eq!(problems(&report), [""; 0]);
        let option = if database.server() == Server::Spark { "--all" } else { "--partition=day=01" };
        assert_eq!(problems(&verify(database, "sample", &[option])?), ["unknown-key m 1 a.json:1"]);
        Ok(())
    });
}

#[test]
fn every_avro_file_must_read() {
    on_servers(&[Server::Hive4, Server::Spark], |database| {
        let schema =
            Schema::parse_str(r#"{"type":"record","name":"r","fields":[{"name":"n","type":"long"}]}"#)?;
        let mut writer = Writer::new(&schema, Vec::new())?;
        for n in 0..30 {
            writer.append_value(Avro::Record(vec![("n".into(), Avro::Long(n))]))?;
        }
        let avro = writer.into_inner()?;
        database.write("sample.avro", &avro)?;
        database.write("data/a.avro", &avro)?;
        database.write("data/b.avro", &avro)?;
        let report = verify(database, "sample.avro", &["--sample=10"])?;
        assert_eq!((problems(&report).len(), &report["files"]), (0, &2.into()));

        database.write("data/c.avro", "not Avro")?;
        assert_eq!(problems(&verify(database, "sample.avro", &["--sample=10"])?), ["unreadable  1"]);
        Ok(())
    });
}
