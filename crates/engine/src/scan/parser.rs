//! JSON's grammar: walks one top-level value and tells a visitor what it meets. It builds nothing.
//!
//! The walk can stop between any two tokens and go on when there is more text, so a value may be any size.

use super::number_token::{self, Number};
use super::strings;
use super::tokens::{self, Fault, Lead};
use crate::limits::MAX_DEPTH;
use crate::profile::Kind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub at: usize,
    pub line: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Object,
    Array,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Also raised at the end of the text, where it means that more is needed.
    Invalid(Fault),
    TooDeep,
    TooManyPaths,
    PathsTooLong,
}

/// Tokens are passed as they are written, strings with their quotes. The defaults make `()` a validator.
#[allow(unused_variables)]
pub trait Visitor {
    /// Lets the visitor recognise the next member by its [`Lead`], which spares reading and looking up its key.
    #[inline(always)]
    fn expected_member(&mut self, text: &[u8], at: usize, is_first: bool) -> Option<(usize, u64)> {
        None
    }
    fn member(&mut self, key: &[u8], lead: &Lead, is_first: bool) -> Result<(), Stop> {
        Ok(())
    }
    fn element(&mut self, is_first: bool) -> Result<(), Stop> {
        Ok(())
    }
    fn open(&mut self, container: Container, cursor: Cursor) {}
    fn close(&mut self, container: Container) {}
    fn string(&mut self, token: &[u8], cursor: Cursor) {}
    fn number(&mut self, number: Number, token: &[u8], cursor: Cursor) {}
    /// Lets the visitor read on from the comma after a number in an array, to the end of a number at the same depth.
    #[inline(always)]
    fn more_numbers(&mut self, text: &[u8], end: usize, cursor: Cursor) -> Cursor {
        cursor
    }
    /// `null`, a boolean, `NaN` or an infinity.
    fn word(&mut self, kind: Kind, token: &[u8], cursor: Cursor) {}
}

impl Visitor for () {}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Expect {
    Value,
    FirstItem,
    NextItem,
}

enum Read {
    Number,
    Scalar,
    Opened(Container),
}

pub struct Parser {
    /// Indexed by depth. A byte's whole range is here, so that indexing needs no check.
    containers: [Container; 256],
    depth: u8,
    expect: Expect,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Invalid(fault)
    }
}

impl Parser {
    pub fn new() -> Parser {
        Parser { containers: [Container::Object; 256], depth: 0, expect: Expect::Value }
    }

    pub fn restart(&mut self) {
        (self.depth, self.expect) = (0, Expect::Value);
    }

    /// Walks to the end of the object or array that began at the first call since [`Parser::restart`].
    /// `end` is where the padding of `text` starts. On a stop, the cursor stays after the last whole step.
    #[inline(never)]
    pub fn walk<V: Visitor>(
        &mut self,
        text: &[u8],
        end: usize,
        cursor: &mut Cursor,
        visitor: &mut V,
    ) -> Result<(), Stop> {
        // Locals stay in registers, which fields behind a reference do not.
        let (mut here, mut depth, mut expect) = (*cursor, self.depth, self.expect);
        macro_rules! attempt {
            ($step:expr, $expect:expr) => {
                match $step {
                    Ok(value) => value,
                    Err(stop) => {
                        (*cursor, self.depth, self.expect) = (here, depth, $expect);
                        return Err(stop);
                    }
                }
            };
        }
        let mut container = self.containers[usize::from(depth)];
        loop {
            if expect != Expect::Value {
                let is_first = expect == Expect::FirstItem;
                if !attempt!(next_item(text, end, &mut here, container, is_first, visitor), expect) {
                    depth -= 1;
                    if depth == 0 {
                        *cursor = here;
                        return Ok(());
                    }
                    (container, expect) = (self.containers[usize::from(depth)], Expect::NextItem);
                    continue;
                }
            }
            expect = match attempt!(value(text, end, &mut here, depth, visitor), Expect::Value) {
                Read::Number if container == Container::Array && text[here.at] == b',' => {
                    here = visitor.more_numbers(text, end, here);
                    Expect::NextItem
                }
                Read::Opened(opened) => {
                    depth += 1;
                    (container, self.containers[usize::from(depth)]) = (opened, opened);
                    Expect::FirstItem
                }
                Read::Number | Read::Scalar => Expect::NextItem,
            };
        }
    }
}

