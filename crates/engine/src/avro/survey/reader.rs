//! Reads one file after another into a survey.

use hashbrown::HashMap;

use super::{AvroFile, AvroSurvey, DataFile, Usage};
use crate::avro::container::{Container, Feed};
use crate::avro::datum::{Decoded, Probe};
use crate::avro::schema::{AvroSchema, document, json_fault};
use crate::error::Error;
use crate::input::{Codec, Input};
use crate::limits::MAX_AVRO_SCHEMA_BYTES;
use crate::survey::{Survey, Watch};

/// Dates before 1582 need a view on some engines. A small input is searched for them, so that it gets a plain
/// table if it has none. A larger one is not, and gets the view, which is right either way. Nested binary
/// is searched for quotes in the same records.
const FILES_SEARCHED: u32 = 32;
const BYTES_SEARCHED: usize = 1 << 20;

/// Small blocks pass quickly, and a report on each would cost more than they do.
const BLOCKS_PER_REPORT: u64 = 256;

#[derive(Default)]
pub struct AvroSurveyor {
    /// Each distinct schema is parsed once.
    known: Vec<Known>,
    by_text: HashMap<Vec<u8>, usize>,
    schema_files: AvroSurvey,
    text: Vec<u8>,
    unpacked: Vec<u8>,
}

struct Known {
    text: String,
    probe: Probe,
    usage: Usage,
}

impl AvroSurveyor {
    pub fn read_data(
        &mut self,
        input: &Input,
        wrapping: Codec,
        feed: Feed,
        watch: Watch,
    ) -> Result<(), Error> {
        self.read_container(input, wrapping, feed, watch).map_err(|cause| Error::in_file(&input.label, cause))
    }

    pub fn read_schema(&mut self, input: &Input, mut feed: Feed) -> Result<(), Error> {
        let fault = |cause: String| Error::in_file(&input.label, cause);
        let bytes = feed.peek(MAX_AVRO_SCHEMA_BYTES + 1).map_err(fault)?;
        if bytes.len() > MAX_AVRO_SCHEMA_BYTES {
            return Err(fault(format!(
                "the schema is larger than the limit of {} MB",
                MAX_AVRO_SCHEMA_BYTES >> 20
            )));
        }
        // Its types may lie in other files, so only its JSON can be checked yet.
        let json = document(&String::from_utf8_lossy(bytes))
            .map_err(|error| fault(format!("the Avro schema {}", json_fault(&error))))?;
        let usage = Usage { files: vec![AvroFile { input: input.clone(), data: None }], ..Usage::default() };
        self.schema_files.merge(AvroSurvey { schemas: [(json.to_string(), usage)].into() });
        Ok(())
    }

    pub fn survey(&self) -> AvroSurvey {
        let mut survey = self.schema_files.clone();
        for Known { text, usage, .. } in &self.known {
            survey.merge(AvroSurvey { schemas: [(text.clone(), usage.clone())].into() });
        }
        survey
    }

    fn read_container(&mut self, input: &Input, wrapping: Codec, feed: Feed, watch: Watch) -> Decoded<()> {
        let mut file = Container::open(feed, &mut self.text)?;
        let index = self.index_of_schema()?;
        let mut data = DataFile { codec: file.codec, wrapping, records: 0, unreached: 0 };
        self.known[index].usage.files.push(AvroFile { input: input.clone(), data: Some(data) });
        let mut bytes_to_search = if input.index < FILES_SEARCHED { BYTES_SEARCHED } else { 0 };
        let (mut blocks, mut has_met_empty_block) = (0, false);
        while let Some(block) = file.next_block()? {
            let Known { probe, usage, .. } = &mut self.known[index];
            let has_times = probe.has_times && !file.is_julian && block.records > 0;
            bytes_to_search = bytes_to_search.saturating_sub(block.bytes);
            if block.records > 0
                && (probe.needs_all_records || (has_times || probe.has_nested_binary) && bytes_to_search > 0)
            {
                file.read(&block, &mut self.unpacked, &mut probe.reader(&mut usage.seen))?;
            } else {
                usage.has_unseen_times |= has_times;
                file.skip(&block)?;
            }
            has_met_empty_block |= block.records == 0;
            data.records = file.records;
            data.unreached += if has_met_empty_block { block.records } else { 0 };
            usage.files.last_mut().into_iter().for_each(|file| file.data = Some(data));
            blocks += 1;
            if blocks % BLOCKS_PER_REPORT == 0 {
                watch(&|| Survey { avro: self.survey(), ..Survey::default() });
            }
        }
        Ok(())
    }

    fn index_of_schema(&mut self) -> Decoded<usize> {
        if let Some(index) = self.by_text.get(&self.text) {
            return Ok(*index);
        }
        let text = String::from_utf8_lossy(&self.text).into_owned();
        let schema = AvroSchema::parse(&text).map_err(|cause| format!("its schema is not valid: {cause}"))?;
        self.by_text.insert(self.text.clone(), self.known.len());
        self.known.push(Known { text, probe: Probe::new(schema), usage: Usage::default() });
        Ok(self.known.len() - 1)
    }
}
