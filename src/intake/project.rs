//! Project files among the things that the user chose.

use hivesmith_engine::project::is_project;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::Chosen;
use crate::browser::describe;

const HEAD_BYTES: i32 = 256;
/// Each look is a round trip to the disk, so only a handful of files is searched.
const MOST_FILES: usize = 32;
const MOST_PROJECT_BYTES: f64 = 32e6;

pub async fn take_project(chosen: &mut Vec<Chosen>) -> Option<Chosen> {
    let is_loose = |file: &Chosen| file.path.as_deref().is_none_or(|path| !path.contains('/'));
    let loose: Vec<usize> =
        (0..chosen.len()).filter(|&index| is_loose(&chosen[index])).take(MOST_FILES).collect();
    for index in loose {
        // The workers can start on a large file before the page draws, if nothing is awaited.
        if chosen[index].content.size() > MOST_PROJECT_BYTES {
            continue;
        }
        let head = chosen[index].content.slice_with_i32_and_i32(0, HEAD_BYTES).ok()?;
        if text(&head).await.is_ok_and(|head| is_project(head.as_bytes())) {
            return Some(chosen.remove(index));
        }
    }
    None
}

impl Chosen {
    pub async fn project_text(&self) -> Result<String, String> {
        if self.content.size() > MOST_PROJECT_BYTES {
            return Err(format!("{}: this is far too large to be a project file", self.label()));
        }
        text(&self.content).await.map_err(|cause| format!("{}: cannot be read: {cause}", self.label()))
    }
}

async fn text(blob: &Blob) -> Result<String, String> {
    Ok(JsFuture::from(blob.text()).await.map_err(|thrown| describe(&thrown))?.as_string().unwrap_or_default())
}
