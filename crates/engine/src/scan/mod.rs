//! Reads JSON text and fills a profile, in one pass and without building values.

mod boundary;
mod envelope;
mod number_block;
mod number_run;
mod number_token;
mod numbers;
mod parser;
mod records;
mod stream;
mod strings;
mod tokens;
mod tree;
mod window;

use std::io::Read;

pub(crate) use boundary::next_value_start;
pub(crate) use number_token::Number;
pub(crate) use parser::{Container, Cursor, Stop, Visitor};
pub(crate) use records::{RecordSink, read_records};
pub(crate) use strings::key_text;
pub(crate) use tokens::{Lead, count_line_ends};

use crate::error::Error;
use crate::input::{Codec, Part};
use crate::path::Path;
use crate::profile::{FileProfile, Layout, Place, Profile};
use tree::Tree;

/// Scans any number of parts into one profile. It keeps what it has learnt of the keys from part to part.
pub(crate) struct Scanner {
    tree: Box<Tree>,
    /// The files read so far, and the paths of earlier trees.
    settled: Profile,
    buffer: Vec<u8>,
}

impl Scanner {
    pub fn new(unfolded: &[Path]) -> Scanner {
        Scanner { tree: Box::new(Tree::new(unfolded)), settled: Profile::default(), buffer: Vec::new() }
    }

    /// `watch` is called after each window, with a way to get the profile so far.
    pub fn scan(
        &mut self,
        part: &Part,
        codec: Codec,
        text: &mut dyn Read,
        records_path: Option<&Path>,
        watch: &mut dyn FnMut(&dyn Fn() -> Profile),
    ) -> Result<(), Error> {
        let start = Place { input: part.input.index, offset: part.start, line_in_part: 0 };
        if start < self.tree.origin {
            // A tree keeps the values that it meets first, so it must not go back in the input.
            self.settled = self.profile();
            *self.tree = Tree::new(&self.tree.unfolded);
        }
        self.tree.origin = start;
        let file =
            |layout: &Layout| FileProfile { input: part.input.clone(), codec, parts: vec![layout.clone()] };
        let mut on_commit = |tree: &mut Tree, window_offset: u64, layout: &Layout| {
            tree.origin.offset = window_offset;
            watch(&|| {
                let mut profile = joined(tree, &self.settled);
                profile.add_file(start.input, file(layout));
                profile
            });
            Ok(())
        };
        let layout =
            read_records(part, text, records_path, &mut self.buffer, &mut *self.tree, &mut on_commit)?;
        self.settled.add_file(start.input, file(&layout));
        Ok(())
    }

    /// Takes in what an earlier scan found.
    pub fn add(&mut self, profile: Profile) {
        self.settled.merge(profile);
    }

    pub fn profile(&self) -> Profile {
        joined(&self.tree, &self.settled)
    }
}

fn joined(tree: &Tree, settled: &Profile) -> Profile {
    let mut profile = Profile { root: tree.export(), ..Profile::default() };
    profile.merge(settled.clone());
    profile
}
