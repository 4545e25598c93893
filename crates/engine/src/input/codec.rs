//! Tells from a file's first bytes how it is packed, and unpacks it.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use flate2::bufread::MultiGzDecoder;
use serde::{Deserialize, Serialize};

use super::Input;
use crate::error::Error;

const MAGIC_BYTES: u64 = 8;
const PACKED_BUFFER_BYTES: usize = 128 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Codec {
    Plain,
    Gzip,
}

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
    (b"\x28\xb5\x2f\xfd", "packed with zstd. Unpack it, or pack it with gzip"),
    (b"BZh", "packed with bzip2. Unpack it, or pack it with gzip"),
    (b"\xfd7zXZ", "packed with xz. Unpack it, or pack it with gzip"),
    (b"\xff\xfe", "UTF-16 text, which Hive cannot read as JSON. Save it as UTF-8"),
    (b"\xfe\xff", "UTF-16 text, which Hive cannot read as JSON. Save it as UTF-8"),
];

/// Hadoop picks a codec by a file's ending alone.
const CODEC_ENDINGS: [&str; 6] = [".gz", ".bz2", ".deflate", ".snappy", ".lz4", ".zst"];

impl Codec {
    pub(crate) fn of(head: &[u8]) -> Codec {
        if head.starts_with(b"\x1f\x8b") { Codec::Gzip } else { Codec::Plain }
    }

    /// Whether an engine, going by this name, unpacks the file rightly.
    pub fn fits_name(self, file_name: &str) -> bool {
        match self {
            Codec::Plain => !CODEC_ENDINGS.iter().any(|ending| file_name.ends_with(ending)),
            Codec::Gzip => file_name.ends_with(".gz"),
        }
    }
}

/// A file's content after unpacking.
pub struct Decoded<R>(Unpacker<Chain<Cursor<Vec<u8>>, R>>);

enum Unpacker<R> {
    Plain(R),
    Gzip(Box<MultiGzDecoder<BufReader<R>>>),
}

pub fn decode<R: Read>(input: &Input, mut file: R) -> Result<Decoded<R>, Error> {
    let mut head = Vec::new();
    (&mut file).take(MAGIC_BYTES).read_to_end(&mut head).map_err(|error| read_error(&input.label, &error))?;
    if let Some((_, what)) = OTHER_FORMATS.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Err(Error::in_file(&input.label, format!("this is {what}")));
    }
    let codec = Codec::of(&head);
    let file = Cursor::new(head).chain(file);
    Ok(Decoded(match codec {
        Codec::Plain => Unpacker::Plain(file),
        Codec::Gzip => {
            Unpacker::Gzip(Box::new(MultiGzDecoder::new(BufReader::with_capacity(PACKED_BUFFER_BYTES, file))))
        }
    }))
}

impl<R> Decoded<R> {
    pub fn codec(&self) -> Codec {
        match self.0 {
            Unpacker::Plain(_) => Codec::Plain,
            Unpacker::Gzip(_) => Codec::Gzip,
        }
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            Unpacker::Plain(file) => file.read(buffer),
            Unpacker::Gzip(decoder) => decoder.read(buffer).map_err(|error| {
                let cause = match error.kind() {
                    io::ErrorKind::UnexpectedEof => "the gzip stream is cut off".to_owned(),
                    _ if decoder.get_mut().fill_buf().is_err() => error.to_string(),
                    _ => format!("the gzip stream is damaged ({error})"),
                };
                io::Error::new(error.kind(), cause)
            }),
        }
    }
}

pub(crate) fn read_error(label: &str, error: &io::Error) -> Error {
    Error::in_file(label, format!("cannot be read: {error}"))
}
