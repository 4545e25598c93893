//! Cuts a large file into parts that separate threads or workers can scan.

use serde::{Deserialize, Serialize};

use super::{Codec, Input, Source, SourceReader, read_error};
use crate::avro::container::{Feed, Supply};
use crate::error::Error;
use crate::import::is_ddl;
use crate::profile::stored;
use crate::scan::next_value_start;
use crate::settings::{InputKind, ReadOptions};

/// How far to look for the start of a record: a short look first, which nearly always finds one.
const LOOK_BYTES: [u64; 2] = [32 << 10, 1 << 20];

/// A whole file, or a stretch of one that starts and ends between records.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub input: Input,
    pub start: u64,
    /// The last part has none.
    pub end: Option<u64>,
}

impl Part {
    pub fn whole(input: Input) -> Part {
        Part { input, start: 0, end: None }
    }
}

/// Parts of about `part_bytes` each, in order. Only plain JSON with many top-level values can be cut.
pub fn split(
    input: &Input,
    source: &dyn Source,
    options: &ReadOptions,
    part_bytes: u64,
) -> Result<Vec<Part>, Error> {
    let read = |start: u64, length: u64| {
        let bytes = SourceReader::new(source, start, Some(start + length)).read_all();
        bytes.map_err(|error| read_error(&input.label, &error))
    };
    let cut_after = |offset: u64| -> Result<Option<u64>, Error> {
        for length in LOOK_BYTES {
            if let Some(at) = next_value_start(&read(offset, length)?) {
                return Ok(Some(offset + at as u64));
            }
        }
        Ok(None)
    };
    let mut parts = Vec::new();
    let mut start = 0;
    let may_be_json = matches!(options.kind, None | Some(InputKind::Json));
    if source.size() > part_bytes
        && may_be_json
        && is_plain_data(input, &read(0, LOOK_BYTES[0])?)?
        && cut_after(0)?.is_some()
    {
        let mut offset = part_bytes;
        while offset < source.size() {
            if let Some(cut) = cut_after(offset)? {
                parts.push(Part { input: input.clone(), start, end: Some(cut) });
                (start, offset) = (cut, cut);
            }
            offset += part_bytes;
        }
    }
    parts.push(Part { input: input.clone(), start, end: None });
    Ok(parts)
}

/// A place to cut near the end of `text`, which is the start of a file or of a part. This serves a caller that gets
/// the bytes in order and cannot look ahead.
#[inline(never)]
pub fn late_cut(input: &Input, text: &dyn Source, options: &ReadOptions) -> Option<u64> {
    LOOK_BYTES.into_iter().find_map(|tail| {
        let from = text.size().checked_sub(tail).filter(|from| *from > 0)?;
        split(input, text, options, from).ok()?.first()?.end
    })
}

fn is_plain_data(input: &Input, head: &[u8]) -> Result<bool, Error> {
    let is_text =
        Codec::of(head) == Codec::Plain && !head.starts_with(b"Obj\x01") && !stored::is_profile(head);
    Ok(is_text && !is_ddl(input, &mut Feed::new(Supply::Ranged(&head), &mut Vec::new()))?)
}
