//! Known ways to go wrong, each in a schema file of `cases/`.

use hivesmith_engine::avro::Mode;
use hivesmith_engine::{Code, Engine, Format, Settings, design};

use crate::files::{File, survey};
use crate::{designed, finding, history, judge};

fn case(name: &str) -> File<'_> {
    (name, std::fs::read(format!("{}/tests/avro/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap())
}

#[test]
fn a_nullable_field_without_a_default_breaks_backward_until_it_is_cured() {
    let files = [case("added-field.v1.avsc"), case("added-field.v2.avsc")];
    let verdict = judge(&files, Mode::Backward);
    let [fault] = &verdict.faults[..] else { panic!("{verdict:?}") };
    assert!(!verdict.avro && !verdict.engine && fault.finding.summary().starts_with("batch: "));
    assert_eq!(fault.cures[0].label, "Add \"default\": null");
    assert!(judge(&files, Mode::Forward).avro);

    let mut history = history(&files);
    history.apply(&fault.cures[0]);
    assert_eq!(history.judge(Mode::Full, Engine::Hive2).faults, []);
    assert!(history.editions[1].to_avsc().contains("\"default\": null"));
}

#[test]
fn a_new_symbol_breaks_forward_in_spite_of_the_default_of_the_field() {
    let files = [case("enum-symbol.v1.avsc"), case("enum-symbol.v2.avsc")];
    assert_eq!(judge(&files, Mode::Backward).faults, []);
    let verdict = judge(&files, Mode::Forward);
    let summary = verdict.faults[0].finding.summary();
    assert!(!verdict.avro && summary.starts_with("state: ") && summary.contains("LOST"), "{summary}");
}

#[test]
fn bad_defaults_are_reported_and_kept_out_of_the_table() {
    let design = designed(&[case("invalid-default.avsc")], &Settings::default());
    let found = design.findings.iter().filter(|finding| finding.code == Code::BadDefault);
    let [seat, zone] = &Vec::from_iter(found.map(|finding| finding.summary()))[..] else {
        panic!("{design:?}")
    };
    assert!(seat.starts_with("seat: ") && seat.contains("invalid") && seat.contains("null without quotes"));
    assert!(zone.starts_with("zone: ") && zone.contains("1.12"));
    apache_avro::Schema::parse_str(&design.avro_schema.unwrap()).unwrap();
    assert!(!design.script.contains(r#""default":"null""#));
}

#[test]
fn a_recursive_schema_reads_itself_and_is_cut_at_a_stated_depth() {
    let verdict = judge(&[case("recursive.avsc"), case("recursive.avsc")], Mode::Full);
    assert!(verdict.avro && verdict.engine);
    let design = designed(&[case("recursive.avsc")], &Settings::default());
    let message = &finding(&design, Code::Recursion).message;
    assert!(message.contains("Folder.children") && message.contains("cut at 3 levels"), "{message}");
}

#[test]
fn a_long_literal_is_warned_of_and_can_move_to_a_url() {
    let files = [case("long-literal.avsc")];
    assert!(finding(&designed(&files, &Settings::default()), Code::LongSchema).message.contains("4,000"));

    let mut settings = Settings { location: Some("s3://lake/wide".into()), ..Settings::default() };
    settings.avro.schema_url = Some("s3://lake/schemas/v1.avsc".into());
    let with_url = designed(&files, &settings);
    assert!(
        with_url.script.contains("'avro.schema.url' = 's3://lake/schemas/v1.avsc'")
            && !with_url.script.contains("schema.literal")
    );
    assert_eq!(with_url.side_files[0].name, "v1.avsc");

    settings.avro.schema_url = Some("s3a://lake/wide/v1.avsc".into());
    assert!(
        design(&survey(&files).unwrap(), &settings).unwrap_err().to_string().contains("may not lie inside")
    );
}

#[test]
fn a_union_is_a_struct_in_parquet_and_on_spark() {
    for (engine, format) in [(Engine::Hive4, Some(Format::Parquet)), (Engine::Spark, None)] {
        let design =
            designed(&[case("union-to-parquet.avsc")], &Settings { engine, format, ..Settings::default() });
        let method = design.columns.iter().find(|column| column.name == "method").unwrap();
        assert_eq!(method.sql_type.fields().len(), 2, "{method:?}");
        assert!(
            !design.script.contains("uniontype") && !design.script.contains(" LIKE "),
            "{}",
            design.script
        );
    }
}
