//! The rows of a query, as far as they have been fetched.

use hivesmith_engine::cluster::Cells;
use hivesmith_engine::spreadsheet::text_field;
use hivesmith_proxy::api::{Entry, Page};

pub const PAGE_ROWS: usize = 100;

#[derive(Default)]
pub struct Results {
    pub columns: Vec<Entry>,
    pub rows: Vec<Cells>,
    /// Only the server's own word that there are no more rows sets this.
    pub is_whole: bool,
    pub bytes: usize,
}

impl Results {
    pub fn add(&mut self, page: Page) {
        let size = |cell: &Option<String>| size_of_val(cell) + cell.as_ref().map_or(0, String::len);
        self.bytes += page.rows.iter().flatten().map(size).sum::<usize>();
        self.rows.extend(page.rows);
        self.is_whole = page.is_last;
    }

    /// NULL is an empty field. The mark at the start tells a spreadsheet that it is UTF-8.
    pub fn to_csv(&self) -> String {
        let line = |fields: Vec<String>| fields.join(",") + "\r\n";
        let field = |(cell, column): (&Option<String>, &Entry)| match cell {
            Some(text) if is_number(column) && !text.ends_with("Infinity") => text.clone(),
            Some(text) => text_field(text),
            None => String::new(),
        };
        let header = line(self.columns.iter().map(|column| text_field(&column.name)).collect());
        let rows = self.rows.iter().map(|row| line(row.iter().zip(&self.columns).map(field).collect()));
        ["\u{feff}".to_owned(), header].into_iter().chain(rows).collect()
    }
}

fn is_number(column: &Entry) -> bool {
    column.kind.ends_with("int")
        || ["float", "double", "decimal"].iter().any(|kind| column.kind.starts_with(kind))
}
