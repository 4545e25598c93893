//! An Avro file as one record after another.

use super::{Block, Container, Feed};
use crate::avro::datum::Decoder;
use crate::avro::schema::AvroSchema;
use crate::error::Error;
use crate::input::Part;

pub struct Records<'a> {
    /// As the header has it.
    pub schema_text: String,
    pub schema: AvroSchema,
    part: &'a Part,
    file: Container<'a>,
}

/// Why a record ends the read.
pub enum Halt {
    /// It cannot be decoded. The reader adds the file and the place to this cause.
    Damaged(String),
    Other(Error),
}

/// Gets the schema, a record's number in the part from 1, and its bytes, which it must read to their end.
pub type OnRecord<'a> = &'a mut dyn FnMut(&AvroSchema, u64, &mut Decoder) -> Result<(), Halt>;

impl<'a> Records<'a> {
    /// The feed starts at the header, wherever the part does.
    pub fn open(part: &'a Part, feed: Feed<'a>) -> Result<Records<'a>, Error> {
        let fault = |cause| Error::in_file(&part.input.label, cause);
        let mut text = Vec::new();
        let file = Container::open(feed, &mut text).map_err(fault)?;
        let schema_text = String::from_utf8_lossy(&text).into_owned();
        let schema = AvroSchema::parse(&schema_text)
            .map_err(|cause| fault(format!("its schema is not valid: {cause}")))?;
        Ok(Records { schema_text, schema, part, file })
    }

    /// The whole file as parts of about `part_bytes`, each of whole blocks.
    pub fn split(mut self, part_bytes: u64) -> Result<Vec<Part>, Error> {
        let fault = |cause| Error::in_file(&self.part.input.label, cause);
        let (mut parts, mut last) = (Vec::new(), self.part.clone());
        while let Some(block) = self.file.next_block().map_err(fault)? {
            if block.offset - last.start >= part_bytes {
                parts.push(Part { end: Some(block.offset), ..last.clone() });
                last.start = block.offset;
            }
            self.file.skip(&block).map_err(fault)?;
        }
        parts.push(last);
        Ok(parts)
    }

    pub fn for_each(mut self, on_record: OnRecord) -> Result<(), Error> {
        let (mut unpacked, mut number, mut other) = (Vec::new(), 0, None);
        let fault = |cause| Error::in_file(&self.part.input.label, cause);
        self.file.jump_to(self.part.start).map_err(fault)?;
        let is_in_part = |block: &Block| self.part.end.is_none_or(|end| block.offset < end);
        while let Some(block) = self.file.next_block().map_err(fault)?.filter(is_in_part) {
            let read = self.file.read(&block, &mut unpacked, &mut |record| {
                number += 1;
                on_record(&self.schema, number, record).map_err(|halt| match halt {
                    Halt::Damaged(cause) => cause,
                    Halt::Other(error) => other.insert(error).to_string(),
                })
            });
            read.map_err(|cause| other.take().unwrap_or_else(|| fault(cause)))?;
        }
        Ok(())
    }
}

impl From<String> for Halt {
    fn from(cause: String) -> Halt {
        Halt::Damaged(cause)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Other(error)
    }
}
