//! Cuts Hive and Spark SQL into tokens, and walks over them.
//!
//! `sqlparser` is not used: its Hive dialect parses neither `struct<…>` nor `STORED BY`, and its tokenizer
//! takes `\'`, which `SHOW CREATE TABLE` prints, for the end of a literal.

use crate::limits::MAX_DDL_TOKENS;
use crate::render::sql;
use crate::wording::grouped;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Word,
    /// In backticks.
    Quoted,
    Literal,
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// With quotes and escapes resolved.
    pub text: String,
    /// A literal that holds backslashes, with only its quotes resolved.
    pub verbatim: Option<String>,
    pub line: u64,
    pub follows_space: bool,
}

/// What is wrong, and on which line.
#[derive(Clone, Debug)]
pub struct Fault(pub u64, pub String);

pub fn tokenize(source: &str) -> Result<Vec<Token>, Fault> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut rest, mut line, mut follows_space) = (Vec::<Token>::new(), source, 1, false);
    while let Some(first) = rest.chars().next() {
        let unclosed = |what: &str| Fault(line, format!("{what} is not closed"));
        let (length, token) = match first {
            _ if first.is_whitespace() => (first.len_utf8(), None),
            '-' if rest.starts_with("--") => (rest.find('\n').unwrap_or(rest.len()), None),
            '/' if rest.starts_with("/*") => {
                (rest[2..].find("*/").ok_or_else(|| unclosed("a comment"))? + 4, None)
            }
            '$' if rest.starts_with("${") => {
                let length = rest.find('}').ok_or_else(|| unclosed("a variable"))? + 1;
                (length, Some((Kind::Word, rest[..length].to_owned())))
            }
            '`' => {
                let (length, name) = backticked(rest).ok_or_else(|| unclosed("a name in backticks"))?;
                (length, Some((Kind::Quoted, name)))
            }
            '\'' | '"' => {
                let (length, text) = literal(rest, first).ok_or_else(|| unclosed("a text in quotes"))?;
                (length, Some((Kind::Literal, text)))
            }
            _ if is_word(first) => {
                let length = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
                (length, Some((Kind::Word, rest[..length].to_owned())))
            }
            _ => (first.len_utf8(), Some((Kind::Symbol, first.to_string()))),
        };
        let is_space = token.is_none();
        match (token, tokens.last_mut()) {
            // Literals side by side are one, so `'it''s'` is `its`.
            (Some((Kind::Literal, more)), Some(Token { kind: Kind::Literal, text, .. })) => *text += &more,
            (Some((kind, text)), _) => {
                let has_escapes = kind == Kind::Literal && rest[..length].contains('\\');
                let verbatim = has_escapes.then(|| rest[1..length - 1].replace("\\'", "'"));
                tokens.push(Token { kind, text, verbatim, line, follows_space });
            }
            (None, _) => {}
        }
        if tokens.len() > MAX_DDL_TOKENS {
            let limit = grouped(MAX_DDL_TOKENS as u64);
            return Err(Fault(
                line,
                format!("the script is longer than the limit of {limit} words and symbols"),
            ));
        }
        follows_space = is_space;
        line += rest[..length].matches('\n').count() as u64;
        rest = &rest[length..];
    }
    Ok(tokens)
}

fn backticked(text: &str) -> Option<(usize, String)> {
    let mut end = 0;
    while text[end..].starts_with('`') {
        end += text[end + 1..].find('`')? + 2;
    }
    Some((end, text[1..end - 1].replace("``", "`")))
}

