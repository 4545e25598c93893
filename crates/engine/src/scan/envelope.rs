//! Picks the records out of a document that wraps them: the elements of one array, or the values at a path.

use super::parser::{Container, Cursor, Stop, Visitor};
use super::tokens::{self, Lead, Number};
use crate::path::Segment;
use crate::profile::Kind;

/// A scalar where a record should be becomes an object with this one key.
const SCALAR_KEY: &[u8] = b"\"value\"";

/// Passes on what lies inside records, and follows the path outside them.
pub struct Envelope<'a, S> {
    sink: &'a mut S,
    path: &'a [Segment],
    /// For each container that is open outside records: whether it lies on the path, and its elements so far.
    outside: Vec<(bool, u32)>,
    /// Whether the value that comes next lies on the path.
    on_path: bool,
    /// Containers open inside the current record.
    inside: usize,
    pub records: u64,
    pub has_scalar_records: bool,
    pub stop: Option<Stop>,
}

impl<'a, S: Visitor> Envelope<'a, S> {
    pub fn new(sink: &'a mut S, path: &'a [Segment]) -> Self {
        Envelope {
            sink,
            path,
            outside: Vec::new(),
            on_path: true,
            inside: 0,
            records: 0,
            has_scalar_records: false,
            stop: None,
        }
    }

    pub fn sink(&mut self) -> &mut S {
        self.sink
    }

    fn is_at_record(&self) -> bool {
        self.on_path && self.outside.len() >= self.path.len()
    }

    /// An array at the end of the path stands for its elements, unless it is itself an element.
    fn is_list_of_records(&self) -> bool {
        self.outside.len() == self.path.len() && self.path.last() != Some(&Segment::Element)
    }

    fn step(&mut self, follows: impl Fn(&Segment, u32) -> bool) {
        let wanted = self.outside.len().checked_sub(1).and_then(|depth| self.path.get(depth));
        if let Some((container_on_path, index)) = self.outside.last_mut() {
            self.on_path = *container_on_path && wanted.is_none_or(|segment| follows(segment, *index));
            *index = index.saturating_add(1);
        }
    }

    #[inline(always)]
    fn scalar(&mut self, is_null: bool, cursor: Cursor, pass_on: impl FnOnce(&mut S)) {
        if self.inside > 0 {
            return pass_on(self.sink);
        }
        if !self.is_at_record() || (is_null && self.is_list_of_records()) {
            return;
        }
        self.sink.open(Container::Object, cursor);
        if !is_null {
            match self.sink.member(SCALAR_KEY, &Lead::NONE, true) {
                Ok(()) => pass_on(self.sink),
                Err(stop) => self.stop = Some(stop),
            }
        }
        self.sink.close(Container::Object);
        self.has_scalar_records = true;
        self.records += 1;
    }
}

impl<S: Visitor> Visitor for Envelope<'_, S> {
    #[inline(always)]
    fn expected_member(&mut self, text: &[u8], at: usize, is_first: bool) -> Option<(usize, u64)> {
        if self.inside > 0 { self.sink.expected_member(text, at, is_first) } else { None }
    }

    fn member(&mut self, key: &[u8], lead: &Lead, is_first: bool) -> Result<(), Stop> {
        if self.inside > 0 {
            return self.sink.member(key, lead, is_first);
        }
        self.step(|segment, _| match segment {
            Segment::Key(wanted) => *wanted == tokens::key_text(key),
            other => *other == Segment::AnyKey,
        });
        Ok(())
    }

    #[inline(always)]
    fn element(&mut self, is_first: bool) -> Result<(), Stop> {
        if self.inside > 0 {
            return self.sink.element(is_first);
        }
        self.step(|segment, index| *segment == Segment::Element || *segment == Segment::Position(index));
        Ok(())
    }

    #[inline(always)]
    fn open(&mut self, container: Container, cursor: Cursor) {
        if self.inside > 0
            || (self.is_at_record() && !(container == Container::Array && self.is_list_of_records()))
        {
            self.inside += 1;
            self.sink.open(container, cursor);
        } else {
            self.outside.push((self.on_path, 0));
        }
    }

    #[inline(always)]
    fn close(&mut self, container: Container) {
        if self.inside == 0 {
            self.outside.pop();
            return;
        }
        self.inside -= 1;
        self.sink.close(container);
        self.records += u64::from(self.inside == 0);
    }

    #[inline(always)]
    fn string(&mut self, token: &[u8], cursor: Cursor) {
        self.scalar(false, cursor, |sink| sink.string(token, cursor));
    }

    #[inline(always)]
    fn number(&mut self, number: Number, token: &[u8], cursor: Cursor) {
        self.scalar(false, cursor, |sink| sink.number(number, token, cursor));
    }

    #[inline(always)]
    fn word(&mut self, kind: Kind, token: &[u8], cursor: Cursor) {
        self.scalar(kind == Kind::Null, cursor, |sink| sink.word(kind, token, cursor));
    }
}
