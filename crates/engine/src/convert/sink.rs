//! Where converted records go: the output, or the rejects.

use std::io::Write;

use super::slots::Slots;
use super::{Recipe, Report};
use crate::avro::container::ContainerWriter;
use crate::avro::datum::RowWriter;
use crate::avro::schema::AvroSchema;
use crate::error::Error;
use crate::finding::Location;
use crate::input::Input;
use crate::rows::{Value, shape};

pub struct Sink<'a> {
    recipe: &'a Recipe,
    pub output: &'a mut dyn Write,
    pub rejects: Option<&'a mut dyn Write>,
    pub report: Report,
    /// Set when the output is Avro.
    container: Option<(ContainerWriter, AvroSchema)>,
    encoded: Vec<u8>,
}

impl<'a> Sink<'a> {
    pub fn new(recipe: &'a Recipe, output: &'a mut dyn Write) -> Result<Sink<'a>, Error> {
        let container = recipe.avro_schema.as_deref().map(|text| {
            let schema = AvroSchema::parse(text)
                .map_err(|cause| Error::Usage(format!("the columns make no Avro schema: {cause}")))?;
            Ok((ContainerWriter::new(text), schema))
        });
        Ok(Sink {
            recipe,
            output,
            rejects: None,
            report: Report::default(),
            container: container.transpose()?,
            encoded: Vec::new(),
        })
    }

    pub fn shapes_rows(&self) -> bool {
        self.recipe.columns.is_some()
    }

    /// For writing JSON records as they are scanned, if no value has to be changed.
    pub fn slots(&self) -> Option<Slots> {
        let (_, schema) = self.container.as_ref().filter(|_| self.recipe.reshaping.is_none())?;
        Slots::new(self.recipe.columns.as_ref()?, schema)
    }

    pub fn write_header(&mut self) -> Result<(), Error> {
        self.container
            .iter()
            .try_for_each(|(container, _)| self.output.write_all(container.header()))
            .map_err(Error::output)
    }

    /// Lines with their ends, or Avro records.
    pub fn add_encoded(&mut self, records: &[u8], count: u64) -> Result<(), Error> {
        self.report.records += count;
        match &mut self.container {
            Some((container, _)) => container.add(records, count, self.output),
            None => self.output.write_all(records),
        }
        .map_err(Error::output)
    }

    /// `place` is its line, or in an Avro file its number.
    pub fn add_record(&mut self, record: &Value, input: &Input, place: u64) -> Result<(), Error> {
        let mut encoded = std::mem::take(&mut self.encoded);
        encoded.clear();
        match self.encode(record, &mut encoded) {
            Ok(()) => self.add_encoded(&encoded, 1)?,
            Err(cause) => self.reject(record, input, place, cause)?,
        }
        self.encoded = encoded;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Report, Error> {
        let ended = self.container.iter_mut().try_for_each(|(container, _)| container.end_block(self.output));
        let mut writers = [self.output].into_iter().chain(self.rejects);
        ended.and_then(|()| writers.try_for_each(|writer| writer.flush())).map_err(Error::output)?;
        Ok(self.report)
    }

    /// The error says what does not fit.
    fn encode(&self, record: &Value, out: &mut Vec<u8>) -> Result<(), String> {
        let mut misfits = Vec::new();
        let row = shape(record, self.recipe.columns.as_deref().unwrap_or_default(), &mut misfits);
        if let Some(misfit) = misfits.first() {
            return Err(misfit.to_string());
        }
        let row = match &self.recipe.reshaping {
            Some(reshaping) => reshaping.apply(row)?,
            None if self.container.is_none() => as_json(row),
            None => row,
        };
        let Some((_, schema)) = &self.container else {
            return writeln!(out, "{row}").map_err(|error| error.to_string());
        };
        let writer = RowWriter { schema, bytes_are_base64: self.recipe.rewriting.is_some() };
        let written = writer.write(&row, schema.root, out);
        written.map_err(|(value, id)| format!("{} does not fit {}", value.excerpt(), schema.describe(id)))
    }

    fn reject(&mut self, record: &Value, input: &Input, place: u64, cause: String) -> Result<(), Error> {
        let is_from_avro = self.recipe.rewriting.is_some();
        let at = Location { file: input.label.clone(), line: (!is_from_avro).then_some(place) };
        let cause = if is_from_avro { format!("in record {place}, {cause}") } else { cause };
        let Some(rejects) = &mut self.rejects else {
            let cause = format!("{cause}. Change the type, or have such records set aside as rejects");
            return Err(Error::Input { at, cause });
        };
        let members = [
            ("file", Value::String(input.label.clone())),
            ("line", Value::Number(place.to_string())),
            ("cause", Value::String(cause.clone())),
            ("record", as_json(record.clone())),
        ];
        let line = Value::Object(members.map(|(key, value)| (key.to_owned(), value)).into());
        writeln!(rejects, "{line}").map_err(Error::output)?;
        self.report.rejected += 1;
        self.report.first_reject.get_or_insert((at, cause));
        Ok(())
    }
}

/// JSON has no `NaN` or `Infinity`, but engines read them from strings.
fn as_json(value: Value) -> Value {
    match value {
        Value::Number(text) if !text.ends_with(|last: char| last.is_ascii_digit()) => Value::String(text),
        Value::Array(items) => Value::Array(items.into_iter().map(as_json).collect()),
        Value::Object(members) => {
            Value::Object(members.into_iter().map(|(key, it)| (key, as_json(it))).collect())
        }
        other => other,
    }
}
