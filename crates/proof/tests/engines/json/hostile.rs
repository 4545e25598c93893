//! Text from a file stays text, also on its way through real beeline, which cuts scripts by rules of
//! its own.

use anyhow::Result;
use hivesmith_engine::Settings;
use hivesmith_engine::edits::{Edit, Slot, Transform};
use proof::oracle::Keys;
use proof::{JsonTable, Ran, Server, hivesmith, nasty_texts, on_every_server, on_servers};
use serde_json::{Map, Value, json};

/// One script holds all the tables, since beeline takes seconds to start.
#[test]
fn hostile_keys_and_values_pass_through_beeline() -> Result<()> {
    let owned = nasty_texts();
    let texts = &Vec::from_iter(owned.iter().map(String::as_str));
    let object = |keys: &[&str], value: &dyn Fn(&str) -> Value| -> Value {
        keys.iter().map(|key| ((*key).to_owned(), value(key))).collect::<Map<_, _>>().into()
    };
    // Mixed kinds give a warning, which carries the key into the script's comments.
    let (as_text, as_number) = (object(texts, &|key| key.into()), object(texts, &|key| key.len().into()));
    let punctuated = object(&["a-b", "a b", "@a", "a/b", "a%", "(a)", "<a>", "$a", "a#"], &|key| key.into());
    let files = [
        ("top", format!("{as_text}\n{as_number}\n")),
        (
            "nested",
            format!(
                "{}\n{{\"id\":2}}\n",
                json!({"id": 1, "in": as_text, "list": [as_number], "texts": texts})
            ),
        ),
        ("mild", format!("{punctuated}\n{{}}\n")),
    ];
    // The user's own words become literals: each text is a label, and together they are a comment.
    let codes: String = (0..texts.len()).map(|code| format!("{{\"code\":{code}}}\n")).collect();
    let (mut labelling, slot) = (Settings::default(), Slot::original(&"code".parse()?));
    let labels = owned.iter().enumerate().map(|(code, text)| (code.to_string(), text.clone())).collect();
    labelling.edit(Edit::Transform(slot.clone(), Some(Transform::Labels { labels, fallback: None })));
    labelling.edit(Edit::Comment(slot, Some(texts.join(" "))));

    on_every_server(|database| {
        let labelled =
            JsonTable::design_with(database, "labelled", "a.json", codes.as_bytes(), labelling.clone())?;
        labelled.upload(codes.as_bytes())?;
        let mut tables = Vec::new();
        for (name, content) in &files {
            let table = JsonTable::design(database, name, "it's; ${x} --.json", content.as_bytes())?;
            table.upload(content.as_bytes())?;
            tables.push((table, content));
        }
        let scripts: Vec<&str> = tables.iter().map(|(table, _)| table.design.script.as_str()).collect();
        database.run_script_in_beeline(&(scripts.join("\n") + &labelled.design.script))?;
        assert_eq!(database.query_text("SELECT code FROM labelled")?.concat(), owned);
        tables.iter().try_for_each(|(table, content)| table.check(content.as_bytes(), Keys::Exactly))
    });
    Ok(())
}

#[test]
fn hostile_values_stay_one_cell_of_csv_and_no_formula() {
    let texts = nasty_texts();
    let content: String = texts.iter().map(|text| format!("{}\n", json!({"text": text}))).collect();
    on_servers(&[Server::Hive4], |database| {
        let table = JsonTable::design(database, "cells", "a.json", content.as_bytes())?;
        table.upload(content.as_bytes())?;
        database.run_script(&table.design.script)?;
        let cells = |format| -> Result<Vec<String>> {
            let arguments =
                ["sql", &database.url()?, "-e", "SELECT text FROM cells", "--output-format", format];
            let printed = Ran::of(hivesmith()?.args(arguments))?.stdout;
            csv::Reader::from_reader(printed.as_bytes()).records().map(|row| Ok(row?[0].to_owned())).collect()
        };
        let disarmed =
            |text: &String| if text.starts_with(['=', '@', '-']) { format!("'{text}") } else { text.clone() };
        assert_eq!(cells("csv")?, texts);
        assert_eq!(cells("spreadsheet")?, Vec::from_iter(texts.iter().map(disarmed)));
        Ok(())
    });
}
