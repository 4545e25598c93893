//! Surveys the inputs on all cores.

use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, anyhow};
use hivesmith_engine::input::{self, Codec};
use hivesmith_engine::{Input, Part, ReadOptions, Survey, Surveyor};
use indicatif::ProgressBar;

use crate::inputs::{FileSource, Origin};
use crate::progress::{self, Counted};
use crate::read_ahead::ReadAhead;

/// Small enough that threads finish together, and large enough that finding the cuts costs nothing.
const PART_BYTES: u64 = 8 << 20;

/// A packed file smaller than this is not worth a second thread.
const READ_AHEAD_BYTES: u64 = 128 << 10;

pub fn cores() -> usize {
    // Asking reads several files each time.
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    *CORES
}

fn parts<'a>(inputs: &'a [(Input, Origin)], options: &ReadOptions) -> Result<Vec<(Part, &'a Origin)>> {
    let mut parts = Vec::new();
    for (input, origin) in inputs {
        let cut = match origin {
            Origin::File { path, size } if *size > PART_BYTES => {
                input::split(input, &FileSource::open(path, *size, input)?, options, PART_BYTES)?
            }
            _ => vec![Part::whole(input.clone())],
        };
        parts.extend(cut.into_iter().map(|part| (part, origin)));
    }
    Ok(parts)
}

pub fn survey(inputs: &[(Input, Origin)], options: &ReadOptions) -> Result<Survey> {
    let (parts, cores) = (parts(inputs, options)?, cores());
    let queue = Queue {
        has_spare_cores: parts.len() < cores,
        parts,
        next: AtomicUsize::new(0),
        bar: progress::bar(inputs),
    };
    let outcomes = thread::scope(|scope| {
        let helpers: Vec<_> =
            (1..cores.min(queue.parts.len())).map(|_| scope.spawn(|| queue.work(options))).collect();
        let own = queue.work(options);
        let joined = helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or_else(|_| Err((0, anyhow!("a thread failed")))));
        joined.chain([own]).collect::<Vec<_>>()
    });

    let mut survey = Survey::default();
    let mut failures = Vec::new();
    for outcome in outcomes {
        match outcome {
            Ok(more) => survey.merge(more),
            Err(failure) => failures.push(failure),
        }
    }
    // The earliest part's error is the one that a single thread would have met.
    failures.into_iter().min_by_key(|(index, _)| *index).map_or(Ok(survey), |(_, error)| Err(error))
}

struct Queue<'a> {
    parts: Vec<(Part, &'a Origin)>,
    next: AtomicUsize,
    has_spare_cores: bool,
    bar: ProgressBar,
}

impl Queue<'_> {
    /// Takes parts until none are left. An error comes with the index of its part.
    fn work(&self, options: &ReadOptions) -> Result<Survey, (usize, anyhow::Error)> {
        let mut surveyor = Surveyor::new(options.clone());
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            let Some((part, origin)) = self.parts.get(index) else { return Ok(surveyor.survey()) };
            if let Err(error) = self.read(&mut surveyor, part, origin) {
                self.next.store(self.parts.len(), Ordering::Relaxed);
                return Err((index, error));
            }
        }
    }

    fn read(&self, surveyor: &mut Surveyor, part: &Part, origin: &Origin) -> Result<()> {
        let may_read_ahead = self.has_spare_cores
            && part.start == 0
            && origin.size().is_none_or(|size| size > READ_AHEAD_BYTES);
        if may_read_ahead || origin.size().is_none() {
            let content = input::decode(&part.input, self.bar.wrap_read(origin.open(&part.input)?))?;
            let codec = content.codec();
            if codec != Codec::Plain || origin.size().is_none() {
                return Ok(surveyor.read_content(part, codec, &mut ReadAhead::new(content), &mut |_| {})?);
            }
        }
        if let Origin::File { path, size } = origin {
            surveyor.read(
                part,
                &Counted(FileSource::open(path, *size, &part.input)?, &self.bar),
                &mut |_| {},
            )?;
        }
        Ok(())
    }
}
