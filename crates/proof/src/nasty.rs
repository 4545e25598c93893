/// Text that could pass for SQL, Java, markup or a formula. The browser's tests use the same table.
pub fn nasty_texts() -> Vec<String> {
    serde_json::from_str(include_str!("../../../tests/nasty-texts.json"))
        .expect("the table is a list of strings")
}
