//! A schema's versions in order: whether they are compatible, and the cures where they are not.

mod grid;
mod verdict;

pub use grid::{Cell, GridRow};
pub use verdict::{Cure, Fault, Verdict};

use super::age::{age, oldest_first};
use super::compat::Side;
use super::schema::{AvroSchema, Id};
use super::survey::AvroFile;
use super::versions::{Version, versions};
use crate::choice::choice;
use crate::error::Error;
use crate::input::Input;
use crate::survey::Survey;
use crate::wording::counted;

choice! {
    /// Which version has to read which. The names and rules are those of Confluent's schema registry.
    #[derive(Default)]
    Mode {
        Backward = ("backward", "Backward: the newest reads the one before"),
        #[default]
        BackwardTransitive = ("backward-transitive", "Backward, transitive: the newest reads all, as a table must"),
        Forward = ("forward", "Forward: the one before reads the newest"),
        ForwardTransitive = ("forward-transitive", "Forward, transitive: all read the newest"),
        Full = ("full", "Full: the last two read each other"),
        FullTransitive = ("full-transitive", "Full, transitive: the newest and all others read each other"),
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// Oldest first. The caller may change the order.
    pub editions: Vec<Edition>,
}

/// One version of the schema.
#[derive(Clone, Debug, PartialEq)]
pub struct Edition {
    /// How messages name it.
    pub title: String,
    pub files: Vec<Input>,
    /// A schema file has no count.
    pub records: Option<u64>,
    /// A cure has changed it, so it is no longer what its files hold.
    pub is_cured: bool,
    schema: AvroSchema,
    root: Id,
}

impl History {
    /// In the order that the files' paths suggest. Data files of one schema are one version, and each schema file is its own.
    pub fn of(survey: &Survey) -> Result<History, Error> {
        let mut editions = Vec::new();
        for version in versions(&survey.avro)? {
            match version.has_data() {
                true => editions.push(Edition::new(&version)),
                false => editions.extend(
                    version
                        .files
                        .iter()
                        .map(|file| Edition::new(&Version { files: vec![file], ..version.clone() })),
                ),
            }
        }
        let mut editions = oldest_first(editions, |edition| edition.files.iter().map(age).max());
        let titles: Vec<String> = editions.iter().map(|edition| edition.title.clone()).collect();
        for (number, edition) in (1..).zip(&mut editions) {
            if titles.iter().filter(|title| **title == edition.title).count() > 1 {
                edition.title = format!("{} (version {number})", edition.title);
            }
        }
        Ok(History { editions })
    }

    /// The cure must come from a verdict on this very history.
    pub fn apply(&mut self, cure: &Cure) {
        let writer = self.editions[cure.writer].schema.clone();
        let reader = &mut self.editions[cure.reader];
        reader.schema.root = reader.root;
        cure.edit.apply(&mut reader.schema, &writer);
        (reader.root, reader.is_cured) = (reader.schema.root, true);
    }
}

impl Edition {
    fn new(version: &Version) -> Edition {
        let records = |file: &&AvroFile| file.data.map(|data| data.records);
        Edition {
            title: version.title(),
            files: version.files.iter().map(|file| file.input.clone()).collect(),
            records: version.files.iter().filter_map(records).reduce(u64::saturating_add),
            is_cured: false,
            schema: version.schema.clone(),
            root: version.row_type(),
        }
    }

    /// The text of an `.avsc` that needs no other file.
    pub fn to_avsc(&self) -> String {
        format!("{:#}\n", self.schema.to_json())
    }

    /// Such as `3 files, 1,200 records`.
    pub fn extent(&self) -> String {
        match self.records {
            Some(records) => {
                format!("{}, {}", counted(self.files.len() as u64, "file"), counted(records, "record"))
            }
            None => "a schema".to_owned(),
        }
    }

    fn side(&self) -> Side<'_> {
        Side { schema: &self.schema, root: self.root, title: &self.title }
    }
}
