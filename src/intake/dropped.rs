//! Lists the files and folders of a drop.

use futures::FutureExt;
use futures::future::{self, LocalBoxFuture, try_join_all};
use hivesmith_engine::input::is_hidden;
use js_sys::{Array, Function, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use super::Chosen;
use crate::browser::describe;

/// Chosen files, once the browser has listed them.
pub type Listing = LocalBoxFuture<'static, Result<Vec<Chosen>, String>>;

/// Must be called during the event, since the browser empties the transfer after it. `None` if it has no file.
pub fn dropped(transfer: &DataTransfer) -> Option<Listing> {
    let items = transfer.items();
    let listings: Vec<Listing> = (0..items.length())
        .filter_map(|index| {
            let item = items.get(index)?;
            match item.webkit_get_as_entry().ok().flatten() {
                Some(entry) if entry.is_directory() => Some(list(entry.name(), entry)),
                _ => {
                    let file = item.get_as_file().ok()??;
                    Some(future::ok(vec![Chosen::file(file.name(), file)]).boxed_local())
                }
            }
        })
        .collect();
    (!listings.is_empty()).then(|| joined(listings).boxed_local())
}

fn list(path: String, entry: FileSystemEntry) -> Listing {
    async move {
        let unreadable = |thrown: JsValue| format!("{path}: cannot be read: {}", describe(&thrown));
        if entry.is_file() {
            let entry: FileSystemFileEntry = entry.unchecked_into();
            let file = called_back(|done, failed| {
                entry.file_with_callback_and_callback(done, failed);
                Ok(())
            });
            return Ok(vec![Chosen::file(path.clone(), file.await.map_err(unreadable)?.unchecked_into())]);
        }
        let children = children(entry.unchecked_ref()).await.map_err(unreadable)?;
        let shown = children.into_iter().filter(|child| !is_hidden(&child.name()));
        joined(shown.map(|child| list(format!("{path}/{}", child.name()), child)).collect()).await
    }
    .boxed_local()
}

async fn children(folder: &FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let reader = folder.create_reader();
    let mut children = Vec::new();
    // A reader gives a hundred or so at a time, and none at the end.
    loop {
        let more = called_back(|done, failed| reader.read_entries_with_callback_and_callback(done, failed));
        let more: Array = more.await?.unchecked_into();
        if more.length() == 0 {
            return Ok(children);
        }
        children.extend(more.iter().map(JsCast::unchecked_into::<FileSystemEntry>));
    }
}

async fn joined(listings: Vec<Listing>) -> Result<Vec<Chosen>, String> {
    Ok(try_join_all(listings).await?.into_iter().flatten().collect())
}

fn called_back(call: impl Fn(&Function, &Function) -> Result<(), JsValue>) -> JsFuture {
    JsFuture::from(Promise::new(&mut |done, failed| {
        if let Err(thrown) = call(&done, &failed) {
            failed.call1(&JsValue::NULL, &thrown).ok();
        }
    }))
}
