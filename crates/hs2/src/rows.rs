use std::sync::Arc;
use std::time::Duration;
use std::{iter, mem, thread};

use crate::connection::MAX_LIST_LENGTH;
use crate::operation::Orientation;
use crate::{Chunk, Column, Operation, Result, Row};

const STILL_EXECUTING: i32 = 2;
const PAUSE_AFTER_EMPTY_BATCH: Duration = Duration::from_millis(10);

/// The result of a query, fetched a batch at a time. It ends after the last row or the first error.
/// Dropping it frees it on the server.
#[derive(Debug)]
pub struct Rows {
    operation: Operation,
    columns: Arc<[Column]>,
    fetch_size: u32,
    /// `None` once the server has nothing more to give.
    next_fetch: Option<Orientation>,
    batch: Chunk,
    taken_from_batch: usize,
}

impl Rows {
    pub(crate) fn new(operation: Operation, columns: Arc<[Column]>, fetch_size: u32) -> Self {
        let batch = Chunk::empty(columns.clone());
        Self {
            operation,
            columns,
            fetch_size,
            next_fetch: Some(Orientation::Next),
            batch,
            taken_from_batch: 0,
        }
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The rows to ask for in each later call.
    pub fn set_fetch_size(&mut self, rows: u32) {
        self.fetch_size = rows;
    }

    /// Whether every row has been read. It may take a fetch to find out.
    pub fn is_at_end(&mut self) -> Result<bool> {
        while self.taken_from_batch == self.batch.len() {
            let Some(orientation) = self.next_fetch.take() else { return Ok(true) };
            self.fetch(orientation)?;
        }
        Ok(false)
    }

    /// Starts again from the first row.
    pub fn rewind(&mut self) {
        self.taken_from_batch = self.batch.len();
        self.next_fetch = Some(Orientation::First);
    }

    /// The rows of the next batch. A chunk is never empty.
    pub fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        if self.is_at_end()? {
            return Ok(None);
        }
        let batch = mem::replace(&mut self.batch, Chunk::empty(self.columns.clone()));
        Ok(Some(batch.without_first(mem::take(&mut self.taken_from_batch))))
    }

    /// The rows that are left, a batch at a time.
    pub fn chunks(mut self) -> impl Iterator<Item = Result<Chunk>> {
        iter::from_fn(move || self.next_chunk().transpose())
    }

    /// All the rows that are left, in memory.
    pub fn into_chunk(mut self) -> Result<Chunk> {
        let mut all = Chunk::empty(self.columns.clone());
        while let Some(chunk) = self.next_chunk()? {
            all.append(chunk);
        }
        Ok(all)
    }

    /// Hive and Spark never set `has_more_rows`, and Impala sends empty batches while more is coming,
    /// so only an empty batch with no such promise is the end.
    fn fetch(&mut self, orientation: Orientation) -> Result<()> {
        // The answer to a request for no rows would look like the end.
        let reply = self.operation.fetch(orientation, self.fetch_size.clamp(1, MAX_LIST_LENGTH))?;
        let is_more_promised = reply.has_more_rows == Some(true) || reply.status.code == STILL_EXECUTING;
        reply.status.check()?;
        self.batch = Chunk::decode(reply.rows, self.columns.clone())?;
        self.taken_from_batch = 0;
        if is_more_promised && self.batch.is_empty() {
            thread::sleep(PAUSE_AFTER_EMPTY_BATCH);
        }
        self.next_fetch = (is_more_promised || !self.batch.is_empty()).then_some(Orientation::Next);
        Ok(())
    }
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.is_at_end() {
            Ok(true) => None,
            Ok(false) => {
                self.taken_from_batch += 1;
                Some(Ok(self.batch.take_row(self.taken_from_batch - 1)))
            }
            Err(error) => Some(Err(error)),
        }
    }
}
