//! Rewrites inputs as JSON Lines or Avro, into files that the script for them reads.

mod avro;
mod draft;
mod json_lines;
mod json_to_avro;
mod recipe;
mod report;
mod sink;
mod slots;

use std::io::{Read, Write};

pub use recipe::Recipe;
pub use report::Report;

use crate::avro::container::{Feed, Records, Supply};
use crate::avro::survey::is_container;
use crate::error::Error;
use crate::input::{self, Codec, Input, Part, Source, SourceReader};
use crate::profile::FileProfile;
use crate::rows::json_records;
use crate::settings::InputKind;
use crate::survey::{kind_of, with_lines_before};
use sink::Sink;
use slots::Slots;

/// Unpacked and written as JSON, this much of an Avro file is some ten times as large.
const AVRO_PART_BYTES: u64 = 512 << 10;

/// A file as parts that separate threads can convert. JSON's are of about `part_bytes`.
pub fn split(
    input: &Input,
    source: &dyn Source,
    recipe: &Recipe,
    part_bytes: u64,
) -> Result<Vec<Part>, Error> {
    let (whole, mut head) = (Part::whole(input.clone()), Vec::new());
    let mut feed = Feed::new(Supply::Ranged(source), &mut head);
    // A value that does not fit is reported by its record's number, which a later part does not know.
    match recipe.columns.is_none() && is_container(input, &mut feed)? {
        true => Records::open(&whole, feed)?.split(AVRO_PART_BYTES),
        false => input::split(input, source, &recipe.read, part_bytes),
    }
}

/// Streams any number of inputs into one output.
pub struct Converter<'a> {
    recipe: &'a Recipe,
    sink: Sink<'a>,
    slots: Option<Slots>,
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
        let sink = Sink::new(recipe, output)?;
        Ok(Converter { recipe, slots: sink.slots(), sink, buffer: Vec::new() })
    }

    /// A record with a value that does not fit then goes there, and is no error. It is a line of JSON with `file`,
    /// `line`, `cause` and `record`. Lines count from the start of a part, so files should be added whole.
    pub fn with_rejects(mut self, rejects: &'a mut dyn Write) -> Converter<'a> {
        // A reject is written whole, so each record has to be built.
        (self.sink.rejects, self.slots) = (Some(rejects), None);
        self
    }

    pub fn add(&mut self, input: &Input, file: &mut dyn Read) -> Result<(), Error> {
        self.add_from_start(&Part::whole(input.clone()), file)
    }

    /// One of the parts that [`split`] gives.
    pub fn add_part(&mut self, part: &Part, source: &dyn Source) -> Result<(), Error> {
        let mut head = Vec::new();
        let mut feed = Feed::new(Supply::Ranged(source), &mut head);
        if (part.start > 0 || part.end.is_some()) && is_container(&part.input, &mut feed)? {
            return self.add_avro(part, feed);
        }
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
        match kind_of(input, &mut feed, self.recipe.read.kind)? {
            InputKind::Json if self.recipe.rewriting.is_none() => self.add_json(part, codec, &mut feed),
            InputKind::Avro if self.recipe.rewriting.is_some() || self.recipe.columns.is_none() => {
                self.add_avro(part, feed)
            }
            _ => {
                self.sink.report.pass_over(input);
                Ok(())
            }
        }
    }

    fn add_avro<'f>(&mut self, part: &'f Part, feed: Feed<'f>) -> Result<(), Error> {
        let (records, sink) = (Records::open(part, feed)?, &mut self.sink);
        sink.report.first_input.get_or_insert_with(|| part.input.clone());
        match &self.recipe.rewriting {
            Some(rewriting) => avro::rewrite(&part.input, records, rewriting, sink),
            None => avro::to_json_lines(records, sink),
        }
    }

    fn add_json(&mut self, part: &Part, codec: Codec, text: &mut dyn Read) -> Result<(), Error> {
        let (options, sink) = (&self.recipe.read, &mut self.sink);
        let layout = if let Some(slots) = &self.slots {
            json_to_avro::convert(slots, part, text, options, &mut self.buffer, sink)?
        } else if sink.shapes_rows() {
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
