//! Gathers the news of a job's workers, for the page to look at when it likes.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use hivesmith_engine::Survey;
use js_sys::Date;

use crate::protocol::News;

pub struct Tracker {
    began_at: f64,
    read_bytes: Cell<u64>,
    total_bytes: Cell<u64>,
    /// The latest of each worker.
    snapshots: RefCell<BTreeMap<usize, Survey>>,
    has_new_snapshot: Cell<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    pub read_bytes: u64,
    /// 0 until the files have been measured.
    pub total_bytes: u64,
    pub milliseconds: u64,
}

impl Tracker {
    pub fn start() -> Tracker {
        Tracker {
            began_at: Date::now(),
            read_bytes: Cell::default(),
            total_bytes: Cell::default(),
            snapshots: RefCell::default(),
            has_new_snapshot: Cell::default(),
        }
    }

    pub fn expect(&self, total_bytes: u64) {
        self.total_bytes.set(total_bytes);
    }

    /// For a second attempt.
    pub fn forget(&self) {
        self.read_bytes.set(0);
        self.snapshots.borrow_mut().clear();
        self.has_new_snapshot.set(false);
    }

    pub fn note(&self, lane: usize, news: News) {
        match news {
            News::Advanced(bytes) => self.read_bytes.update(|read| read + bytes),
            News::Snapshot(survey) => {
                self.snapshots.borrow_mut().insert(lane, *survey);
                self.has_new_snapshot.set(true);
            }
        }
    }

    pub fn progress(&self) -> Progress {
        Progress {
            read_bytes: self.read_bytes.get(),
            total_bytes: self.total_bytes.get(),
            milliseconds: (Date::now() - self.began_at) as u64,
        }
    }

    /// Whether [`Tracker::partial_survey`] would give something new.
    pub fn has_new_snapshot(&self) -> bool {
        self.has_new_snapshot.get()
    }

    pub fn partial_survey(&self) -> Option<Survey> {
        self.has_new_snapshot.set(false);
        let snapshots = self.snapshots.borrow();
        let mut survey = Survey { is_partial: true, ..Survey::default() };
        snapshots.values().for_each(|snapshot| survey.merge(snapshot.clone()));
        (!snapshots.is_empty()).then_some(survey)
    }
}

impl Progress {
    pub fn bytes_per_second(self) -> u64 {
        self.read_bytes * 1000 / self.milliseconds.max(1)
    }
}
