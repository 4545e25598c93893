//! The first rows, as the chosen engine will return them.

use super::{Record, Value, shape};
use crate::design::Design;
use crate::plan::{Column, SqlType};
use crate::schema::Scalar;

pub const PREVIEW_ROWS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preview {
    /// The name and type of each.
    pub columns: Vec<(String, String)>,
    /// `None` is NULL. A nested value is JSON.
    pub rows: Vec<Vec<Option<String>>>,
}

impl Design {
    /// `records` come from [`super::first_records`], and serve every design until the data is read again.
    pub fn preview(&self, records: &[Record]) -> Preview {
        let columns = self.columns.iter().map(|column| (column.name.clone(), column.sql_type.short_text()));
        let row = |record: &Record| {
            let mut respelled = self.respelled(&record.value);
            self.stand_ins.iter().for_each(|stand_in| stand_in.fill(&mut respelled));
            let Value::Object(cells) = shape(&respelled, &self.columns, &mut Vec::new()) else {
                return Vec::new();
            };
            self.columns
                .iter()
                .zip(cells)
                .map(|(column, (_, cell))| self.cell(column, cell, record))
                .collect()
        };
        Preview { columns: columns.collect(), rows: records.iter().map(row).collect() }
    }

    fn cell(&self, column: &Column, value: Value, record: &Record) -> Option<String> {
        if let Some(key) = self.folders.columns.iter().position(|key| *key == column.name) {
            let partition = self.folders.partitions.iter().find(|it| it.inputs.contains(&record.input));
            return partition?.values.get(key).cloned();
        }
        let text = (value != Value::Null).then(|| value.text())?;
        let is_whole_second = column.sql_type == SqlType::Scalar(Scalar::Timestamp) && !text.contains('.');
        Some(if is_whole_second { text + self.target.json.times.whole_second_suffix } else { text })
    }

    /// Some readers pass every fraction through a double, which shows where it lands in a `string`.
    fn respelled(&self, value: &Value) -> Value {
        match value {
            Value::Number(text) if self.respells_fractions && text == "-0" => Value::Number("0".to_owned()),
            Value::Number(text) if self.respells_fractions && text.contains(['.', 'e', 'E']) => {
                let double = super::cast::cast(value, Scalar::Double, 0).filter(|double| double.is_whole);
                double.map_or(value.clone(), |double| double.value)
            }
            Value::Array(elements) => Value::Array(elements.iter().map(|it| self.respelled(it)).collect()),
            Value::Object(members) => {
                Value::Object(members.iter().map(|(key, it)| (key.clone(), self.respelled(it))).collect())
            }
            _ => value.clone(),
        }
    }
}
