//! Small made-up inputs, each of which shows one thing that Hivesmith does.

use super::Chosen;
use crate::browser::blob_of;

pub struct Example {
    pub title: &'static str,
    pub summary: &'static str,
    /// Each is a path and a content.
    files: &'static [(&'static str, &'static [u8])],
}

macro_rules! example {
    ($($path:literal)+, $title:literal, $summary:literal) => {
        Example {
            title: $title,
            summary: $summary,
            files: &[$(($path, include_bytes!(concat!("../../examples/", $path)))),+],
        }
    };
}

pub const ORDERS: &str = include_str!("../../examples/orders.jsonl");

pub const EXAMPLES: &[Example] = &[
    example!("orders.jsonl", "Shop orders", "Nested objects, arrays, timestamps and a key that comes late"),
    example!(
        "telemetry.jsonl",
        "Untidy telemetry",
        "Mixed kinds, awkward keys, keys that are data, a cut-off line"
    ),
    example!("stations.json", "API response", "One indented document, with its records under a key"),
    example!(
        "sales/full/part-0.avro"
        "sales/incremental/20-01-2020/part-0.avro"
        "sales/incremental/21-01-2020/part-0.avro",
        "Avro that drifted",
        "Full and incremental loads, with three versions of a schema"
    ),
];

impl Example {
    pub fn chosen(&self) -> Vec<Chosen> {
        self.files
            .iter()
            .map(|(path, content)| Chosen { path: Some((*path).to_owned()), content: blob_of(content) })
            .collect()
    }
}
