//! CSV that is safe to open in a spreadsheet.

use std::borrow::Cow;

/// Puts an apostrophe before text that a spreadsheet would run as a formula. Quotes do not stop that.
pub fn as_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

/// One CSV field that holds `text` as text.
pub fn text_field(text: &str) -> String {
    format!("\"{}\"", as_text(text).replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use super::text_field;

    #[test]
    fn a_formula_is_disarmed_and_other_text_is_only_quoted() {
        let fields = ["=1+1", " @a", "-2+3", "\tx", "a=\"b\",c"].map(text_field);
        assert_eq!(fields, [r#""'=1+1""#, r#""' @a""#, r#""'-2+3""#, "\"'\tx\"", r#""a=""b"",c""#]);
    }
}