fn literal(text: &str, quote: char) -> Option<(usize, String)> {
    // An escape gives one UTF-16 unit, and two of them may make a character.
    let mut units: Vec<u16> = Vec::new();
    let mut rest = text[1..].chars();
    loop {
        let character = match rest.next()? {
            character if character == quote => {
                return Some((text.len() - rest.as_str().len(), String::from_utf16_lossy(&units)));
            }
            '\\' => {
                let after = rest.as_str();
                let code = |digits: Option<&str>, radix| u16::from_str_radix(digits?, radix).ok();
                let hex = code(after.get(1..5).filter(|_| after.starts_with('u')), 16).map(|unit| (unit, 5));
                let octal =
                    code(after.get(..3).filter(|_| after.starts_with(['0', '1'])), 8).map(|unit| (unit, 3));
                if let Some((unit, length)) = hex.or(octal) {
                    units.push(unit);
                    rest = after[length..].chars();
                    continue;
                }
                match rest.next()? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    'b' => '\u{8}',
                    '0' => '\0',
                    'Z' => '\u{1a}',
                    kept @ ('%' | '_') => {
                        units.push(u16::from(b'\\'));
                        kept
                    }
                    other => other,
                }
            }
            character => character,
        };
        units.extend(character.encode_utf16(&mut [0; 2]).iter());
    }
}

impl Token {
    /// Whether it is this keyword or symbol.
    pub fn is(&self, text: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol) && self.text.eq_ignore_ascii_case(text)
    }
}

/// Tokens as SQL again, on one line.
pub fn written(tokens: &[Token]) -> String {
    let text = |token: &Token| match token.kind {
        Kind::Quoted => sql::quoted(&token.text),
        Kind::Literal => sql::literal(&token.text),
        Kind::Word | Kind::Symbol => token.text.clone(),
    };
    let spaced =
        tokens.iter().map(|token| if token.follows_space { " " } else { "" }.to_owned() + &text(token));
    spaced.collect::<String>().trim().to_owned()
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a [Token],
    last_line: u64,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token]) -> Cursor<'a> {
        Cursor { rest: tokens, last_line: tokens.last().map_or(1, |token| token.line) }
    }

    pub fn advance(&mut self) -> Option<&'a Token> {
        self.rest.split_off_first()
    }

    /// Whether these keywords and symbols, separated by spaces, come next.
    pub fn sees(&self, words: &str) -> bool {
        words.split(' ').enumerate().all(|(at, word)| self.rest.get(at).is_some_and(|token| token.is(word)))
    }

    pub fn takes(&mut self, words: &str) -> bool {
        let sees = self.sees(words);
        self.rest = &self.rest[if sees { words.split(' ').count() } else { 0 }..];
        sees
    }

    pub fn expect(&mut self, words: &str) -> Result<(), Fault> {
        if self.takes(words) { Ok(()) } else { Err(self.expected(words)) }
    }

    pub fn expected(&self, what: &str) -> Fault {
        match self.rest.first() {
            Some(token) => {
                let found: String = token.text.chars().take(40).collect();
                Fault(token.line, format!("expected {what}, but found {found:?}"))
            }
            None => Fault(self.last_line, format!("expected {what}, but the statement ends")),
        }
    }

    pub fn name(&mut self) -> Result<String, Fault> {
        self.text(&[Kind::Word, Kind::Quoted], "a name")
    }

    /// `a.b.c`.
    pub fn dotted_name(&mut self) -> Result<Vec<String>, Fault> {
        let mut parts = vec![self.name()?];
        while self.takes(".") {
            parts.push(self.name()?);
        }
        Ok(parts)
    }

    pub fn literal(&mut self) -> Result<String, Fault> {
        self.text(&[Kind::Literal], "a text in quotes")
    }

    fn text(&mut self, kinds: &[Kind], what: &str) -> Result<String, Fault> {
        let token = self.rest.first().filter(|token| kinds.contains(&token.kind));
        let text = token.ok_or_else(|| self.expected(what))?.text.clone();
        self.advance();
        Ok(text)
    }

    /// The tokens before the first stop outside parentheses, or before a `)` that closes an outer one.
    pub fn until(&mut self, stops: &[&str]) -> &'a [Token] {
        let (start, mut depth) = (self.rest, 0);
        while !(depth == 0 && (self.sees(")") || stops.iter().any(|stop| self.sees(stop)))) {
            let Some(token) = self.advance() else { break };
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        }
        &start[..start.len() - self.rest.len()]
    }

    /// Items separated by commas, and the symbol that closes them. A comma after the last does no harm.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let mut items = Vec::new();
        while !self.takes(close) {
            items.push(item(self)?);
            if !self.takes(",") && !self.sees(close) {
                return Err(self.expected(&format!("a comma or {close}")));
            }
        }
        Ok(items)
    }
}
