//! BigQuery's schemas as a source, and both handlers' scripts.

use hivesmith_engine::bigquery::{PartitionUnit, TableReference, WriteMethod, check_temp_path};
use hivesmith_engine::edits::{Edit, Slot};
use hivesmith_engine::{Code, Design, Engine, Format, Settings, project};
use serde_json::{Value, json};

use super::{columns, design_of, has, statements};

const TIMES: &str = r#"[{"name": "id", "type": "INTEGER"}, {"name": "sent_at", "type": "TIMESTAMP"},
    {"name": "wall_clock", "type": "DATETIME"}, {"name": "due", "type": "DATE"}]"#;

pub fn for_handler(format: Format) -> Settings {
    let mut settings = Settings { format: Some(format), ..Settings::default() };
    settings.bigquery.set_reference(TableReference::parse("my-shop:sales.Mail").unwrap());
    settings.bigquery.temp_path = Some("gs://shop-tmp/hive/".to_owned());
    settings
}

pub fn of(text: &str, settings: &Settings) -> Design {
    design_of(&[("mail.json", text)], settings).unwrap()
}

pub fn refusal(text: &str, settings: &Settings) -> String {
    design_of(&[("mail.json", text)], settings).unwrap_err().to_string()
}

#[test]
fn the_connector_tells_an_instant_from_a_wall_clock() {
    let design = of(TIMES, &for_handler(Format::BigQuery));
    let wanted = "SET hive.optimize.ppd=true;
CREATE EXTERNAL TABLE `mail` (
  `id` bigint,
  `sent_at` timestamp with local time zone,
  `wall_clock` timestamp,
  `due` date
)
STORED BY 'com.google.cloud.hive.bigquery.connector.BigQueryStorageHandler'
TBLPROPERTIES (
  'bq.table' = 'my-shop.sales.Mail'
);";
    assert_eq!(statements(&design), wanted);
    assert!(design.script.starts_with("-- For Hive 3.") && design.findings.is_empty());
}

#[test]
fn the_legacy_handler_gets_every_required_key_and_a_view_for_timestamps() {
    let design = of(TIMES, &for_handler(Format::BigQueryLegacy));
    let wanted = "ADD JAR gs://shop-tmp/jars/hive-bigquery-storage-handler-1.0-shaded.jar;
SET hive.optimize.ppd=true;
CREATE EXTERNAL TABLE `mail_raw` (
  `id` bigint,
  `sent_at` bigint,  -- TIMESTAMP in microseconds
  `wall_clock` string,
  `due` date
)
STORED BY 'com.google.cloud.hadoop.io.bigquery.hive.HiveBigQueryStorageHandler'
TBLPROPERTIES (
  'bq.dataset' = 'sales',
  'bq.table' = 'Mail',
  'mapred.bq.project.id' = 'my-shop',
  'mapred.bq.temp.gcs.path' = 'gs://shop-tmp/hive',
  'mapred.bq.gcs.bucket' = 'shop-tmp'
);";
    assert!(statements(&design).starts_with(wanted), "{}", design.script);
    assert_eq!(
        columns(&design),
        ["id bigint", "sent_at timestamp", "wall_clock string", "due date", "sent_at_micros bigint"]
    );
    assert!(design.findings.iter().any(|it| it.message.contains("documents no mapping for DATETIME")));
}

#[test]
fn every_form_of_a_schema_gives_the_same_script() {
    let fields: Value = TIMES.parse().unwrap();
    let other_spelling =
        TIMES.replace("INTEGER\"", "int64\", \"mode\": \"nullable\"").replace("DATE\"", "Date\"");
    let forms = [
        json!({"fields": fields}).to_string(),
        json!({"kind": "bigquery#table", "etag": "x", "schema": {"fields": fields}}).to_string(),
        format!("\u{feff}{}", other_spelling.replace('\n', "\r\n")),
    ];
    for form in forms {
        assert_eq!(of(&form, &Settings::default()).script, of(TIMES, &Settings::default()).script, "{form}");
    }
}

#[test]
fn data_and_avro_schemas_that_look_alike_are_not_taken_for_one() {
    let others = [
        r#"[{"name": "Ann", "type": "string", "age": 3}]"#,
        r#"[{"name": "Rex", "type": "dog"}, {"name": "Tom", "type": "cat"}, {"name": "Fig", "type": "date"}]"#,
        "{\"name\": \"a\", \"type\": \"STRING\"}\n{\"name\": \"b\", \"type\": \"STRING\"}\n",
        r#"{"schema": {"fields": [{"name": "a", "type": "string"}]}, "data": [{"a": "x"}]}"#,
        r#"{"type": "record", "name": "R", "fields": [{"name": "a", "type": "string"}]}"#,
    ];
    for text in others {
        assert_eq!(of(text, &Settings::default()).bigquery, None, "{text}");
    }
}

