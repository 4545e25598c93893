//! Picks the records out of a document that wraps them: the elements of one array, or the values at a path.

use super::number_token::Number;
use super::parser::{Container, Cursor, Stop, Visitor};
use super::strings;
use super::tokens::Lead;
use crate::path::Segment;
use crate::profile::Kind;

/// A scalar where a record should be becomes an object with this one key.
const SCALAR_KEY: &[u8] = b"\"value\"";

/// Passes on what lies inside records, and follows the path outside them.
pub struct Envelope<'a, S> {
    sink: &'a mut S,
    path: &'a [Segment],
    /// For each container that is open outside records: its progress along the path, and its elements so far.
    outside: Vec<(Option<usize>, u32)>,
    /// How many steps of the path lead to the value that comes next, if it lies on the path. An element of the
    /// array at the path's end is one step further.
    progress: Option<usize>,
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
            progress: Some(0),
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
        self.progress.is_some_and(|steps| steps >= self.path.len())
    }

    /// An array at the end of the path stands for its elements, unless it is itself an element.
    fn is_list_of_records(&self) -> bool {
        self.progress == Some(self.path.len()) && self.path.last() != Some(&Segment::Element)
    }

    /// `follows` tells how many steps of the path the next member or element takes, if it stays on the path.
    fn step(&mut self, follows: impl Fn(&Segment, u32) -> Option<usize>) {
        if let Some((progress, index)) = self.outside.last_mut() {
            let taken = |steps: usize| self.path.get(steps).map_or(Some(1), |wanted| follows(wanted, *index));
            self.progress = progress.and_then(|steps| Some(steps + taken(steps)?));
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
            Segment::Key(wanted) => (*wanted == strings::key_text(key)).then_some(1),
            other => (*other == Segment::AnyKey).then_some(1),
        });
        Ok(())
    }

    #[inline(always)]
    fn element(&mut self, is_first: bool) -> Result<(), Stop> {
        if self.inside > 0 {
            return self.sink.element(is_first);
        }
        self.step(|segment, index| match segment {
            Segment::Element => Some(1),
            Segment::Position(position) => (*position == index).then_some(1),
            // A key is looked for in each element, so a path need not spell out the arrays on its way.
            Segment::Key(_) | Segment::AnyKey => Some(0),
        });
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
            self.outside.push((self.progress, 0));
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
    fn more_numbers(&mut self, text: &[u8], end: usize, cursor: Cursor) -> Cursor {
        if self.inside > 0 { self.sink.more_numbers(text, end, cursor) } else { cursor }
    }

    #[inline(always)]
    fn word(&mut self, kind: Kind, token: &[u8], cursor: Cursor) {
        self.scalar(kind == Kind::Null, cursor, |sink| sink.word(kind, token, cursor));
    }
}
