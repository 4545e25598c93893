//! How scripts look, and the options that shape them.

use hivesmith_engine::plan::TableOptions;
use hivesmith_engine::{Choice, Code, Conversion, Design, Engine, Settings, Severity};

use crate::{design_of, finding, settings};

const PLAIN: &str = r#"{"id":1,"at":"2024-03-05T08:00:00Z","user":{"Name":"a","tags":[]},"note":null,"size":1}
{"id":2,"at":"2024-03-05T08:00:00.5Z","user":{"Name":"b","tags":["x"]},"note":null,"size":"XL"}
"#;

const ODD: &str = r#"{"Unit":1,"unit":2.5,"log.level":"x","probe":{"wind-speed":3,"ok":true},"l":[1,2]}"#;

fn with(engine: Engine, options: TableOptions) -> Design {
    design_of(PLAIN, &Settings { engine, options, ..settings() }).unwrap()
}

fn serde(name: &str) -> TableOptions {
    TableOptions { serde: Some(name.into()), ..TableOptions::default() }
}

#[test]
fn each_engine() {
    for &engine in Engine::ALL {
        let scripts =
            [PLAIN, ODD].map(|text| design_of(text, &Settings { engine, ..settings() }).unwrap().script);
        insta::assert_snapshot!(engine.name(), scripts.join("\n\n"));
    }
}

#[test]
fn a_class_that_cannot_load_is_an_error_with_its_replacement() {
    let broken = [
        (Engine::Hive3, "com.cloudera.hive.serde.JSONSerDe"),
        (Engine::Hive2, "org.apache.hcatalog.data.JsonSerDe"),
        (Engine::Hive2, "hive"),
        (Engine::Hive4, "openx"),
    ];
    for (engine, class) in broken {
        let mut settings = Settings { engine, options: serde(class), ..settings() };
        let design = design_of(PLAIN, &settings).unwrap();
        let found = finding(&design, Code::Serde);
        assert!(
            found.severity == Severity::Error
                && found.message.contains("org.apache.hive.hcatalog.data.JsonSerDe")
        );
        settings.apply(found.fix.as_ref().unwrap());
        assert_eq!(design_of(PLAIN, &settings).unwrap(), with(engine, TableOptions::default()));
    }
}

#[test]
fn a_class_of_the_users_own_comes_after_its_jar() {
    let options = TableOptions {
        jars: vec!["hdfs:///jars/own.jar".into()],
        serde_properties: vec![("mode".into(), "a'b".into())],
        output_format: Some("com.example.Out".into()),
        managed: true,
        ..serde("com.example.Own")
    };
    insta::assert_snapshot!(with(Engine::Hive4, options).script);
}

#[test]
fn a_jar_cannot_carry_a_statement() {
    let options = TableOptions { jars: vec!["a.jar; DROP TABLE t".into()], ..TableOptions::default() };
    assert!(design_of(PLAIN, &Settings { options, ..settings() }).is_err());
}

#[test]
fn athena_converts_where_hive_would_use_a_view() {
    let design =
        design_of("{\"a\":1}\n# comment\n", &Settings { engine: Engine::Athena, ..settings() }).unwrap();
    assert_eq!(design.convert, Some(Conversion::JsonLines));
    assert!(!design.script.contains("VIEW"));
}
