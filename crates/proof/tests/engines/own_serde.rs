//! Does what the user of a generated SerDe does: fills in its one method, builds it with Maven, and queries.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use hivesmith_engine::edits::{DecimalMark, Edit, EpochUnit, Slot, Transform};
use hivesmith_engine::own_serde::{declaration, project};
use hivesmith_engine::{Input, Part, Settings, Surveyor, design};
use proof::{Ran, Server, nasty_texts, on_servers};

const FIELDS: &str = "userId bigint
    name string
    kind int
    sent bigint
    seen string
    price string
    tags array<string>
    `place \"é\\u0022*/` struct<`home-town`:string, lat:double>";

const METHOD: &str = r#"String[] parts = record.toString().split("\\|");
    row.set(Field.USER_ID, Long.valueOf(parts[0]));
    if (parts.length == 1) {
      return;
    }
    row.set(Field.NAME, parts[1]);
    row.set(Field.KIND, Integer.valueOf(parts[2]));
    row.set(Field.SENT, Long.valueOf(parts[3]));
    row.set(Field.SEEN, parts[4]);
    row.set(Field.PRICE, parts[5]);
    row.set(Field.TAGS, parts[6].split(","));
    java.util.Map<String, Object> place = new java.util.HashMap<>();
    place.put("home-town", "Bodø");
    place.put("lat", 67.25);
    row.set(Field.PLACE_U0022, place);"#;

const OTHER_TYPES: &str = "day date, at timestamp, tiny tinyint, small smallint, f float, ok boolean, v varchar(2), \
    bytes binary, m map<string,array<int>>";

const OTHER_METHOD: &str = r#"row.set(Field.DAY, java.time.LocalDate.parse(record.toString()));
    row.set(Field.AT, new java.util.Date(3600000));
    row.set(Field.TINY, 128);
    row.set(Field.SMALL, 128.9);
    row.set(Field.F, "1.5");
    row.set(Field.OK, 1);
    row.set(Field.V, "abc");
    row.set(Field.BYTES, new byte[] {1, -1});
    row.set(Field.M, java.util.Collections.singletonMap("k", new long[] {7}));"#;

/// Sets each field to its own name, as the compiled class has it.
const ECHO_METHOD: &str = r#"for (Field field : Field.values()) {
      try {
        java.lang.reflect.Field name = Field.class.getDeclaredField("fieldName");
        name.setAccessible(true);
        row.set(field, name.get(field));
      } catch (ReflectiveOperationException error) {
        throw new IllegalStateException(error);
      }
    }"#;

const RECORDS: &str = "1|Åse|1|1580464800500|31/01/2020 at 10:00 +0100|1.234,50|a,b
2|Bo|9|-1|30/02/2020 at 10:00 Z|much|c
3
";

/// Stands for the table's folder, which is another on each server.
const LOCATION: &str = "file:///the/location";

fn edits(settings: &mut Settings) -> Result<()> {
    let slot = |path: &str| anyhow::Ok(Slot::original(&path.parse()?));
    let labels = vec![("1".into(), "Bang".into()), ("2".into(), "Fizzle".into())];
    let label = settings.edits.next_added(&"kind".parse()?);
    let place =
        hivesmith_engine::Path::default().child(hivesmith_engine::Segment::Key("place \"é\\u0022*/".into()));
    let lat = place.child(hivesmith_engine::Segment::Key("lat".into()));
    let lifted = settings.edits.next_added(&lat);
    for edit in [
        Edit::Name(slot("userId")?, Some("location".into())),
        Edit::Name(Slot::original(&place), Some("place".into())),
        Edit::AddColumn("kind".parse()?),
        Edit::Name(label.clone(), Some("label".into())),
        Edit::Transform(
            label,
            Some(Transform::Labels { labels, fallback: Some("It's unknown; sorry".into()) }),
        ),
        Edit::AddColumn(lat),
        Edit::Name(lifted, Some("lat".into())),
        Edit::Transform(slot("sent")?, Some(Transform::Epoch(EpochUnit::Millis))),
        Edit::Transform(slot("seen")?, Some(Transform::DatePattern("dd/MM/yyyy 'at' HH:mm XXX".into()))),
        Edit::Transform(slot("price")?, Some(Transform::TextToNumber(DecimalMark::Comma))),
        Edit::Type(slot("price")?, Some("decimal(8,2)".parse()?)),
    ] {
        settings.edit(edit);
    }
    Ok(())
}

