//! The files that the caller hands over, and the readers that it supplies for them.

mod codec;
mod gzip;
mod parts;
mod source;
mod zstandard;

use serde::{Deserialize, Serialize};

pub(crate) use codec::read_error;
pub use codec::{Codec, Decoded, decode, decode_unchecked};
pub use gzip::Checksum;
pub use parts::{Part, late_cut, split};
pub use source::{Source, SourceReader};
pub(crate) use zstandard::Frames;

use crate::sorting::Sorting;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Its rank among the inputs, which decides the order of columns.
    pub index: u32,
    /// How messages name it.
    pub label: String,
    /// The file's name, after the chosen folder's name and any subfolders, joined by `/`.
    /// Text that came with no file, pasted or piped, has none.
    pub path: Option<String>,
}

impl Input {
    /// Puts files in the one order that the page and the CLI share, and leaves out those that the engines skip in
    /// a folder. Each file is its label, its [`Input::path`], and whatever the caller reads it by.
    pub fn arrange<T>(files: impl IntoIterator<Item = (String, Option<String>, T)>) -> Vec<(Input, T)> {
        let is_skipped = |path: &str| path.split('/').skip(1).any(is_hidden);
        let mut files: Vec<_> =
            files.into_iter().filter(|(_, path, _)| !path.as_deref().is_some_and(is_skipped)).collect();
        files
            .order_by(|(label_a, path_a, _), (label_b, path_b, _)| (path_a, label_a).cmp(&(path_b, label_b)));
        (0..)
            .zip(files)
            .map(|(index, (label, path, handle))| (Input { index, label, path }, handle))
            .collect()
    }

    pub fn file_name(&self) -> Option<&str> {
        self.path.as_deref().and_then(|path| path.rsplit('/').next())
    }

    /// The name of what the user chose: the folder, or else the file.
    pub fn chosen_name(&self) -> Option<&str> {
        self.path.as_deref().and_then(|path| path.split('/').next())
    }

    pub fn is_in_folder(&self) -> bool {
        self.path.as_deref().is_some_and(|path| path.contains('/'))
    }
}

/// Hadoop skips these files and folders, such as `_SUCCESS` and `.part-0.crc`.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with(['_', '.'])
}
