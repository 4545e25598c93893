//! Buffered reading that can look ahead, and that jumps over bytes where the source allows it.

use std::io::{self, Read};

use crate::avro::datum::{Decoded, Decoder};
use crate::input::Source;

/// Enough for most headers, and for the whole of a small file.
const FIRST_READ_BYTES: usize = 16 << 10;

/// After a jump only a marker and two numbers are wanted.
const READ_AFTER_JUMP_BYTES: usize = 64;

const CUT_OFF: &str = "the file is cut off";

pub enum Supply<'a> {
    Ranged(&'a dyn Source),
    Stream(&'a mut dyn Read),
}

pub struct Feed<'a> {
    supply: Supply<'a>,
    /// Lent by the caller, who reads many files with one.
    buffer: &'a mut Vec<u8>,
    start: usize,
    end: usize,
    /// How far the supply has been read.
    supplied: u64,
    read_bytes: usize,
}

impl<'a> Feed<'a> {
    pub fn new(supply: Supply<'a>, buffer: &'a mut Vec<u8>) -> Feed<'a> {
        Feed { supply, buffer, start: 0, end: 0, supplied: 0, read_bytes: FIRST_READ_BYTES }
    }

    pub fn offset(&self) -> u64 {
        self.supplied - (self.end - self.start) as u64
    }

    /// What comes next: `length` bytes or more, unless the file ends first.
    pub fn peek(&mut self, length: usize) -> Decoded<&[u8]> {
        if self.end - self.start < length {
            self.fill(length).map_err(|error| format!("cannot be read: {error}"))?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    pub fn take(&mut self, length: usize) -> Decoded<&[u8]> {
        if self.peek(length)?.len() < length {
            return Err(CUT_OFF.to_owned());
        }
        self.start += length;
        Ok(&self.buffer[self.start - length..self.start])
    }

    pub fn long(&mut self) -> Decoded<i64> {
        let next = self.peek(10)?;
        let mut input = Decoder::new(next);
        let number =
            input.long().map_err(|cause| if next.len() < 10 { CUT_OFF.to_owned() } else { cause })?;
        self.start += next.len() - input.left();
        Ok(number)
    }

    /// A jump past the end shows at the next read.
    pub fn skip(&mut self, length: usize) -> Decoded<()> {
        let held = length.min(self.end - self.start);
        self.start += held;
        let beyond = (length - held) as u64;
        if let Supply::Stream(stream) = &mut self.supply {
            io::copy(&mut stream.take(beyond), &mut io::sink()).map_err(|error| error.to_string())?;
        }
        self.supplied = self.supplied.saturating_add(beyond);
        self.read_bytes = if length > FIRST_READ_BYTES { READ_AFTER_JUMP_BYTES } else { FIRST_READ_BYTES };
        Ok(())
    }

    fn fill(&mut self, length: usize) -> io::Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        while self.end < length {
            // It grows with what arrives, and not with what a damaged length claims.
            let room = (self.end + self.read_bytes).max(length.min(2 * self.end));
            if self.buffer.len() < room {
                self.buffer.resize(room, 0);
            }
            match self.supply.read(self.supplied, &mut self.buffer[self.end..room])? {
                0 => break,
                read => (self.end, self.supplied) = (self.end + read, self.supplied + read as u64),
            }
        }
        Ok(())
    }
}

impl Supply<'_> {
    fn read(&mut self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Supply::Ranged(source) if offset >= source.size() => Ok(0),
            Supply::Ranged(source) => source.read_at(offset, buffer),
            Supply::Stream(stream) => stream.read(buffer),
        }
    }
}

/// Hands on a file that turned out not to be Avro, with the bytes that were looked at.
impl Read for Feed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.start < self.end {
            return (&self.buffer[self.start..self.end]).read(buffer).inspect(|read| self.start += read);
        }
        self.supply.read(self.supplied, buffer).inspect(|read| self.supplied += *read as u64)
    }
}
