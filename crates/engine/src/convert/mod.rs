//! Rewrites inputs as JSON Lines or Avro, into files that the script for them reads.

mod avro;
mod json_lines;
mod recipe;
mod report;
mod sink;

use std::io::{Read, Write};

pub use recipe::Recipe;
pub use report::Report;

use crate::avro::container::{Feed, Records, Supply};
use crate::error::Error;
use crate::input::{self, Codec, Input, Part, Source, SourceReader};
use crate::profile::FileProfile;
use crate::rows::json_records;
use crate::settings::InputKind;
use crate::survey::{kind_of, with_lines_before};
use sink::Sink;

/// Streams any number of inputs into one output.
pub struct Converter<'a> {
    recipe: &'a Recipe,
    sink: Sink<'a>,
    buffer: Vec<u8>,
}

impl<'a> Converter<'a> {
    pub fn new(recipe: &'a Recipe, output: &'a mut dyn Write) -> Result<Converter<'a>, Error> {
        let mut converter = Converter::sequel(recipe, output)?;
        converter.sink.write_header()?;
        Ok(converter)
    }

    /// What it writes can follow the output of another converter, so that parts convert at the same time.
    pub fn sequel(recipe: &'a Recipe, output: &'a mut dyn Write) -> Result<Converter<'a>, Error> {
        Ok(Converter { recipe, sink: Sink::new(recipe, output)?, buffer: Vec::new() })
    }

    /// A record with a value that does not fit then goes there, and is no error. It is a line of JSON with `file`,
    /// `line`, `cause` and `record`. Lines count from the start of a part, so files should be added whole.
    pub fn with_rejects(mut self, rejects: &'a mut dyn Write) -> Converter<'a> {
        self.sink.rejects = Some(rejects);
        self
    }

    pub fn add(&mut self, input: &Input, file: &mut dyn Read) -> Result<(), Error> {
        self.add_from_start(&Part::whole(input.clone()), file)
    }

    /// One of the parts that [`input::split`] gives.
    pub fn add_part(&mut self, part: &Part, source: &dyn Source) -> Result<(), Error> {
        let mut bytes = SourceReader::new(source, part.start, part.end);
        match part.start {
            0 => self.add_from_start(part, &mut bytes),
            _ => self
                .add_json(part, Codec::Plain, &mut bytes)
                .map_err(|error| with_lines_before(error, part, source)),
        }
    }

    pub fn finish(self) -> Result<Report, Error> {
        self.sink.finish()
    }

    fn add_from_start(&mut self, part: &Part, file: &mut dyn Read) -> Result<(), Error> {
        let input = &part.input;
        let mut content = input::decode(input, file)?;
        let (codec, mut held) = (content.codec(), Vec::new());
        let mut feed = Feed::new(Supply::Stream(&mut content), &mut held);
        match (kind_of(input, &mut feed, self.recipe.read.kind)?, &self.recipe.rewriting) {
            (InputKind::Json, None) => return self.add_json(part, codec, &mut feed),
            (InputKind::Avro, Some(rewriting)) => {
                avro::rewrite(input, Records::open(input, feed)?, rewriting, &mut self.sink)?
            }
            (InputKind::Avro, None) if self.recipe.columns.is_none() => {
                avro::to_json_lines(Records::open(input, feed)?, &mut self.sink)?;
            }
            _ => self.sink.report.passed_over.push(input.clone()),
        }
        self.sink.report.first_input.get_or_insert_with(|| input.clone());
        Ok(())
    }

    fn add_json(&mut self, part: &Part, codec: Codec, text: &mut dyn Read) -> Result<(), Error> {
        let (options, sink) = (&self.recipe.read, &mut self.sink);
        let layout = if sink.shapes_rows() {
            json_records(part, text, options, &mut |record| {
                sink.add_record(&record.value, &part.input, record.line)
            })?
        } else {
            let layout = json_lines::from_json(part, text, options, &mut self.buffer, sink.output)?;
            sink.report.records += layout.records;
            layout
        };
        let file = FileProfile { input: part.input.clone(), codec, parts: vec![layout] };
        sink.report.lines.add_file(part.input.index, file);
        Ok(())
    }
}
