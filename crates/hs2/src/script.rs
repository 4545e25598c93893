/// Cuts a script into its statements, without comments or `;`, as beeline does.
///
/// That includes beeline's blind spots, so a script that runs from here runs there: backticks do not
/// hide `;`, `--` or a quote, and a line that ends in `;` ends the statement even inside a literal.
///
/// ```
/// let statements = hs2::split_script("USE sales; -- not the default\nSELECT 'a;b';");
/// assert_eq!(statements, ["USE sales", "SELECT 'a;b'"]);
/// ```
pub fn split_script(script: &str) -> Vec<String> {
    let mut statements = Vec::new();
    let mut current = String::new();
    let mut quote = None;
    for line in script.trim_start_matches('\u{feff}').lines().map(str::trim) {
        if quote.is_none() && line.starts_with('#') {
            continue;
        }
        let mut letters = line.chars().peekable();
        while let Some(letter) = letters.next() {
            match letter {
                '-' if quote.is_none() && letters.peek() == Some(&'-') => break,
                ';' if quote.is_none() || letters.peek().is_none() => {
                    statements.push(std::mem::take(&mut current));
                    quote = None;
                    continue;
                }
                '\'' | '"' if quote.is_none() => quote = Some(letter),
                _ if quote == Some(letter) => quote = None,
                _ => {}
            }
            current.push(letter);
            if letter == '\\' {
                current.extend(letters.next());
            }
        }
        current.push('\n');
    }
    statements.push(current);
    statements.iter().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::split_script;

    #[test]
    fn literals_hide_semicolons_comments_and_the_other_quote() {
        let statement = r#"SELECT 'a; -- "', "it's", 'b\';', 'c\\'"#;
        assert_eq!(split_script(&format!("{statement}; SELECT 2")), [statement, "SELECT 2"]);
    }

    #[test]
    fn comments_and_empty_statements_are_dropped() {
        assert_eq!(split_script("-- it's; here\n# this too\nSELECT 1,-- one\n  2;;\n"), ["SELECT 1,\n2"]);
    }

    #[test]
    fn a_script_saved_on_windows_gives_the_same_statements() {
        assert_eq!(split_script("\u{feff}-- one\r\nSELECT\r\n1;\r\n"), ["SELECT\n1"]);
    }

    #[test]
    fn it_shares_the_blind_spots_of_beeline() {
        assert_eq!(split_script("SELECT `a;b`"), ["SELECT `a", "b`"]);
        assert_eq!(split_script("SELECT 'a;\nb"), ["SELECT 'a", "b"]);
    }
}
