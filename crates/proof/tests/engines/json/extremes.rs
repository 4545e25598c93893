//! Shapes that press on a limit of the metastore or of a reader.

use proof::{JsonTable, on_every_server};

#[test]
fn keys_longer_than_a_column_name() {
    let stem = "k".repeat(800);
    read_back(&format!("{{\"{stem}1\":1,\"{stem}2\":2}}\n{{\"{stem}2\":3}}\n"));
}

#[test]
fn a_struct_whose_type_is_longer_than_the_metastore_holds() {
    let record = format!(
        "{{\"id\":1,\"wide\":{{{}}}}}\n",
        members(600, "a_name_that_goes_on_for_quite_some_time_and_more")
    );
    read_back(&(record.repeat(3) + "{\"id\":2}\n"));
}

#[test]
fn a_view_of_many_columns() {
    read_back(&format!("{{\"Unit\":1,\"unit\":2,{}}}\n{{\"unit\":3}}\n", members(700, "column")));
}

#[test]
fn records_that_are_long_arrays() {
    let numbers: Vec<u32> = (0..300).collect();
    read_back(&format!("{numbers:?}\n[7]\n{{\"id\":1}}\n"));
}

/// Deeper than delimited text has separators for, by default.
#[test]
fn deep_nesting() {
    read_back(&format!("{}1{}\n{{}}\n", r#"{"n":1,"in":[{"to":"#.repeat(5), "}]}".repeat(5)));
}

#[test]
fn strings_that_hold_the_separators_of_delimited_text() {
    let text = r#""\u0001 \u0002 \u0003 \u0000 \\ \n \r""#;
    read_back(&format!(r#"{{"s":{text},"all":[{text},"\\N",""],"in":{{"s":{text}}}}}{}{{"s":"\\N"}}"#, '\n'));
}

/// Java compares letter by letter, which makes these two the same name.
#[test]
fn keys_that_only_java_takes_for_one() {
    read_back(
        "{\"id\":1,\"in\":{\"İ\":1,\"i\":2}}\n{\"id\":2,\"in\":{\"İ\":3,\"i\":4}}\n{\"id\":3,\"in\":{}}\n",
    );
}

#[test]
fn a_repeated_key_gives_its_last_value() {
    read_back("{\"id\":1,\"id\":2,\"in\":{\"n\":3,\"n\":4}}\n{\"id\":5}\n");
}

#[test]
fn half_a_surrogate_pair_costs_only_itself() {
    let text = br#"{"a":"x\ud83d y","k\udc00":2}"#;
    on_every_server(|database| {
        let table = JsonTable::design_with(database, "t", "part.json", text, Default::default())?;
        table.upload(text)?;
        database.run_script(&table.design.script)?;
        assert_eq!(database.query_text("SELECT * FROM t")?, [["x? y", "2"]]);
        Ok(())
    });
}

/// Keys made of letters, so that they do not look like data. The values are of mixed kinds for the same reason.
fn members(count: usize, stem: &str) -> String {
    let member = |n: usize| {
        let letters: String =
            [n / 676, n / 26 % 26, n % 26].iter().map(|n| char::from(b'a' + *n as u8)).collect();
        format!("\"{stem}_{letters}\":{}", ["1", "\"x\"", "true"][n % 3])
    };
    (0..count).map(member).collect::<Vec<_>>().join(",")
}

fn read_back(text: &str) {
    on_every_server(|database| JsonTable::read_back(database, "t", "part.json", text.as_bytes()).map(drop));
}
