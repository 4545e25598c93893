//! Converts the sources into one file, on one worker.

use hivesmith_engine::{Conversion, Settings};
use web_sys::Blob;

use super::pool::{Pool, out_of_turn};
use super::tracker::Tracker;
use crate::intake::Source;
use crate::protocol::{Outcome, Task};

/// Gives the file, and how many records it holds.
pub async fn convert(
    pool: &Pool,
    sources: &[Source],
    to: Conversion,
    settings: Settings,
    tracker: &Tracker,
) -> Result<(Blob, u64), String> {
    let (inputs, blobs): (Vec<_>, Vec<_>) =
        sources.iter().map(|source| (source.input.clone(), source.content.clone())).unzip();
    let task = Task::Convert { inputs, to, settings: Box::new(settings) };
    let mut worker = pool.take()?;
    let (outcome, mut files) = worker.run(&task, &blobs, &|news| tracker.note(0, news)).await?;
    pool.give_back(worker);
    match (outcome, files.pop()) {
        (Outcome::Converted { records }, Some(file)) => Ok((file, records)),
        _ => Err(out_of_turn()),
    }
}
