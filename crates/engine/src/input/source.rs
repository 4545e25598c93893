//! Ranged reading, which is how the engine reaches a file without doing I/O itself.

use std::io::{self, Read};

/// Bytes that can be read from any offset.
pub trait Source {
    fn size(&self) -> u64;

    /// Like [`Read::read`], at an offset.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize>;
}

impl Source for &[u8] {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        usize::try_from(offset).ok().and_then(|offset| self.get(offset..)).unwrap_or_default().read(buffer)
    }
}

/// Reads a range of a source from its start to its end.
pub struct SourceReader<'a, S: ?Sized> {
    source: &'a S,
    offset: u64,
    end: u64,
}

impl<'a, S: Source + ?Sized> SourceReader<'a, S> {
    /// Without an end, it reads to the end of the source.
    pub fn new(source: &'a S, start: u64, end: Option<u64>) -> Self {
        SourceReader { source, offset: start, end: end.unwrap_or(u64::MAX).min(source.size()) }
    }

    pub fn read_all(mut self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.left()];
        self.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn left(&self) -> usize {
        usize::try_from(self.end.saturating_sub(self.offset)).unwrap_or(usize::MAX)
    }
}

impl<S: Source + ?Sized> Read for SourceReader<'_, S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = buffer.len().min(self.left());
        let read = if wanted == 0 { 0 } else { self.source.read_at(self.offset, &mut buffer[..wanted])? };
        self.offset += read as u64;
        Ok(read)
    }
}
