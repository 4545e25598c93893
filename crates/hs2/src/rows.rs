use std::vec;

use crate::{Column, ColumnType, Error, Operation, Result, Value, wire};

/// The values of one row, in the order of [`Rows::columns`].
pub type Row = Vec<Value>;

/// The result of a query, fetched a batch at a time. It ends after the last row or the first error.
#[derive(Debug)]
pub struct Rows {
    /// `None` once the result has ended.
    operation: Option<Operation>,
    columns: Vec<Column>,
    batch: vec::IntoIter<Row>,
}

impl Rows {
    pub(crate) fn new(operation: Operation, columns: Vec<Column>) -> Self {
        Self { operation: Some(operation), columns, batch: Vec::new().into_iter() }
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(row) = self.batch.next() {
                return Some(Ok(row));
            }
            let operation = self.operation.take()?;
            match operation.fetch().and_then(|reply| decode_batch(reply, &self.columns)).transpose()? {
                Ok(batch) => self.batch = batch.into_iter(),
                Err(error) => return Some(Err(error)),
            }
            self.operation = Some(operation);
        }
    }
}

/// Gives `None` at the end of the result. Hive and Spark never set `has_more_rows`, and Impala sends
/// empty batches while more is coming, so only an empty batch without that flag is the end.
fn decode_batch(reply: wire::FetchReply, columns: &[Column]) -> Result<Option<Vec<Row>>> {
    reply.status.check()?;
    if reply.rows.as_ref().is_some_and(|set| set.serialized_columns.is_some()) {
        let cure = "turn off hive.server2.thrift.resultset.serialize.in.tasks";
        return Err(Error::Protocol(format!("its rows were serialized by tasks; {cure}")));
    }
    let sent = reply.rows.and_then(|set| set.columns).unwrap_or_default();
    if !sent.is_empty() && sent.len() != columns.len() {
        return Err(Error::Protocol(format!("it has {} columns, not {}", sent.len(), columns.len())));
    }
    let mut rows: Vec<Row> = Vec::new();
    for (position, (sent, column)) in sent.into_iter().zip(columns).enumerate() {
        let values = decode_column(sent, column.kind)?;
        if position == 0 {
            rows.resize_with(values.len(), || Vec::with_capacity(columns.len()));
        } else if values.len() != rows.len() {
            return Err(Error::Protocol("its columns differ in length".into()));
        }
        rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
    }
    Ok((!rows.is_empty() || reply.has_more_rows == Some(true)).then_some(rows))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(columns: &[(&[i64], &[u8])], has_more_rows: bool) -> Result<Option<Vec<Row>>> {
        let sent = columns.iter().map(|(values, nulls)| {
            let column = wire::I64Column::new(values.to_vec(), nulls.to_vec());
            wire::AnyColumn::new(None, None, None, None, column, None, None, None)
        });
        let rows = wire::RowSet::new(sent.collect::<Vec<_>>(), None);
        let reply = wire::FetchReply::new(wire::Status::new(0, None, None, None, None), has_more_rows, rows);
        decode_batch(reply, &vec![Column { name: "n".into(), kind: ColumnType::BigInt }; columns.len()])
    }

    #[test]
    fn rows_past_the_end_of_the_bitmap_are_not_null() {
        let mut expected = vec![vec![Value::Integer(7)]; 10];
        expected[1] = vec![Value::Null];
        assert_eq!(decode(&[(&[7; 10], &[0b10])], false).unwrap(), Some(expected));
    }

    #[test]
    fn an_empty_batch_is_the_end_unless_more_is_promised() {
        assert_eq!(decode(&[(&[], &[])], false).unwrap(), None);
        assert_eq!(decode(&[(&[], &[])], true).unwrap(), Some(Vec::new()));
    }

    #[test]
    fn ragged_columns_are_refused() {
        assert!(matches!(decode(&[(&[1, 2], &[]), (&[1], &[])], false), Err(Error::Protocol(_))));
    }
}
