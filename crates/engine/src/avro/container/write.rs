//! Writes a container file with deflate, which every engine reads.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;

use super::{MAGIC, SYNC_BYTES};
use crate::avro::datum::{write_bytes, write_long};

const BLOCK_BYTES: usize = 256 << 10;

/// Higher levels take twice the time and more, for files that are a few percent smaller.
const LEVEL: u32 = 2;

pub struct ContainerWriter {
    header: Vec<u8>,
    sync: [u8; SYNC_BYTES],
    block: Vec<u8>,
    records: i64,
}

impl ContainerWriter {
    pub fn new(schema: &str) -> ContainerWriter {
        // The same input gives the same bytes, so the marker comes from the schema and not from chance.
        let mut sync = [0; SYNC_BYTES];
        let mut state = crc32fast::Hasher::new();
        for word in sync.chunks_mut(4) {
            state.update(schema.as_bytes());
            word.copy_from_slice(&state.clone().finalize().to_be_bytes());
        }
        let entries = [("avro.schema", schema), ("avro.codec", "deflate"), ("writer.proleptic", "true")];
        let mut header = MAGIC.to_vec();
        write_long(&mut header, entries.len() as i64);
        for (key, value) in entries {
            write_bytes(&mut header, key.as_bytes());
            write_bytes(&mut header, value.as_bytes());
        }
        header.push(0);
        header.extend(sync);
        ContainerWriter { header, sync, block: Vec::new(), records: 0 }
    }

    /// The caller writes it, once. The blocks of any writer for the same schema can follow.
    pub fn header(&self) -> &[u8] {
        &self.header
    }

    pub fn add(&mut self, records: &[u8], count: u64, output: &mut dyn Write) -> io::Result<()> {
        self.block.extend_from_slice(records);
        self.records += count as i64;
        if self.block.len() >= BLOCK_BYTES { self.end_block(output) } else { Ok(()) }
    }

    /// Never writes a block of no records, at which engines stop reading.
    pub fn end_block(&mut self, output: &mut dyn Write) -> io::Result<()> {
        if self.records == 0 {
            return Ok(());
        }
        let mut packer = DeflateEncoder::new(Vec::new(), Compression::new(LEVEL));
        packer.write_all(&self.block)?;
        self.block.clear();
        write_long(&mut self.block, std::mem::take(&mut self.records));
        write_bytes(&mut self.block, &packer.finish()?);
        self.block.extend(self.sync);
        output.write_all(&self.block)?;
        self.block.clear();
        Ok(())
    }
}
