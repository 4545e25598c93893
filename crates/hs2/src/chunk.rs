use std::sync::Arc;

use crate::{Column, ColumnType, Error, Result, Table, Value, wire};

/// The values of one row, in the order of the result's columns.
pub type Row = Vec<Value>;

/// Some rows of a result, held by column.
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    columns: Arc<[Column]>,
    values: Vec<Vec<Value>>,
}

impl Chunk {
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The values of each column, in the order of [`columns`](Self::columns).
    pub fn values(&self) -> &[Vec<Value>] {
        &self.values
    }

    /// The values of the first column with this name. `town` also finds Hive's `visits.town`.
    pub fn column(&self, name: &str) -> Option<&[Value]> {
        let names = || self.columns.iter().map(|column| &column.name);
        let position = names().position(|full| full.eq_ignore_ascii_case(name)).or_else(|| {
            names()
                .position(|full| full.split_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(name)))
        });
        Some(&self.values[position?])
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.values.first().map_or(0, Vec::len)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The cells of one row. Past the last row there are none.
    pub fn row(&self, index: usize) -> impl Iterator<Item = &Value> {
        self.values.iter().filter_map(move |column| column.get(index))
    }

    pub fn table(&self) -> Table<'_> {
        Table::new(self)
    }

    pub(crate) fn empty(columns: Arc<[Column]>) -> Self {
        Self { values: vec![Vec::new(); columns.len()], columns }
    }

    pub(crate) fn append(&mut self, more: Self) {
        self.values.iter_mut().zip(more.values).for_each(|(column, more)| column.extend(more));
    }

    /// Moves one row out, and leaves NULLs in its place.
    pub(crate) fn take_row(&mut self, index: usize) -> Row {
        self.values.iter_mut().map(|column| std::mem::replace(&mut column[index], Value::Null)).collect()
    }

    pub(crate) fn without_first(mut self, rows: usize) -> Self {
        self.values.iter_mut().for_each(|column| drop(column.drain(..rows)));
        self
    }

    pub(crate) fn decode(set: Option<wire::RowSet>, columns: Arc<[Column]>) -> Result<Self> {
        if set.as_ref().is_some_and(|set| set.serialized_columns.is_some()) {
            let cure = "turn off hive.server2.thrift.resultset.serialize.in.tasks";
            return Err(Error::Protocol(format!("its rows were serialized by tasks; {cure}")));
        }
        let Some(sent) = set.and_then(|set| set.columns).filter(|sent| !sent.is_empty()) else {
            return Ok(Self::empty(columns));
        };
        if sent.len() != columns.len() {
            return Err(Error::Protocol(format!("it has {} columns, not {}", sent.len(), columns.len())));
        }
        let values = sent.into_iter().zip(&*columns).map(|(sent, column)| decode_column(sent, column.kind));
        let chunk = Self { values: values.collect::<Result<_>>()?, columns };
        if chunk.values.iter().any(|column| column.len() != chunk.len()) {
            return Err(Error::Protocol("its columns differ in length".into()));
        }
        Ok(chunk)
    }
}

fn decode_column(column: wire::AnyColumn, kind: ColumnType) -> Result<Vec<Value>> {
    use wire::AnyColumn as Sent;
    let integer = Value::Integer;
    Ok(match column {
        Sent { bools: Some(sent), .. } => with_nulls(sent.values, &sent.nulls, Value::Boolean),
        Sent { i8s: Some(sent), .. } => with_nulls(sent.values, &sent.nulls, |n| integer(n.into())),
        Sent { i16s: Some(sent), .. } => with_nulls(sent.values, &sent.nulls, |n| integer(n.into())),
        Sent { i32s: Some(sent), .. } => with_nulls(sent.values, &sent.nulls, |n| integer(n.into())),
        Sent { i64s: Some(sent), .. } => with_nulls(sent.values, &sent.nulls, integer),
        Sent { doubles: Some(sent), .. } => with_nulls(sent.values, &sent.nulls, |n| Value::Double(n.0)),
        Sent { binaries: Some(sent), .. } => with_nulls(sent.values, &sent.nulls, Value::Binary),
        Sent { strings: Some(sent), .. } => {
            with_nulls(sent.values, &sent.nulls, |bytes| Value::from_text(wire::text(bytes), kind))
        }
        _ => return Err(Error::Protocol("a column is of an unknown kind".into())),
    })
}

/// The bitmap has a bit per row, lowest first, and may stop after the last NULL.
fn with_nulls<T>(values: Vec<T>, nulls: &[u8], convert: impl Fn(T) -> Value) -> Vec<Value> {
    let is_null = |row: usize| nulls.get(row / 8).is_some_and(|byte| byte >> (row % 8) & 1 == 1);
    let cells = values.into_iter().enumerate();
    cells.map(|(row, value)| if is_null(row) { Value::Null } else { convert(value) }).collect()
}
