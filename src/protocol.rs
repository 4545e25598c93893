//! What the page and a worker say to each other.
//!
//! A message is `[bytes, blobs, buffer]`. The bytes are postcard, which has no limit on nesting. The blobs are
//! handles, and the buffer moves, so sending copies neither. A buffer that comes with a task goes back with its end.

use hivesmith_engine::convert::Recipe;
use hivesmith_engine::folders::Bundle;
use hivesmith_engine::input::{Checksum, Codec};
use hivesmith_engine::rows::{Answer, Question, Record};
use hivesmith_engine::{Error, Finding, Input, Part, ReadOptions, Survey};
use js_sys::{Array, ArrayBuffer, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

/// The parts of one task fit in a worker's buffer together, unless there is only one.
pub const BATCH_BYTES: u32 = 4 << 20;

/// A task comes with a blob for each of its inputs or parts. A worker runs one task at a time.
#[derive(Serialize, Deserialize)]
pub enum Task {
    Split {
        input: Input,
        options: ReadOptions,
        part_bytes: u64,
    },
    /// Add the parts to the worker's survey.
    Read {
        parts: Vec<Part>,
        options: ReadOptions,
    },
    /// Unpack the next stretch of a file into the buffer. The first such task comes with the file.
    Unpack {
        input: Input,
        options: ReadOptions,
    },
    /// Add the stretch in the buffer to the worker's survey.
    Scan {
        stretch: Stretch,
        options: ReadOptions,
    },
    /// Hand over the survey, and forget it.
    Finish,
    /// Survey made-up files, and hand that over.
    Rehearse,
    /// Comes with the rows.
    ProfileRows(hivesmith_engine::cluster::Task),
    Preview {
        inputs: Vec<Input>,
        options: ReadOptions,
    },
    Count {
        inputs: Vec<Input>,
        questions: Vec<Question>,
        options: ReadOptions,
    },
    Convert {
        inputs: Vec<Input>,
        recipe: Box<Recipe>,
        bundle: Bundle,
        keeps_rejects: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// Sent once. A task sent before it would be lost.
    Ready,
    News(News),
    Done(Result<Outcome, Error>),
}

/// Sent while a task runs.
#[derive(Serialize, Deserialize)]
pub enum News {
    /// So many more bytes of input were read.
    Advanced(u64),
    /// All that this worker has learnt so far.
    Snapshot(Box<Survey>),
}

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Parts(Vec<Part>),
    Read,
    /// `None` if the file must be read in one piece.
    Stretch(Option<Stretch>),
    /// The checksum of the stretch, if one was promised.
    Scanned(Option<Checksum>),
    Survey(Box<Survey>),
    Profile(String),
    Records(Vec<Record>),
    Counts(Vec<(Question, Answer)>),
    /// Comes with the converted file, and the rejects.
    Converted {
        records: u64,
        rejected: u64,
        findings: Vec<Finding>,
    },
}

/// Unpacked text that starts and ends between records.
#[derive(Serialize, Deserialize)]
pub struct Stretch {
    /// With offsets in the unpacked file.
    pub part: Part,
    pub length: u32,
    pub codec: Codec,
    pub packed_bytes: u64,
    /// Where the scanners must check the text. That of the last stretch is for the whole file.
    pub promised: Option<Checksum>,
}

#[derive(Default)]
pub struct Attached {
    pub blobs: Vec<Blob>,
    pub buffer: Option<ArrayBuffer>,
}

/// Gives the message, and the list of what moves with it.
#[inline(never)]
pub fn encode(message: &impl Serialize, attached: Attached) -> Result<(JsValue, Array), String> {
    let bytes = postcard::to_stdvec(message).map_err(|error| error.to_string())?;
    let (blobs, moved) = (Array::from_iter(attached.blobs), Array::from_iter(attached.buffer));
    Ok((Array::of3(&Uint8Array::from(&bytes[..]), &blobs, &moved.get(0)).into(), moved))
}

#[inline(never)]
pub fn decode<T: DeserializeOwned>(message: JsValue) -> Result<(T, Attached), String> {
    let message: Array = message.unchecked_into();
    let bytes = message.get(0).unchecked_into::<Uint8Array>().to_vec();
    let blobs = message.get(1).unchecked_into::<Array>().iter().map(JsCast::unchecked_into).collect();
    let attached = Attached { blobs, buffer: message.get(2).dyn_into().ok() };
    Ok((postcard::from_bytes(&bytes).map_err(|error| error.to_string())?, attached))
}
