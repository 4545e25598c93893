//! Text from a file stays text, also on its way through real beeline, which cuts scripts by rules of
//! its own.

use proof::oracle::Keys;
use proof::{JsonTable, on_every_server};
use serde_json::{Map, Value, json};

const TEXTS: &[&str] = &[
    "semi;colon",
    "ends;",
    "it's",
    "say \"hi",
    "back`tick",
    "back\\slash",
    "ends\\",
    "dash--dash",
    "/* open",
    "# hash",
    "!quit",
    "${system:user.name}",
    "${unset}",
    "new\nline",
    "carriage\rreturn",
    "tab\tstop",
    "100\\%",
    "x:int,y",
    "dot.ted",
    " padded ",
    "'); DROP TABLE t; --",
    "naïve 名前 😀",
];

/// One script holds all three tables, since beeline takes seconds to start.
#[test]
fn hostile_keys_and_values_pass_through_beeline() {
    let object = |keys: &[&str], value: &dyn Fn(&str) -> Value| -> Value {
        keys.iter().map(|key| ((*key).to_owned(), value(key))).collect::<Map<_, _>>().into()
    };
    // Mixed kinds give a warning, which carries the key into the script's comments.
    let (as_text, as_number) = (object(TEXTS, &|key| key.into()), object(TEXTS, &|key| key.len().into()));
    let punctuated = object(&["a-b", "a b", "@a", "a/b", "a%", "(a)", "<a>", "$a", "a#"], &|key| key.into());
    let files = [
        ("top", format!("{as_text}\n{as_number}\n")),
        (
            "nested",
            format!(
                "{}\n{{\"id\":2}}\n",
                json!({"id": 1, "in": as_text, "list": [as_number], "texts": TEXTS})
            ),
        ),
        ("mild", format!("{punctuated}\n{{}}\n")),
    ];
    on_every_server(|database| {
        let mut tables = Vec::new();
        for (name, content) in &files {
            let table = JsonTable::design(database, name, "it's; ${x} --.json", content.as_bytes())?;
            table.upload(content.as_bytes())?;
            tables.push((table, content));
        }
        let scripts: Vec<&str> = tables.iter().map(|(table, _)| table.design.script.as_str()).collect();
        database.run_script_in_beeline(&scripts.join("\n"))?;
        tables.iter().try_for_each(|(table, content)| table.check(content.as_bytes(), Keys::Exactly))
    });
}
