//! Small made-up inputs, each of which shows one thing that Hivesmith does.

use super::Chosen;
use crate::browser::blob_of;

pub struct Example {
    pub title: &'static str,
    pub summary: &'static str,
    file_name: &'static str,
    content: &'static [u8],
}

macro_rules! example {
    ($file_name:literal, $title:literal, $summary:literal) => {
        Example {
            title: $title,
            summary: $summary,
            file_name: $file_name,
            content: include_bytes!(concat!("../../examples/", $file_name)),
        }
    };
}

pub const EXAMPLES: &[Example] = &[
    example!("orders.jsonl", "Shop orders", "Nested objects, arrays, timestamps and a key that comes late"),
    example!(
        "telemetry.jsonl",
        "Untidy telemetry",
        "Mixed kinds, awkward keys, keys that are data, a cut-off line"
    ),
    example!("stations.json", "API response", "One indented document, with its records under a key"),
];

impl Example {
    pub fn chosen(&self) -> Chosen {
        Chosen { path: Some(self.file_name.to_owned()), content: blob_of(self.content) }
    }
}
