//! Workers that are started ahead of time, and lent to jobs.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedReceiver};
use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, ErrorEvent, MessageEvent, WorkerOptions, WorkerType};

use crate::browser::describe;
use crate::protocol::{self, Attached, News, Outcome, Reply, Task};

const SCRIPT: &str = "./start-worker.js";
/// With more, the browser's reading of files is the limit.
const MOST_WORKERS: usize = 8;

pub struct Pool {
    size: usize,
    idle: RefCell<VecDeque<Worker>>,
}

impl Default for Pool {
    fn default() -> Pool {
        let cores = window().navigator().hardware_concurrency() as usize;
        // One more, since a worker waits for each part that it fetches.
        Pool { size: (cores + 1).clamp(2, MOST_WORKERS), idle: RefCell::default() }
    }
}

impl Pool {
    pub fn size(&self) -> usize {
        self.size
    }

    /// Starts the workers that are missing. One that cannot start is reported when a job needs it.
    pub fn fill(&self) {
        let mut idle = self.idle.borrow_mut();
        let missing = self.size - idle.len();
        idle.extend((0..missing).filter_map(|_| Worker::start().ok()));
    }

    /// After a failure, whose cause the idle workers may share.
    pub fn empty(&self) {
        self.idle.borrow_mut().clear();
    }

    pub(super) fn take(&self) -> Result<Worker, String> {
        let mut idle = self.idle.borrow_mut();
        idle.retain(|worker| !worker.is_dead.get());
        idle.pop_front().map_or_else(Worker::start, Ok)
    }

    /// Only for a worker whose job ended well. Any other is dropped.
    pub(super) fn give_back(&self, worker: Worker) {
        let mut idle = self.idle.borrow_mut();
        idle.push_front(worker);
        idle.truncate(self.size);
    }
}

pub(super) struct Worker {
    handle: web_sys::Worker,
    /// Its messages, and the cause of its death.
    inbox: UnboundedReceiver<Result<JsValue, String>>,
    is_ready: bool,
    is_dead: Rc<Cell<bool>>,
    _listeners: [EventListener; 3],
}

impl Worker {
    fn start() -> Result<Worker, String> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let handle = web_sys::Worker::new_with_options(SCRIPT, &options)
            .and_then(|handle| handle.post_message(&wasm_bindgen::module()).map(|()| handle))
            .map_err(|thrown| broken(&describe(&thrown)))?;
        let (sender, inbox) = mpsc::unbounded();
        let is_dead = Rc::new(Cell::new(false));
        let listen = |name: &'static str, read: fn(&web_sys::Event) -> Result<JsValue, String>| {
            let (sender, is_dead) = (sender.clone(), is_dead.clone());
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&handle, name, options, move |event| {
                // The job reports it, so it is no uncaught error.
                event.prevent_default();
                sender.unbounded_send(read(event).inspect_err(|_| is_dead.set(true))).ok();
            })
        };
        let listeners = [
            listen("message", |event| Ok(event.unchecked_ref::<MessageEvent>().data())),
            listen("messageerror", |_| Err("its message was lost".to_owned())),
            listen("error", |event| {
                Err(event.dyn_ref().map_or_else(|| "it could not be loaded".to_owned(), ErrorEvent::message))
            }),
        ];
        Ok(Worker { handle, inbox, is_ready: false, is_dead, _listeners: listeners })
    }

    pub async fn run(
        &mut self,
        task: &Task,
        blobs: &[Blob],
        on_news: &dyn Fn(News),
    ) -> Result<(Outcome, Vec<Blob>), String> {
        self.post(task, Attached { blobs: blobs.to_vec(), buffer: None }).await?;
        self.answer(on_news).await.map(|(outcome, attached)| (outcome, attached.blobs))
    }

    /// Tasks wait in the worker, and are answered in order.
    pub async fn post(&mut self, task: &Task, attached: Attached) -> Result<(), String> {
        while !self.is_ready {
            self.is_ready = matches!(self.receive().await?, (Reply::Ready, _));
        }
        let (message, moved) = protocol::encode(task, attached).map_err(|cause| broken(&cause))?;
        self.handle.post_message_with_transfer(&message, &moved).map_err(|thrown| broken(&describe(&thrown)))
    }

    pub async fn answer(&mut self, on_news: &dyn Fn(News)) -> Result<(Outcome, Attached), String> {
        loop {
            match self.receive().await? {
                (Reply::News(news), _) => on_news(news),
                (Reply::Done(done), attached) => {
                    return Ok((done.map_err(|error| error.to_string())?, attached));
                }
                (Reply::Ready, _) => return Err(out_of_turn()),
            }
        }
    }

    async fn receive(&mut self) -> Result<(Reply, Attached), String> {
        let message = self.inbox.next().await.ok_or_else(out_of_turn)?;
        message.and_then(protocol::decode).map_err(|cause| broken(&cause))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.handle.terminate();
    }
}

pub fn out_of_turn() -> String {
    broken("it answered out of turn")
}

fn broken(cause: &str) -> String {
    format!(
        "The worker that reads the files stopped ({cause}). Try again, and reload the page if it happens again."
    )
}