#[inline(always)]
fn after_space(text: &[u8], cursor: Cursor) -> Cursor {
    let (at, line_ends) = tokens::skip_space(text, cursor.at);
    Cursor { at, line: cursor.line + line_ends }
}

/// Reads a scalar, or opens a container and returns it.
#[inline(always)]
fn value<V: Visitor>(
    text: &[u8],
    end: usize,
    cursor: &mut Cursor,
    depth: u8,
    visitor: &mut V,
) -> Result<Read, Stop> {
    let start = after_space(text, *cursor);
    let at = start.at;
    macro_rules! word {
        ($kind:expr, $word:literal) => {{
            let after = tokens::word_end(text, at, $word)?;
            visitor.word($kind, $word, start);
            after
        }};
    }
    let mut read = Read::Scalar;
    let first = text[at];
    let after = if first == b'"' {
        let after = strings::string_end(text, at)?;
        visitor.string(&text[at..after], start);
        after
    } else if number_token::starts_at(text, at) {
        let (number, after) = number_token::read(text, at)?;
        if after == end {
            return Err(Fault { at: end, cause: "the number may go on" }.into());
        }
        visitor.number(number, &text[at..after], start);
        read = Read::Number;
        after
    } else {
        match first {
            b'{' | b'[' if usize::from(depth) >= MAX_DEPTH => return Err(Stop::TooDeep),
            b'{' | b'[' => {
                let container = if first == b'{' { Container::Object } else { Container::Array };
                visitor.open(container, start);
                read = Read::Opened(container);
                at + 1
            }
            b'n' => word!(Kind::Null, b"null"),
            b't' => word!(Kind::Boolean, b"true"),
            b'f' => word!(Kind::Boolean, b"false"),
            b'N' => word!(Kind::NonFinite, b"NaN"),
            b'I' => word!(Kind::NonFinite, b"Infinity"),
            b'-' if text[at + 1] == b'I' => word!(Kind::NonFinite, b"-Infinity"),
            b'-' => return Err(Fault { at: at + 1, cause: number_token::NO_DIGIT }.into()),
            _ => return Err(Fault { at, cause: "a value is expected" }.into()),
        }
    };
    *cursor = Cursor { at: after, line: start.line };
    Ok(read)
}

/// Steps to the container's next value and returns true, or closes the container.
#[inline(always)]
fn next_item<V: Visitor>(
    text: &[u8],
    end: usize,
    cursor: &mut Cursor,
    container: Container,
    is_first: bool,
    visitor: &mut V,
) -> Result<bool, Stop> {
    let mut item = *cursor;
    if !is_first && text[item.at] == b',' {
        item.at += 1;
    } else {
        let next = after_space(text, item);
        let (closer, cause) = match container {
            Container::Object => (b'}', "a comma or } is expected"),
            Container::Array => (b']', "a comma or ] is expected"),
        };
        match text[next.at] {
            byte if byte == closer => {
                visitor.close(container);
                *cursor = Cursor { at: next.at + 1, line: next.line };
                return Ok(false);
            }
            b',' if !is_first => item = Cursor { at: next.at + 1, line: next.line },
            _ if is_first && next.at < end => {}
            _ => return Err(Fault { at: next.at, cause }.into()),
        }
    }
    *cursor = match container {
        Container::Array => visitor.element(is_first).map(|()| item)?,
        Container::Object => match visitor.expected_member(text, item.at, is_first) {
            Some((length, line_ends)) => Cursor { at: item.at + length, line: item.line + line_ends },
            None => unexpected_member(text, item, is_first, visitor)?,
        },
    };
    Ok(true)
}

#[inline(never)]
fn unexpected_member<V: Visitor>(
    text: &[u8],
    start: Cursor,
    is_first: bool,
    visitor: &mut V,
) -> Result<Cursor, Stop> {
    let key = after_space(text, start);
    if text[key.at] != b'"' {
        return Err(Fault { at: key.at, cause: "a key in double quotes is expected" }.into());
    }
    let key_end = strings::string_end(text, key.at)?;
    let colon = after_space(text, Cursor { at: key_end, line: key.line });
    if text[colon.at] != b':' {
        return Err(Fault { at: colon.at, cause: "a colon is expected after a key" }.into());
    }
    let after = colon.at + 1 + usize::from(text[colon.at + 1] == b' ');
    visitor.member(
        &text[key.at..key_end],
        &Lead::new(text, start.at, after, colon.line - start.line),
        is_first,
    )?;
    Ok(Cursor { at: after, line: colon.line })
}
