//! Avro files to JSON Lines, or to Avro files of one schema that every engine reads.

use std::io::Write;

use serde::{Deserialize, Serialize};

use crate::avro::container::{Container, ContainerWriter, Feed};
use crate::avro::datum::{Decoded, Decoder, Transcoder, write_json};
use crate::avro::schema::{AvroSchema, Kind};
use crate::avro::unify::VALUE_COLUMN;
use crate::avro::versions::versions;
use crate::error::Error;
use crate::input::Input;
use crate::plan::avro::{for_conversion, strays};
use crate::settings::Settings;
use crate::survey::Survey;

/// The schema of converted files, and the way into it from each schema that the survey met.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rewriting {
    pub schema: String,
    /// Each with the texts that files give its schema.
    transcoders: Vec<(Vec<String>, Transcoder)>,
}

impl Rewriting {
    pub fn new(survey: &Survey, settings: &Settings) -> Result<Rewriting, Error> {
        let versions = versions(&survey.avro)?;
        strays(survey, &versions)?;
        let (tree, schema) = for_conversion(&versions, settings)?;
        let mut transcoders = Vec::new();
        for (index, version) in versions.iter().enumerate() {
            let transcoder = Transcoder::new(&versions, index, &tree)
                .map_err(|cause| Error::in_file(&version.title(), cause))?;
            transcoders.push((version.texts.iter().map(|text| (*text).to_owned()).collect(), transcoder));
        }
        Ok(Rewriting { schema: schema.to_json().to_string(), transcoders })
    }

    /// Returns the number of records.
    pub fn convert(
        &self,
        input: &Input,
        feed: Feed,
        writer: &mut ContainerWriter,
        output: &mut dyn Write,
    ) -> Result<u64, Error> {
        let (file, text, schema) = open(input, feed)?;
        let known = self.transcoders.iter().find(|(texts, _)| texts.contains(&text));
        let (_, transcoder) =
            known.ok_or_else(|| Error::in_file(&input.label, "its schema was not among those first read"))?;
        each_record(input, file, &|input, out| transcoder.record(&schema, input, out), &mut |record| {
            writer.add(record, output)
        })
    }
}

/// Returns the number of records.
pub fn to_json_lines(input: &Input, feed: Feed, output: &mut dyn Write) -> Result<u64, Error> {
    let (file, _, schema) = open(input, feed)?;
    let (before, after) = match schema[schema.root].kind {
        Kind::Record(_) => (String::new(), "\n"),
        _ => (format!("{{\"{VALUE_COLUMN}\":"), "}\n"),
    };
    let line = |input: &mut Decoder, out: &mut Vec<u8>| {
        out.extend(before.as_bytes());
        write_json(input, &schema, schema.root, out)?;
        out.extend(after.as_bytes());
        Ok(())
    };
    each_record(input, file, &line, &mut |record| output.write_all(record))
}

fn open<'a>(input: &Input, feed: Feed<'a>) -> Result<(Container<'a>, String, AvroSchema), Error> {
    let fault = |cause| Error::in_file(&input.label, cause);
    let mut text = Vec::new();
    let file = Container::open(feed, &mut text).map_err(fault)?;
    let text = String::from_utf8_lossy(&text).into_owned();
    let schema =
        AvroSchema::parse(&text).map_err(|cause| fault(format!("its schema is not valid: {cause}")))?;
    Ok((file, text, schema))
}

fn each_record(
    input: &Input,
    mut file: Container,
    rewrite: &dyn Fn(&mut Decoder, &mut Vec<u8>) -> Decoded<()>,
    write: &mut dyn FnMut(&[u8]) -> std::io::Result<()>,
) -> Result<u64, Error> {
    let (mut unpacked, mut record, mut write_error) = (Vec::new(), Vec::new(), None);
    let fault = |cause| Error::in_file(&input.label, cause);
    while let Some(block) = file.next_block().map_err(fault)? {
        let read = file.read(&block, &mut unpacked, &mut |input| {
            record.clear();
            rewrite(input, &mut record)?;
            write(&record).map_err(|error| write_error.insert(Error::output(error)).to_string())
        });
        read.map_err(|cause| write_error.take().unwrap_or_else(|| fault(cause)))?;
    }
    Ok(file.records)
}
