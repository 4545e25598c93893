//! Edits, mappings and transforms give the values asked for, and the preview foretells them.

use anyhow::Result;
use hivesmith_engine::edits::{
    DecimalMark, Edit, EpochUnit, MixedKinds, Order, Role, Shape, Slot, Sort, Transform,
};
use hivesmith_engine::{Code, Design, Path, Settings};
use proof::{Database, Json, JsonTable, Server, on_every_server};

#[test]
fn edits_that_the_reader_makes_need_no_view() {
    let text = r#"{"z":1,"price":1.23456,"secret":"x","at":"2024-03-05 08:00:00","in":{"b":2,"a":0.5,"gone":1},"l":[{"k":7}],"m":{"p":1,"q":2}}"#;
    let edits = [
        typed("z", "tinyint"),
        typed("at", "string"),
        typed("l[].k", "int"),
        Edit::TypeRule("double".parse().unwrap(), "decimal(18,4)".parse().ok()),
        Edit::LeaveOut(slot("secret"), true),
        Edit::LeaveOut(slot("in.gone"), true),
        Edit::Shape(path("m"), Some(Shape::Map)),
        Edit::Comment(slot("z"), Some("It's; ${a} \"count\"".into())),
        Edit::Comment(slot("in.b"), Some("nested".into())),
        Edit::Sort(Sort::Name),
    ];
    on_every_server(|database| {
        let (design, rows) = edited(database, text, &edits)?;
        assert!(!design.script.contains("VIEW"), "{}", design.script);
        assert_eq!(
            Vec::from_iter(design.columns.iter().map(|it| &*it.name)),
            ["at", "in", "l", "m", "price", "z"]
        );
        assert_eq!(cells(&rows, "price"), ["1.2346"]);
        assert_eq!(cells(&rows, "m"), [r#"{"p":1,"q":2}"#]);
        Ok(())
    });
}

#[test]
fn names_lifts_and_second_columns() {
    let text = r#"{"id":1,"user":{"name":"Ada","geo":{"lat":"1.5","x":1}},"l":[{"k":7},{"k":8}],"doc":{"a":[1]}}
{"id":2}
{"id":3,"user":{"name":"Bo"}}"#;
    let second = Slot { path: path("id"), role: Role::Added(1) };
    let edits = [
        Edit::Name(slot("id"), Some("order".into())),
        Edit::Comment(slot("id"), Some("the key".into())),
        Edit::Name(slot("user.geo.lat"), Some("latitude".into())),
        typed("user.geo.lat", "double"),
        Edit::AddColumn(path("user.name")),
        Edit::LeaveOut(slot("user.name"), true),
        Edit::AddColumn(path("l[].k")),
        Edit::AddColumn(path("id")),
        Edit::Name(second.clone(), Some("id_text".into())),
        Edit::Type(second.clone(), "string".parse().ok()),
        Edit::Order(Order { parent: Path::default(), slots: vec![second] }),
    ];
    on_every_server(|database| {
        let (design, rows) = edited(database, text, &edits)?;
        assert_eq!(design.columns[0].name, "id_text");
        assert_eq!(cells(&rows, "order"), ["1", "2", "3"]);
        assert_eq!(cells(&rows, "id_text"), [r#""1""#, r#""2""#, r#""3""#]);
        assert_eq!(
            cells(&rows, "user"),
            [
                r#"{"geo":{"latitude":1.5,"x":1}}"#,
                "null",
                if database.server() == Server::Spark { "{}" } else { r#"{"geo":null}"# }
            ]
        );
        assert_eq!(cells(&rows, "user_name"), [r#""Ada""#, "null", r#""Bo""#]);
        assert_eq!(cells(&rows, "l_k"), ["[7,8]", "null", "null"]);
        assert!(database.query_text("DESCRIBE t")?.iter().any(|row| row[2].trim() == "the key"));
        Ok(())
    });
}

#[test]
fn a_key_that_is_left_out_does_not_fill_another_column() {
    let text = r#"{"a":1,"A":2,"_col0":7,"o":{"a":3,"0":9}}"#;
    let edits = ["A", "_col0", "o.0"].map(|path| Edit::LeaveOut(slot(path), true));
    on_every_server(|database| {
        assert_eq!(edited(database, text, &edits)?.1[0].to_string(), r#"{"a":1,"o":{"a":3}}"#);
        Ok(())
    });
}

#[test]
fn json_text_and_edits_over_raw_lines() {
    let text = r#"{"Unit":1,"unit":2,"doc":{"a":{"b":5}}}"#;
    let edits = [
        Edit::Name(slot("Unit"), Some("big".into())),
        Edit::Shape(path("doc"), Some(Shape::Json)),
        Edit::AddColumn(path("doc.a.b")),
    ];
    on_every_server(|database| {
        let (_, rows) = edited(database, text, &edits)?;
        assert_eq!(rows[0].to_string(), r#"{"big":1,"doc":"{\"a\":{\"b\":5}}","doc_a_b":5,"unit":2}"#);
        Ok(())
    });
}

#[test]
fn transforms() {
    let text = r#"{"code":1,"s":1700000000,"ms":-1500,"us":"1700000000123456","d":"05/03/2024","t":"Tue Mar 5 08:00:01 +0530 2024","n":"1.234,5"}
{"code":2,"s":1700000000.25,"ms":1700000000123456,"us":"soon","d":"30/02/2024","t":"2024-03-05","n":"2.5"}
{"code":9,"s":null,"ms":0,"us":"0","d":"2024-03-05","t":"Wed Dec 25 23:59:59 Z 2024","n":"many"}
{"code":null}"#;
    let labels = vec![("1".into(), "Bang".into()), ("2".into(), "Fizzle's; ${x}".into())];
    let transforms = [
        ("code", Transform::Labels { labels, fallback: Some("Unknown".into()) }),
        ("s", Transform::Epoch(EpochUnit::Seconds)),
        ("ms", Transform::Epoch(EpochUnit::Millis)),
        ("us", Transform::Epoch(EpochUnit::Micros)),
        ("d", Transform::DatePattern("dd/MM/yyyy".into())),
        ("t", Transform::DatePattern("EEE MMM d HH:mm:ss XX yyyy".into())),
        ("n", Transform::TextToNumber(DecimalMark::Comma)),
    ];
    let edits = transforms.map(|(path, transform)| Edit::Transform(slot(path), Some(transform)));
    on_every_server(|database| {
        let (_, rows) = edited(database, text, &edits)?;
        let column = |name| cells(&rows, name).join("|").replace('"', "").replace(".0|", "|");
        assert_eq!(column("code"), "Bang|Fizzle's; ${x}|Unknown|null");
        assert_eq!(column("s"), "2023-11-14 22:13:20|2023-11-14 22:13:20.25|null|null");
        assert_eq!(column("ms"), "1969-12-31 23:59:58.5|null|1970-01-01 00:00:00|null");
        assert_eq!(column("us"), "2023-11-14 22:13:20.123456|null|1970-01-01 00:00:00|null");
        assert_eq!(column("d"), "2024-03-05|null|null|null");
        assert_eq!(column("t"), "2024-03-05 02:30:01|null|2024-12-25 23:59:59|null");
        assert_eq!(column("n"), "1234.5|null|null|null");
        Ok(())
    });
}

/// One field feeds a column of each type. Comparing with the preview proves that the counts of losses hold too.
#[test]
fn a_value_that_does_not_fit_is_null_on_every_engine() {
    let texts = [
        "12",
        "-007",
        "+3",
        " 4 ",
        "1.9",
        "-1.5",
        "1e3",
        "300",
        "99999999999999999999",
        "",
        "XL",
        "true",
        "FALSE",
        "0",
        "2024-02-29",
        "2023-02-30",
        "2024-03-05T08:00:00.123456789+05:30",
        "2024-03-05 08:00:00",
        "2024-03-05T25:00:00",
    ];
    let numbers = ["1", "-2.75", "127.9", "128", "1.5e10", "1e30", "0"];
    let record = |(index, text)| format!("{{\"s\":\"{text}\",\"n\":{}}}\n", numbers[index % numbers.len()]);
    let text: String = texts.iter().enumerate().map(record).collect();
    let mut settings = Settings::default();
    let types = ["tinyint", "bigint", "double", "decimal(5,1)", "boolean", "varchar(3)", "date", "timestamp"];
    for (field, types) in [("s", &types[..]), ("n", &types[..5])] {
        for data_type in types {
            let added = settings.edits.next_added(&path(field));
            settings.edit(Edit::AddColumn(path(field)));
            settings.edit(Edit::Type(added, data_type.parse().ok()));
        }
    }
    on_every_server(|database| {
        let (_, rows) = read(database, &text, settings.clone())?;
        assert_eq!(cells(&rows, "s_2")[..11].join(" "), "12 -7 3 4 1 -1 null null null null null");
        Ok(())
    });
}

#[test]
fn a_column_for_each_kind() {
    let text = "{\"v\":12}\n{\"v\":\"007\"}\n{\"v\":true}\n{\"v\":[1]}\n{\"v\":null}\n";
    on_every_server(|database| {
        let (_, rows) = edited(database, text, &[Edit::AllMixedKinds(MixedKinds::Columns)])?;
        let filled = |row: &Json| match row {
            Json::Object(cells) => cells
                .iter()
                .filter(|it| *it.1 != Json::Null)
                .map(|(name, it)| format!("{name}={it}"))
                .collect(),
            _ => String::new(),
        };
        let expected = ["v_integer=12", r#"v_string="007""#, "v_boolean=true", r#"v_array="[1]""#, ""];
        assert_eq!(Vec::from_iter(rows.iter().map(filled)), expected);
        Ok(())
    });
}

#[test]
fn only_spark_reaches_into_arrays_and_maps() {
    let text = r#"{"l":[{"k":"7","x":1},null],"m":{"100001":{"n":"x"},"100002":{"n":"2"}}}"#;
    let mut settings = Settings::default();
    [Edit::Name(slot("l[].k"), Some("key".into())), typed("l[].k", "int"), typed("m.*.n", "int")]
        .into_iter()
        .for_each(|edit| settings.edit(edit));
    on_every_server(|database| {
        let (design, rows) = read(database, text, settings.clone())?;
        let is_spark = database.server() == Server::Spark;
        assert_eq!(
            cells(&rows, "l"),
            [if is_spark { r#"[{"key":7,"x":1},null]"# } else { r#"[{"k":"7","x":1},null]"# }]
        );
        assert_eq!(design.findings.iter().any(|finding| finding.code == Code::EditNotApplied), !is_spark);
        Ok(())
    });
}

fn edited(database: &Database, text: &str, edits: &[Edit]) -> Result<(Design, Vec<Json>)> {
    let mut settings = Settings::default();
    edits.iter().for_each(|edit| settings.edit(edit.clone()));
    let (design, rows) = read(database, text, settings)?;
    let refused = design.findings.iter().find(|it| matches!(it.code, Code::EditNotApplied | Code::StaleEdit));
    assert_eq!(refused, None);
    Ok((design, rows))
}

fn read(database: &Database, text: &str, settings: Settings) -> Result<(Design, Vec<Json>)> {
    let table = JsonTable::design_with(database, "t", "part.json", text.as_bytes(), settings)?;
    table.upload(text.as_bytes())?;
    database.run_script(&table.design.script)?;
    let rows = table.rows_as_previewed(text.as_bytes())?;
    Ok((table.design, rows))
}

fn cells(rows: &[Json], column: &str) -> Vec<String> {
    rows.iter().map(|row| row.get(column).to_string()).collect()
}

fn typed(path: &str, data_type: &str) -> Edit {
    Edit::Type(slot(path), Some(data_type.parse().unwrap()))
}

fn slot(text: &str) -> Slot {
    Slot::original(&path(text))
}

fn path(text: &str) -> Path {
    text.parse().unwrap()
}
