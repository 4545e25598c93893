//! Surveys the sources on all workers.

use std::cell::RefCell;

use futures::future::try_join_all;
use hivesmith_engine::{Part, ReadOptions, Survey};
use web_sys::Blob;

use super::pool::{Pool, out_of_turn};
use super::relay::relay;
use super::tracker::Tracker;
use crate::intake::Source;
use crate::protocol::{Outcome, PART_BYTES, Task};

/// Small files travel together, since a task for each would cost more than reading it.
const BATCH_FILES: usize = 128;
const BATCH_BYTES: u64 = 4 << 20;
/// A smaller file is read before a relay has got going.
const LEAST_RELAY_BYTES: u64 = 1 << 20;

pub async fn survey(
    pool: &Pool,
    sources: &[Source],
    options: &ReadOptions,
    tracker: &Tracker,
) -> Result<Survey, String> {
    let parts = split(pool, sources, options, tracker).await?;
    tracker.expect(parts.iter().map(|(_, length)| length).sum());
    if let [(part, LEAST_RELAY_BYTES..)] = &parts[..] {
        match relay(pool, &sources[part.input.index as usize], options, tracker).await {
            Some(survey) => return Ok(survey),
            None => tracker.forget(),
        }
    }

    let tasks = batches(parts).into_iter().map(|parts| {
        let blobs = parts.iter().map(|part| sources[part.input.index as usize].content.clone()).collect();
        (Task::Read { parts, options: options.clone() }, blobs)
    });
    let mut survey = Survey::default();
    for outcome in share(pool, tasks.collect(), Some(&Task::Finish), tracker).await? {
        if let Outcome::Survey(more) = outcome {
            survey.merge(*more);
        }
    }
    Ok(survey)
}

/// Even asking for a file's size waits for the disk, so workers do that too. Only a folder's listing brings the
/// sizes with it.
async fn split(
    pool: &Pool,
    sources: &[Source],
    options: &ReadOptions,
    tracker: &Tracker,
) -> Result<Vec<(Part, u64)>, String> {
    let (small, others): (Vec<&Source>, Vec<&Source>) = sources
        .iter()
        .partition(|source| source.input.is_in_folder() && source.content.size() <= PART_BYTES as f64);
    let tasks = others.chunks(BATCH_FILES).map(|batch| {
        let (inputs, blobs) =
            batch.iter().map(|source| (source.input.clone(), source.content.clone())).unzip();
        (Task::Split { inputs, options: options.clone() }, blobs)
    });
    let mut parts: Vec<(Part, u64)> = small
        .iter()
        .map(|source| (Part::whole(source.input.clone()), source.content.size() as u64))
        .collect();
    for outcome in share(pool, tasks.collect(), None, tracker).await? {
        let Outcome::Parts(more) = outcome else { return Err(out_of_turn()) };
        parts.extend(more);
    }
    parts.sort_by_key(|(part, _)| (part.input.index, part.start));
    Ok(parts)
}

fn batches(parts: Vec<(Part, u64)>) -> Vec<Vec<Part>> {
    let mut batches: Vec<Vec<Part>> = Vec::new();
    let mut bytes = 0;
    for (part, length) in parts {
        bytes += length;
        match batches.last_mut() {
            Some(batch) if batch.len() < BATCH_FILES && bytes <= BATCH_BYTES => batch.push(part),
            _ => {
                batches.push(vec![part]);
                bytes = length;
            }
        }
    }
    batches
}

/// Each worker takes the next task until none is left, and then runs `last`. The outcomes come in no order.
async fn share(
    pool: &Pool,
    tasks: Vec<(Task, Vec<Blob>)>,
    last: Option<&Task>,
    tracker: &Tracker,
) -> Result<Vec<Outcome>, String> {
    let lanes = tasks.len().min(pool.size());
    let queue = RefCell::new(tasks.into_iter());
    let next = &|| queue.borrow_mut().next();
    let work = |lane: usize| async move {
        let on_news = |news| tracker.note(lane, news);
        let mut worker = pool.take()?;
        let mut outcomes = Vec::new();
        while let Some((task, blobs)) = next() {
            outcomes.push(worker.run(&task, &blobs, &on_news).await?.0);
        }
        if let Some(task) = last {
            let (outcome, _) = worker.run(task, &[], &on_news).await?;
            outcomes.push(outcome);
        }
        pool.give_back(worker);
        Ok::<_, String>(outcomes)
    };
    Ok(try_join_all((0..lanes).map(work)).await?.into_iter().flatten().collect())
}
