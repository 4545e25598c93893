//! Finds the records in a text, and accounts for everything that is not one.
//!
//! A bad record must leave no trace in the sink, yet checking each record before passing it on would double the
//! work. So records go to the sink unchecked; at the first fault, the sink and the reader go back to the start of
//! the window, and that one window is read again with checks.

use super::boundary;
use super::envelope::Envelope;
use super::parser::{Cursor, Visitor};
use super::stream::{Stream, Walked};
use super::tokens::Fault;
use super::window::{WINDOW_BYTES, Window};
use crate::error::Error;
use crate::input::Part;
use crate::limits::MAX_HELD_BYTES;
use crate::path::{Path, Segment};
use crate::profile::{Layout, Oddity, Place};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The window moves on when less than this is left, so that few records straddle its end.
const LOW_WATER: usize = WINDOW_BYTES / 8;

pub trait RecordSink: Visitor {
    /// Prepares for [`RecordSink::roll_back`], or declines if that costs more than checking `bytes` of text.
    fn save(&mut self, bytes: usize) -> bool;
    fn roll_back(&mut self);
}

/// Told that nothing given to the sink so far will be taken back, and the offset that cursors now count from.
pub type OnCommit<'a, S> = &'a mut dyn FnMut(&mut S, u64, &Layout) -> Result<(), Error>;

/// Passes the records of one part of a file to the sink. Lines in errors count from the start of the part.
pub fn read_records<S: RecordSink>(
    part: &Part,
    text: &mut dyn std::io::Read,
    records_path: Option<&Path>,
    buffer: &mut Vec<u8>,
    sink: &mut S,
    on_commit: OnCommit<S>,
) -> Result<Layout, Error> {
    let layout = Layout { start: part.start, ..Layout::default() };
    let state = State { cursor: Cursor::default(), line: LineSoFar::Empty, layout, is_one_array: false };
    let stream = Stream::new(Window::new(text, buffer, part.start), &part.input.label);
    let records_path = records_path.map(Path::segments).unwrap_or_default();
    Reader { stream, sink, on_commit, part, records_path, state, saved: None }.run()
}

struct Reader<'a, S> {
    stream: Stream<'a>,
    sink: &'a mut S,
    on_commit: OnCommit<'a, S>,
    part: &'a Part,
    records_path: &'a [Segment],
    state: State,
    /// Where to go back to. Without it, each value is checked before the sink sees it.
    saved: Option<State>,
}

#[derive(Clone)]
struct State {
    cursor: Cursor,
    line: LineSoFar,
    layout: Layout,
    is_one_array: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LineSoFar {
    Empty,
    Blank,
    Value,
    Skipped,
}

impl<S: RecordSink> Reader<'_, S> {
    fn run(mut self) -> Result<Layout, Error> {
        self.advance()?;
        loop {
            let (at, window) = (self.state.cursor.at, &self.stream.window);
            if !window.is_last && (window.end - at < LOW_WATER || at > WINDOW_BYTES) {
                self.advance()?;
                continue;
            }
            let rest = &window.text()[at..];
            match rest {
                [] => break,
                [b'\r', b'\n', ..] => self.end_line(2),
                [b'\n' | b'\r', ..] => self.end_line(1),
                _ if self.state.line == LineSoFar::Skipped => {
                    self.state.cursor.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
                }
                [b'{' | b'[', ..] => self.value()?,
                [b' ' | b'\t', ..] if self.state.line == LineSoFar::Empty => {
                    self.state.line = LineSoFar::Blank
                }
                [b' ' | b'\t', ..] => self.state.cursor.at += 1,
                [b',', ..] if self.state.line == LineSoFar::Value => self.state.cursor.at += 1,
                _ if rest.starts_with(BYTE_ORDER_MARK) => {
                    if self.place().offset > 0 {
                        self.note(Oddity::InnerByteOrderMark);
                    }
                    self.state.cursor.at += BYTE_ORDER_MARK.len();
                }
                _ => self.skip_line(Oddity::TextLine, boundary::other_format(rest)),
            }
        }
        if self.state.line == LineSoFar::Blank {
            self.state.cursor.at -= 1;
            self.note(Oddity::BlankLine);
            self.state.cursor.at += 1;
        }
        if self.state.is_one_array && self.part.end.is_some() {
            return Err(self.second_value_error());
        }
        self.commit()?;
        Ok(self.state.layout)
    }

    fn commit(&mut self) -> Result<(), Error> {
        (self.state.layout.end, self.state.layout.line_ends) = (self.place().offset, self.state.cursor.line);
        (self.on_commit)(self.sink, self.stream.window.offset, &self.state.layout)
    }

    /// Moves the window to the cursor, which is between values.
    fn advance(&mut self) -> Result<(), Error> {
        self.stream.window.discard(std::mem::take(&mut self.state.cursor.at));
        self.stream.extend(WINDOW_BYTES.saturating_sub(self.stream.window.end))?;
        self.commit()?;
        self.saved = self.sink.save(self.stream.window.end).then(|| self.state.clone());
        Ok(())
    }

    fn place(&self) -> Place {
        let Cursor { at, line } = self.state.cursor;
        Place {
            input: self.part.input.index,
            offset: self.stream.window.offset + at as u64,
            line_in_part: line,
        }
    }

