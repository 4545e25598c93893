//! Matches records with rows. A view cannot say which line a row came from, but both come in the same order.
//! A pair that differs is a changed record, unless a little further on in one or the other fits better.

use std::collections::VecDeque;

use super::keys::Keys;
use super::{compare, parse};
use crate::cluster::{Cells, Place, ProblemKind, Report};
use crate::edits::Edits;
use crate::plan::{Column, SqlType};
use crate::rows::{Value, shape};
use crate::wording::counted;

/// The longest run of lost or extra rows that is found with no hint from the lines themselves.
pub const LOOK_AHEAD: usize = 16;

pub struct Pairing<'a> {
    columns: &'a [Column],
    keys: Keys,
    records: VecDeque<Record>,
    rows: VecDeque<Vec<Value>>,
    /// Of the line that was added last.
    place: Place,
    lines_read: u64,
    rows_used: u64,
    /// Since the last record.
    other_lines: OtherLines,
    /// Those that are not blank, in all.
    passed_over: OtherLines,
    /// How many differences the last pair had. The same again is no sign of a shift.
    usual_differences: usize,
}

struct Record {
    value: Value,
    place: Place,
    /// How many more records its line has.
    followers: usize,
    is_first_in_line: bool,
    after: OtherLines,
}

/// Lines that hold no record, and so should give no row.
#[derive(Default)]
struct OtherLines {
    count: usize,
    first: Option<Place>,
}

impl OtherLines {
    fn add(&mut self, place: &Place) {
        self.count += 1;
        self.first.get_or_insert_with(|| place.clone());
    }
}

impl<'a> Pairing<'a> {
    pub fn new(columns: &'a [Column], edits: &Edits) -> Pairing<'a> {
        Pairing {
            columns,
            keys: Keys::new(columns, edits),
            records: VecDeque::new(),
            rows: VecDeque::new(),
            place: Place { file: String::new(), line: 0 },
            lines_read: 0,
            rows_used: 0,
            other_lines: OtherLines::default(),
            passed_over: OtherLines::default(),
            usual_differences: 0,
        }
    }

    pub fn lines_read(&self) -> u64 {
        self.lines_read
    }

    pub fn needs_lines(&self) -> bool {
        self.records.len() < self.records.front().map_or(0, |record| record.followers) + LOOK_AHEAD + 2
    }

    pub fn needs_rows(&self) -> bool {
        self.rows.len() < self.records.front().map_or(0, |record| record.after.count) + LOOK_AHEAD + 2
    }

    pub fn add_row(&mut self, cells: Cells, report: &mut Report) {
        report.rows += 1;
        self.rows.push_back(compare::row_values(cells, self.columns));
    }

    pub fn add_line(&mut self, file: &str, line: &str, report: &mut Report) {
        if self.lines_read == 0 || self.place.file != file {
            self.place = Place { file: file.to_owned(), line: 0 };
            report.files += 1;
        }
        self.place.line += 1;
        self.lines_read += 1;

        let (values, rest) = self.records_in(line);
        if values.is_empty() {
            self.other_lines.add(&self.place);
        }
        match rest {
            "" => {}
            "{" | "[" => report.add(
                ProblemKind::RowLost,
                String::new(),
                Some(&self.place),
                "a record is spread over several lines".into(),
            ),
            _ => self.passed_over.add(&self.place),
        }
        let count = values.len();
        for (index, mut value) in values.into_iter().enumerate() {
            self.keys.visit(&mut value, &mut Vec::new(), &mut |path, value| {
                report.add(ProblemKind::UnknownKey, path.to_string(), Some(&self.place), value.excerpt());
            });
            report.records += 1;
            let (place, after) = (self.place.clone(), std::mem::take(&mut self.other_lines));
            self.records.push_back(Record {
                value,
                place,
                followers: count - index - 1,
                is_first_in_line: index == 0,
                after,
            });
        }
    }

    /// The records of a line, and the text that is left of it.
    fn records_in<'l>(&self, line: &'l str) -> (Vec<Value>, &'l str) {
        let (mut values, mut rest) = (Vec::new(), line.trim_start_matches('\u{feff}').trim_ascii());
        while let Some((value, after)) = rest.starts_with(['{', '[']).then(|| parse::first(rest)).flatten() {
            match value {
                Value::Array(elements) if self.is_list_of_records(&elements, line) => values.extend(elements),
                record => values.push(record),
            }
            rest = after.trim_start_matches([',', ' ', '\t', '\r', '\n']);
        }
        (values, rest)
    }

    /// Where records are themselves arrays, only a whole document can be a list of them.
    fn is_list_of_records(&self, elements: &[Value], line: &str) -> bool {
        if self.keys.takes_arrays() {
            line.contains('\n') && elements.iter().all(|element| matches!(element, Value::Array(_)))
        } else {
            elements.iter().all(|element| matches!(element, Value::Object(_)))
        }
    }

