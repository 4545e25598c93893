//! A pass over all the sources on one worker, which a view starts, follows and can cancel.

use futures::{FutureExt, select_biased};
use gloo::timers::future::TimeoutFuture;
use hivesmith_engine::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Blob;

use super::{Progress, Switch, Tracker};
use crate::protocol::{Outcome, Task};
use crate::session::{PROGRESS_TICK_MS, Reading, Session};

/// What the worker answered, with any files that it made.
pub type Answer = Result<(Outcome, Vec<Blob>), String>;

/// It ends with the view that made it.
#[derive(Clone, Copy)]
pub struct Pass {
    /// `None` while it is not running.
    pub progress: RwSignal<Option<Progress>>,
    session: Session,
    switch: StoredValue<Option<Switch>>,
}

impl Pass {
    pub fn new(session: Session) -> Pass {
        Pass { progress: RwSignal::new(None), session, switch: StoredValue::new(None) }
    }

    /// Takes the place of any run that is under way. A run that is cancelled never calls `on_end`.
    pub fn start(self, task: impl FnOnce(Vec<Input>) -> Task, on_end: impl FnOnce(Answer) + 'static) {
        let sources = self.session.sources.get_untracked();
        let (inputs, blobs) =
            sources.iter().map(|source| (source.input.clone(), source.content.clone())).unzip();
        self.spawn(task(inputs), blobs, Box::new(on_end));
    }

    pub fn cancel(self) {
        self.switch.set_value(None);
        self.progress.set(None);
    }

    pub fn is_running(self) -> bool {
        self.progress.read().is_some()
    }

    fn spawn(self, task: Task, blobs: Vec<Blob>, on_end: Box<dyn FnOnce(Answer)>) {
        let (switch, stop) = Switch::with_signal();
        self.switch.set_value(Some(switch));
        self.progress.set(Some(Progress::default()));
        let (pool, tracker) = (self.session.pool(), Tracker::start());
        if let Reading::Ended(read) = self.session.reading.get_untracked() {
            tracker.expect(read.total_bytes);
        }
        spawn_local(async move {
            let run = async {
                let mut worker = pool.take()?;
                let answer = worker.run(&task, &blobs, &|news| tracker.note(0, news)).await?;
                pool.give_back(worker);
                Ok(answer)
            };
            select_biased! {
                _ = stop.fuse() => {}
                answer = run.fuse() => {
                    self.progress.set(None);
                    on_end(answer);
                }
                () = self.follow(&tracker).fuse() => {}
            }
        });
    }

    async fn follow(self, tracker: &Tracker) {
        loop {
            TimeoutFuture::new(PROGRESS_TICK_MS).await;
            self.progress.set(Some(tracker.progress()));
        }
    }
}
