//! The progress bar, which shows only on a terminal.

use std::io;

use hivesmith_engine::{Input, Source};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::inputs::Origin;

/// A bar over the bytes of all inputs as they lie on disk. It clears itself when dropped.
pub fn bar(inputs: &[(Input, Origin)]) -> ProgressBar {
    let (bar, template) = match inputs.iter().map(|(_, origin)| origin.size()).sum::<Option<u64>>() {
        Some(total) => (
            ProgressBar::new(total),
            "{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {decimal_bytes_per_sec}",
        ),
        None => (ProgressBar::new_spinner(), "{spinner} {decimal_bytes}, {decimal_bytes_per_sec}"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Moves the bar as a source is read.
pub struct Counted<'a, S>(pub S, pub &'a ProgressBar);

impl<S: Source> Source for Counted<'_, S> {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read_at(offset, buffer).inspect(|read| self.1.inc(*read as u64))
    }
}
