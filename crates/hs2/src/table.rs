use std::fmt;

use comfy_table::presets::UTF8_FULL_CONDENSED;
use comfy_table::{Cell, CellAlignment, ContentArrangement};

use crate::{Chunk, Value};

/// Borders and padding take three of these.
const NARROWEST_COLUMN: usize = 9;
/// The borders, the header, the row of dots, the count and the next prompt.
const LINES_BESIDE_ROWS: usize = 7;
/// The layout library counts widths in 16 bits.
const LONGEST_LINE: usize = 10_000;

/// A [`Chunk`] laid out for a terminal. Print it with `{}`.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    chunk: &'a Chunk,
    form: Form,
    /// Columns and lines, if there is a terminal to fit.
    screen: Option<(u16, u16)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// One screen: long values are cut and the middle rows left out. With too many columns for the
    /// width, it is the summary.
    #[default]
    Fitted,
    /// Every row and every character, wrapped to the width where the columns allow.
    Full,
    /// A line for each column, with its type, its NULLs and its first value.
    Summary,
}

impl<'a> Table<'a> {
    pub(crate) fn new(chunk: &'a Chunk) -> Self {
        let screen = console::Term::stdout().size_checked().map(|(lines, columns)| (columns, lines));
        Self { chunk, form: Form::default(), screen }
    }

    #[must_use]
    pub fn form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    /// Fits this size, and not that of the terminal on standard output.
    #[must_use]
    pub fn screen(self, columns: u16, lines: u16) -> Self {
        Self { screen: Some((columns, lines)), ..self }
    }

    fn fits(&self, columns: usize) -> bool {
        self.screen.is_none_or(|(width, _)| columns * NARROWEST_COLUMN < width.into())
    }

    fn grid(&self, header: Vec<Cell>, rows: impl Iterator<Item = Vec<Cell>>) -> comfy_table::Table {
        let mut grid = comfy_table::Table::new();
        if let Some((width, _)) = self.screen.filter(|_| self.fits(header.len())) {
            grid.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
        }
        let line = |cells: Vec<Cell>| {
            let mut row = comfy_table::Row::from(cells);
            if self.form != Form::Full {
                row.max_height(1);
            }
            row
        };
        grid.load_style(UTF8_FULL_CONDENSED).set_truncation_indicator("…");
        grid.set_header(line(header)).add_rows(rows.map(line));
        grid
    }

    fn values(&self) -> comfy_table::Table {
        let (count, columns) = (self.chunk.len(), self.chunk.columns());
        let room = match self.screen.filter(|_| self.form == Form::Fitted) {
            Some((_, lines)) => usize::from(lines).saturating_sub(LINES_BESIDE_ROWS).max(2),
            None => count,
        };
        let (head, tail) = if count > room { (room.div_ceil(2), count - room / 2) } else { (count, count) };
        let row = |index| self.chunk.row(index).map(value_cell).collect();
        let gap = (head < tail).then(|| vec![Cell::new("⋮"); columns.len()]);
        let header = columns.iter().map(|column| text_cell(&column.name)).collect();
        self.grid(header, (0..head).map(row).chain(gap).chain((tail..count).map(row)))
    }

    fn summary(&self) -> comfy_table::Table {
        let rows = self.chunk.columns().iter().zip(self.chunk.values()).map(|(column, values)| {
            let nulls = Value::Integer(values.iter().filter(|value| value.is_null()).count() as i64);
            let first =
                values.iter().find(|value| !value.is_null()).map(Value::to_string).unwrap_or_default();
            vec![
                text_cell(&column.name),
                Cell::new(column.type_name()),
                value_cell(&nulls),
                text_cell(&first),
            ]
        });
        self.grid(["column", "type", "nulls", "first value"].map(Cell::new).into(), rows)
    }
}

impl fmt::Display for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grid = match self.form {
            Form::Full => return self.values().fmt(f),
            Form::Fitted if self.fits(self.chunk.columns().len()) => self.values(),
            Form::Fitted | Form::Summary => self.summary(),
        };
        let count = self.chunk.len();
        write!(f, "{grid}\n{count} {}", if count == 1 { "row" } else { "rows" })
    }
}

fn value_cell(value: &Value) -> Cell {
    match value {
        Value::Integer(_) | Value::Double(_) | Value::Decimal(_) => {
            text_cell(&value.to_string()).set_alignment(CellAlignment::Right)
        }
        _ => text_cell(&value.to_string()),
    }
}

/// A table's data may not steer the terminal, so control characters are shown as escapes.
fn text_cell(text: &str) -> Cell {
    let mut shown = String::with_capacity(text.len());
    for (position, letter) in text.chars().enumerate() {
        if position % LONGEST_LINE == LONGEST_LINE - 1 {
            shown.push('\n');
        }
        if letter.is_control() && letter != '\n' {
            shown.extend(letter.escape_default())
        } else {
            shown.push(letter)
        }
    }
    Cell::new(shown)
}
