//! Avro's binary form of values. Only `value` builds a tree, so elsewhere a record costs no more than its bytes.

mod json;
mod probe;
mod text;
mod transcode;
mod value;

pub use json::write_json;
pub use probe::{Digits, Probe, Sightings};
pub use transcode::Transcoder;
pub use value::{RowWriter, read_row, read_value};

use super::schema::{AvroSchema, Id, Kind};
use crate::limits::{MAX_AVRO_VALUE_DEPTH, MAX_AVRO_VALUES_PER_BYTE};

/// The error says in words what is wrong with the record.
pub type Decoded<T> = Result<T, String>;

const CUT_OFF: &str = "it runs past the end of its block";

/// Reads the values of one block.
pub struct Decoder<'a> {
    rest: &'a [u8],
    /// Nulls and empty records take no bytes, so the bytes alone do not bound the work.
    values_left: usize,
    depth: usize,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Decoder<'a> {
        Decoder {
            rest: bytes,
            values_left: (bytes.len() + 1024).saturating_mul(MAX_AVRO_VALUES_PER_BYTE),
            depth: 0,
        }
    }

    pub fn left(&self) -> usize {
        self.rest.len()
    }

    pub fn long(&mut self) -> Decoded<i64> {
        let mut bits = 0_u64;
        for (index, byte) in self.rest.iter().take(10).enumerate() {
            bits |= u64::from(byte & 0x7f) << (7 * index);
            if byte & 0x80 == 0 {
                self.rest = &self.rest[index + 1..];
                return Ok((bits >> 1) as i64 ^ -((bits & 1) as i64));
            }
        }
        Err(if self.rest.len() < 10 { CUT_OFF } else { "a number is longer than 64 bits" }.to_owned())
    }

    pub fn take(&mut self, length: usize) -> Decoded<&'a [u8]> {
        Ok(self.rest.split_off(..length).ok_or(CUT_OFF)?)
    }

    pub fn array<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        Ok(*self.take(N)?.first_chunk().ok_or(CUT_OFF)?)
    }

    pub fn bytes(&mut self) -> Decoded<&'a [u8]> {
        let length = usize::try_from(self.long()?).or(Err("a length is negative or too large"))?;
        self.take(length)
    }

    /// The content of a string, bytes or a fixed.
    pub fn content(&mut self, kind: &Kind) -> Decoded<&'a [u8]> {
        match kind {
            Kind::Fixed(size) => self.take(*size),
            _ => self.bytes(),
        }
    }

    /// A union's branch or an enum's symbol.
    pub fn one_of<'b, T>(&mut self, choices: &'b [T]) -> Decoded<&'b T> {
        let index = self.long()?;
        let choice = usize::try_from(index).ok().and_then(|index| choices.get(index));
        choice.ok_or_else(|| format!("it holds branch or symbol number {index}, which its schema lacks"))
    }

    /// Calls `item` for each item of an array, or each entry of a map.
    pub fn items(&mut self, mut item: impl FnMut(&mut Self) -> Decoded<()>) -> Decoded<()> {
        loop {
            let count = self.long()?;
            match count {
                0 => return Ok(()),
                // The size in bytes follows a negative count.
                ..0 => drop(self.long()?),
                _ => {}
            }
            (0..count.unsigned_abs()).try_for_each(|_| item(self))?;
        }
    }

    /// Every value is read inside this, which bounds the depth and the work.
    pub fn value<T>(&mut self, read: impl FnOnce(&mut Self) -> Decoded<T>) -> Decoded<T> {
        if self.depth == MAX_AVRO_VALUE_DEPTH {
            return Err(format!("it is nested more than {MAX_AVRO_VALUE_DEPTH} deep"));
        }
        self.values_left = self.values_left.checked_sub(1).ok_or_else(|| {
            format!("its block claims more than {MAX_AVRO_VALUES_PER_BYTE} values for each of its bytes")
        })?;
        self.depth += 1;
        let value = read(self)?;
        self.depth -= 1;
        Ok(value)
    }

    pub fn skip(&mut self, schema: &AvroSchema, id: Id) -> Decoded<()> {
        self.value(|input| match &schema[id].kind {
            Kind::Null => Ok(()),
            Kind::Boolean => input.take(1).map(drop),
            Kind::Float => input.take(4).map(drop),
            Kind::Double => input.take(8).map(drop),
            Kind::Int | Kind::Long | Kind::Enum(_) => input.long().map(drop),
            kind @ (Kind::Bytes | Kind::String | Kind::Fixed(_)) => input.content(kind).map(drop),
            Kind::Array(items) => input.items(|input| input.skip(schema, *items)),
            Kind::Map(values) => input.items(|input| input.bytes().and_then(|_| input.skip(schema, *values))),
            Kind::Union(branches) => input.one_of(branches).and_then(|branch| input.skip(schema, *branch)),
            Kind::Record(fields) => fields.iter().try_for_each(|field| input.skip(schema, field.type_id)),
        })
    }
}

pub fn write_long(out: &mut Vec<u8>, number: i64) {
    let mut bits = ((number << 1) ^ (number >> 63)) as u64;
    while bits >= 0x80 {
        out.push(bits as u8 | 0x80);
        bits >>= 7;
    }
    out.push(bits as u8);
}

pub fn write_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    write_long(out, bytes.len() as i64);
    out.extend_from_slice(bytes);
}

/// Names and symbols are written out for every value, so a record can grow far beyond its block.
fn check_size(out: &[u8]) -> Decoded<()> {
    const MOST: usize = 4 * crate::limits::MAX_AVRO_BLOCK_BYTES;
    if out.len() > MOST { Err(format!("it would be larger than {} MB", MOST >> 20)) } else { Ok(()) }
}
