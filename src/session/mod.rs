//! The page's state: a few signals that the user sets, and the design that follows from them.

mod editing;
mod history;
mod project;
mod reading;

use std::rc::Rc;
use std::sync::Arc;

use hivesmith_engine::edits::Slot;
use hivesmith_engine::{Design, Error, Path, Settings, Survey, design};
use leptos::prelude::*;

use crate::intake::Source;
use crate::jobs::{Pool, Progress, Switch};
use history::History;

pub const PROGRESS_TICK_MS: u32 = 100;

#[derive(Clone, Copy)]
pub struct Session {
    pub sources: RwSignal<Rc<[Source]>, LocalStorage>,
    /// Partial while the sources are being read.
    pub survey: RwSignal<Option<Survey>>,
    pub reading: RwSignal<Reading>,
    pub selection: RwSignal<Option<Slot>>,
    /// News or a fault that belongs to no pane.
    pub notice: RwSignal<Option<Result<String, String>>>,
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
            notice: RwSignal::new(None),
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

    pub fn select(self, path: &Path) {
        self.selection.set(Some(Slot::original(&path.owner())));
    }
}
