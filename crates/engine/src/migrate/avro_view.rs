//! The view that gives an Avro table's times, decimals and unions their types.

use super::json::table_and_view;
use super::{Migrator, Stop};
use crate::finding::{Code, Finding};
use crate::import::{Declared, Imported};
use crate::plan::{Column, Plan, SqlType, View};
use crate::render::sql;
use crate::schema::Reason;

/// The columns of the table itself.
pub struct Stored<'a> {
    pub before: &'a [Column],
    pub after: &'a [Column],
    /// Of a table over only the new files.
    pub fresh: &'a [Column],
}

impl Migrator<'_> {
    /// The old expressions stay. A column that changed takes that of the new files' own view, if it is stored alike.
    pub(super) fn widened_view(
        &mut self,
        old: &Imported,
        stored: &Stored,
        fresh: &Plan,
    ) -> Result<View, Stop> {
        let fresh_select = table_and_view(fresh)?.1.map(|view| view.select).unwrap_or_default();
        let is_alike = |one: &Column, other: &Column| {
            one.name == other.name && one.sql_type.stored_text() == other.sql_type.stored_text()
        };
        let mut select = Vec::new();
        for (index, column) in stored.after.iter().enumerate() {
            let is_changed = stored.before.get(index).is_none_or(|before| !is_alike(before, column));
            let typed = stored
                .fresh
                .iter()
                .position(|fresh| is_alike(fresh, column))
                .and_then(|place| fresh_select.get(place));
            let mut old_select = old.view.iter().flat_map(|view| &view.select);
            let kept =
                old_select.find(|(name, _)| name.eq_ignore_ascii_case(&column.name)).map(|(_, text)| text);
            if let Some((kept, (_, fresh))) = kept.zip(typed) {
                check_scales(column, kept, fresh)?;
            }
            let taken = typed.filter(|_| is_changed).map(|(_, text)| text);
            let expression = taken.or(kept).cloned().unwrap_or_else(|| sql::quoted(&column.name));
            let is_computed = expression.contains('(');
            match typed.filter(|_| is_computed) {
                Some((typed, _)) => self.columns[index].declared = Declared::of_sql(&typed.sql_type),
                // Its type in the view is not known, so a copy must not follow it.
                None if is_computed => self.columns[index].declared.reason = Reason::AlwaysNull,
                None => {}
            }
            if is_changed && is_computed && taken.is_none() && !matches!(column.sql_type, SqlType::Scalar(_))
            {
                let message = format!(
                    "The view builds it as before. What it gained is only in {}.",
                    old.table_name.name
                );
                self.findings.push(Finding::warning(Code::Migration, message).at(&column.source));
            }
            select.push((column.clone(), expression));
        }
        Ok(View { name: old.name.clone(), select, from: old.table_name.clone(), clauses: Vec::new() })
    }
}

/// The table holds some decimals as plain bytes, and only its view tells where the point stands.
fn check_scales(column: &Column, kept: &str, fresh: &str) -> Result<(), Stop> {
    fn scales(expression: &str) -> impl Iterator<Item = &str> {
        expression.split("'E-").skip(1).filter_map(|rest| rest.split('\'').next())
    }
    if scales(kept).zip(scales(fresh)).all(|(before, now)| before == now) {
        return Ok(());
    }
    let message = format!(
        "{} has a decimal of another scale in the new files, which the view would misread.",
        column.name
    );
    Err(Stop::blocked(Code::Migration, &message))
}
