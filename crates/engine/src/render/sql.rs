//! How users' text is written into SQL so that it stays text, for the engine and for every client before it.

use std::fmt::Write;

pub fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// A name in backticks. The planner has made it legal: backticks have no escape for `;` or `${`.
pub fn quoted(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

/// A string literal on one line.
///
/// Clients split scripts and replace `${…}` before the engine parses them, and they track quotes poorly.
/// Whatever could mislead one is written as an octal escape. `''` is no escape in Hive.
pub fn literal(text: &str) -> String {
    // The old `hive` command tracks double quotes even inside single ones.
    let balanced_quotes = text.matches('"').count().is_multiple_of(2);
    let mut out = String::with_capacity(text.len() + 2);
    out.push('\'');
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let next = characters.peek();
        let hidden = match character {
            '\'' | ';' => true,
            '"' => !balanced_quotes,
            '$' => next == Some(&'{'),
            // Beeline takes a literal that ends in a backslash to be still open.
            '\\' => next.is_none(),
            _ => character.is_ascii_control(),
        };
        if hidden {
            let _ = write!(out, "\\{:03o}", u32::from(character));
        } else if character == '\\' {
            out.push_str("\\\\");
        } else if is_invisible(character) {
            let _ = write!(out, "\\u{:04x}", u32::from(character));
        } else {
            out.push(character);
        }
    }
    out.push('\'');
    out
}

/// A literal that keeps the lines of a JSON text. Clients go by lines, so none may seem to hold a comment.
pub fn json_literal(json: &str) -> String {
    let inside = |line: &str| {
        let line = literal(line);
        line[1..line.len() - 1].replace("--", r"-\055").replace("/*", r"/\052")
    };
    format!("'{}'", Vec::from_iter(json.split('\n').map(inside)).join("\n"))
}

/// Text that is safe after `--`: some clients see quotes, `;` and `${` in comments.
pub fn comment(text: &str) -> String {
    let safe = text.chars().filter_map(|character| match character {
        '\'' | '"' | '`' => None,
        ';' => Some(','),
        '\\' => Some('/'),
        _ if is_invisible(character) => Some(' '),
        _ => Some(character),
    });
    safe.collect::<String>().replace("${", "$ {").replace("/*", "/ *")
}

fn is_invisible(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_hide_what_clients_act_on() {
        assert_eq!(literal("it's; ${x} $y"), r"'it\047s\073 \044{x} $y'");
        assert_eq!(literal("a\\b\n\t\\"), r"'a\\b\012\011\134'");
        assert_eq!(literal(r#"{"a":1}"#), r#"'{"a":1}'"#);
        assert_eq!(literal("5\""), r"'5\042'");
    }

    #[test]
    fn comments_stay_on_one_harmless_line() {
        assert_eq!(comment("a';\nDROP $'{x}"), "a, DROP $ {x}");
    }
}
