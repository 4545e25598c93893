//! Several files as one download.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use crate::error::Error;

/// A zip that is written as a stream, so it may be of any size.
pub struct Archive<'a>(ZipArchiveWriter<&'a mut dyn Write>);

impl<'a> Archive<'a> {
    pub fn new(output: &'a mut dyn Write) -> Archive<'a> {
        Archive(ZipArchiveWriter::new(output))
    }

    pub fn add(
        &mut self,
        path: &str,
        fill: &mut dyn FnMut(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let file = self.0.new_file(path).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().map_err(Error::output)?;
        let mut content = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        fill(&mut content)?;
        let (packer, descriptor) = content.finish().map_err(Error::output)?;
        packer.finish().map_err(Error::output)?;
        entry.finish(descriptor).map(drop).map_err(Error::output)
    }

    pub fn finish(self) -> Result<(), Error> {
        self.0.finish().map(drop).map_err(Error::output)
    }
}
