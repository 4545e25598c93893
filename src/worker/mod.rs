//! A worker: it runs the engine's passes over the data, so that the page's thread never does.

mod blob_sink;
mod blob_source;
mod inflow;
mod rehearsal;
mod reporter;
mod surveying;
mod tasks;
mod unpacking;

use futures::StreamExt;
use futures::channel::mpsc::unbounded;
use gloo::events::EventListener;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use wasm_bindgen_futures::spawn_local;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

pub use tasks::Tasks;

use crate::protocol::{self, Attached, Reply};

/// Answers tasks for as long as the worker lives. Whatever is thrown here reaches the page as the worker's death.
pub fn serve() {
    let (sender, mut inbox) = unbounded();
    EventListener::new(&scope(), "message", move |event| {
        sender.unbounded_send(event.unchecked_ref::<MessageEvent>().data()).ok();
    })
    .forget();
    spawn_local(async move {
        let mut tasks = Tasks::new(|news| send(&Reply::News(news), Attached::default()));
        while let Some(message) = inbox.next().await {
            let (task, attached) = protocol::decode(message).unwrap_throw();
            let (done, blobs) = match tasks.run(task, &attached).await {
                Ok((outcome, blobs)) => (Ok(outcome), blobs),
                Err(error) => (Err(error), Vec::new()),
            };
            send(&Reply::Done(done), Attached { blobs, ..attached });
        }
    });
    send(&Reply::Ready, Attached::default());
}

fn send(reply: &Reply, attached: Attached) {
    let (message, moved) = protocol::encode(reply, attached).unwrap_throw();
    scope().post_message_with_transfer(&message, &moved).unwrap_throw();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
