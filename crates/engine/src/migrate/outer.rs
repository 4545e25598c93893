//! The view that makes a user's edits. It keeps its expressions, and gains the columns that its base gains.

use super::{ChangeKind, Method, Migrator};
use crate::folders::{self, Key};
use crate::import::{Imported, Member, OuterView};
use crate::path::Path;
use crate::plan::{Column, SqlType, Step, View};
use crate::render::{self, sql};
use crate::target::{Names, Position};

impl Migrator<'_> {
    /// Returns the columns that it passes on as they are.
    pub(super) fn migrate_outer(&mut self, old: &Imported, outer: &OuterView) -> Vec<Member> {
        let mut names = Names::new(self.request.target.names, Position::Column);
        outer.view.keys.iter().for_each(|key| drop(names.claim(&key.queried)));
        let mut item = |name: &str, expression: String| {
            (Column::new(names.claim(name), Path::default(), SqlType::STRING), expression)
        };
        let mut select: Vec<_> =
            outer.view.select.iter().map(|(name, text)| item(name, text.clone())).collect();
        let added = self.changes.iter().filter(|change| change.kind == ChangeKind::Added);
        let added = added.filter(|change| self.columns.iter().any(|column| column.name == change.column));
        select.extend(added.map(|change| item(&change.column, sql::quoted(&change.column))));

        let is_passed_on = |member: &&Member| {
            let is_it = |text: &str| {
                text.rsplit('.')
                    .next()
                    .is_some_and(|name| name.trim_matches('`').eq_ignore_ascii_case(&member.name))
            };
            select.iter().any(|(column, text)| is_it(&column.name) && is_it(text))
        };
        let passed_on = self.columns.iter().filter(is_passed_on).cloned().collect();
        if !matches!(self.method, Method::Unchanged | Method::Beside) {
            let view = View { name: outer.name.clone(), select, from: old.name.clone(), clauses: Vec::new() };
            self.put_view(view, &outer.view.keys);
        }
        self.table = outer.name.clone();
        passed_on
    }

    pub(super) fn put_view(&mut self, view: View, keys: &[Key]) {
        let text = render::create_view(&folders::with_keys(view, keys));
        self.plan.steps.push(Step::Statement(text.replacen("CREATE VIEW", "CREATE OR REPLACE VIEW", 1)));
    }
}
