use std::io::Read;

use anyhow::Result;
use flate2::read::MultiGzDecoder;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use crate::Json;

/// The records of a JSON file, gzipped or not: each object or array at its top level. A line that
/// is not one is passed over, and a file that is one array is its elements.
pub fn read_records(file: &[u8]) -> Result<Vec<Json>> {
    let mut text = String::new();
    match file {
        [0x1f, 0x8b, ..] => MultiGzDecoder::new(file).read_to_string(&mut text)?,
        mut plain => plain.read_to_string(&mut text)?,
    };

    let mut records = Vec::new();
    let mut rest = text.trim_start_matches('\u{feff}').trim_ascii_start();
    while !rest.is_empty() {
        let mut values = Deserializer::from_str(rest).into_iter::<&RawValue>();
        rest = match values.next() {
            Some(Ok(raw)) if rest.starts_with(['{', '[']) => {
                records.push(Json::from_raw(raw)?);
                &rest[values.byte_offset()..]
            }
            _ => rest.split_once('\n').map_or("", |(_, later_lines)| later_lines),
        }
        .trim_ascii_start();
    }
    Ok(match records.as_mut_slice() {
        [Json::Array(elements)] => std::mem::take(elements),
        _ => records,
    })
}

#[cfg(test)]
mod tests {
    use super::read_records;

    fn read(text: &str) -> Vec<String> {
        read_records(text.as_bytes()).unwrap().iter().map(ToString::to_string).collect()
    }

    #[test]
    fn lines_that_are_no_record_are_passed_over() {
        assert_eq!(
            read("\u{feff}{\"a\":1.10}{}\r\n\n# note\n{\"cut\":\n7\n[2]"),
            [r#"{"a":1.10}"#, "{}", "[2]"]
        );
    }

    #[test]
    fn a_lone_array_is_its_elements() {
        assert_eq!(read("[\n{\"a\": 1},\n{}\n]"), [r#"{"a":1}"#, "{}"]);
    }
}
