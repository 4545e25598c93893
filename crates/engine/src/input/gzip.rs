//! Gzip whose checksum is left to other threads. Without a processor's help, it is a third of the cost of unpacking.

use std::io::{self, BufRead, Read};

use crc32fast::Hasher;
use flate2::bufread::{DeflateDecoder, GzDecoder};
use serde::{Deserialize, Serialize};

/// The CRC-32 of a text. Those of neighbouring texts join to that of the whole, however it was cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum {
    crc: u32,
    length: u64,
}

impl Checksum {
    pub fn then(self, next: Checksum) -> Checksum {
        let mut whole = Hasher::new_with_initial_len(self.crc, self.length);
        whole.combine(&Hasher::new_with_initial_len(next.crc, next.length));
        Checksum { crc: whole.finalize(), length: self.length + next.length }
    }

    /// Lends the text to `read`, and sums all of it.
    pub fn while_reading<T>(
        text: impl Read,
        read: impl FnOnce(&mut dyn Read) -> T,
    ) -> io::Result<(T, Checksum)> {
        let mut summed = flate2::CrcReader::new(text).take(u64::MAX);
        let outcome = read(&mut summed);
        io::copy(&mut summed, &mut io::sink())?;
        Ok((outcome, Checksum { crc: summed.get_ref().crc().sum(), length: u64::MAX - summed.limit() }))
    }
}

pub struct UncheckedGzip<R> {
    member: DeflateDecoder<R>,
    is_in_member: bool,
    /// What the trailers so far say of the text.
    pub promised: Checksum,
}

impl<R: BufRead> UncheckedGzip<R> {
    pub fn new(packed: R) -> UncheckedGzip<R> {
        UncheckedGzip {
            member: DeflateDecoder::new(packed),
            is_in_member: false,
            promised: Checksum::default(),
        }
    }

    fn start_member(&mut self) -> io::Result<()> {
        // A new decoder reads the header, and no more.
        GzDecoder::new(self.member.get_mut()).header().ok_or(io::ErrorKind::InvalidData)?;
        self.member.reset_data();
        self.is_in_member = true;
        Ok(())
    }

    fn end_member(&mut self) -> io::Result<()> {
        let mut trailer = [[0; 4]; 2];
        self.member.get_mut().read_exact(trailer.as_flattened_mut())?;
        let ([crc, short_length], length) = (trailer.map(u32::from_le_bytes), self.member.total_out());
        self.promised = self.promised.then(Checksum { crc, length });
        self.is_in_member = false;
        // Joining passes over the CRC of an empty text.
        if short_length == length as u32 && (length > 0 || crc == 0) {
            Ok(())
        } else {
            Err(io::ErrorKind::InvalidData.into())
        }
    }
}

impl<R: BufRead> Read for UncheckedGzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty() && (self.is_in_member || !self.member.get_mut().fill_buf()?.is_empty()) {
            if !self.is_in_member {
                self.start_member()?;
            }
            match self.member.read(buffer)? {
                0 => self.end_member()?,
                read => return Ok(read),
            }
        }
        Ok(0)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::bufread::MultiGzDecoder;
    use flate2::{Compression, GzBuilder};

    use super::*;

    fn member(text: &str, level: u32) -> Vec<u8> {
        let mut packer = GzBuilder::new().filename("a.json").write(Vec::new(), Compression::new(level));
        packer.write_all(text.as_bytes()).unwrap();
        packer.finish().unwrap()
    }

    fn unpacked_and_checked(file: &[u8]) -> Option<Vec<u8>> {
        let (mut decoder, mut text) = (UncheckedGzip::new(file), Vec::new());
        decoder.read_to_end(&mut text).ok()?;
        let sums = text.chunks(7).map(|chunk| Checksum::while_reading(chunk, |_| ()).unwrap().1);
        (sums.fold(Checksum::default(), Checksum::then) == decoder.promised).then_some(text)
    }

    #[test]
    fn every_damaged_or_cut_file_is_judged_as_flate2_judges_it() {
        let whole = [member("{\"a\":1}\n", 0), member("", 6), member(&"{\"b\":2}\n".repeat(9), 6)].concat();
        assert_eq!(unpacked_and_checked(&whole).unwrap().len(), 80);
        let flipped = (0..whole.len() * 8).map(|bit| {
            let mut file = whole.clone();
            file[bit / 8] ^= 1 << (bit % 8);
            file
        });
        for file in flipped.chain((1..whole.len()).map(|length| whole[..length].to_vec())) {
            let mut text = Vec::new();
            let expected = MultiGzDecoder::new(&file[..]).read_to_end(&mut text).ok().map(|_| text);
            assert_eq!(unpacked_and_checked(&file), expected, "{file:?}");
        }
    }
}
