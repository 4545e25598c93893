//! Where a value lies in a record, and the one text form that findings, edits and `--records` share.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A route from a record to some of its values, written like `user.tags[]`, `stock.*.count`,
/// `[2]` or `"log.level"`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Path(Arc<[Segment]>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Segment {
    /// One member of an object.
    Key(String),
    /// Every member of an object whose keys are data: `*`.
    AnyKey,
    /// Every element of an array: `[]`.
    Element,
    /// One element of a record that is itself an array: `[0]`.
    Position(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{text}` is not a path: {cause}. Write it like data.items, items[].parts or \"odd.key\".rows")]
pub struct PathError {
    text: String,
    cause: &'static str,
}

impl Segment {
    /// Its share of [`Path::size`].
    pub(crate) fn size(&self) -> usize {
        const STEP_BYTES: usize = 16;
        STEP_BYTES + if let Segment::Key(key) = self { key.len() } else { 0 }
    }
}

impl Path {
    /// The bytes of its keys, and a few more for each step.
    pub(crate) fn size(&self) -> usize {
        self.0.iter().map(Segment::size).sum()
    }

    pub fn segments(&self) -> &[Segment] {
        &self.0
    }

    pub fn child(&self, segment: Segment) -> Path {
        self.0.iter().cloned().chain([segment]).collect()
    }

    /// The path of this array's elements. A record that is one long array is the column `[]`, and they share its path.
    pub fn element(&self) -> Path {
        if *self.0 == [Segment::Element] { self.clone() } else { self.child(Segment::Element) }
    }

    pub fn parent(&self) -> Path {
        Path(self.0[..self.0.len().saturating_sub(1)].into())
    }

    /// Each path from a column down to this one.
    pub fn ancestors(&self) -> impl Iterator<Item = Path> {
        (1..=self.0.len()).map(|length| Path(self.0[..length].into()))
    }

    /// The column or field that holds these values in its arrays and maps.
    pub fn owner(&self) -> Path {
        self.without_last(|segment| matches!(segment, Segment::Element | Segment::AnyKey))
    }

    /// The same, through arrays alone.
    pub(crate) fn outside_arrays(&self) -> Path {
        self.without_last(|segment| *segment == Segment::Element)
    }

    fn without_last(&self, is_dropped: fn(&Segment) -> bool) -> Path {
        let dropped = self.0.iter().skip(1).rev().take_while(|segment| is_dropped(segment)).count();
        Path(self.0[..self.0.len() - dropped].into())
    }

    pub fn starts_with(&self, ancestor: &Path) -> bool {
        self.0.starts_with(&ancestor.0)
    }
}

impl FromIterator<Segment> for Path {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Path {
        Path(segments.into_iter().collect())
    }
}

fn ends_bare_key(character: char) -> bool {
    matches!(character, '.' | '[')
}

impl fmt::Display for Segment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let needs_quotes =
            |c: char| ends_bare_key(c) || "]\"*\\".contains(c) || c.is_whitespace() || c.is_control();
        match self {
            Segment::Key(key) if key.is_empty() || key.contains(needs_quotes) => {
                write!(out, "{}", serde_json::Value::from(key.as_str()))
            }
            Segment::Key(key) => out.write_str(key),
            Segment::AnyKey => out.write_str("*"),
            Segment::Element => out.write_str("[]"),
            Segment::Position(index) => write!(out, "[{index}]"),
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, segment) in self.0.iter().enumerate() {
            let dotted = index > 0 && matches!(segment, Segment::Key(_) | Segment::AnyKey);
            write!(out, "{}{segment}", if dotted { "." } else { "" })?;
        }
        Ok(())
    }
}

impl FromStr for Path {
    type Err = PathError;

    fn from_str(text: &str) -> Result<Path, PathError> {
        let mut segments = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let (segment, after) = match rest.strip_prefix('[') {
                Some(inside) => bracket(inside),
                None if segments.is_empty() => key(rest),
                None => rest.strip_prefix('.').ok_or("a dot is missing between two keys").and_then(key),
            }
            .map_err(|cause| PathError { text: text.to_owned(), cause })?;
            segments.push(segment);
            rest = after;
        }
        Ok(Path(segments.into()))
    }
}

fn bracket(text: &str) -> Result<(Segment, &str), &'static str> {
    match text.split_once(']').ok_or("a [ is not closed")? {
        ("" | "*", rest) => Ok((Segment::Element, rest)),
        (index, rest) => {
            Ok((Segment::Position(index.parse().or(Err("[ ] may hold only a position"))?), rest))
        }
    }
}

fn key(text: &str) -> Result<(Segment, &str), &'static str> {
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let key = strings.next().and_then(Result::ok).ok_or("a quoted key is not a JSON string")?;
        return Ok((Segment::Key(key), &text[strings.byte_offset()..]));
    }
    match text.split_at(text.find(ends_bare_key).unwrap_or(text.len())) {
        ("", _) => Err("a key is missing"),
        ("*", rest) => Ok((Segment::AnyKey, rest)),
        (key, rest) => Ok((Segment::Key(key.to_owned()), rest)),
    }
}

impl From<Path> for String {
    fn from(path: Path) -> String {
        path.to_string()
    }
}

impl TryFrom<String> for Path {
    type Error = PathError;

    fn try_from(text: String) -> Result<Path, PathError> {
        text.parse()
    }
}

impl From<Segment> for String {
    fn from(segment: Segment) -> String {
        segment.to_string()
    }
}

impl TryFrom<String> for Segment {
    type Error = PathError;

    fn try_from(text: String) -> Result<Segment, PathError> {
        match text.parse::<Path>()?.segments() {
            [segment] => Ok(segment.clone()),
            _ => Err(PathError { text, cause: "one step is expected" }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_key_survives_the_text_form() {
        for key in ["a", "", "*", "a.b", "a[0]", "say \"hi\"", "\\", "\n", "$type", "é"] {
            let key = Segment::Key(key.to_owned());
            let path: Path = [Segment::Position(3), key.clone(), Segment::Element, Segment::AnyKey, key]
                .into_iter()
                .collect();
            assert_eq!(path.to_string().parse(), Ok(path));
        }
    }

    #[test]
    fn malformed_paths_are_refused() {
        for text in ["a..b", "a.", ".a", "a[", "a[x]", "\"a", "\"a\"b"] {
            assert!(text.parse::<Path>().is_err(), "{text}");
        }
    }
}
