//! The standard codecs of blocks, all in pure Rust so that they run in the browser.

use std::io::{self, Read};

use crate::avro::datum::Decoded;
use crate::choice::{Choice, choice};
use crate::limits::MAX_AVRO_BLOCK_BYTES;

choice! {
    BlockCodec {
        Null = ("null", "no codec"),
        Deflate = ("deflate", "deflate"),
        Snappy = ("snappy", "snappy"),
        Bzip2 = ("bzip2", "bzip2"),
        Xz = ("xz", "xz"),
        Zstandard = ("zstandard", "zstandard"),
    }
}

/// Room for the dictionary of xz's strongest preset.
const XZ_MEMORY_KILOBYTES: u32 = 80 << 10;

impl BlockCodec {
    pub(super) fn named(name: &[u8]) -> Decoded<BlockCodec> {
        let name = String::from_utf8_lossy(name);
        BlockCodec::from_name(&name)
            .ok_or_else(|| format!("the codec {name:.40} is not one of Avro's standard codecs"))
    }

    pub(super) fn unpack(self, packed: &[u8], out: &mut Vec<u8>) -> Decoded<()> {
        out.clear();
        // A few bytes can stand for gigabytes, so unpacking stops at the limit.
        let mut drain = |reader: &mut dyn Read| reader.take(MAX_AVRO_BLOCK_BYTES as u64 + 1).read_to_end(out);
        let outcome = match self {
            BlockCodec::Null => drain(&mut &*packed),
            BlockCodec::Deflate => drain(&mut flate2::bufread::DeflateDecoder::new(packed)),
            BlockCodec::Bzip2 => drain(&mut bzip2::bufread::BzDecoder::new(packed)),
            BlockCodec::Xz => {
                drain(&mut lzma_rust2::XzReader::new_mem_limit(packed, true, XZ_MEMORY_KILOBYTES))
            }
            BlockCodec::Zstandard => drain(&mut crate::input::Frames::new(packed)),
            BlockCodec::Snappy
                if snap::raw::decompress_len(packed).is_ok_and(|n| n > MAX_AVRO_BLOCK_BYTES) =>
            {
                return Err(too_large());
            }
            BlockCodec::Snappy => snappy(packed, out),
        };
        outcome.map_err(|error| format!("its {} data is damaged ({error})", self.name()))?;
        if out.len() > MAX_AVRO_BLOCK_BYTES { Err(too_large()) } else { Ok(()) }
    }
}

fn snappy(packed: &[u8], out: &mut Vec<u8>) -> io::Result<usize> {
    let (packed, checksum) = packed.split_last_chunk().ok_or(io::ErrorKind::UnexpectedEof)?;
    *out = snap::raw::Decoder::new().decompress_vec(packed)?;
    match crc32fast::hash(out) == u32::from_be_bytes(*checksum) {
        true => Ok(out.len()),
        false => Err(io::Error::other("the checksum differs")),
    }
}

pub(super) fn too_large() -> String {
    format!("it holds more than the limit of {} MB", MAX_AVRO_BLOCK_BYTES >> 20)
}