    /// Settles the first record or row. False once there is nothing left to settle.
    pub fn advance(&mut self, lines_were_cut: bool, rows_were_cut: bool, report: &mut Report) -> bool {
        match (self.records.is_empty(), self.rows.is_empty()) {
            (true, true) => return false,
            (true, false) if lines_were_cut => return false,
            (true, false) => self.drop_rows(1, report),
            (false, true) if rows_were_cut => self.judge_alone(report),
            (false, true) => self.drop_records(1, report),
            (false, false) => match self.best_shift() {
                (0, 0) => self.pair(report),
                (0, rows) => self.drop_rows(rows, report),
                (records, _) => self.drop_records(records, report),
            },
        }
        true
    }

    /// Gives the number of rows that were looked at.
    pub fn finish(self, report: &mut Report) -> u64 {
        if let OtherLines { count, first: Some(place) } = self.passed_over {
            report.notes.push(format!(
                "Text that is no record was passed over in {}, first at {place}.",
                counted(count as u64, "line")
            ));
        }
        self.rows_used
    }

    /// How many records, or else how many rows, to pass over.
    fn best_shift(&self) -> (usize, usize) {
        let Record { followers, after, is_first_in_line, .. } = &self.records[0];
        let here = self.differences(0, 0).unwrap_or_default();
        let has_hint = after.count > 0 || !is_first_in_line;
        if here == 0 || (here == self.usual_differences && !has_hint) {
            return (0, 0);
        }
        // Two pairs are weighed, so that one likeness by chance does not decide.
        let cost = |(records, rows): (usize, usize)| {
            Some(
                self.differences(records, rows)?
                    + self.differences(records + 1, rows + 1).unwrap_or(self.usual_differences),
            )
        };
        let hinted = [(0, after.count), (followers + 1, 0)];
        let near = (1..=LOOK_AHEAD).flat_map(|distance| [(distance, 0), (0, distance)]);
        let shifts = hinted
            .into_iter()
            .chain(near)
            .filter(|(records, rows)| self.differences(*records, *rows).is_some_and(|there| there < here));
        let costs = [(0, 0)].into_iter().chain(shifts).filter_map(|shift| Some((cost(shift)?, shift)));
        costs.min_by_key(|(cost, _)| *cost).map_or((0, 0), |(_, shift)| shift)
    }

    fn differences(&self, record: usize, row: usize) -> Option<usize> {
        let mut count = 0;
        compare::record(
            &self.records.get(record)?.value,
            self.rows.get(row)?,
            self.columns,
            &mut |_, _, _, _| count += 1,
        );
        Some(count)
    }

    fn pair(&mut self, report: &mut Report) {
        let (Some(record), Some(row)) = (self.records.pop_front(), self.rows.pop_front()) else { return };
        self.rows_used += 1;
        self.usual_differences = 0;
        compare::record(&record.value, &row, self.columns, &mut |kind, column, written, returned| {
            self.usual_differences += 1;
            let read = if *returned == Value::Null { "NULL".to_owned() } else { shown(returned, column) };
            let example =
                format!("{} was read as {read} in {}", written.excerpt(), column.sql_type.short_text());
            report.add(kind, column.source.to_string(), Some(&record.place), example);
        });
    }

    fn drop_records(&mut self, count: usize, report: &mut Report) {
        for Record { value, place, .. } in self.records.drain(..count) {
            report.add(
                ProblemKind::RowLost,
                String::new(),
                Some(&place),
                format!("{} gave no row", value.excerpt()),
            );
        }
    }

    fn drop_rows(&mut self, count: usize, report: &mut Report) {
        let (before, near) =
            self.records.front().map_or((&self.other_lines, &self.place), |next| (&next.after, &next.place));
        for row in self.rows.drain(..count) {
            self.rows_used += 1;
            let example = format!("the table has the row {}", Value::Array(row).excerpt());
            report.add(ProblemKind::ExtraRow, String::new(), before.first.as_ref().or(Some(near)), example);
        }
    }

    /// With no row to compare, the types still tell which values would make a query fail.
    fn judge_alone(&mut self, report: &mut Report) {
        let Some(record) = self.records.pop_front() else { return };
        let mut misfits = Vec::new();
        shape(&record.value, self.columns, &mut misfits);
        for misfit in misfits {
            let example = format!("{} is no {}", misfit.value.excerpt(), misfit.type_text);
            report.add(ProblemKind::Misfit, misfit.path.to_string(), Some(&record.place), example);
        }
    }
}

/// Every cell arrives as text, so only a column of text shows it in quotes.
fn shown(returned: &Value, column: &Column) -> String {
    match returned {
        Value::String(text) if column.sql_type != SqlType::STRING => Value::Number(text.clone()).excerpt(),
        _ => returned.excerpt(),
    }
}
