//! Deals the sources out as tasks: large files in parts, and small ones in batches.

use std::collections::VecDeque;

use hivesmith_engine::{Part, ReadOptions};
use web_sys::Blob;

use super::pool::{Worker, out_of_turn};
use super::tracker::Tracker;
use crate::intake::Source;
use crate::protocol::{BATCH_BYTES, Outcome, Task};

/// Small files travel together, since a task for each would cost more than reading it.
const BATCH_FILES: usize = 128;

/// Each part costs about a millisecond to find and two to open. Workers should still finish together.
const PARTS_PER_WORKER: u64 = 2;
const LEAST_PART_BYTES: u64 = 8 << 20;
const MOST_PART_BYTES: u64 = 64 << 20;

pub(super) struct Queue<'a> {
    sources: &'a [Source],
    options: &'a ReadOptions,
    tracker: &'a Tracker,
    workers: u64,
    /// The sources whose size is known, and the sum of those sizes.
    measured: (usize, u64),
    /// The sources before this one have been dealt out, or are in `parts`.
    next_source: usize,
    /// Each with its length.
    parts: VecDeque<(Part, u64)>,
}

impl<'a> Queue<'a> {
    pub fn new(
        sources: &'a [Source],
        options: &'a ReadOptions,
        tracker: &'a Tracker,
        workers: usize,
    ) -> Self {
        let workers = workers as u64;
        Queue { sources, options, tracker, workers, measured: (0, 0), next_source: 0, parts: VecDeque::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.next_source == self.sources.len()
    }

    /// The worker may first have to cut a file.
    pub async fn next(&mut self, worker: &mut Worker) -> Result<Option<(Task, Vec<Blob>)>, String> {
        let (mut parts, mut blobs, mut bytes) = (Vec::new(), Vec::new(), 0);
        while parts.len() < BATCH_FILES && bytes < u64::from(BATCH_BYTES) {
            if self.parts.is_empty() {
                self.open_source(worker).await?;
            }
            let fits =
                |(_, length): &mut (Part, u64)| parts.is_empty() || bytes + *length <= u64::from(BATCH_BYTES);
            let Some((part, length)) = self.parts.pop_front_if(fits) else { break };
            blobs.push(self.sources[part.input.index as usize].content.clone());
            parts.push(part);
            bytes += length;
        }
        Ok((!parts.is_empty()).then(|| (Task::Read { parts, options: self.options.clone() }, blobs)))
    }

    /// Makes parts of the next source.
    pub async fn open_source(&mut self, worker: &mut Worker) -> Result<(), String> {
        let Some(Source { input, content }) = self.sources.get(self.next_source) else { return Ok(()) };
        if self.next_source == self.measured.0 {
            self.measure_more();
        }
        self.next_source += 1;
        let size = content.size() as u64;
        let part_bytes =
            size.div_ceil(self.workers * PARTS_PER_WORKER).clamp(LEAST_PART_BYTES, MOST_PART_BYTES);
        if size <= part_bytes {
            self.parts.push_back((Part::whole(input.clone()), size));
            return Ok(());
        }
        let task = Task::Split { input: input.clone(), options: self.options.clone(), part_bytes };
        let (Outcome::Parts(parts), _) = worker.run(&task, std::slice::from_ref(content), &drop).await?
        else {
            return Err(out_of_turn());
        };
        self.parts.extend(parts.into_iter().map(|part| {
            let length = part.end.unwrap_or(size) - part.start;
            (part, length)
        }));
        Ok(())
    }

    /// The page waits for the disk when it first asks a file's size, so it asks only a batch ahead of the workers.
    /// Until all are measured, the total is an estimate.
    fn measure_more(&mut self) {
        let (count, bytes) = &mut self.measured;
        for source in self.sources.iter().skip(*count).take(BATCH_FILES) {
            (*count, *bytes) = (*count + 1, *bytes + source.content.size() as u64);
        }
        self.tracker.expect(*bytes + *bytes / *count as u64 * (self.sources.len() - *count) as u64);
    }
}
