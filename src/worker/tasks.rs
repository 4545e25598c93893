//! Carries out the page's tasks.

use hivesmith_engine::convert::{Converter, Recipe, Report};
use hivesmith_engine::folders::Bundle;
use hivesmith_engine::input::{self, SourceReader};
use hivesmith_engine::rows::{Counter, PREVIEW_ROWS, first_records};
use hivesmith_engine::{Error, Input, Part, ReadOptions, Source};
use js_sys::ArrayBuffer;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::Blob;

use super::blob_sink::BlobSink;
use super::blob_source::BlobSource;
use super::rehearsal;
use super::reporter::Reporter;
use super::surveying::Surveying;
use super::unpacking::Unpacking;
use crate::protocol::{Attached, News, Outcome, Stretch, Task};

pub struct Tasks {
    reporter: Reporter,
    surveying: Option<Surveying>,
    unpacking: Option<Unpacking>,
}

impl Tasks {
    pub fn new(tell: impl Fn(News) + 'static) -> Tasks {
        Tasks { reporter: Reporter::new(tell), surveying: None, unpacking: None }
    }

    /// A browser compiles a function anew once it is busy, at a cost that grows with its size. This one is busy, so
    /// what it calls is kept out of line.
    pub async fn run(&mut self, task: Task, attached: &Attached) -> Result<(Outcome, Vec<Blob>), Error> {
        let blobs = &attached.blobs[..];
        let buffer = || attached.buffer.as_ref().unwrap_throw();
        let outcome = match task {
            Task::Split { input, options, part_bytes } => split(&input, &blobs[0], &options, part_bytes)?,
            Task::Read { parts, options } => self.read(&parts, blobs, options).await?,
            Task::Unpack { input, options } => {
                if let Some(file) = blobs.first() {
                    self.unpacking = Unpacking::open(input, file).await;
                }
                Outcome::Stretch(self.unpack(&options, buffer()).await)
            }
            Task::Scan { stretch, options } => {
                let (surveying, reporter) = self.survey_with(options);
                surveying.scan(&stretch, buffer(), reporter).map(Outcome::Scanned)?
            }
            Task::Finish => self.finish(),
            Task::Rehearse => {
                let (parts, blobs) = rehearsal::files();
                rehearsal::unpack().map_err(Error::output)?;
                self.read(&parts, &blobs, ReadOptions::default()).await?;
                self.finish()
            }
            Task::Preview { inputs, options } => preview(&inputs, blobs, &options)?,
            Task::Count { inputs, questions, options } => {
                self.count(&inputs, blobs, Counter::new(questions, options))?
            }
            Task::ProfileRows(task) => profile_rows(&task, &blobs[0])?,
            Task::Convert { inputs, recipe, bundle, keeps_rejects } => {
                return self.convert(&inputs, blobs, &recipe, &bundle, keeps_rejects);
            }
        };
        Ok((outcome, Vec::new()))
    }

    #[inline(never)]
    fn survey_with(&mut self, options: ReadOptions) -> (&mut Surveying, &Reporter) {
        let surveying = self.surveying.get_or_insert_with(|| {
            self.reporter.begin_survey();
            Surveying::new(options)
        });
        (surveying, &self.reporter)
    }

    async fn read(&mut self, parts: &[Part], blobs: &[Blob], options: ReadOptions) -> Result<Outcome, Error> {
        let (surveying, reporter) = self.survey_with(options);
        surveying.read(parts, blobs, reporter).await?;
        reporter.flush();
        Ok(Outcome::Read)
    }

    async fn unpack(&mut self, options: &ReadOptions, output: &ArrayBuffer) -> Option<Stretch> {
        let stretch = self.unpacking.as_mut()?.next(options, output).await;
        self.unpacking.take_if(|_| stretch.as_ref().is_none_or(|stretch| stretch.part.end.is_none()));
        stretch
    }

    #[inline(never)]
    fn finish(&mut self) -> Outcome {
        Outcome::Survey(Box::new(
            self.surveying.take().map(|surveying| surveying.survey()).unwrap_or_default(),
        ))
    }

    #[inline(never)]
    fn count(&self, inputs: &[Input], blobs: &[Blob], mut counter: Counter) -> Result<Outcome, Error> {
        for (input, blob) in inputs.iter().zip(blobs) {
            let source = BlobSource::open(blob, input, None)?;
            counter.add(
                input,
                &mut SourceReader::new(&self.reporter.following(&source, 0..source.size()), 0, None),
            )?;
        }
        self.reporter.flush();
        Ok(Outcome::Counts(counter.finish()))
    }

    #[inline(never)]
    fn convert(
        &self,
        inputs: &[Input],
        blobs: &[Blob],
        recipe: &Recipe,
        bundle: &Bundle,
        keeps_rejects: bool,
    ) -> Result<(Outcome, Vec<Blob>), Error> {
        let (mut sink, mut rejects) = (BlobSink::default(), BlobSink::default());
        let mut report = Report::default();
        bundle.write(&mut sink, &mut |places, output| {
            let mut converter = Converter::new(recipe, output)?;
            if keeps_rejects {
                converter = converter.with_rejects(&mut rejects);
            }
            for (input, blob) in places.iter().map(|place| (&inputs[*place], &blobs[*place])) {
                let source = BlobSource::open(blob, input, None)?;
                let followed = self.reporter.following(&source, 0..source.size());
                converter.add(input, &mut SourceReader::new(&followed, 0, None))?;
            }
            converter.finish().map(|more| report.merge(more))
        })?;
        let (records, rejected) = (report.records, report.rejected);
        let findings = report.findings(recipe)?;
        self.reporter.flush();
        let files = [sink, rejects].into_iter().map(|file| file.finish().map_err(Error::output));
        Ok((Outcome::Converted { records, rejected, findings }, files.collect::<Result<_, _>>()?))
    }
}

#[inline(never)]
fn profile_rows(task: &hivesmith_engine::cluster::Task, rows: &Blob) -> Result<Outcome, Error> {
    let source = BlobSource::open(rows, &Input { index: 0, label: task.location.clone(), path: None }, None)?;
    let mut rows = std::io::BufReader::with_capacity(1 << 20, SourceReader::new(&source, 0, None));
    task.run(&mut rows).map(Outcome::Profile)
}

#[inline(never)]
fn preview(inputs: &[Input], blobs: &[Blob], options: &ReadOptions) -> Result<Outcome, Error> {
    let mut records = Vec::new();
    for (input, blob) in inputs.iter().zip(blobs) {
        if records.len() < PREVIEW_ROWS {
            let source = BlobSource::open(blob, input, None)?;
            first_records(
                input,
                &mut SourceReader::new(&source, 0, None),
                options,
                PREVIEW_ROWS,
                &mut records,
            )?;
        }
    }
    Ok(Outcome::Records(records))
}

#[inline(never)]
fn split(input: &Input, blob: &Blob, options: &ReadOptions, part_bytes: u64) -> Result<Outcome, Error> {
    input::split(input, &BlobSource::open(blob, input, None)?, options, part_bytes).map(Outcome::Parts)
}
