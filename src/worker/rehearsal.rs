//! Made-up text that passes through every loop that large files keep busy.

use std::io::{self, Write};

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use hivesmith_engine::{Input, Part};
use web_sys::Blob;

use crate::browser::blob_of;
use crate::intake::ORDERS;

/// What the example lacks: runs of numbers, escapes, other scripts, and keys that change places.
const UNTIDY: &str = r#"{"a":[0.5,-1.2345678901234567,12,1e-9,3,4,5,6,7,8,9,1,2,3,4,5,6,7,8,9],"b":"\u00e9\n 東京 größer","c":"007"}
{"c":"1","b":"é"}
"#;

/// A browser compiles a function well once it has run for about so much text.
const COPIES: usize = 60;

/// JSON Lines, and one document.
#[inline(never)]
pub fn files() -> (Vec<Part>, Vec<Blob>) {
    let lines = [ORDERS, &UNTIDY.repeat(100)].concat();
    let document = format!("[{}{{}}]", lines.replace("}\n", "},\n").repeat(COPIES));
    let part = |index| Part::whole(Input { index, label: String::new(), path: None });
    (0..)
        .zip([lines.repeat(COPIES), document])
        .map(|(index, text)| (part(index), blob_of(text.as_bytes())))
        .unzip()
}

/// The small buffer brings the decoder to the end of its input often, which has code of its own.
#[inline(never)]
pub fn unpack() -> io::Result<()> {
    let text: String = (0..8000_u32).map(|number| (number * number).to_string()).collect();
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(text.as_bytes())?;
    let packed = packer.finish()?.repeat(COPIES);
    io::copy(&mut MultiGzDecoder::new(io::BufReader::with_capacity(1000, &packed[..])), &mut io::sink())
        .map(drop)
}