    fn note(&mut self, oddity: Oddity) {
        self.state.layout.note(oddity, self.place(), None);
    }

    fn end_line(&mut self, length: usize) {
        match self.state.line {
            LineSoFar::Empty => self.note(Oddity::EmptyLine),
            LineSoFar::Blank => self.note(Oddity::BlankLine),
            LineSoFar::Value | LineSoFar::Skipped => {}
        }
        self.state.cursor = Cursor { at: self.state.cursor.at + length, line: self.state.cursor.line + 1 };
        self.state.line = LineSoFar::Empty;
    }

    fn skip_line(&mut self, oddity: Oddity, cause: Option<&str>) {
        let oddity = if self.state.line == LineSoFar::Value { Oddity::TrailingText } else { oddity };
        self.state.layout.note(oddity, self.place(), cause);
        self.state.line = LineSoFar::Skipped;
    }

    fn value(&mut self) -> Result<(), Error> {
        let (start, place) = (self.state.cursor, self.place());
        let may_be_one_array = self.state.layout.values == 0
            && self.part.start == 0
            && self.stream.window.text()[start.at] == b'[';
        if may_be_one_array || self.state.is_one_array || self.saved.is_none() {
            match self.stream.validate(start)? {
                Walked::Broken(fault) => return self.skip_broken(fault),
                _ if self.state.is_one_array => return Err(self.second_value_error()),
                Walked::Whole(end) => {
                    self.state.is_one_array = may_be_one_array && !self.has_value_after(end.at)?
                }
                Walked::TooLarge => self.state.is_one_array = may_be_one_array,
            }
        }
        let window_offset = self.stream.window.offset;
        let Walked::Whole(end) = self.pass_on(place)? else {
            self.sink.roll_back();
            self.state = self
                .saved
                .take()
                .ok_or_else(|| Error::in_file(self.stream.label, "it changed while it was read"))?;
            return Ok(());
        };
        if self.state.line == LineSoFar::Value {
            self.state.layout.note(Oddity::SharesLine, place, None);
        }
        if end.line != start.line {
            self.state.layout.note(Oddity::SpansLines, place, None);
        }
        self.state.layout.values += 1;
        (self.state.cursor, self.state.line) = (end, LineSoFar::Value);
        // A value that was streamed has taken the saved position with it.
        if self.stream.window.offset != window_offset { self.advance() } else { Ok(()) }
    }

    /// Gives the sink the record at the cursor, or the records inside the value there.
    fn pass_on(&mut self, place: Place) -> Result<Walked, Error> {
        let State { cursor, layout, is_one_array, .. } = &mut self.state;
        if !*is_one_array && self.records_path.is_empty() {
            let mut on_release = |sink: &mut S, offset| (self.on_commit)(sink, offset, layout);
            let walked = self.stream.walk(*cursor, self.sink, Some(&mut on_release))?;
            layout.records += 1;
            return Ok(walked);
        }
        let mut path = self.records_path.to_vec();
        if !path.is_empty() {
            layout.note(Oddity::UnderPath, place, None);
        }
        if *is_one_array {
            layout.note(Oddity::OneArray, place, None);
            if !matches!(path.first(), Some(Segment::Element | Segment::Position(_))) {
                path.insert(0, Segment::Element);
            }
        }
        let mut envelope = Envelope::new(self.sink, &path);
        let mut on_release =
            |envelope: &mut Envelope<S>, offset| (self.on_commit)(envelope.sink(), offset, layout);
        let walked = self.stream.walk(*cursor, &mut envelope, Some(&mut on_release))?;
        if let Some(stop) = envelope.stop {
            return Err(self.stream.error(*cursor, stop));
        }
        if envelope.has_scalar_records {
            layout.note(Oddity::ScalarRecord, place, None);
        }
        layout.records += envelope.records;
        Ok(walked)
    }

    /// A broken line is skipped. A broken document is an error, since its inner lines would pass for records.
    fn skip_broken(&mut self, fault: Fault) -> Result<(), Error> {
        let text = self.stream.window.text();
        let so_far = &text[self.state.cursor.at..(fault.at + 1).min(text.len())];
        if !boundary::is_one_bad_line(so_far) {
            return Err(self.stream.error(self.state.cursor, fault.into()));
        }
        let is_cut_off = fault.at >= text.len() || memchr::memchr2(b'\n', b'\r', so_far).is_some();
        self.skip_line(
            Oddity::BrokenLine,
            Some(if is_cut_off { "the record is cut off" } else { fault.cause }),
        );
        Ok(())
    }

    fn has_value_after(&mut self, mut at: usize) -> Result<bool, Error> {
        let limit = at + MAX_HELD_BYTES;
        loop {
            let window = &self.stream.window;
            if boundary::has_line_that_opens(&window.text()[at..]) {
                return Ok(true);
            }
            if window.is_last || window.end > limit {
                return Ok(self.part.end.is_some());
            }
            at += memchr::memrchr(b'\n', &window.text()[at..]).unwrap_or(0);
            self.stream.extend(WINDOW_BYTES)?;
        }
    }

    fn second_value_error(&self) -> Error {
        let cause = format!(
            "more JSON follows an array of over {} MiB. Put each such array in a file of its own",
            MAX_HELD_BYTES >> 20
        );
        Error::at_line(self.stream.label, self.state.cursor.line + 1, cause)
    }
}
