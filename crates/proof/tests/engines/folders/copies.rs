//! Parquet and ORC copies of JSON tables.

use hivesmith_engine::Format;
use proof::on_every_server;

use super::Site;

const RECORDS: &str = r#"{"id":1,"at":"2020-01-31 10:00:00.5","wide":123456789012345678901234,"tags":["a"],"user":{"name":"Åse","home town":"Bodø"},"box":{"w":1},"a-b":true}
{"id":2,"at":null,"wide":1,"tags":[],"user":null,"box":null,"a-b":false}
"#;

#[test]
fn a_copy_holds_what_its_source_holds() {
    on_every_server(|database| {
        for (name, format) in [("in_parquet", Format::Parquet), ("in_orc", Format::Orc)] {
            let mut site = Site::new(database, name);
            site.seen("dt=2020-01-31/a.json", RECORDS)?;
            site.settings.format = Some(format);
            site.create()?;
            let cells = |suffix: &str| {
                // Parquet on Hive takes no space in a name.
                let rows = site.rows_of(suffix, "*")?;
                anyhow::Ok(Vec::from_iter(rows.iter().map(|row| row.replace("home_town", "home town"))))
            };
            let copied = cells("")?;
            assert_eq!(copied, cells("_source")?);
            assert!(copied.len() == 2 && copied[0].contains("Bodø"), "{copied:?}");
            assert!(site.shown(&[])?.to_lowercase().contains(&name["in_".len()..]));
        }
        Ok(())
    });
}

#[test]
fn flat_files_get_a_partitioned_copy() {
    on_every_server(|database| {
        let mut site = Site::new(database, "sales");
        site.seen(
            "a.json",
            "{\"id\":1,\"Day\":\"2020-01-31\",\"shop\":7}\n{\"id\":2,\"Day\":\"2020-02-01\",\"shop\":8}\n",
        )?;
        site.settings.partition_by = vec!["Day".into(), "shop".into()];
        site.create()?;
        assert_eq!(site.rows("*")?, ["1|2020-01-31|7", "2|2020-02-01|8"]);
        assert!(database.path("sales_parquet/day=2020-02-01/shop=8").is_dir());
        assert_eq!(site.lines("SELECT id FROM sales_source")?, ["1", "2"]);
        Ok(())
    });
}
