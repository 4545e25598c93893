//! Avro files as input.

use super::recipe::Rewriting;
use super::sink::Sink;
use crate::avro::container::Records;
use crate::avro::datum::{Decoder, read_row, write_json};
use crate::avro::schema::{AvroSchema, Kind};
use crate::avro::unify::VALUE_COLUMN;
use crate::error::Error;
use crate::input::Input;

/// Each record as it is, by its file's own schema.
pub fn to_json_lines(records: Records, sink: &mut Sink) -> Result<(), Error> {
    let (before, after) = match records.schema[records.schema.root].kind {
        Kind::Record(_) => (String::new(), "\n"),
        _ => (format!("{{\"{VALUE_COLUMN}\":"), "}\n"),
    };
    let mut line = Vec::new();
    records.for_each(&mut |schema, _, record| {
        before.as_bytes().clone_into(&mut line);
        write_json(record, schema, schema.root, &mut line)?;
        line.extend(after.as_bytes());
        Ok(sink.add_encoded(&line, 1)?)
    })
}

pub fn rewrite(input: &Input, records: Records, rewriting: &Rewriting, sink: &mut Sink) -> Result<(), Error> {
    let known = rewriting.transcoders.iter().find(|(texts, _)| texts.contains(&records.schema_text));
    let (_, transcoder) =
        known.ok_or_else(|| Error::in_file(&input.label, "its schema was not among those first read"))?;
    let unified =
        sink.shapes_rows().then(|| AvroSchema::parse(&rewriting.schema)).transpose().map_err(Error::Usage)?;
    let mut rewritten = Vec::new();
    records.for_each(&mut |schema, number, record| {
        rewritten.clear();
        transcoder.record(schema, record, &mut rewritten)?;
        match &unified {
            Some(unified) => {
                sink.add_record(&read_row(&mut Decoder::new(&rewritten), unified)?.0, input, number)?
            }
            None => sink.add_encoded(&rewritten, 1)?,
        }
        Ok(())
    })
}
