//! After SASL, bytes travel in frames: a big-endian length, then that many bytes.
//!
//! Thrift's own reader holds a whole frame in memory and stops at 16 MB, which one value can pass.

use std::io::{self, BufReader, Read, Write};

use super::in_plain_words;

/// Reads the frames as one stream, since a message may span several.
pub struct Reader<R> {
    source: BufReader<R>,
    left_in_frame: usize,
}

impl<R: Read> Reader<R> {
    pub fn new(source: R) -> Self {
        Self { source: BufReader::with_capacity(64 * 1024, source), left_in_frame: 0 }
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.left_in_frame == 0 {
            let mut length = [0; 4];
            self.source.read_exact(&mut length).map_err(in_plain_words)?;
            self.left_in_frame = u32::from_be_bytes(length) as usize;
        }
        let count = buffer.len().min(self.left_in_frame);
        self.source.read_exact(&mut buffer[..count]).map_err(in_plain_words)?;
        self.left_in_frame -= count;
        Ok(count)
    }
}

/// Sends all that was written since the last flush as one frame.
pub struct Writer<W> {
    sink: W,
    pending: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub fn new(sink: W) -> Self {
        Self { sink, pending: Vec::new() }
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let payload = std::mem::take(&mut self.pending);
        let length = u32::try_from(payload.len()).map_err(io::Error::other)?;
        self.sink.write_all(&[&length.to_be_bytes()[..], &payload].concat()).map_err(in_plain_words)?;
        self.sink.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_read_spans_frames_and_skips_empty_ones() {
        let mut word = [0; 4];
        Reader::new(&b"\0\0\0\x01h\0\0\0\0\0\0\0\x03ive"[..]).read_exact(&mut word).unwrap();
        assert_eq!(&word, b"hive");
    }

    #[test]
    fn a_cut_frame_is_an_error() {
        let error = Reader::new(&b"\0\0\0\x04hi"[..]).read_exact(&mut [0; 4]).unwrap_err();
        assert_eq!(error.to_string(), "the server closed it");
    }
}
