//! Carries out the page's tasks.

use hivesmith_engine::convert::{Converter, Recipe, Report};
use hivesmith_engine::folders::Bundle;
use hivesmith_engine::input::{self, SourceReader};
use hivesmith_engine::rows::{Counter, PREVIEW_ROWS, first_records};
use hivesmith_engine::{Error, Input, Part, ReadOptions, Source, Surveyor};
use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::Blob;

use super::blob_sink::BlobSink;
use super::blob_source::{BlobSource, Block};
use super::preload::Preloader;
use super::reporter::Reporter;
use super::unpacking::Unpacking;
use crate::protocol::{Attached, News, Outcome, PART_BYTES, Stretch, Task};

pub struct Tasks {
    reporter: Reporter,
    surveyor: Option<Surveyor>,
    preloader: Preloader,
    unpacking: Option<Unpacking>,
}

impl Tasks {
    pub fn new(tell: impl Fn(News) + 'static) -> Tasks {
        Tasks {
            reporter: Reporter::new(tell),
            surveyor: None,
            preloader: Preloader::default(),
            unpacking: None,
        }
    }

    pub async fn run(&mut self, task: Task, attached: &Attached) -> Result<(Outcome, Vec<Blob>), Error> {
        let blobs = &attached.blobs[..];
        let buffer = || attached.buffer.as_ref().unwrap_throw();
        match task {
            Task::Split { inputs, options } => Ok((split(&inputs, blobs, &options)?, Vec::new())),
            Task::Read { parts, options } => Ok((self.read(&parts, blobs, options).await?, Vec::new())),
            Task::Open(input) => {
                self.unpacking = Unpacking::open(input, &blobs[0]);
                Ok((Outcome::Read, Vec::new()))
            }
            Task::Unpack(options) => {
                let stretch = self.unpacking.as_mut().and_then(|file| file.next(&options, buffer()));
                self.unpacking.take_if(|_| stretch.as_ref().is_none_or(|stretch| stretch.part.end.is_none()));
                Ok((Outcome::Stretch(stretch), Vec::new()))
            }
            Task::Scan { stretch, options } => Ok((self.scan(&stretch, buffer(), options)?, Vec::new())),
            Task::Preview { inputs, options } => Ok((preview(&inputs, blobs, &options)?, Vec::new())),
            Task::Count { inputs, questions, options } => {
                Ok((self.count(&inputs, blobs, Counter::new(questions, options))?, Vec::new()))
            }
            Task::ProfileRows(task) => Ok((profile_rows(&task, &blobs[0])?, Vec::new())),
            Task::Finish => {
                let survey = self.surveyor.take().map(|surveyor| surveyor.survey()).unwrap_or_default();
                Ok((Outcome::Survey(Box::new(survey)), Vec::new()))
            }
            Task::Convert { inputs, recipe, bundle, keeps_rejects } => {
                self.convert(&inputs, blobs, &recipe, &bundle, keeps_rejects)
            }
        }
    }

    fn survey_with(&mut self, options: ReadOptions) -> (&mut Surveyor, &Reporter) {
        let surveyor = self.surveyor.get_or_insert_with(|| {
            self.reporter.begin_survey();
            Surveyor::new(options)
        });
        (surveyor, &self.reporter)
    }

    fn scan(
        &mut self,
        stretch: &Stretch,
        buffer: &ArrayBuffer,
        options: ReadOptions,
    ) -> Result<Outcome, Error> {
        let (surveyor, reporter) = self.survey_with(options);
        let Stretch { part, length, codec, .. } = stretch;
        let text =
            Block { range: part.start..part.start + u64::from(*length), bytes: Uint8Array::new(buffer) };
        let mut content = SourceReader::new(&text, part.start, part.end);
        surveyor.read_content(part, *codec, &mut content, &mut |survey| reporter.offer(survey))?;
        reporter.offer(&|| surveyor.survey());
        Ok(Outcome::Read)
    }

    async fn read(&mut self, parts: &[Part], blobs: &[Blob], options: ReadOptions) -> Result<Outcome, Error> {
        let mut fetched = self.preloader.fetch(parts, blobs).await.into_iter().flatten();
        let (surveyor, reporter) = self.survey_with(options);
        for (part, blob) in parts.iter().zip(blobs) {
            let source = BlobSource::open(blob, &part.input, part.end)?.holding(fetched.next());
            let range = part.start..part.end.unwrap_or(source.size());
            surveyor.read(part, &reporter.following(&source, range), &mut |survey| reporter.offer(survey))?;
            reporter.offer(&|| surveyor.survey());
        }
        reporter.flush();
        Ok(Outcome::Read)
    }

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

fn profile_rows(task: &hivesmith_engine::cluster::Task, rows: &Blob) -> Result<Outcome, Error> {
    let source = BlobSource::open(rows, &Input { index: 0, label: task.location.clone(), path: None }, None)?;
    let mut rows = std::io::BufReader::with_capacity(1 << 20, SourceReader::new(&source, 0, None));
    task.run(&mut rows).map(Outcome::Profile)
}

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

fn split(inputs: &[Input], blobs: &[Blob], options: &ReadOptions) -> Result<Outcome, Error> {
    let mut parts = Vec::new();
    for (input, blob) in inputs.iter().zip(blobs) {
        let source = BlobSource::open(blob, input, None)?;
        for part in input::split(input, &source, options, PART_BYTES)? {
            let length = part.end.unwrap_or(source.size()) - part.start;
            parts.push((part, length));
        }
    }
    Ok(Outcome::Parts(parts))
}
