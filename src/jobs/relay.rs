//! Surveys one packed file on several workers: the first unpacks it, and the others scan what it hands on.

use futures::channel::mpsc::unbounded;
use futures::future::{try_join, try_join_all};
use futures::lock::Mutex;
use futures::{StreamExt, TryFutureExt};
use hivesmith_engine::{ReadOptions, Survey};
use js_sys::ArrayBuffer;

use super::pool::{Pool, Worker};
use super::tracker::Tracker;
use crate::intake::Source;
use crate::protocol::{News, Outcome, Stretch, Task};

const STRETCH_BYTES: u32 = 4 << 20;
/// One worker unpacks no faster than so many scan.
const MOST_SCANNERS: usize = 3;

/// `None` if the file is not packed, has no places to cut, or has any fault. One worker must then read it whole,
/// which also names the place of the fault.
pub async fn relay(pool: &Pool, source: &Source, options: &ReadOptions, tracker: &Tracker) -> Option<Survey> {
    let mut unpacker = pool.take().ok()?;
    let opening = Task::Open(source.input.clone());
    unpacker.run(&opening, std::slice::from_ref(&source.content), &|_| {}).await.ok()?;
    let Some(first) = unpack(&mut unpacker, options, ArrayBuffer::new(STRETCH_BYTES)).await.ok()? else {
        pool.give_back(unpacker);
        return None;
    };

    // A fixed set of buffers goes round, so the unpacker waits when the scanners fall behind.
    let scanners = (pool.size() - 1).min(MOST_SCANNERS);
    let ((hand_on, full), (hand_back, mut empty)) = (unbounded(), unbounded());
    for _ in 0..scanners {
        hand_back.unbounded_send(ArrayBuffer::new(STRETCH_BYTES)).ok()?;
    }
    let unpacking = async move {
        let (mut stretch, mut buffer) = first;
        loop {
            let is_last = stretch.part.end.is_none();
            tracker.note(0, News::Advanced(stretch.packed_bytes));
            hand_on.unbounded_send((stretch, buffer)).or(Err(()))?;
            if is_last {
                pool.give_back(unpacker);
                return Ok(());
            }
            (stretch, buffer) =
                unpack(&mut unpacker, options, empty.next().await.ok_or(())?).await?.ok_or(())?;
        }
    };
    let (full, hand_back) = (&Mutex::new(full), &hand_back);
    let next = &|| async { full.lock().await.next().await };
    let scanning = |lane: usize| async move {
        let on_news = |news| tracker.note(lane, news);
        let mut worker = pool.take().or(Err(()))?;
        while let Some((stretch, buffer)) = next().await {
            let task = Task::Scan { stretch, options: options.clone() };
            let (_, buffer) = worker.lend(&task, buffer, &on_news).map_err(drop).await?;
            hand_back.unbounded_send(buffer).ok();
        }
        let Ok((Outcome::Survey(survey), _)) = worker.run(&Task::Finish, &[], &on_news).await else {
            return Err(());
        };
        pool.give_back(worker);
        Ok(survey)
    };
    let ((), surveys) = try_join(unpacking, try_join_all((0..scanners).map(scanning))).await.ok()?;
    let mut survey = Survey::default();
    surveys.into_iter().for_each(|more| survey.merge(*more));
    Some(survey)
}

async fn unpack(
    worker: &mut Worker,
    options: &ReadOptions,
    buffer: ArrayBuffer,
) -> Result<Option<(Stretch, ArrayBuffer)>, ()> {
    match worker.lend(&Task::Unpack(options.clone()), buffer, &|_| {}).await {
        Ok((Outcome::Stretch(stretch), buffer)) => Ok(stretch.map(|stretch| (stretch, buffer))),
        _ => Err(()),
    }
}
