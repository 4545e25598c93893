//! Converts the inputs on all cores, into outputs that hold their records in order.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;

use anyhow::{Result, anyhow};
use hivesmith_engine::convert::{self, Converter, Recipe, Report};
use hivesmith_engine::{Input, Part};
use indicatif::ProgressBar;

use crate::inputs::{FileSource, Origin};
use crate::output;
use crate::progress::Counted;
use crate::reading::cores;

const CHUNK_BYTES: usize = 256 << 10;

/// How far all threads together may get ahead of the output. On a few cores each has room for a whole job.
const CHUNKS_AHEAD: usize = 128;

/// Of input. A larger file is converted in parts.
const JOB_BYTES: u64 = 4 << 20;

/// Smaller files are converted together.
const LEAST_JOB_BYTES: u64 = 512 << 10;

/// Parts that one converter takes in turn.
type Job<'a> = Vec<(Part, &'a Origin)>;

pub struct Converting<'a> {
    pub recipe: &'a Recipe,
    pub bar: &'a ProgressBar,
}

enum Piece {
    Bytes(Vec<u8>),
    End(Box<Result<Report>>),
}

impl Converting<'_> {
    /// The threads do a job each, and this one writes what they make.
    pub fn to_one_output(&self, inputs: &[(Input, Origin)], out: &mut dyn Write) -> Result<Report> {
        let jobs = self.jobs(inputs)?;
        if let [only] = &jobs[..] {
            return self.convert(only, Converter::new(self.recipe, out)?);
        }
        let mut report = Converter::new(self.recipe, out)?.finish()?;
        let (announce, announced) = sync_channel(cores());
        let waiting = Mutex::new(jobs.iter());
        thread::scope(|scope| {
            for announce in std::iter::repeat_n(announce, cores()) {
                let waiting = &waiting;
                // A job is announced under the lock, so that the jobs are written in order.
                let take = move || {
                    let mut waiting = waiting.lock().ok()?;
                    let (job, (sender, pieces)) =
                        (waiting.next()?, sync_channel(CHUNKS_AHEAD.div_ceil(cores())));
                    announce.send(pieces).ok().map(|()| (job, sender))
                };
                scope.spawn(move || {
                    std::iter::from_fn(take).try_for_each(|(job, sender)| self.send(job, &sender))
                });
            }
            // An early return drops the receivers, which ends the threads.
            for piece in announced.into_iter().flatten() {
                match piece {
                    Piece::Bytes(bytes) => out.write_all(&bytes).map_err(hivesmith_engine::Error::output)?,
                    Piece::End(outcome) => report.merge((*outcome)?),
                }
            }
            Ok(report)
        })
    }

    /// Each input into the file beside it.
    pub fn to_files(&self, placed: &[(&(Input, Origin), PathBuf)]) -> Result<Report> {
        let waiting = Mutex::new(placed.iter());
        let work = || {
            let mut report = Report::default();
            while let Some(((input, origin), file)) =
                waiting.lock().ok().and_then(|mut waiting| waiting.next())
            {
                let job = vec![(Part::whole(input.clone()), origin)];
                let written =
                    output::write(Some(file), |out| self.convert(&job, Converter::new(self.recipe, out)?));
                // Taking the rest away stops the other threads.
                report.merge(
                    written.inspect_err(|_| drop(waiting.lock().map(|mut rest| rest.by_ref().count())))?,
                );
            }
            Ok(report)
        };
        thread::scope(|scope| {
            let threads: Vec<_> = (0..cores()).map(|_| scope.spawn(work)).collect();
            threads.into_iter().try_fold(Report::default(), |mut report, thread| {
                report.merge(thread.join().unwrap_or_else(|_| Err(anyhow!("a thread failed")))?);
                Ok(report)
            })
        })
    }

    /// On this thread alone and with no file cut into parts, so that the rejects come in order, with their lines.
    pub fn with_rejects(
        &self,
        inputs: &[(Input, Origin)],
        out: &mut dyn Write,
        rejects: &mut dyn Write,
    ) -> Result<Report> {
        let mut converter = Converter::new(self.recipe, out)?.with_rejects(rejects);
        for (input, origin) in inputs {
            converter.add(input, &mut self.bar.wrap_read(origin.open(input)?))?;
        }
        Ok(converter.finish()?)
    }

    /// Gives none once nothing listens.
    fn send(&self, job: &Job, sender: &SyncSender<Piece>) -> Option<()> {
        let mut sink = BufWriter::with_capacity(CHUNK_BYTES, Sending(sender));
        let outcome = Converter::sequel(self.recipe, &mut sink)
            .map_err(Into::into)
            .and_then(|it| self.convert(job, it));
        drop(sink);
        sender.send(Piece::End(Box::new(outcome))).ok()
    }

    fn jobs<'a>(&self, inputs: &'a [(Input, Origin)]) -> Result<Vec<Job<'a>>> {
        let (mut jobs, mut room) = (Vec::<Job>::new(), 0);
        for (input, origin) in inputs {
            if let Origin::File { path, size: size @ LEAST_JOB_BYTES.. } = origin {
                let parts =
                    convert::split(input, &FileSource::open(path, *size, input)?, self.recipe, JOB_BYTES)?;
                jobs.extend(parts.into_iter().map(|part| vec![(part, origin)]));
                room = 0;
                continue;
            }
            if room == 0 {
                jobs.push(Vec::new());
                room = LEAST_JOB_BYTES;
            }
            room = room.saturating_sub(origin.size().unwrap_or(room));
            jobs.last_mut().into_iter().for_each(|job| job.push((Part::whole(input.clone()), origin)));
        }
        Ok(jobs)
    }

    fn convert(&self, job: &Job, mut converter: Converter) -> Result<Report> {
        for (part, origin) in job {
            match origin {
                Origin::File { path, size } => {
                    converter
                        .add_part(part, &Counted(FileSource::open(path, *size, &part.input)?, self.bar))?;
                }
                Origin::Pipe(_) => {
                    converter.add(&part.input, &mut self.bar.wrap_read(origin.open(&part.input)?))?
                }
            }
        }
        Ok(converter.finish()?)
    }
}

struct Sending<'a>(&'a SyncSender<Piece>);

impl Write for Sending<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(CHUNK_BYTES)];
        self.0.send(Piece::Bytes(chunk.to_vec())).or(Err(io::ErrorKind::BrokenPipe))?;
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
