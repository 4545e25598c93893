//! Carries out the page's tasks.

use hivesmith_engine::convert::Converter;
use hivesmith_engine::input::{self, SourceReader};
use hivesmith_engine::{Conversion, Error, Input, Part, ReadOptions, Settings, Source, Surveyor};
use web_sys::Blob;

use super::blob_sink::BlobSink;
use super::blob_source::BlobSource;
use super::reporter::Reporter;
use crate::protocol::{News, Outcome, Task};

/// Small enough that workers finish together, and large enough that finding the cuts costs little.
const PART_BYTES: u64 = 16 << 20;

pub struct Tasks {
    reporter: Reporter,
    surveyor: Option<Surveyor>,
}

impl Tasks {
    pub fn new(tell: impl Fn(News) + 'static) -> Tasks {
        Tasks { reporter: Reporter::new(tell), surveyor: None }
    }

    pub fn run(&mut self, task: Task, blobs: &[Blob]) -> Result<(Outcome, Option<Blob>), Error> {
        match task {
            Task::Split { inputs, options } => Ok((split(&inputs, blobs, &options)?, None)),
            Task::Read { parts, options } => Ok((self.read(&parts, blobs, options)?, None)),
            Task::Finish => {
                let survey = self.surveyor.take().map(|surveyor| surveyor.survey()).unwrap_or_default();
                Ok((Outcome::Survey(Box::new(survey)), None))
            }
            Task::Convert { inputs, to, settings } => self.convert(&inputs, blobs, to, &settings),
        }
    }

    fn read(&mut self, parts: &[Part], blobs: &[Blob], options: ReadOptions) -> Result<Outcome, Error> {
        let reporter = &self.reporter;
        let surveyor = self.surveyor.get_or_insert_with(|| {
            reporter.begin_survey();
            Surveyor::new(options)
        });
        for (part, blob) in parts.iter().zip(blobs) {
            let source = BlobSource::open(blob, &part.input, part.end)?;
            let range = part.start..part.end.unwrap_or(source.size());
            surveyor.read(part, &reporter.following(&source, range), &mut |survey| reporter.offer(survey))?;
            reporter.offer(&|| surveyor.survey());
        }
        reporter.flush();
        Ok(Outcome::Read)
    }

    fn convert(
        &self,
        inputs: &[Input],
        blobs: &[Blob],
        to: Conversion,
        settings: &Settings,
    ) -> Result<(Outcome, Option<Blob>), Error> {
        let mut sink = BlobSink::default();
        let mut converter = Converter::new(to, settings, &mut sink);
        for (input, blob) in inputs.iter().zip(blobs) {
            let source = BlobSource::open(blob, input, None)?;
            let followed = self.reporter.following(&source, 0..source.size());
            converter.add(input, &mut SourceReader::new(&followed, 0, None))?;
        }
        let records = converter.finish()?.records;
        self.reporter.flush();
        Ok((Outcome::Converted { records }, Some(sink.finish().map_err(Error::output)?)))
    }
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
