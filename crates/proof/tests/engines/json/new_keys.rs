//! What a user drops is a sample. Keys that appear later must not fail a query or disturb a value.

use proof::oracle::{Keys, read_records};
use proof::{Json, JsonTable, on_every_server};

const NEW_SCALARS: &str = r#"{"a_count": 5, "new text": "words", "zz.ratio": 0.5, "zz-flag": true}"#;
const NEW_CONTAINERS: &str = r#"{"a_list": [{"id": 99}, [1]], "zz_object": {"id": 98, "inner": {}}}"#;

#[test]
fn in_a_plain_table() {
    survives_new_keys(r#"{"id":1,"user":{"id":2,"home":{"town":"Aldby"}},"stops":[{"km":3},{"km":4}]}"#);
}

#[test]
fn beside_keys_that_a_struct_cannot_have() {
    survives_new_keys(r#"{"id":1,"probe":{"wind-speed":4,"air temp":11},"rows":[{"@id":7}],"last":"x"}"#);
}

#[test]
fn in_a_view() {
    survives_new_keys(
        r#"{"Unit":"crate","unit":"kg","box":{"w":2,"lid":{"h":1}},"stops":[{"km":3,"by":{"n":1}}]}"#,
    );
}

#[test]
fn in_objects_that_were_always_empty() {
    survives_new_keys(r#"{"id":1,"options":{},"box":{"labels":{},"w":2}}"#);
}

/// Makes the script from `record`, and then gives the table that record with new keys in every object.
fn survives_new_keys(record: &str) {
    let sample = format!("{record}\n").repeat(3);
    let later = with_new_keys(&read_records(sample.as_bytes()).unwrap()[0]);
    let whole = format!("{record}\n{later}\n{record}\n");
    on_every_server(|database| {
        let table = JsonTable::design(database, "t", "part.json", sample.as_bytes())?;
        table.upload(whole.as_bytes())?;
        database.run_script(&table.design.script)?;
        table.check(sample.as_bytes(), Keys::AtLeast)
    });
}

/// An object that was always empty is declared as a guess, and takes only scalars on Hive 2 and 3.
fn with_new_keys(value: &Json) -> Json {
    match value {
        Json::Array(elements) => Json::Array(elements.iter().map(with_new_keys).collect()),
        Json::Object(members) => {
            let additions =
                if members.is_empty() { &[NEW_SCALARS][..] } else { &[NEW_SCALARS, NEW_CONTAINERS] };
            let added = additions.iter().flat_map(|text| match Json::parse(text) {
                Ok(Json::Object(added)) => added,
                _ => unreachable!("the additions are objects"),
            });
            Json::Object(
                members.iter().map(|(key, value)| (key.clone(), with_new_keys(value))).chain(added).collect(),
            )
        }
        scalar => scalar.clone(),
    }
}
