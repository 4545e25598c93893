//! Made-up text that passes through every loop that large files keep busy.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use hivesmith_engine::{Input, Part};
use web_sys::Blob;

use crate::browser::blob_of;
use crate::intake::ORDERS;

/// What the example lacks: runs of numbers, escapes, other scripts, and keys that change places.
const UNTIDY: &str = r#"{"a":[0.5,-1.2345678901234567,12,1e-9,3,4,5,6],"b":"\u00e9\n 東京 größer","c":"007"}
{"c":"1","b":"é"}
"#;

/// A browser compiles a function well once it has run for about so much text.
const COPIES: usize = 60;

/// JSON Lines, the same packed, and one document.
#[inline(never)]
pub fn files() -> io::Result<(Vec<Part>, Vec<Blob>)> {
    let lines = [ORDERS, &UNTIDY.repeat(100)].concat();
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(lines.as_bytes())?;
    let document = format!("[{}{{}}]", lines.replace("}\n", "},\n").repeat(COPIES));
    let contents =
        [lines.repeat(COPIES).into_bytes(), packer.finish()?.repeat(COPIES), document.into_bytes()];
    let part = |index| Part::whole(Input { index, label: String::new(), path: None });
    Ok((0..).zip(contents).map(|(index, content)| (part(index), blob_of(&content))).unzip())
}
