//! Known ways to go wrong. Each file must read back whole, with the types and findings asserted here.

use std::fs;

use hivesmith_engine::plan::{Column, SqlType};
use hivesmith_engine::schema::Scalar;
use hivesmith_engine::{Code, Conversion, Design, Finding, Segment};
use proof::{JsonTable, Server, on_every_server};

const BIGINT: SqlType = SqlType::Scalar(Scalar::BigInt);

#[test]
fn keys_that_differ_in_case_become_two_columns() {
    read_back("case-collision.json", |design, _| {
        assert_ne!(column(design, "Unit").name.to_lowercase(), column(design, "unit").name.to_lowercase());
        assert!(design.findings.iter().any(|finding| finding.code == Code::Renamed));
    });
}

#[test]
fn reserved_words_keep_their_names() {
    read_back("reserved-words.json", |design, _| {
        assert_eq!(names(&design.columns), ["order", "from", "_batch", "trip"]);
        assert_eq!(names(column(design, "trip").sql_type.fields()), ["end", "user"]);
    });
}

#[test]
fn punctuation_in_nested_keys_keeps_the_numbers_typed() {
    read_back("nested-punctuation.json", |design, server| {
        let probe = &column(design, "probe").sql_type;
        assert!(probe.contains(&|inner| *inner == BIGINT) && !probe.contains(&is_text), "{probe:?}");
        for field in probe.fields() {
            if field.source.segments().last() != Some(&Segment::Key(field.name.clone())) {
                assert_ne!(server, Server::Spark, "Spark needs no rename");
                finding(design, Code::Renamed, &field.source.to_string());
            }
        }
    });
}

#[test]
fn paths_without_evidence_get_a_marked_guess() {
    read_back("empty-array.json", |design, _| {
        assert_eq!(column(design, "stops[].km").sql_type, BIGINT);
        assert_eq!(column(design, "flags").sql_type, SqlType::Array(Box::new(SqlType::STRING)));
        assert_eq!(column(design, "note").sql_type, SqlType::STRING);
        finding(design, Code::NoEvidence, "flags");
        finding(design, Code::NoEvidence, "note");
    });
}

#[test]
fn empty_objects_are_maps() {
    read_back("empty-object.json", |design, _| {
        for path in ["options", "box.labels"] {
            assert!(matches!(&column(design, path).sql_type, SqlType::Map(value) if is_text(value)));
            finding(design, Code::NoEvidence, path);
        }
        assert_eq!(column(design, "box.w").sql_type, BIGINT);
    });
}

#[test]
fn a_number_or_string_is_a_string() {
    read_back("number-or-string.json", |design, _| {
        assert_eq!(column(design, "parts[].size").sql_type, SqlType::STRING);
        let message = &finding(design, Code::MixedKinds, "parts[].size").message;
        assert!(message.contains("2 numbers") && message.contains("1 string"), "{message}");
    });
}

#[test]
fn a_scalar_among_arrays_is_reported_with_its_line() {
    read_back("scalar-or-array.json", |design, _| {
        let first = finding(design, Code::MixedKinds, "colours").first.as_ref();
        assert_eq!(first.and_then(|place| place.line), Some(2));
    });
}

#[test]
fn big_integers_keep_every_digit() {
    read_back("big-integer.json", |design, _| {
        assert_eq!(column(design, "wide").sql_type, BIGINT);
        let huge = &column(design, "huge").sql_type;
        assert!(matches!(huge, SqlType::Scalar(Scalar::Decimal { precision: 24.., scale: 0 })), "{huge:?}");
        let samples: Vec<_> = design.outline().into_iter().filter_map(|row| row.sample).collect();
        assert_eq!(samples, ["7", "9007199254740993", "18446744073709551616"]);
    });
}

#[test]
fn a_key_in_only_the_last_record_is_found() {
    read_back("late-key.json.gz", |design, _| {
        assert_eq!(column(design, "alarm").sql_type, SqlType::STRING);
        let alarm = design.outline().into_iter().find(|row| row.name == "alarm");
        assert_eq!(alarm.and_then(|row| row.presence), Some((1, 30_001)));
    });
}

#[test]
fn keys_that_are_data_make_a_map() {
    read_back("dynamic-keys.json", |design, _| {
        assert_eq!(names(&design.columns), ["day", "stock"]);
        assert!(matches!(column(design, "stock").sql_type, SqlType::Map(_)));
        assert_eq!(column(design, "stock.*.count").sql_type, BIGINT);
    });
}

#[test]
fn times_with_an_offset_stay_strings() {
    read_back("timestamp-formats.json", |design, _| {
        assert_eq!(column(design, "plain").sql_type, SqlType::Scalar(Scalar::Timestamp));
        assert_eq!(column(design, "iso").sql_type, SqlType::STRING);
    });
}

#[test]
fn every_member_of_a_gzip_file_is_read() {
    read_back("multi-member.json.gz", |design, _| {
        assert_eq!((design.records, names(&design.columns)), (3, vec!["n", "extra"]));
    });
}

#[test]
fn an_indented_array_is_converted_except_for_spark() {
    on_every_server(|database| {
        let design =
            JsonTable::read_back(database, "t", "pretty-array.json", &fixture("pretty-array.json"))?.design;
        assert_eq!((design.records, names(&design.columns)), (2, vec!["id", "town", "open"]));
        assert_eq!(design.convert, (database.server() != Server::Spark).then_some(Conversion::JsonLines));
        Ok(())
    });
}

/// The file must read back as it lies, with no conversion.
fn read_back(file_name: &str, assert_outcome: impl Fn(&Design, Server) + Sync) {
    on_every_server(|database| {
        let design = JsonTable::read_back(database, "t", file_name, &fixture(file_name))?.design;
        assert_eq!(design.convert, None);
        assert_outcome(&design, database.server());
        Ok(())
    });
}

fn fixture(file_name: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/fixtures/json/{file_name}", env!("CARGO_MANIFEST_DIR"))).expect(file_name)
}

#[track_caller]
fn column<'a>(design: &'a Design, source: &str) -> &'a Column {
    let mut pending: Vec<&Column> = design.columns.iter().collect();
    while let Some(column) = pending.pop() {
        if column.source.to_string() == source {
            return column;
        }
        pending.extend(column.sql_type.fields());
    }
    panic!("no column holds {source} in\n{}", design.script);
}

#[track_caller]
fn finding<'a>(design: &'a Design, code: Code, path: &str) -> &'a Finding {
    let is_wanted = |finding: &&Finding| finding.code == code && finding.path == path.parse().ok();
    design
        .findings
        .iter()
        .find(is_wanted)
        .unwrap_or_else(|| panic!("no {code:?} at {path} in {:#?}", design.findings))
}

fn names(columns: &[Column]) -> Vec<&str> {
    columns.iter().map(|column| column.name.as_str()).collect()
}

fn is_text(sql_type: &SqlType) -> bool {
    matches!(sql_type, SqlType::JsonText | SqlType::Scalar(Scalar::String))
}
