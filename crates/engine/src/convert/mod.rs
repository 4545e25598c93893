//! Rewrites inputs that no DDL can read into files that the script for them does read.

mod avro;
mod json_lines;
mod recipe;
mod report;

use std::io::{Read, Write};

pub use recipe::Recipe;
pub use report::Report;

use crate::avro::container::{ContainerWriter, Feed, Supply};
use crate::error::Error;
use crate::input::{self, Codec, Input, Part, Source, SourceReader};
use crate::settings::InputKind;
use crate::survey::{kind_of, with_lines_before};

/// Streams any number of inputs into one output.
pub struct Converter<'a> {
    recipe: &'a Recipe,
    output: &'a mut dyn Write,
    /// Set when the output is Avro.
    container: Option<ContainerWriter>,
    buffer: Vec<u8>,
    report: Report,
}

impl<'a> Converter<'a> {
    pub fn new(recipe: &'a Recipe, output: &'a mut dyn Write) -> Result<Converter<'a>, Error> {
        let converter = Converter::sequel(recipe, output);
        if let Some(container) = &converter.container {
            converter.output.write_all(container.header()).map_err(Error::output)?;
        }
        Ok(converter)
    }

    /// What it writes can follow the output of another converter, so that parts convert at the same time.
    pub fn sequel(recipe: &'a Recipe, output: &'a mut dyn Write) -> Converter<'a> {
        let container = recipe.avro_schema().map(ContainerWriter::new);
        Converter { recipe, output, container, buffer: Vec::new(), report: Report::default() }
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

    pub fn finish(mut self) -> Result<Report, Error> {
        let ended = self.container.iter_mut().try_for_each(|container| container.end_block(self.output));
        ended.and_then(|()| self.output.flush()).map_err(Error::output)?;
        Ok(self.report)
    }

    fn add_from_start(&mut self, part: &Part, file: &mut dyn Read) -> Result<(), Error> {
        let input = &part.input;
        let mut content = input::decode(input, file)?;
        let (codec, mut held) = (content.codec(), Vec::new());
        let mut feed = Feed::new(Supply::Stream(&mut content), &mut held);
        let kind = kind_of(input, &mut feed, self.recipe.read.kind)?;
        match (kind, &self.recipe.rewriting, &mut self.container) {
            (InputKind::Avro, Some(rewriting), Some(container)) => {
                self.report.records += rewriting.convert(input, feed, container, self.output)?;
            }
            (InputKind::Avro, ..) => self.report.records += avro::to_json_lines(input, feed, self.output)?,
            (InputKind::Json, None, _) => return self.add_json(part, codec, &mut feed),
            _ => self.report.passed_over.push(input.clone()),
        }
        self.report.first_input.get_or_insert_with(|| input.clone());
        Ok(())
    }

    fn add_json(&mut self, part: &Part, codec: Codec, text: &mut dyn Read) -> Result<(), Error> {
        let file =
            json_lines::from_json(part, codec, text, &self.recipe.read, &mut self.buffer, self.output)?;
        self.report.records += file.records();
        self.report.lines.add_file(part.input.index, file);
        Ok(())
    }
}
