//! Avro records that are written in the order in which their JSON comes, and put right as each part ends.

use std::ops::Range;

use crate::avro::datum::{write_bytes, write_long};

pub const NULL: u8 = 0;
/// The second branch of `["null", T]`, in Avro's zigzag form.
pub const NOT_NULL: u8 = 2;

#[derive(Default)]
pub struct Draft {
    /// The record so far. The fields of an open object are in the order in which they came.
    pub out: Vec<u8>,
    /// Each field of the open objects, and where it lies in `out`.
    pub fields: Vec<(usize, Range<usize>)>,
    spare: Vec<u8>,
    pub line: u64,
    /// Whole records that have not been handed over.
    pub done: Vec<u8>,
    pub records: u64,
    pub misfit: Option<(u64, String)>,
}

impl Draft {
    pub fn put_bytes(&mut self, bytes: &[u8]) {
        self.out.push(NOT_NULL);
        write_bytes(&mut self.out, bytes);
    }

    /// Puts the fields in the schema's order, with NULL for those that did not come. Of two, the later counts.
    pub fn end_record(&mut self, start: usize, first_field: usize, field_count: usize) {
        let Draft { out, fields, spare, .. } = self;
        let own = &mut fields[first_field..];
        let mut end = out.len();
        for (_, span) in own.iter_mut().rev() {
            span.end = std::mem::replace(&mut end, span.start);
        }
        if own.iter().enumerate().all(|(place, (field, _))| place == *field) {
            out.resize(out.len() + field_count - own.len(), NULL);
        } else {
            own.sort_unstable_by_key(|(field, span)| (*field, std::cmp::Reverse(span.start)));
            spare.clear();
            let mut written = 0;
            for (field, span) in own.iter() {
                if *field >= written {
                    spare.resize(spare.len() + field - written, NULL);
                    spare.extend_from_slice(&out[span.clone()]);
                    written = field + 1;
                }
            }
            out.truncate(start);
            out.extend_from_slice(spare);
            out.resize(out.len() + field_count - written, NULL);
        }
        fields.truncate(first_field);
    }

    /// A count or a length comes before what it counts, in the one byte kept for it or in more.
    pub fn fill_in(&mut self, start: usize, number: i64) {
        let Draft { out, spare, .. } = self;
        spare.clear();
        write_long(spare, number);
        match spare[..] {
            [byte] => out[start] = byte,
            _ => drop(out.splice(start..=start, spare.iter().copied())),
        }
    }
}
