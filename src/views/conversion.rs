//! The offer of converted files, when the script reads those and not the sources.

use futures::channel::oneshot;
use futures::{FutureExt, select_biased};
use gloo::timers::future::TimeoutFuture;
use hivesmith_engine::wording::counted;
use hivesmith_engine::{Choice, Conversion};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::status::ProgressBar;
use crate::jobs::{self, Progress, Tracker};
use crate::session::{PROGRESS_TICK_MS, Reading, Session};
use crate::{browser, units};

#[component]
pub fn ConversionOffer(session: Session) -> impl IntoView {
    // What is written depends on the engine too, so a change of either makes a new offer.
    let wanted = Memo::new(move |_| {
        Some((session.with_result(|design| design.convert)??, session.settings.read().engine))
    });
    move || wanted.get().map(|(to, _)| view! { <Offer session to /> })
}

/// Its conversion ends when it leaves the page.
#[component]
fn Offer(session: Session, to: Conversion) -> impl IntoView {
    let progress = RwSignal::new(None::<Progress>);
    let outcome = RwSignal::new(None::<Result<String, String>>);
    let running = StoredValue::new(None::<oneshot::Sender<()>>);
    let file_name = move || session.with_result(|design| format!("{}.{}", design.table.name, to.name()));

    let start = move |_| {
        let Some(name) = file_name() else { return };
        let (keep_going, mut abandoned) = oneshot::channel();
        running.set_value(Some(keep_going));
        progress.set(Some(Progress::default()));
        outcome.set(None);
        spawn_local(async move {
            select_biased! {
                _ = abandoned => {}
                ended = convert(session, to, &name, progress).fuse() => {
                    outcome.set(Some(ended));
                    progress.set(None);
                }
            }
        });
    };
    let cancel = move || {
        running.set_value(None);
        progress.set(None);
    };
    let words = move || match outcome.get() {
        None => {
            format!("The script reads the data as {}. Put the converted file in the location.", to.title())
        }
        Some(Ok(words) | Err(words)) => words,
    };
    let is_running = move || progress.read().is_some();
    view! {
        <div class="offer" data-testid="conversion">
            <p role="status" class:fault=move || matches!(*outcome.read(), Some(Err(_))) hidden=is_running>{words}</p>
            <Show when=is_running>
                <ProgressBar progress=Signal::derive(move || progress.get().unwrap_or_default()) on_cancel=cancel />
            </Show>
            <button
                class="quiet"
                hidden=move || is_running() || session.settings.read().convert.is_none()
                on:click=move |_| session.change(|settings| settings.convert = None)
            >
                "Undo"
            </button>
            <button hidden=is_running on:click=start>"Download "{file_name}</button>
        </div>
    }
}

/// Converts the sources, downloads the file, and says what it holds.
async fn convert(
    session: Session,
    to: Conversion,
    name: &str,
    progress: RwSignal<Option<Progress>>,
) -> Result<String, String> {
    let (pool, sources) = (session.pool(), session.sources.get_untracked());
    let tracker = Tracker::start();
    if let Reading::Ended(read) = session.reading.get_untracked() {
        tracker.expect(read.total_bytes);
    }
    let mut job =
        Box::pin(jobs::convert(&pool, &sources, to, session.settings.get_untracked(), &tracker).fuse());
    let (file, records) = loop {
        select_biased! {
            converted = job => break converted?,
            () = TimeoutFuture::new(PROGRESS_TICK_MS).fuse() => progress.set(Some(tracker.progress())),
        }
    };
    let size = units::bytes(file.size() as u64);
    browser::download(name, file);
    Ok(format!("Wrote {} ({size}). Put the file in the location.", counted(records, "record")))
}
