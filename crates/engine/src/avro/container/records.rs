//! An Avro file as one record after another.

use super::{Container, Feed};
use crate::avro::datum::Decoder;
use crate::avro::schema::AvroSchema;
use crate::error::Error;
use crate::input::Input;

pub struct Records<'a> {
    /// As the header has it.
    pub schema_text: String,
    pub schema: AvroSchema,
    input: &'a Input,
    file: Container<'a>,
}

/// Why a record ends the read.
pub enum Halt {
    /// It cannot be decoded. The reader adds the file and the record's number to this cause.
    Damaged(String),
    Other(Error),
}

/// Gets the schema, a record's number from 1, and its bytes, which it must read to their end.
pub type OnRecord<'a> = &'a mut dyn FnMut(&AvroSchema, u64, &mut Decoder) -> Result<(), Halt>;

impl<'a> Records<'a> {
    pub fn open(input: &'a Input, feed: Feed<'a>) -> Result<Records<'a>, Error> {
        let fault = |cause| Error::in_file(&input.label, cause);
        let mut text = Vec::new();
        let file = Container::open(feed, &mut text).map_err(fault)?;
        let schema_text = String::from_utf8_lossy(&text).into_owned();
        let schema = AvroSchema::parse(&schema_text)
            .map_err(|cause| fault(format!("its schema is not valid: {cause}")))?;
        Ok(Records { schema_text, schema, input, file })
    }

    pub fn for_each(mut self, on_record: OnRecord) -> Result<(), Error> {
        let (mut unpacked, mut number, mut other) = (Vec::new(), 0, None);
        let fault = |cause| Error::in_file(&self.input.label, cause);
        while let Some(block) = self.file.next_block().map_err(fault)? {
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
