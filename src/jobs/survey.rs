//! Surveys the sources on all workers.

use futures::future::{join, try_join_all};
use futures::lock::Mutex;
use hivesmith_engine::{ReadOptions, Survey};

use super::pool::{Pool, out_of_turn};
use super::queue::Queue;
use super::relay::relay;
use super::tracker::Tracker;
use crate::intake::Source;
use crate::protocol::{Outcome, Task};

/// A smaller file is read before a relay has got going.
const LEAST_RELAY_BYTES: f64 = (1 << 20) as f64;

pub async fn survey(
    pool: &Pool,
    sources: &[Source],
    options: &ReadOptions,
    tracker: &Tracker,
) -> Result<Survey, String> {
    let mut queue = Queue::new(sources, options, tracker, pool.size());
    if let [source] = sources
        && source.content.size() >= LEAST_RELAY_BYTES
    {
        // One of the two gives up after the file's first bytes. Asking which beforehand would cost a round trip.
        let cutting = async {
            let mut worker = pool.take()?;
            queue.open_source(&mut worker).await.map(|()| pool.give_back(worker))
        };
        match join(relay(pool, source, options, tracker), cutting).await {
            (Some(survey), _) => return Ok(survey),
            (None, cut) => cut.map(|()| tracker.forget())?,
        }
    }

    let queue = &Mutex::new(queue);
    let work = |lane: usize| async move {
        let on_news = |news| tracker.note(lane, news);
        if queue.lock().await.is_empty() {
            return Ok(Box::default());
        }
        let mut worker = pool.take()?;
        loop {
            let Some((task, blobs)) = queue.lock().await.next(&mut worker).await? else { break };
            worker.run(&task, &blobs, &on_news).await?;
        }
        let (Outcome::Survey(survey), _) = worker.run(&Task::Finish, &[], &on_news).await? else {
            return Err(out_of_turn());
        };
        pool.give_back(worker);
        Ok(survey)
    };
    let mut survey = Survey::default();
    try_join_all((0..pool.size()).map(work)).await?.into_iter().for_each(|more| survey.merge(*more));
    Ok(survey)
}
