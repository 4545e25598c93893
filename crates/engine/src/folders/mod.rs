//! How the files lie below `LOCATION`, and the partitions or settings that make a table read them all.

mod bundle;
mod dates;
mod keyed;
mod keys;
mod layout;
mod listing;
mod partitions;
mod register;
mod report;
mod tree;
mod uri;

use serde::{Deserialize, Serialize};

pub use bundle::Bundle;
pub(crate) use keyed::{DEFAULT_PARTITION, values_of};
pub(crate) use keys::{Key, make_room, name_beside_key, with_keys};
pub(crate) use layout::Layout;
pub(crate) use partitions::{SPARK_RECURSION, apply, recursion};
pub(crate) use register::{Listed, add_partitions, located, repair};
pub use report::left_out;
pub(crate) use tree::{chosen_partition, is_stray, join, name};
pub use tree::{converted_paths, needs_folders};
pub(crate) use uri::{is_same_place, overlap, steps_of};

use crate::choice::choice;

/// What the user can add to what the chosen files show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FolderSettings {
    /// Where the chosen folder lies below `LOCATION`. Without it, it is `LOCATION` itself.
    pub under: Option<String>,
    /// URIs of the table's files, or the output of a command that lists them.
    pub listing: Option<String>,
    /// The first and last day, as `yyyy-MM-dd`, for which dated folders get a partition.
    pub days: Option<(String, String)>,
    pub day_order: Option<DayOrder>,
    /// Read every subfolder, with no partitions.
    pub recursive: bool,
}

choice! {
    /// How to read a folder such as `02-01-2020`.
    DayOrder {
        DayFirst = ("day-first", "Day first"),
        MonthFirst = ("month-first", "Month first"),
    }
}

choice! {
    #[derive(Default)]
    LayoutKind {
        #[default]
        Flat = ("flat", "Files in one folder"),
        Keyed = ("keyed", "key=value folders"),
        Dated = ("dated", "Dated folders"),
        Named = ("named", "A partition for each folder"),
        Recursive = ("recursive", "All subfolders, with no partitions"),
    }
}

/// The layout that was found, for showing to people.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Folders {
    pub kind: LayoutKind,
    /// Each chosen folder or file, and where the script takes it to lie.
    pub mapping: Vec<(String, String)>,
    /// The partition columns, as the user queries them.
    pub columns: Vec<String>,
    pub partitions: Vec<Partition>,
    /// How files that arrive later get into the table.
    pub tomorrow: String,
    /// A conversion gives a folder with a file for each input, and not one file.
    pub are_converted_apart: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Partition {
    /// Below `LOCATION`.
    pub folder: String,
    /// One for each partition column.
    pub values: Vec<String>,
    /// The chosen files in it, by [`crate::Input::index`]. There are none if a listing or a range named it.
    pub inputs: Vec<u32>,
}
