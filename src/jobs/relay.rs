//! Surveys one packed file on several workers: the first unpacks it, and the others scan what it hands on.

use std::cell::RefCell;
use std::collections::BTreeMap;

use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::future::{try_join, try_join_all};
use futures::lock::Mutex;
use futures::{StreamExt, TryFutureExt};
use hivesmith_engine::input::Checksum;
use hivesmith_engine::{ReadOptions, Survey};
use js_sys::ArrayBuffer;

use super::pool::{Pool, Worker};
use super::tracker::Tracker;
use crate::intake::Source;
use crate::protocol::{Attached, News, Outcome, Stretch, Task};

const STRETCH_BYTES: u32 = 4 << 20;
/// The unpacker sets the pace, so it should never have to wait for the page.
const TASKS_AHEAD: usize = 2;
/// One worker unpacks no faster than so many scan.
const MOST_SCANNERS: usize = 3;

type Filled = (Stretch, ArrayBuffer);

/// `None` if the file is not packed, has no places to cut, or has any fault. One worker must then read it whole,
/// which also names the place of the fault.
pub async fn relay(pool: &Pool, source: &Source, options: &ReadOptions, tracker: &Tracker) -> Option<Survey> {
    let unpack = &Task::Unpack { input: source.input.clone(), options: options.clone() };
    let mut unpacker = pool.take().ok()?;
    let opening = Attached { blobs: vec![source.content.clone()], ..lent(ArrayBuffer::new(STRETCH_BYTES)) };
    unpacker.post(unpack, opening).await.ok()?;
    // The page is busy drawing just now, so the worker gets its second task at once.
    unpacker.post(unpack, lent(ArrayBuffer::new(STRETCH_BYTES))).await.ok()?;
    let Some(first) = unpacked(&mut unpacker).await.ok()? else {
        unpacked(&mut unpacker).await.ok()?;
        pool.give_back(unpacker);
        return None;
    };

    // A fixed set of buffers goes round, so the unpacker waits when the scanners fall behind.
    let scanners = (pool.size() - 1).min(MOST_SCANNERS);
    let ((hand_on, full), (hand_back, empty)) = (unbounded(), unbounded());
    for _ in 0..scanners {
        hand_back.unbounded_send(ArrayBuffer::new(STRETCH_BYTES)).ok()?;
    }
    let unpacking = async move {
        let promised = keep_unpacking(&mut unpacker, unpack, first, (hand_on, empty), tracker).await?;
        pool.give_back(unpacker);
        Ok(promised)
    };
    let (full, hand_back) = (&Mutex::new(full), &hand_back);
    let next = &|| async { full.lock().await.next().await };
    let checksums = &RefCell::new(BTreeMap::new());
    let scanning = |lane: usize| async move {
        let on_news = |news| tracker.note(lane, news);
        let mut worker = pool.take().or(Err(()))?;
        while let Some((stretch, buffer)) = next().await {
            let start = stretch.part.start;
            worker
                .post(&Task::Scan { stretch, options: options.clone() }, lent(buffer))
                .map_err(drop)
                .await?;
            let Ok((Outcome::Scanned(checksum), attached)) = worker.answer(&on_news).await else {
                return Err(());
            };
            checksums.borrow_mut().extend(checksum.map(|checksum| (start, checksum)));
            hand_back.unbounded_send(attached.buffer.ok_or(())?).ok();
        }
        let Ok((Outcome::Survey(survey), _)) = worker.run(&Task::Finish, &[], &on_news).await else {
            return Err(());
        };
        pool.give_back(worker);
        Ok(survey)
    };
    let (promised, surveys) = try_join(unpacking, try_join_all((0..scanners).map(scanning))).await.ok()?;
    if checksums.take().into_values().reduce(Checksum::then) != promised {
        return None;
    }
    let mut survey = Survey::default();
    surveys.into_iter().for_each(|more| survey.merge(*more));
    Some(survey)
}

/// Goes on from the first stretch, with the next task already posted. Gives the checksum that the file promises.
async fn keep_unpacking(
    worker: &mut Worker,
    task: &Task,
    mut filled: Filled,
    (hand_on, mut empty): (UnboundedSender<Filled>, UnboundedReceiver<ArrayBuffer>),
    tracker: &Tracker,
) -> Result<Option<Checksum>, ()> {
    let mut posted = 1;
    loop {
        let (stretch, _) = &filled;
        let (is_last, promised) = (stretch.part.end.is_none(), stretch.promised);
        tracker.note(0, News::Advanced(stretch.packed_bytes));
        hand_on.unbounded_send(filled).or(Err(()))?;
        if is_last {
            for _ in 0..posted {
                unpacked(worker).await?;
            }
            return Ok(promised);
        }
        while posted < TASKS_AHEAD {
            let next = if posted == 0 { empty.next().await } else { empty.try_recv().ok() };
            let Some(buffer) = next else { break };
            worker.post(task, lent(buffer)).map_err(drop).await?;
            posted += 1;
        }
        filled = unpacked(worker).await?.ok_or(())?;
        posted -= 1;
    }
}

fn lent(buffer: ArrayBuffer) -> Attached {
    Attached { blobs: Vec::new(), buffer: Some(buffer) }
}

async fn unpacked(worker: &mut Worker) -> Result<Option<Filled>, ()> {
    match worker.answer(&drop).await {
        Ok((Outcome::Stretch(stretch), attached)) => Ok(stretch.zip(attached.buffer)),
        _ => Err(()),
    }
}
