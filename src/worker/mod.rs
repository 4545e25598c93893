//! A worker: it runs the engine's passes over the data, so that the page's thread never does.

mod blob_sink;
mod blob_source;
mod reporter;
mod tasks;

use gloo::events::EventListener;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent};

pub use tasks::Tasks;

use crate::protocol::{self, Reply};

/// Answers tasks for as long as the worker lives. Whatever is thrown here reaches the page as the worker's death.
pub fn serve() {
    let mut tasks = Tasks::new(|news| send(&Reply::News(news), &[]));
    EventListener::new(&scope(), "message", move |event| {
        let (task, blobs) = protocol::decode(event.unchecked_ref::<MessageEvent>().data()).unwrap_throw();
        match tasks.run(task, &blobs) {
            Ok((outcome, blobs)) => send(&Reply::Done(Ok(outcome)), &blobs),
            Err(error) => send(&Reply::Done(Err(error)), &[]),
        }
    })
    .forget();
    send(&Reply::Ready, &[]);
}

fn send(reply: &Reply, blobs: &[Blob]) {
    scope().post_message(&protocol::encode(reply, blobs).unwrap_throw()).unwrap_throw();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
