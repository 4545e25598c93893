//! The ways in which data reaches the page: picked, dropped, pasted or from an example.

mod dropped;
mod examples;
mod project;

use hivesmith_engine::Input;
use web_sys::{Blob, File, FileList};

pub use dropped::{Listing, dropped};
pub use examples::{EXAMPLES, Example, ORDERS};
pub use project::take_project;

use crate::browser::blob_of;

/// Something that the user chose.
#[derive(Clone)]
pub struct Chosen {
    /// As [`Input::path`] has it.
    path: Option<String>,
    content: Blob,
}

/// A chosen thing in its place among the others, which is its [`Input::index`].
#[derive(Clone)]
pub struct Source {
    pub input: Input,
    pub content: Blob,
}

impl Chosen {
    pub fn text(text: &str) -> Chosen {
        Chosen { path: None, content: blob_of(text.as_bytes()) }
    }

    pub fn named(path: String, text: &str) -> Chosen {
        Chosen { path: Some(path), ..Chosen::text(text) }
    }

    pub fn label(&self) -> String {
        self.path.clone().unwrap_or_else(|| "pasted text".to_owned())
    }

    fn file(path: String, file: File) -> Chosen {
        Chosen { path: Some(path), content: file.into() }
    }
}

impl From<&Source> for Chosen {
    fn from(source: &Source) -> Chosen {
        Chosen { path: source.input.path.clone(), content: source.content.clone() }
    }
}

/// The files of a file input. Those of a picked folder know their path below it.
pub fn picked(files: &FileList) -> Vec<Chosen> {
    let chosen = |file: File| {
        let path =
            js_sys::Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        Chosen::file(path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file)
    };
    (0..files.length()).filter_map(|index| files.get(index)).map(chosen).collect()
}

pub fn arrange(chosen: Vec<Chosen>) -> Vec<Source> {
    let labelled = chosen.into_iter().map(|file| (file.label(), file.path, file.content));
    Input::arrange(labelled).into_iter().map(|(input, content)| Source { input, content }).collect()
}
