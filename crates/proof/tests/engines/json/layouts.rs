//! The ways in which the same records can lie in a file.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

/// The name and content of a file that holds `records`. Seeds take the layouts in turn.
pub fn lay_out(records: &[String], seed: u64) -> (&'static str, Vec<u8>) {
    let lines = |records: &[String]| records.join("\n") + "\n";
    let (front, back) = records.split_at(records.len() / 2);
    let text = match seed % 13 {
        1 => format!("\u{feff}{}", records.join("\r\n")),
        3 => return ("part.json.gz", [gzip(&lines(front)), gzip(&lines(back))].concat()),
        4 => format!("\n{} \t\n\n{}", lines(front), lines(back)),
        5 => format!("[\n  {}\n]\n", records.join(",\n  ")),
        7 => format!("{}# a comment\n{{\"cut\":\"off\n{}{{\"cut\":[1,", lines(front), lines(back)),
        8 => format!("{}\n{}", front.concat(), back.join(" ")),
        9 => records.iter().map(|record| spread(record, "\n  ") + "\n").collect(),
        10 => records.iter().map(|record| format!(" {} \n", spread(record, " "))).collect(),
        11 => return ("part.json.gz", gzip(&format!("[{}]", records.join(",")))),
        12 => return ("gzip-in-disguise.json", gzip(&lines(records))),
        _ => lines(records),
    };
    ("part.json", text.into_bytes())
}

/// Puts `gap` on both sides of each `,` and `:` that is outside a string.
fn spread(record: &str, gap: &str) -> String {
    let (mut in_string, mut is_escaped) = (false, false);
    let pieces = record.chars().map(|letter| {
        in_string ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        if !in_string && matches!(letter, ',' | ':') {
            format!("{gap}{letter}{gap}")
        } else {
            letter.to_string()
        }
    });
    pieces.collect()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
}
