//! Cuts a rendered script into tokens for colouring.

use super::sql;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Keyword,
    /// A type or function.
    Builtin,
    Name,
    Literal,
    Comment,
    Plain,
}

/// The tokens of a script, or of any whole lines of one. Joined, they give back the text.
pub fn highlight(script: &str) -> impl Iterator<Item = (TokenKind, &str)> {
    let mut rest = script;
    std::iter::from_fn(move || {
        let (kind, length) = token(rest)?;
        let (text, after) = rest.split_at(length);
        rest = after;
        Some((kind, text))
    })
}

fn token(text: &str) -> Option<(TokenKind, usize)> {
    let first = text.chars().next()?;
    let start = first.len_utf8();
    let until =
        |ends: &dyn Fn(char) -> bool| text[start..].find(ends).map_or(text.len(), |index| start + index);
    // The renderer writes no quote inside a literal or a name, so the next one closes it.
    let through_quote = || (until(&|c| c == first) + 1).min(text.len());
    Some(match first {
        '\'' => (TokenKind::Literal, through_quote()),
        '`' => (TokenKind::Name, through_quote()),
        '-' if text.starts_with("--") => (TokenKind::Comment, until(&|c| c == '\n')),
        _ if sql::is_word_character(first) => {
            let length = until(&|c| !sql::is_word_character(c));
            let kind = match first {
                '0'..='9' => TokenKind::Literal,
                'A'..='Z' => TokenKind::Keyword,
                _ if text[length..].starts_with('.') => TokenKind::Plain,
                _ if text[..length].ends_with(|c: char| c.is_ascii_digit()) => TokenKind::Plain,
                _ => TokenKind::Builtin,
            };
            (kind, length)
        }
        _ => (TokenKind::Plain, until(&|c| sql::is_word_character(c) || "'`-".contains(c))),
    })
}