/// Writes the project with its method filled in, and returns its script.
fn generate(folder: &Path, source: &str, method: &str, mut settings: Settings) -> Result<String> {
    settings.location = Some(LOCATION.to_owned());
    settings.options.jars = vec![folder.join("target/plays-serde.jar").display().to_string()];
    let mut surveyor = Surveyor::new(settings.read.clone());
    let input = Input { index: 0, label: "fields".to_owned(), path: None };
    surveyor.read(&Part::whole(input), &source.as_bytes(), &mut |_| {})?;
    let survey = surveyor.survey();
    for file in project(&design(&survey, &settings)?, &survey, &settings)?.files {
        let stub = file.content.lines().find(|line| line.contains("has not been written yet"));
        let path = folder.join(&file.name);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        fs::write(path, stub.map_or(file.content.clone(), |stub| file.content.replace(stub, method)))?;
    }
    Ok(fs::read_to_string(folder.join("table.sql"))?)
}

#[test]
fn one_jar_serves_every_hive() -> Result<()> {
    let folder = tempfile::Builder::new().prefix("proof_").tempdir()?;
    // The projects share the folder, so that one build does for all.
    let texts = nasty_texts();
    let record = serde_json::Value::from_iter(texts.iter().map(|text| (text.clone(), "x")));
    let settings = Settings { table: Some("echo".into()), ..Settings::default() };
    let echo = generate(folder.path(), &record.to_string(), ECHO_METHOD, settings)?;
    let mut settings = Settings { table: Some("packed".into()), ..Settings::default() };
    settings.own_serde.record_class = Some("org.apache.hadoop.io.Writable".into());
    let packed = generate(folder.path(), &declaration(OTHER_TYPES), OTHER_METHOD, settings)?;
    let mut settings = Settings { table: Some("plays".into()), ..Settings::default() };
    settings.folders.listing = Some(format!("{LOCATION}/dt=1/a"));
    edits(&mut settings)?;
    let plays = generate(folder.path(), &declaration(FIELDS), METHOD, settings)?;
    let built =
        Ran::of(Command::new("mvn").args(["--batch-mode", "--quiet", "package"]).current_dir(folder.path()))?;
    ensure!(built.code == Some(0), "{}{}", built.stdout, built.stderr);

    on_servers(&[Server::Hive4, Server::Hive3, Server::Hive2], |database| {
        database.write("echo/a", "any line")?;
        database.run_script(&echo.replace(LOCATION, &database.location("echo")))?;
        assert_eq!(database.query_text("SELECT * FROM echo")?.concat(), texts);

        database.write("plays/dt=1/a", RECORDS)?;
        database.run_script(&plays.replace(LOCATION, &database.location("plays")))?;
        let columns = "location, name, kind, label, CAST(sent AS string), hour(seen), CAST(price * 2 AS int), tags, place.home_town, lat, dt";
        let rows = database.query_text(&format!("SELECT {columns} FROM plays"))?;
        assert_eq!(
            Vec::from_iter(rows.iter().map(|row| row.join("|"))),
            [
                r#"1|Åse|1|Bang|2020-01-31 10:00:00.5|9|2469|["a","b"]|Bodø|67.25|1"#,
                r#"2|Bo|9|It's unknown; sorry|1969-12-31 23:59:59.999|NULL|NULL|["c"]|Bodø|67.25|1"#,
                "3|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|1",
            ]
        );
        let totals = database
            .query_text("SELECT sum(location), year(max(sent)), count(price), max(place.lat) FROM plays")?;
        assert_eq!(totals, [["6", "2020", "1", "67.25"]]);

        let unmapped =
            "CREATE TABLE unmapped (other int) ROW FORMAT SERDE 'com.example.serde_plays.PlaysSerDe'";
        assert!(
            database.execute(unmapped).is_err_and(|error| format!("{error:#}").contains("reads no field"))
        );

        database.run_script(&format!(
            "CREATE EXTERNAL TABLE writer (line string) STORED AS SEQUENCEFILE LOCATION '{0}';
             INSERT INTO writer VALUES ('2020-01-31'); {1}",
            database.location("packed"),
            packed.replace(LOCATION, &database.location("packed"))
        ))?;
        assert_eq!(
            database
                .query_text("SELECT `day`, hour(`at`), tiny, small, f, ok, v, hex(bytes), m FROM packed")?,
            [["2020-01-31", "1", "NULL", "128", "1.5", "true", "ab", "01FF", r#"{"k":[7]}"#]]
        );
        Ok(())
    });
    Ok(())
}
