//! Choosing the sources, and having them read.

use std::rc::Rc;

use futures::{FutureExt, future, select_biased};
use gloo::timers::future::TimeoutFuture;
use hivesmith_engine::Survey;
use hivesmith_engine::edits::Edits;
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{PROGRESS_TICK_MS, Reading, Session};
use crate::intake::{self, Chosen, Listing, Source};
use crate::jobs::{self, Progress, Stop, Switch, Tracker};

/// After showing a snapshot, the page rests for this many times what that took, and so stays responsive.
const REST_PER_COST: f64 = 10.0;

impl Session {
    /// Replaces the sources.
    pub fn open(self, chosen: Vec<Chosen>) {
        self.open_listing(future::ok(chosen).boxed_local());
    }

    pub fn open_listing(self, listing: Listing) {
        let before: Vec<Chosen> = self.sources.read_untracked().iter().map(Chosen::from).collect();
        self.clear();
        self.read(Box::pin(async move {
            let mut chosen = listing.await?;
            if let Some(project) = intake::take_project(&mut chosen).await {
                self.open_project(&project).await;
                chosen = if chosen.is_empty() { before } else { chosen };
                if chosen.is_empty() {
                    // There is nothing to read yet, and clearing abandons this read.
                    self.clear();
                    future::pending::<()>().await;
                }
            }
            Ok(chosen)
        }));
    }

    pub fn add(self, more: Vec<Chosen>) {
        self.read_again(|_| true, more);
    }

    pub fn remove(self, index: u32) {
        if self.sources.read_untracked().len() > 1 {
            self.read_again(|source| source.input.index != index, Vec::new());
        } else {
            self.clear();
        }
    }

    /// Forgets the sources. The way to read them goes too, unless edits or an accepted schema rest on it.
    pub fn clear(self) {
        if !self.sources.read_untracked().is_empty() {
            self.notice.set(None);
            self.set_settings.update(|settings| {
                settings.old_partitions = None;
                if settings.edits == Edits::default() && settings.accepted.is_empty() {
                    (settings.read, settings.convert, settings.folders, settings.partition_by) =
                        Default::default();
                }
            });
        }
        self.switch.set_value(None);
        self.sources.set(Rc::default());
        self.survey.set(None);
        self.selection.set(None);
        self.reading.set(Reading::Idle);
    }

    pub fn retry(self) {
        self.add(Vec::new());
    }

    pub fn cancel(self) {
        if let Some(switch) = self.switch.write_value().take() {
            switch.cancel();
        }
    }

    fn read_again(self, keep: impl Fn(&Source) -> bool, mut more: Vec<Chosen>) {
        more.extend(self.sources.read_untracked().iter().filter(|source| keep(source)).map(Chosen::from));
        self.read(future::ok(more).boxed_local());
    }

    fn read(self, listing: Listing) {
        let (switch, stop) = Switch::with_signal();
        self.switch.set_value(Some(switch));
        self.survey.set(None);
        self.reading.set(Reading::Busy(Progress::default()));
        spawn_local(async move {
            let tracker = Tracker::start();
            let surveyed = select_biased! {
                stop = stop.fuse() => match stop {
                    Stop::Cancelled => tracker.partial_survey().ok_or_else(|| NOTHING_YET.to_owned()),
                    Stop::Abandoned => return,
                },
                surveyed = self.survey_all(listing, &tracker).fuse() => surveyed,
                () = self.follow(&tracker).fuse() => return,
            };
            self.reading.set(match &surveyed {
                Ok(_) => Reading::Ended(tracker.progress()),
                Err(message) => Reading::Failed(message.clone()),
            });
            if surveyed.is_err() {
                self.pool().empty();
            }
            self.survey.set(surveyed.ok());
            self.pool().fill();
        });
    }

    async fn survey_all(self, listing: Listing, tracker: &Tracker) -> Result<Survey, String> {
        let sources: Rc<[Source]> = intake::arrange(listing.await?).into();
        self.sources.set(sources.clone());
        if sources.is_empty() {
            return Err(NO_FILE.to_owned());
        }
        let options = self.settings.read_untracked().read.clone();
        jobs::survey(&self.pool(), &sources, &options, tracker).await
    }

    /// Shows the progress and the survey so far, without end.
    async fn follow(self, tracker: &Tracker) {
        let mut rest_until = 0.0;
        loop {
            TimeoutFuture::new(PROGRESS_TICK_MS).await;
            self.reading.set(Reading::Busy(tracker.progress()));
            let began = Date::now();
            if tracker.has_new_snapshot() && began >= rest_until {
                self.survey.set(tracker.partial_survey());
                // The views catch up before this timer fires, so their cost is counted.
                TimeoutFuture::new(0).await;
                rest_until = began + (Date::now() - began) * REST_PER_COST;
            }
        }
    }
}

const NOTHING_YET: &str = "Reading was stopped before it had found anything.";
const NO_FILE: &str =
    "There is no file to read. In a folder, names that start with _ or . are skipped, as Hive does.";
