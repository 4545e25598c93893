//! Every way of laying out folders gives a table that reads them, also those that were not chosen.

use hivesmith_engine::Code;
use proof::on_every_server;

use super::Site;

fn record(id: u32) -> String {
    format!("{{\"id\":{id}}}\n")
}

#[test]
fn keyed_folders_are_repaired_with_those_not_seen() {
    on_every_server(|database| {
        let mut site = Site::new(database, "keyed");
        site.seen("dt=2020-01-01/hour=07/a.json", record(1))?;
        site.seen("dt=2020-01-01/hour=07/_SUCCESS", "done")?;
        site.seen("dt=2020-01-01/hour=07/.a.json.crc", "crc")?;
        site.seen("dt=2020-01-02/hour=08%3A30/a.json", record(2))?;
        site.seen("+tmp/dt=2020-01-03/hour=09/a.json", "{\"id\":")?;
        site.seen("dt=2020-01-02/hour=it's/a.json", record(5))?;
        site.unseen("dt=2021-05-05/hour=00%3A30/a.json", record(3))?;
        let design = site.create()?;
        assert!(design.findings.iter().any(|finding| finding.code == Code::Stray));
        assert_eq!(
            site.rows("*")?,
            ["1|2020-01-01|07", "2|2020-01-02|08:30", "3|2021-05-05|00:30", "5|2020-01-02|it's"]
        );

        site.unseen("dt=2021-05-06/hour=01/a.json", record(4))?;
        database.execute("MSCK REPAIR TABLE keyed")?;
        assert_eq!(site.lines("SELECT id FROM keyed WHERE dt = '2021-05-06'")?, ["4"]);
        Ok(())
    });
}

#[test]
fn a_key_may_clash_with_a_column_or_be_no_name() {
    on_every_server(|database| {
        let mut site = Site::new(database, "clash");
        site.seen("day=mon/a.json", r#"{"id":1,"Day":"in the record"}"#)?;
        site.unseen("day=tue/a.json", r#"{"id":2,"Day":"also"}"#)?;
        let design = site.create()?;
        assert!(design.findings.iter().any(|finding| finding.code == Code::PartitionClash));
        assert_eq!(site.rows("id, `day`, day_folder")?, ["1|in the record|mon", "2|also|tue"]);

        let mut site = Site::new(database, "odd");
        site.seen("Event-Day=it's/a.json", record(1))?;
        site.seen("Event-Day=__HIVE_DEFAULT_PARTITION__/a.json", record(2))?;
        site.create()?;
        assert_eq!(site.rows("id, event_day")?, ["1|it's", "2|__none__"]);
        Ok(())
    });
}

#[test]
fn names_may_have_spaces_and_accents() {
    on_every_server(|database| {
        let mut site = Site::new(database, "ventes d'été");
        site.settings.table = None;
        site.seen("town=São Paulo/première partie.json", record(1))?;
        site.seen("town=New York/a b.json", record(2))?;
        let table = site.create()?.table;
        assert_eq!(site.lines(&format!("SELECT * FROM {table} ORDER BY id"))?, ["1|São Paulo", "2|New York"]);
        Ok(())
    });
}

#[test]
fn dated_folders_are_added_for_a_range_of_days() {
    on_every_server(|database| {
        let mut site = Site::new(database, "loads");
        site.seen("full/a.json", record(1))?;
        site.seen("incremental/30-01-2020/a.json", record(2))?;
        site.unseen("incremental/01-02-2020/a.json", record(3))?;
        site.settings.folders.days = Some(("2020-01-30".into(), "2020-02-02".into()));
        site.create()?;
        assert_eq!(site.rows("*")?, ["1|full", "2|2020-01-30", "3|2020-02-01"]);

        let mut site = Site::new(database, "ambiguous");
        site.seen("02-01-2020/a.json", record(1))?;
        site.seen("03-01-2020/a.json", record(2))?;
        assert!(site.create()?.findings.iter().any(|finding| finding.code == Code::AmbiguousDate));
        assert_eq!(site.rows("*")?, ["1|02-01-2020", "2|03-01-2020"]);
        Ok(())
    });
}

#[test]
fn a_listing_gives_the_location_and_the_folders() {
    on_every_server(|database| {
        let mut site = Site::new(database, "firehose");
        site.seen("2020/01/31/23/a.json", record(1))?;
        site.unseen("2020/02/01/00/b.json", record(2))?;
        let root = site.settings.location.take().unwrap_or_default();
        site.settings.folders.listing =
            Some(format!("{root}/2020/01/31/23/a.json\n{root}/2020/02/01/00/b.json\n"));
        site.create()?;
        assert_eq!(site.rows("*")?, ["1|2020-01-31|23", "2|2020-02-01|00"]);
        Ok(())
    });
}

#[test]
fn the_recursive_form_reads_every_subfolder() {
    on_every_server(|database| {
        let mut site = Site::new(database, "deep");
        site.seen("full/a.json", record(1))?;
        site.unseen("incremental/02-01-2020/a.json", record(2))?;
        site.settings.folders.recursive = true;
        site.create()?;
        assert_eq!(site.rows("*")?, ["1", "2"]);
        // Without the setting, a job leaves subfolders out in silence.
        assert_eq!(site.rows("sum(id)")?, ["3"]);

        let mut site = Site::new(database, "below");
        site.seen("dt=1/run-a/a.json", record(1))?;
        site.unseen("dt=2/run-b/a.json", record(2))?;
        site.create()?;
        assert_eq!(site.rows("*")?, ["1|1", "2|2"]);
        Ok(())
    });
}
