//! Tables with the SerDe and clauses of the user's choice.

use anyhow::Result;
use hivesmith_engine::edits::{Edit, MixedKinds, Slot};
use hivesmith_engine::plan::TableOptions;
use hivesmith_engine::{Design, Settings};
use proof::oracle::Keys;
use proof::{Database, JsonTable, Server, on_every_server, on_servers};

#[test]
fn openx_maps_any_key_with_no_view() {
    let text = r#"{"Unit":1,"unit":2,"log.level":"x","probe":{"wind-speed":3,"Name":"a","l":[{"name":"b","a:b":1.5}]},"by":{"A10001":1,"a10001":2},"v":[1]}
{"unit":3,"v":"one","at":"2024-03-05T08:00:00Z","plain":"2024-03-05 08:00:00.5","big":12345678901234567890.5}"#;
    let mut settings = with_serde("openx");
    settings.edit(Edit::Name(Slot::original(&"probe.l[].name".parse().unwrap()), Some("label".into())));
    on_servers(&[Server::Hive3], |database| {
        let script = read_back(database, "t", text, settings.clone())?.script;
        assert!(
            script.contains("'case.insensitive' = 'false'") && script.contains("'mapping.label' = 'name'"),
            "{script}"
        );
        assert!(!script.contains("VIEW"), "{script}");
        let script = read_back(database, "u", r#"{"CamelCase":{"A-B":1}}"#, with_serde("openx"))?.script;
        assert!(!script.contains("case.insensitive"), "{script}");
        read_back(database, "w", "[1,\"a\"]\n[2,\"b\"]\n", with_serde("openx")).map(drop)
    });
}

#[test]
fn openx_reads_mixed_scalars_into_a_union() {
    let text = "{\"v\":12}\n{\"v\":\"XL\"}\n{\"v\":\"007\"}\n{\"v\":true}\n";
    let mut settings = with_serde("openx");
    settings.edit(Edit::AllMixedKinds(MixedKinds::Union));
    on_servers(&[Server::Hive3], |database| {
        let table = JsonTable::design_with(database, "t", "part.json", text.as_bytes(), settings.clone())?;
        table.upload(text.as_bytes())?;
        database.run_script(&table.design.script)?;
        assert_eq!(
            database.query_text("SELECT v FROM t")?.concat(),
            ["{0:12}", "{1:\"XL\"}", "{0:7}", "{1:\"true\"}"]
        );
        Ok(())
    });
}

#[test]
fn hives_own_class_reads_like_hcatalogs() {
    let text = r#"{"Id":1,"in":{"Name":"a","at":"2024-03-05T08:00:00Z"},"l":[1.5]}"#;
    on_servers(&[Server::Hive4, Server::Hive3], |database| {
        assert!(read_back(database, "t", text, with_serde("hive"))?.script.contains("serde2.JsonSerDe"));
        Ok(())
    });
}

#[test]
fn clauses_and_bare_names() {
    let text = r#"{"id":1,"user":{"end":2,"name":"a","0":3},"_batch":4,"date":5,"view":6,"key":7}"#;
    on_every_server(|database| {
        let is_hive = database.server() != Server::Spark;
        let options = TableOptions {
            table_properties: vec![("team".into(), "it's; ${ours}".into())],
            input_format: is_hive.then(|| "org.apache.hadoop.mapred.TextInputFormat".into()),
            database: Some(database.name().into()),
            if_not_exists: true,
            quote_only_where_needed: true,
            ..TableOptions::default()
        };
        let script = read_back(database, "t", text, Settings { options, ..Settings::default() })?.script;
        assert!(script.contains("  id bigint") && script.contains("`end`:bigint, name:string"), "{script}");
        database.run_script(&script)?;
        assert!(database.query_text("SHOW TBLPROPERTIES t")?.concat().contains(&"it's; ${ours}".to_owned()));
        Ok(())
    });
}

fn with_serde(name: &str) -> Settings {
    Settings {
        options: TableOptions { serde: Some(name.into()), ..TableOptions::default() },
        ..Settings::default()
    }
}

fn read_back(database: &Database, name: &str, text: &str, settings: Settings) -> Result<Design> {
    let table = JsonTable::design_with(database, name, "part.json", text.as_bytes(), settings)?;
    table.upload(text.as_bytes())?;
    database.run_script(&table.design.script)?;
    table.check(text.as_bytes(), Keys::Exactly)?;
    table.rows_as_previewed(text.as_bytes())?;
    Ok(table.design)
}
