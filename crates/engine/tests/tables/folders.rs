use hivesmith_engine::folders::{DayOrder, LayoutKind, converted_paths};
use hivesmith_engine::{Code, Conversion, Design, Input, Settings, Severity};

use super::{at, design_of, has};

fn over(paths: &[&str], settings: &Settings) -> Design {
    design_of(&Vec::from_iter(paths.iter().map(|path| (*path, "{\"id\":1}"))), settings).unwrap()
}

fn partitions(design: &Design) -> Vec<String> {
    let partitions = design.folders.partitions.iter();
    partitions.map(|partition| format!("{} in {}", partition.values.join(" "), partition.folder)).collect()
}

#[test]
fn each_style_of_date_is_continued_over_a_range() {
    let mut settings = at("/data/t");
    settings.folders.days = Some(("2020-02-29".into(), "2020-03-01".into()));
    for (seen, next) in [
        ("2020-02-29", "2020-03-01"),
        ("20200229", "20200301"),
        ("2020/02/29", "2020/03/01"),
        ("2020/2/29", "2020/3/1"),
        ("29-02-2020", "01-03-2020"),
        ("02-29-2020", "03-01-2020"),
        ("in/29.02.2020/out", "in/01.03.2020/out"),
    ] {
        let design = over(&[&format!("t/{seen}/a.json")], &settings);
        assert_eq!(partitions(&design), [format!("2020-02-29 in {seen}"), format!("2020-03-01 in {next}")]);
        assert!(design.script.contains(&format!("PARTITION (`dt`='2020-03-01') LOCATION '/data/t/{next}'")));
        assert!(design.folders.tomorrow.contains("2020-03-02"), "{}", design.folders.tomorrow);
    }
}

#[test]
fn an_ambiguous_date_keeps_its_text_until_the_order_is_given() {
    let (paths, mut settings) = (["t/full/a.json", "t/incremental/02-01-2020/a.json"], at("/t"));
    let design = over(&paths, &settings);
    assert_eq!(partitions(&design), ["02-01-2020 in incremental/02-01-2020", "full in full"]);
    assert!(has(&design, Code::AmbiguousDate));
    settings.folders.day_order = Some(DayOrder::MonthFirst);
    assert_eq!(partitions(&over(&paths, &settings))[0], "2020-02-01 in incremental/02-01-2020");
}

#[test]
fn a_range_that_cannot_be_used_is_refused() {
    for (folder, first, last, cause) in [
        ("02-01-2020", "2020-01-01", "2020-01-05", "day order"),
        ("2020-01-02", "2020-01-05", "2020-01-01", "before it starts"),
        ("2020-01-02", "2020-02-30", "2020-03-01", "not a day"),
        ("2020-01-02", "1900-01-01", "2199-01-01", "50,000"),
        ("dt=2020-01-02", "2020-01-01", "2020-01-05", "need no range"),
    ] {
        let mut settings = at("/t");
        settings.folders.days = Some((first.into(), last.into()));
        let error = design_of(&[(&format!("t/{folder}/a.json"), "{}")], &settings).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_listing_gives_the_layout_of_a_lone_file() {
    for (listing, location) in [
        ("s3://bucket/logs/dt=2020-01-01/part-0.json", "s3://bucket/logs"),
        ("\u{feff}gs://b/logs/dt=1/a.json\r\ngs://b/logs/_SUCCESS\r\n", "gs://b/logs"),
        (
            "Found 2 items\n\
             drwxr-xr-x   - hive hive   0 2020-01-01 10:00 /data/my logs/dt=1\n\
             -rw-r--r--   3 hive hive 120 2020-01-01 10:00 /data/my logs/dt=1/a.json",
            "/data/my logs",
        ),
    ] {
        let mut settings = Settings::default();
        settings.folders.listing = Some(listing.to_owned());
        let script = over(&["a.json"], &settings).script;
        assert!(
            script.contains(&format!("LOCATION '{location}'")) && script.contains("MSCK REPAIR"),
            "{script}"
        );
    }
    let mut settings = at("s3://bucket/logs");
    settings.folders.listing = Some("2020-01-01 10:00:00  120 logs/2020/01/31/a.json".to_owned());
    assert_eq!(partitions(&over(&["a.json"], &settings)), ["2020-01-31 in 2020/01/31"]);
}

#[test]
fn one_chosen_partition_can_be_put_below_the_location() {
    let mut settings = at("/t");
    let design = over(&["dt=1/a.json"], &settings);
    assert_eq!(design.folders.mapping, [("dt=1/".to_owned(), "/t".to_owned())]);
    let fix =
        design.findings.iter().find(|finding| finding.code == Code::Layout).and_then(|it| it.fix.as_ref());
    settings.apply(fix.unwrap());
    let design = over(&["dt=1/a.json"], &settings);
    assert_eq!((design.folders.kind, &*design.folders.mapping[0].1), (LayoutKind::Keyed, "/t/dt=1"));
}

#[test]
fn files_beside_folders_are_read_recursively() {
    let design = over(&["t/a.json", "t/dt=1/b.json"], &at("/t"));
    assert_eq!(design.folders.kind, LayoutKind::Recursive);
    assert!(design.script.contains("SET mapreduce.input.fileinputformat.input.dir.recursive=true;"));
}

#[test]
fn a_stray_is_an_error_only_where_the_table_reads_it() {
    let severity = |paths: &[&str]| {
        let design = over(paths, &at("/t"));
        assert_eq!(design.records, 1);
        design.findings.iter().find(|finding| finding.code == Code::Stray).map(|finding| finding.severity)
    };
    assert_eq!(severity(&["t/a.json", "t/+tmp/b.json"]), Some(Severity::Error));
    assert_eq!(severity(&["t/dt=1/a.json", "t/+tmp/dt=1/b.json"]), Some(Severity::Warning));
    assert_eq!(severity(&["t/a.json", "t/_temporary/b.json", "t/_SUCCESS"]), None);
}

#[test]
fn converted_files_keep_their_folders_and_never_collide() {
    let paths = ["t/dt=1/a.json", "t/dt=1/A.json.gz", "t/dt=2/part-0"];
    let inputs = Input::arrange(paths.map(|path| (path.to_owned(), Some(path.to_owned()), ())));
    let converted =
        converted_paths(&Vec::from_iter(inputs.iter().map(|(input, ())| input)), Conversion::JsonLines);
    assert_eq!(converted, ["dt=1/A.jsonl", "dt=1/a-1.jsonl", "dt=2/part-0.jsonl"]);
}
