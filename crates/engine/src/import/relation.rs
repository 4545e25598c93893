//! A table that exists already, with the views through which it is seen.

use super::table::{DeclaredTable, FileFormat};
use super::types::Member;
use super::view::{self, DeclaredView};
use crate::avro::survey::AvroFile;
use crate::folders::Key;
use crate::path::Path;
use crate::plan::json::Reading;
use crate::plan::{Column, TableName};
use crate::survey::Survey;

/// A table, or a view that gives types to the values of one.
#[derive(Clone, Debug)]
pub(crate) struct Imported {
    pub name: TableName,
    pub table_name: TableName,
    pub table: DeclaredTable,
    pub view: Option<DeclaredView>,
    pub outer: Option<OuterView>,
    /// What it is a copy of.
    pub source: Option<Box<Imported>>,
}

/// What the user queries, where a further view makes their edits.
#[derive(Clone, Debug)]
pub(crate) struct OuterView {
    pub name: TableName,
    pub view: DeclaredView,
}

impl Imported {
    pub fn has_view(&self) -> bool {
        self.view.is_some()
    }

    pub fn holds_json(&self) -> bool {
        self.table.format() == FileFormat::Json || self.view.as_ref().is_some_and(|view| view.reads_lines)
    }

    /// The data columns, each with the key that it reads.
    pub fn columns(&self) -> Vec<Member> {
        let view = self.view.as_ref().filter(|_| self.holds_json());
        let mut columns = view.map_or(&self.table.columns, |view| &view.columns).clone();
        self.table.apply_mappings(&mut columns);
        columns
    }

    /// The text of its Avro schema: the literal, or the input that is named as the end of its URL.
    pub fn avro_schema<'a>(&'a self, survey: &'a Survey) -> Option<&'a str> {
        self.table.avro_literal().or_else(|| {
            let name = self.table.avro_url()?.rsplit('/').next();
            let is_it = |file: &AvroFile| file.data.is_none() && file.input.file_name() == name;
            survey
                .avro
                .schemas
                .iter()
                .find(|(_, usage)| usage.files.iter().any(is_it))
                .map(|(text, _)| text.as_str())
        })
    }

    pub fn keys(&self) -> Vec<Key> {
        view::keys(&self.table, self.view.as_ref())
    }

    /// These data columns, and then the partition columns.
    pub fn queried_columns(&self, columns: &[Member]) -> Vec<Column> {
        let key = |Key { stored, queried }| {
            let declared =
                self.table.partition_columns.iter().find(|key| key.name.eq_ignore_ascii_case(&stored))?;
            Some(Column { name: queried, source: Path::default(), ..declared.column(&Path::default()) })
        };
        let columns = columns.iter().map(|column| column.column(&Path::default()));
        columns.chain(self.keys().into_iter().filter_map(key)).collect()
    }

    /// Whether it lies over JSON or Avro files, and is not loaded from them.
    pub fn reads_input(&self) -> bool {
        self.holds_json() || self.table.format() == FileFormat::Avro
    }

    pub fn reading(&self) -> Reading {
        match &self.view {
            Some(view) if view.reads_lines => {
                Reading::RawLines { drops_broken_lines: view.drops_broken_lines }
            }
            Some(_) => Reading::NonEmptyLines,
            None if self.table.has_flag("multiLine") => Reading::Documents,
            None => Reading::Lines,
        }
    }
}
