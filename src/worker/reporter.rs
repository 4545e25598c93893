//! Tells the page how a task is going, at a pace that does not slow the task.

use std::cell::Cell;
use std::io;
use std::ops::Range;

use hivesmith_engine::{Source, Survey};
use js_sys::Date;

use crate::protocol::News;

const PROGRESS_PAUSE_MS: f64 = 50.0;
const SNAPSHOT_PAUSE_MS: f64 = 600.0;
/// A large survey is costly to copy, so the pause after a snapshot is at least this many times its cost.
const PAUSE_PER_COST: f64 = 30.0;

pub struct Reporter {
    tell: Box<dyn Fn(News)>,
    untold_bytes: Cell<u64>,
    told_at: Cell<f64>,
    next_snapshot_at: Cell<f64>,
}

impl Reporter {
    pub fn new(tell: impl Fn(News) + 'static) -> Reporter {
        Reporter {
            tell: Box::new(tell),
            untold_bytes: Cell::new(0),
            told_at: Cell::new(0.0),
            next_snapshot_at: Cell::new(0.0),
        }
    }

    pub fn begin_survey(&self) {
        self.next_snapshot_at.set(Date::now() + SNAPSHOT_PAUSE_MS);
    }

    /// Sends a snapshot if one is due.
    pub fn offer(&self, survey: &dyn Fn() -> Survey) {
        let began = Date::now();
        if began >= self.next_snapshot_at.get() {
            self.flush();
            (self.tell)(News::Snapshot(Box::new(survey())));
            let ended = Date::now();
            self.next_snapshot_at.set(ended + SNAPSHOT_PAUSE_MS.max((ended - began) * PAUSE_PER_COST));
        }
    }

    /// The same source, reporting how far into `range` it has been read. Dropping it reports the rest.
    pub fn following<'a>(&'a self, source: &'a dyn Source, range: Range<u64>) -> impl Source + 'a {
        Followed { source, reporter: self, reached: Cell::new(range.start), end: range.end }
    }

    pub fn flush(&self) {
        self.told_at.set(Date::now());
        (self.tell)(News::Advanced(self.untold_bytes.take()));
    }

    fn advance(&self, bytes: u64) {
        self.untold_bytes.update(|untold| untold + bytes);
        if Date::now() >= self.told_at.get() + PROGRESS_PAUSE_MS {
            self.flush();
        }
    }
}

struct Followed<'a> {
    source: &'a dyn Source,
    reporter: &'a Reporter,
    reached: Cell<u64>,
    end: u64,
}

impl Followed<'_> {
    /// Goes by position, since a reader may skip bytes or read some twice.
    fn reach(&self, offset: u64) {
        let reached = offset.min(self.end).max(self.reached.get());
        self.reporter.advance(reached - self.reached.replace(reached));
    }
}

impl Source for Followed<'_> {
    fn size(&self) -> u64 {
        self.source.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read_at(offset, buffer).inspect(|&read| self.reach(offset + read as u64))
    }
}

impl Drop for Followed<'_> {
    fn drop(&mut self) {
        self.reach(self.end);
    }
}
