//! The page's state: a few signals that the user sets, and the design that follows from them.

use std::rc::Rc;
use std::sync::Arc;

use futures::future;
use futures::{FutureExt, select_biased};
use gloo::timers::future::TimeoutFuture;
use hivesmith_engine::{Design, Error, Path, Settings, Survey, design};
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::history::History;
use crate::intake::{self, Chosen, Listing, Source};
use crate::jobs::{self, Pool, Progress, Stop, Switch, Tracker};

pub const PROGRESS_TICK_MS: u32 = 100;
/// After showing a snapshot, the page rests for this many times what that took, and so stays responsive.
const REST_PER_COST: f64 = 10.0;

#[derive(Clone, Copy)]
pub struct Session {
    pub sources: RwSignal<Rc<[Source]>, LocalStorage>,
    /// Partial while the sources are being read.
    pub survey: RwSignal<Option<Survey>>,
    pub reading: RwSignal<Reading>,
    pub selection: RwSignal<Option<Path>>,
    /// The title of the panel that the user opened.
    pub panel: RwSignal<Option<&'static str>>,
    /// Changed through [`Session::change`].
    pub settings: ReadSignal<Settings>,
    pub design: Memo<Option<Result<Arc<Design>, Error>>>,
    /// Outlives a setting that is half typed, so that what shows it does not blink.
    pub last_design: Memo<Option<Arc<Design>>>,
    pub history: RwSignal<History, LocalStorage>,
    pub state: Memo<State>,
    set_settings: WriteSignal<Settings>,
    pool: StoredValue<Rc<Pool>, LocalStorage>,
    /// Of the latest read. Replacing it abandons that read.
    switch: StoredValue<Option<Switch>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    Idle,
    Busy(Progress),
    Ended(Progress),
    Failed(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Idle,
    Reading,
    /// There is a script.
    Done,
    /// The reading failed, or no script can be made from it with these settings.
    Failed(String),
}

impl Default for Session {
    fn default() -> Session {
        let (settings, set_settings) = signal(Settings::default());
        let survey = RwSignal::new(None::<Survey>);
        let reading = RwSignal::new(Reading::Idle);
        let design = Memo::new_with_compare(
            move |_| survey.read().as_ref().map(|survey| design(survey, &settings.read()).map(Arc::new)),
            |_, _| true,
        );
        let last_design = Memo::new_with_compare(
            move |before: Option<&Option<Arc<Design>>>| match design.get()? {
                Ok(design) => Some(design),
                Err(_) => before?.clone(),
            },
            |_, _| true,
        );
        let state = Memo::new(move |_| match &*reading.read() {
            Reading::Idle => State::Idle,
            Reading::Busy(_) => State::Reading,
            Reading::Failed(message) => State::Failed(message.clone()),
            Reading::Ended(_) => match &*design.read() {
                Some(Err(error)) => State::Failed(error.to_string()),
                _ => State::Done,
            },
        });
        Session {
            sources: RwSignal::new_local(Rc::default()),
            survey,
            reading,
            selection: RwSignal::new(None),
            panel: RwSignal::new(None),
            settings,
            design,
            last_design,
            history: RwSignal::new_local(History::default()),
            state,
            set_settings,
            pool: StoredValue::new_local(Rc::default()),
            switch: StoredValue::new(None),
        }
    }
}

impl Session {
    pub fn pool(self) -> Rc<Pool> {
        self.pool.get_value()
    }

    /// Looks at the design, if the reading has ended and there is one.
    pub fn with_result<T>(self, look: impl FnOnce(&Design) -> T) -> Option<T> {
        if *self.state.read() != State::Done {
            return None;
        }
        self.design.read().as_ref()?.as_ref().ok().map(|design| look(design))
    }

    /// Replaces the sources.
    pub fn open(self, chosen: Vec<Chosen>) {
        self.open_listing(future::ok(chosen).boxed_local());
    }

    pub fn open_listing(self, listing: Listing) {
        self.clear();
        self.read(listing);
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

    /// Forgets the sources, and the settings that only made sense for them.
    pub fn clear(self) {
        self.switch.set_value(None);
        self.sources.set(Rc::default());
        self.survey.set(None);
        self.selection.set(None);
        self.reading.set(Reading::Idle);
        self.set_settings.update(|settings| (settings.read, settings.convert) = Default::default());
    }

    /// A step that can be undone.
    pub fn change(self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings.get_untracked();
        change(&mut settings);
        self.step_to(settings);
    }

    pub fn undo(self) {
        let past = self.history.write().undo(self.settings.get_untracked());
        past.into_iter().for_each(|settings| self.adopt(settings));
    }

    pub fn redo(self) {
        let future = self.history.write().redo(self.settings.get_untracked());
        future.into_iter().for_each(|settings| self.adopt(settings));
    }

    fn step_to(self, settings: Settings) {
        let before = self.settings.get_untracked();
        if settings != before {
            let typed_in =
                document().query_selector("input[data-setting]:focus, textarea:focus").ok().flatten();
            self.history.write().record(before, typed_in);
            self.adopt(settings);
        }
    }

    /// Only a change in how the data is read makes it be read again.
    fn adopt(self, settings: Settings) {
        let reads_otherwise = settings.read != self.settings.read_untracked().read;
        self.set_settings.set(settings);
        if reads_otherwise && !self.sources.read_untracked().is_empty() {
            self.retry();
        }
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