#[test]
fn a_faulty_schema_is_refused_with_its_file_and_field() {
    let faults = [
        (r#"{"name": "b", "type": "VARCHAR"}"#, r#"the type of b, "VARCHAR", is not"#),
        (r#"{"name": "b", "type": "RECORD", "fields": []}"#, "b has no fields"),
        (r#"{"name": "b", "type": "NUMERIC", "precision": "38", "scale": "20"}"#, "b has a precision"),
        (r#"{"name": "b", "type": "BOOL", "mode": "MAYBE"}"#, "the mode of b"),
        (r#"{"name": "a", "type": "BOOL"}"#, "the schema has two fields named a"),
    ];
    for (field, cause) in faults {
        let error =
            refusal(&format!(r#"[{{"name": "a", "type": "STRING"}}, {field}]"#), &Settings::default());
        assert!(error.starts_with(&format!("mail.json: {cause}")), "{error}");
    }
}

#[test]
fn the_output_of_bq_show_names_the_table_and_its_layout() {
    let shown = json!({
        "tableReference": {"projectId": "example.com:shop", "datasetId": "sales", "tableId": "Sent-Mail"},
        "schema": {"fields": TIMES.parse::<Value>().unwrap()},
        "timePartitioning": {"type": "MONTH", "field": "due", "expirationMs": "86400000"},
        "requirePartitionFilter": true,
        "clustering": {"fields": ["id", "sent_at"]},
    });
    let design = of(&shown.to_string(), &Settings::default());
    let properties = "  'bq.table' = 'example.com:shop.sales.Sent-Mail',
  'bq.time.partition.type' = 'MONTH',
  'bq.time.partition.field' = 'due',
  'bq.time.partition.expiration.ms' = '86400000',
  'bq.time.partition.require.filter' = 'true',
  'bq.clustered.fields' = 'id,sent_at'";
    assert!(design.script.contains(properties) && design.table.name == "sent_mail", "{}", design.script);
    let layout = "PARTITION BY DATE_TRUNC(`due`, MONTH)\nCLUSTER BY `id`, `sent_at`\n\
                  OPTIONS (partition_expiration_days = 1, require_partition_filter = TRUE);\n";
    assert!(design.bigquery.as_ref().unwrap().create_table().ends_with(layout));
    assert!(design.sample_query().unwrap().ends_with("WHERE `due` >= DATE '2024-01-01';\n"));
}

#[test]
fn partitions_clusters_and_names_are_checked() {
    let changed = |change: &dyn Fn(&mut Settings)| {
        let mut settings = for_handler(Format::BigQuery);
        change(&mut settings);
        refusal(TIMES, &settings)
    };
    assert!(changed(&|it| it.partition_by = vec!["id".into()]).contains("it is INT64"));
    let hourly = |it: &mut Settings| {
        (it.partition_by, it.bigquery.partition_unit) = (vec!["due".into()], Some(PartitionUnit::Hour))
    };
    assert!(changed(&hourly).contains("unless by hour"));
    assert!(changed(&|it| it.bigquery.require_partition_filter = true).contains("needs partitions"));
    assert!(changed(&|it| it.bigquery.cluster_by = vec!["nobody".into()]).contains("no such column"));
    assert!(changed(&|it| it.bigquery.project = Some("My Shop".into())).contains("not a BigQuery project"));
    assert!(changed(&|it| it.bigquery.dataset = Some("a-b".into())).contains("not a BigQuery dataset"));
    assert!(changed(&|it| it.bigquery.table = Some("a'b".into())).contains("not a BigQuery table"));
    assert_eq!(check_temp_path(" shop-tmp ").unwrap(), "gs://shop-tmp/tmp");
    assert!(
        ["s3://bucket/a", "gs://Bucket", "gs://b", "gs://bucket/a;b"]
            .iter()
            .all(|path| check_temp_path(path).is_err())
    );
}

#[test]
fn the_table_is_always_external_and_the_default_script_writes_nothing() {
    for format in [Format::BigQuery, Format::BigQueryLegacy] {
        let mut settings = for_handler(format);
        settings.options.managed = true;
        settings.options.table_properties.push(("EXTERNAL".into(), "FALSE".into()));
        settings.location = Some("/data".into());
        let design = of(r#"{"id": 1}"#, &settings);
        let script = statements(&design);
        assert!(script.contains("CREATE EXTERNAL TABLE") && has(&design, Code::Managed));
        assert!(
            ["FALSE", "INSERT", "LOCATION", "engine"].iter().all(|word| !script.contains(word)),
            "{script}"
        );
    }
}

#[test]
fn the_write_method_is_a_setting_of_the_session() {
    let mut settings = for_handler(Format::BigQuery);
    settings.bigquery.write_method = Some(WriteMethod::Indirect);
    assert!(
        of(TIMES, &settings)
            .script
            .contains("SET bq.write.method=indirect;\nSET bq.temp.gcs.path=gs://shop-tmp/hive;\n")
    );
}

#[test]
fn a_release_that_the_handler_does_not_support_is_named() {
    let on = |engine, format| {
        let mut settings = for_handler(format);
        settings.choose_engine(engine);
        settings
    };
    assert!(of(TIMES, &on(Engine::Hive4, Format::BigQueryLegacy)).script.contains("not support Hive 4"));
    assert!(refusal(TIMES, &on(Engine::Spark, Format::BigQuery)).starts_with("Spark has no STORED BY"));
    let old = of(TIMES, &on(Engine::Hive2, Format::BigQuery));
    assert_eq!(columns(&old), ["id bigint", "wall_clock timestamp", "due date"]);
    assert!(
        old.findings
            .iter()
            .any(|it| it.summary().starts_with("sent_at: This handler cannot read TIMESTAMP on Hive 2"))
    );
}

#[test]
fn capitals_get_a_literal_and_a_finding() {
    let design = of(r#"[{"name": "userId", "type": "INT64"}]"#, &for_handler(Format::BigQueryLegacy));
    assert!(design.script.contains(r#"{"name":"userId","type":["null","long"],"default":null}"#));
    assert!(has(&design, Code::UpperCase));
}

#[test]
fn a_type_that_no_metastore_holds_is_read_through_a_stand_in() {
    let many =
        Vec::from_iter((0..2000).map(|index| json!({"name": format!("probe_{index:04}"), "type": "STRING"})));
    let inner =
        json!([{"name": "id", "type": "INT64"}, {"name": "probes", "type": "RECORD", "fields": many}]);
    let schema = json!([{"name": "payload", "type": "RECORD", "fields": inner}]).to_string();
    for (format, keyword) in [(Format::BigQuery, "VIEW"), (Format::BigQueryLegacy, "TABLE")] {
        let design = of(&schema, &for_handler(format));
        assert_eq!(columns(&design), ["payload struct<id:bigint,probes:string>"]);
        assert!(design.script.contains("Mail_hive'"));
        assert_eq!(design.script.contains("SET viewsEnabled=true"), keyword == "VIEW");
        let statement = &design.side_files[0].content;
        assert!(statement.starts_with(&format!("CREATE {keyword} `my-shop.sales.Mail_hive`")));
        assert!(statement.contains("TO_JSON_STRING(`payload`.`probes`)"));
    }
    let mut settings = for_handler(Format::BigQueryLegacy);
    settings.edit(Edit::LeaveOut(Slot::original(&"payload.probes".parse().unwrap()), true));
    let design = of(&schema, &settings);
    assert!(columns(&design) == ["payload struct<id:bigint>"] && design.side_files.is_empty());
}

#[test]
fn edits_of_an_existing_table_are_made_in_hive() {
    let slot = |path: &str| Slot::original(&path.parse().unwrap());
    let mut settings = for_handler(Format::BigQuery);
    settings.edit(Edit::Name(slot("id"), Some("mail_id".into())));
    settings.edit(Edit::LeaveOut(slot("due"), true));
    let design = of(TIMES, &settings);
    assert!(
        design.script.contains("`id` AS `mail_id`") && !design.script.contains("`due`"),
        "{}",
        design.script
    );
    assert_eq!(design.bigquery.unwrap().definition.fields.len(), 4);
}

#[test]
fn a_project_holds_a_bigquery_design() {
    let mut settings = for_handler(Format::BigQuery);
    let design = of(TIMES, &settings);
    settings.accept(&design);
    let reopened = project::from_text("mail.project", &project::to_text(&settings).text).unwrap();
    assert_eq!(of(TIMES, &reopened).script, design.script);
}

#[test]
fn each_handler_has_its_own_pushdown() {
    let schema = json!([
        {"name": "at", "type": "TIMESTAMP"},
        {"name": "price", "type": "NUMERIC"},
        {"name": "who", "type": "RECORD", "fields": [{"name": "id", "type": "INT64"}]},
        {"name": "tags", "type": "STRING", "mode": "REPEATED"},
    ]);
    let pushed = |design: &Design| {
        Vec::from_iter(design.type_map().into_iter().filter(|row| row.is_pushed_down).map(|row| row.name))
    };
    assert_eq!(pushed(&of(&schema.to_string(), &for_handler(Format::BigQuery))), ["at", "price", "id"]);
    let legacy = of(&schema.to_string(), &for_handler(Format::BigQueryLegacy));
    assert_eq!(pushed(&legacy), ["at"]);
    assert_eq!(
        legacy.sample_query().unwrap(),
        "SELECT `at`, `price`\nFROM `mail`\nWHERE `at_micros` >= 1704067200000000;\n"
    );
}
