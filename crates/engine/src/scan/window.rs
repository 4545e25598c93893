//! The stretch of text that is in memory.

use std::io::{self, Read};

use super::tokens::PADDING;

/// Small enough to stay in the processor's cache between being read and being scanned.
pub const WINDOW_BYTES: usize = 256 << 10;

pub struct Window<'a> {
    source: &'a mut dyn Read,
    /// Lent by the caller, so that many small files share one allocation.
    buffer: &'a mut Vec<u8>,
    /// The offset of the buffer's first byte in the whole text.
    pub offset: u64,
    pub end: usize,
    pub is_last: bool,
}

impl<'a> Window<'a> {
    pub fn new(source: &'a mut dyn Read, buffer: &'a mut Vec<u8>, offset: u64) -> Window<'a> {
        Window { source, buffer, offset, end: 0, is_last: false }
    }

    /// The text with its padding. Valid after the first [`Window::extend`].
    #[inline]
    pub fn padded(&self) -> &[u8] {
        &self.buffer[..self.end + PADDING]
    }

    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.end]
    }

    /// Forgets the first `count` bytes. [`Window::extend`] must follow.
    pub fn discard(&mut self, count: usize) {
        self.buffer.copy_within(count..self.end, 0);
        self.end -= count;
        self.offset += count as u64;
    }

    /// Reads `count` more bytes, or all that are left.
    pub fn extend(&mut self, count: usize) -> io::Result<()> {
        let goal = self.end + count;
        if self.buffer.len() < goal + PADDING {
            self.buffer.resize(goal + PADDING, 0);
        }
        while self.end < goal && !self.is_last {
            match self.source.read(&mut self.buffer[self.end..goal]) {
                Ok(0) => self.is_last = true,
                Ok(read) => self.end += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.buffer[self.end..self.end + PADDING].fill(0);
        Ok(())
    }
}
