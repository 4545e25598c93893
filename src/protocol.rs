//! What the page and a worker say to each other.
//!
//! A message is `[bytes, blobs]`. The bytes are postcard, which has no limit on nesting. The blobs are handles:
//! sending one copies none of its content.

use hivesmith_engine::convert::Recipe;
use hivesmith_engine::folders::Bundle;
use hivesmith_engine::rows::{Answer, Question, Record};
use hivesmith_engine::{Error, Finding, Input, Part, ReadOptions, Survey};
use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

/// A task comes with a blob for each of its inputs or parts. A worker has one task at a time.
#[derive(Serialize, Deserialize)]
pub enum Task {
    /// Measure the files, and cut the large ones.
    Split {
        inputs: Vec<Input>,
        options: ReadOptions,
    },
    /// Add the parts to the worker's survey.
    Read {
        parts: Vec<Part>,
        options: ReadOptions,
    },
    /// Hand over the survey, and forget it.
    Finish,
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
    /// Pack these texts, each under its path in the folder.
    Zip {
        folder: String,
        files: Vec<(String, String)>,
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
    /// Each part, with its length.
    Parts(Vec<(Part, u64)>),
    Read,
    Survey(Box<Survey>),
    Profile(String),
    Records(Vec<Record>),
    Counts(Vec<(Question, Answer)>),
    /// Comes with the zip.
    Zipped,
    /// Comes with the converted file, and the rejects.
    Converted {
        records: u64,
        rejected: u64,
        findings: Vec<Finding>,
    },
}

pub fn encode(message: &impl Serialize, blobs: &[Blob]) -> Result<JsValue, String> {
    let bytes = postcard::to_stdvec(message).map_err(|error| error.to_string())?;
    Ok(Array::of2(&Uint8Array::from(&bytes[..]), &blobs.iter().collect::<Array>()).into())
}

pub fn decode<T: DeserializeOwned>(message: JsValue) -> Result<(T, Vec<Blob>), String> {
    let message: Array = message.unchecked_into();
    let bytes = message.get(0).unchecked_into::<Uint8Array>().to_vec();
    let blobs = message.get(1).unchecked_into::<Array>().iter().map(JsCast::unchecked_into).collect();
    Ok((postcard::from_bytes(&bytes).map_err(|error| error.to_string())?, blobs))
}
