//! Avro's container files: a header with the schema, then blocks of records.
//!
//! The `apache-avro` crate cannot pass over a block without unpacking it, and its xz and zstandard are C.

mod codec;
mod feed;
mod records;
mod write;

pub use codec::BlockCodec;
pub use feed::{Feed, Supply};
pub use records::Records;
pub use write::ContainerWriter;

use super::datum::{Decoded, Decoder};
use crate::limits::{MAX_AVRO_BLOCK_BYTES, MAX_AVRO_HEADER_BYTES, MAX_AVRO_SCHEMA_BYTES};
use crate::wording::grouped;

pub const MAGIC: &[u8] = b"Obj\x01";

const SYNC_BYTES: usize = 16;

/// A file that is being read. Its errors are causes in words, to which the caller adds the file's name.
pub struct Container<'a> {
    feed: Feed<'a>,
    sync: [u8; SYNC_BYTES],
    pub codec: BlockCodec,
    /// Hive says so in the files in which it counts old dates by the Julian calendar.
    pub is_julian: bool,
    /// In the blocks so far.
    pub records: u64,
}

/// A block whose content is next in the file.
pub struct Block {
    pub records: u64,
    pub bytes: usize,
    pub offset: u64,
}

impl<'a> Container<'a> {
    /// Reads the header, and leaves the schema's text in `schema`.
    pub fn open(mut feed: Feed<'a>, schema: &mut Vec<u8>) -> Decoded<Container<'a>> {
        if !feed.peek(MAGIC.len())?.starts_with(MAGIC) {
            return Err("this is not an Avro data file, which starts with the letters Obj".to_owned());
        }
        feed.skip(MAGIC.len())?;
        schema.clear();
        let mut file =
            Container { feed, sync: [0; _], codec: BlockCodec::Null, is_julian: false, records: 0 };
        file.read_header(schema).map_err(|cause| format!("the Avro header cannot be read: {cause}"))?;
        Ok(file)
    }

    fn read_header(&mut self, schema: &mut Vec<u8>) -> Decoded<()> {
        loop {
            let entries = self.feed.long()?;
            match entries {
                0 => break,
                ..0 => drop(self.feed.long()?),
                _ => {}
            }
            for _ in 0..entries.unsigned_abs() {
                match self.header_text()? {
                    b"avro.schema" => self.header_text()?.clone_into(schema),
                    b"avro.codec" => self.codec = BlockCodec::named(self.header_text()?)?,
                    b"writer.proleptic" => self.is_julian = self.header_text()? == b"false",
                    _ => drop(self.header_text()?),
                }
            }
        }
        self.sync.copy_from_slice(self.feed.take(SYNC_BYTES)?);
        match schema.len() {
            0 => Err("it holds no schema".to_owned()),
            1..=MAX_AVRO_SCHEMA_BYTES => Ok(()),
            _ => Err(format!("its schema is larger than the limit of {} MB", MAX_AVRO_SCHEMA_BYTES >> 20)),
        }
    }

    fn header_text(&mut self) -> Decoded<&[u8]> {
        let length = self.feed.long()?;
        let room = (MAX_AVRO_HEADER_BYTES as u64).saturating_sub(self.feed.offset());
        match u64::try_from(length) {
            Ok(length) if length < room => self.feed.take(length as usize),
            _ => {
                Err(format!("it is damaged, or larger than the limit of {} MB", MAX_AVRO_HEADER_BYTES >> 20))
            }
        }
    }

    /// Goes on from the block that starts there. An offset that is already behind changes nothing.
    pub fn jump_to(&mut self, offset: u64) -> Decoded<()> {
        self.feed.skip(usize::try_from(offset.saturating_sub(self.feed.offset())).or(Err(DAMAGED))?)
    }

    /// The caller then passes the block to [`Container::skip`] or [`Container::read`].
    pub fn next_block(&mut self) -> Decoded<Option<Block>> {
        if self.feed.peek(1)?.is_empty() {
            return Ok(None);
        }
        let offset = self.feed.offset();
        let mut count = || {
            let number =
                self.feed.long().and_then(|number| u64::try_from(number).or(Err(DAMAGED.to_owned())));
            number.map_err(|cause| in_block(offset, &cause))
        };
        let (records, bytes) = (count()?, count()?);
        let bytes = usize::try_from(bytes).or(Err(in_block(offset, DAMAGED)))?;
        self.records = self.records.checked_add(records).ok_or_else(|| in_block(offset, DAMAGED))?;
        Ok(Some(Block { records, bytes, offset }))
    }

    pub fn skip(&mut self, block: &Block) -> Decoded<()> {
        self.feed
            .skip(block.bytes)
            .and_then(|()| self.end_block())
            .map_err(|cause| in_block(block.offset, &cause))
    }

    /// Calls `record` once for each record of the block.
    pub fn read(
        &mut self,
        block: &Block,
        unpacked: &mut Vec<u8>,
        record: &mut dyn FnMut(&mut Decoder) -> Decoded<()>,
    ) -> Decoded<()> {
        self.unpack(block, unpacked).map_err(|cause| in_block(block.offset, &cause))?;
        let mut input = Decoder::new(unpacked);
        for number in 1..=block.records {
            record(&mut input).map_err(|cause| {
                in_block(block.offset, &format!("in its record {}, {cause}", grouped(number)))
            })?;
        }
        match input.left() {
            0 => Ok(()),
            _ => Err(in_block(block.offset, "it holds more bytes than its records take")),
        }
    }

    fn unpack(&mut self, block: &Block, unpacked: &mut Vec<u8>) -> Decoded<()> {
        if block.bytes > MAX_AVRO_BLOCK_BYTES {
            return Err(codec::too_large());
        }
        self.codec.unpack(self.feed.take(block.bytes)?, unpacked)?;
        self.end_block()
    }

    fn end_block(&mut self) -> Decoded<()> {
        if self.feed.take(SYNC_BYTES)? == self.sync { Ok(()) } else { Err(DAMAGED.to_owned()) }
    }
}

const DAMAGED: &str = "it is damaged";

fn in_block(offset: u64, cause: &str) -> String {
    format!("the block at byte {} cannot be read: {cause}", grouped(offset))
}
