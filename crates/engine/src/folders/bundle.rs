//! Converted files as one download: a file, or a zip where the script reads folders.

use std::io::Write;

use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

use super::tree::{converted_paths, is_stray, needs_folders};
use crate::archive::Archive;
use crate::error::Error;
use crate::input::Input;
use crate::settings::Conversion;
use crate::survey::Survey;

/// Converts the inputs at these places among all, into one output.
pub type Convert<'a> = &'a mut dyn FnMut(&[usize], &mut dyn Write) -> Result<(), Error>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bundle {
    /// Where the inputs that hold data stand among all.
    places: Vec<usize>,
    /// For a zip, the path of each.
    paths: Option<Vec<String>>,
}

impl Bundle {
    /// The survey only tells which inputs hold no data. A partial one has not seen them all.
    pub fn new(inputs: &[Input], survey: &Survey, to: Conversion) -> Bundle {
        let mut others: HashSet<u32> = survey.inputs().iter().map(|input| input.index).collect();
        for input in survey.data_files() {
            others.remove(&input.index);
        }
        let holds_data = |(_, input): &(usize, &Input)| !is_stray(input) && !others.contains(&input.index);
        let (places, data): (Vec<usize>, Vec<&Input>) = inputs.iter().enumerate().filter(holds_data).unzip();
        Bundle { places, paths: needs_folders(&data).then(|| converted_paths(&data, to)) }
    }

    /// For a reader that has no use for the folders.
    pub fn in_one_file(self) -> Bundle {
        Bundle { paths: None, ..self }
    }

    pub fn write(&self, output: &mut dyn Write, convert: Convert) -> Result<(), Error> {
        let Some(paths) = &self.paths else { return convert(&self.places, output) };
        let mut archive = Archive::new(output);
        for (place, path) in self.places.chunks(1).zip(paths) {
            archive.add(path, &mut |file| convert(place, file))?;
        }
        archive.finish()
    }
}
