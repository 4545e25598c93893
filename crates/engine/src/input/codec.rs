//! Tells from a file's first bytes how it is packed, and unpacks it.

use std::io::{self, BufReader, Chain, Cursor, Read};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use serde::{Deserialize, Serialize};

use super::gzip::{Checksum, UncheckedGzip};
use super::{Frames, Input};
use crate::error::Error;

const MAGIC_BYTES: u64 = 8;
const PACKED_BUFFER_BYTES: usize = 128 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Codec {
    Plain,
    Gzip,
    Bzip2,
    Zstd,
}

const UTF_16: &str = "UTF-16 text, which Hive cannot read as JSON. Save it as UTF-8";

/// Files that are often dropped by mistake, with what to do about each.
const OTHER_FORMATS: &[(&[u8], &str)] = &[
    (
        b"PAR1",
        "a Parquet file, which carries its own schema. Give the JSON or Avro files that it was made from",
    ),
    (
        b"ORC\0",
        "an ORC file, which carries its own schema. Give the JSON or Avro files that it was made from",
    ),
    (b"PK\x03\x04", "a zip archive, which Hive cannot read. Unpack it and give the files inside"),
    (b"\xfd7zXZ", "packed with xz. Unpack it, or pack it with gzip"),
    (b"\xff\xfe", UTF_16),
    (b"\xfe\xff", UTF_16),
];

/// Hadoop picks a codec by a file's ending alone.
const CODEC_ENDINGS: [&str; 6] = [".gz", ".bz2", ".deflate", ".snappy", ".lz4", ".zst"];

impl Codec {
    pub(crate) fn of(head: &[u8]) -> Codec {
        match head {
            [0x1f, 0x8b, ..] => Codec::Gzip,
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Codec::Bzip2,
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Codec::Zstd,
            _ => Codec::Plain,
        }
    }

    /// Its name, and the ending by which an engine knows it.
    pub(crate) fn name_and_ending(self) -> (&'static str, &'static str) {
        match self {
            Codec::Plain => ("plain", ""),
            Codec::Gzip => ("gzip", ".gz"),
            Codec::Bzip2 => ("bzip2", ".bz2"),
            Codec::Zstd => ("zstd", ".zst"),
        }
    }

    /// Whether an engine, going by this name, unpacks the file rightly.
    pub fn fits_name(self, file_name: &str) -> bool {
        match self {
            Codec::Plain => !CODEC_ENDINGS.iter().any(|ending| file_name.ends_with(ending)),
            _ => file_name.ends_with(self.name_and_ending().1),
        }
    }
}

/// A file's content after unpacking.
pub struct Decoded<R>(Unpacker<Rejoined<R>>);

/// A file, with the bytes that told its codec put back.
type Rejoined<R> = Chain<Cursor<Vec<u8>>, R>;

enum Unpacker<R> {
    Plain(R),
    Gzip(Box<MultiGzDecoder<BufReader<R>>>),
    UncheckedGzip(Box<UncheckedGzip<BufReader<R>>>),
    Bzip2(Box<MultiBzDecoder<BufReader<R>>>),
    Zstd(Box<Frames<BufReader<R>>>),
}

pub fn decode<R: Read>(input: &Input, file: R) -> Result<Decoded<R>, Error> {
    decode_with(input, file, |packed| Unpacker::Gzip(Box::new(MultiGzDecoder::new(packed))))
}

/// The caller must hold the whole text to [`Decoded::promised`].
pub fn decode_unchecked<R: Read>(input: &Input, file: R) -> Result<Decoded<R>, Error> {
    decode_with(input, file, |packed| Unpacker::UncheckedGzip(Box::new(UncheckedGzip::new(packed))))
}

fn decode_with<R: Read>(
    input: &Input,
    mut file: R,
    gzip: fn(BufReader<Rejoined<R>>) -> Unpacker<Rejoined<R>>,
) -> Result<Decoded<R>, Error> {
    let mut head = Vec::new();
    (&mut file).take(MAGIC_BYTES).read_to_end(&mut head).map_err(|error| read_error(&input.label, &error))?;
    if let Some((_, what)) = OTHER_FORMATS.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Err(Error::in_file(&input.label, format!("this is {what}")));
    }
    if matches!(head[..], [b'{' | b'[', 0, _, 0, ..] | [0, b'{' | b'[', 0, ..]) {
        return Err(Error::in_file(&input.label, format!("this is {UTF_16}")));
    }
    let codec = Codec::of(&head);
    let file = Cursor::new(head).chain(file);
    let buffered = |file| BufReader::with_capacity(PACKED_BUFFER_BYTES, file);
    Ok(Decoded(match codec {
        Codec::Plain => Unpacker::Plain(file),
        Codec::Gzip => gzip(buffered(file)),
        Codec::Bzip2 => Unpacker::Bzip2(Box::new(MultiBzDecoder::new(buffered(file)))),
        Codec::Zstd => Unpacker::Zstd(Box::new(Frames::new(buffered(file)))),
    }))
}

impl<R> Decoded<R> {
    pub fn codec(&self) -> Codec {
        match self.0 {
            Unpacker::Plain(_) => Codec::Plain,
            Unpacker::Gzip(_) | Unpacker::UncheckedGzip(_) => Codec::Gzip,
            Unpacker::Bzip2(_) => Codec::Bzip2,
            Unpacker::Zstd(_) => Codec::Zstd,
        }
    }

    /// Once all is read, the checksum that the text must have, if that was left to the caller.
    pub fn promised(&self) -> Option<Checksum> {
        if let Unpacker::UncheckedGzip(decoder) = &self.0 { Some(decoder.promised) } else { None }
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = match &mut self.0 {
            Unpacker::Plain(file) => return file.read(buffer),
            Unpacker::Gzip(decoder) => decoder.read(buffer),
            Unpacker::UncheckedGzip(decoder) => decoder.read(buffer),
            Unpacker::Bzip2(decoder) => decoder.read(buffer),
            Unpacker::Zstd(decoder) => decoder.read(buffer),
        };
        read.map_err(|error| {
            let (name, _) = self.codec().name_and_ending();
            let cause = match error.kind() {
                io::ErrorKind::UnexpectedEof => format!("the {name} stream is cut off"),
                _ => format!("the {name} stream is damaged, or could not be fetched ({error})"),
            };
            io::Error::new(error.kind(), cause)
        })
    }
}

pub(crate) fn read_error(label: &str, error: &io::Error) -> Error {
    Error::in_file(label, format!("cannot be read: {error}"))
}
