//! The state of the schema tree: which rows show, which is selected, and what keys do.

use std::collections::BTreeSet;

use hivesmith_engine::{Error, Path, Row};
use leptos::prelude::*;

use crate::session::Session;

const PAGE_ROWS: usize = 15;

/// A position counts the rows that show.
#[derive(Clone, Copy)]
pub struct Tree {
    pub rows: Memo<Vec<Row>>,
    /// Indexes into `rows`.
    pub shown: Memo<Vec<usize>>,
    /// The position of the selected path, or else of its nearest ancestor that shows.
    pub current: Memo<Option<usize>>,
    collapsed: RwSignal<BTreeSet<Path>>,
    selection: RwSignal<Option<Path>>,
}

impl Tree {
    pub fn new(session: Session) -> Tree {
        let rows = Memo::new(move |before: Option<&Vec<Row>>| match &*session.design.read() {
            Some(Ok(design)) => design.outline(),
            // The tree should not blink while a setting is half typed.
            Some(Err(Error::Usage(_))) => before.cloned().unwrap_or_default(),
            _ => Vec::new(),
        });
        let collapsed = RwSignal::new(BTreeSet::new());
        let shown = Memo::new(move |_| shown_rows(&rows.read(), &collapsed.read()));
        let selection = session.selection;
        let current = Memo::new(move |_| {
            let (selected, rows, shown) = (selection.get()?, rows.read(), shown.read());
            let paths = shown.iter().map(|&index| &rows[index].path).enumerate();
            let ancestors = paths.filter(|(_, path)| selected.starts_with(path));
            ancestors.max_by_key(|(_, path)| path.segments().len()).map(|(position, _)| position)
        });
        Tree { rows, shown, current, collapsed, selection }
    }

    pub fn row(self, position: usize) -> Option<Row> {
        let index = *self.shown.read().get(position)?;
        self.rows.read().get(index).cloned()
    }

    pub fn is_open(self, row: &Row) -> bool {
        row.has_children && !self.collapsed.read().contains(&row.path)
    }

    pub fn select(self, position: usize) {
        if let Some(row) = self.row(position) {
            self.selection.set(Some(row.path));
        }
    }

    pub fn toggle(self, position: usize) {
        if let Some(row) = self.row(position).filter(|row| row.has_children) {
            let mut collapsed = self.collapsed.write();
            if !collapsed.remove(&row.path) {
                collapsed.insert(row.path);
            }
        }
    }

    pub fn expand_all(self) {
        self.collapsed.write().clear();
    }

    pub fn collapse_all(self) {
        let parents =
            self.rows.read().iter().filter(|row| row.has_children).map(|row| row.path.clone()).collect();
        self.collapsed.set(parents);
    }

    /// Acts as ARIA's tree pattern says. False for a key that means nothing here.
    pub fn press(self, key: &str) -> bool {
        let last = self.shown.read().len().saturating_sub(1);
        let current = self.current.get();
        let position = current.unwrap_or(0);
        let Some(row) = self.row(position) else { return false };
        match key {
            "ArrowDown" => self.select(current.map_or(0, |position| position + 1)),
            "ArrowUp" => self.select(position.saturating_sub(1)),
            "PageDown" => self.select((position + PAGE_ROWS).min(last)),
            "PageUp" => self.select(position.saturating_sub(PAGE_ROWS)),
            "Home" => self.select(0),
            "End" => self.select(last),
            "ArrowRight" if self.is_open(&row) => self.select(position + 1),
            "ArrowLeft" if !self.is_open(&row) => {
                self.select(self.parent(position, &row).unwrap_or(position))
            }
            "ArrowRight" | "ArrowLeft" | "Enter" | " " => {
                self.select(position);
                self.toggle(position);
            }
            _ => return false,
        }
        true
    }

    fn parent(self, position: usize, row: &Row) -> Option<usize> {
        let rows = self.rows.read();
        self.shown.read()[..position].iter().rposition(|&index| rows[index].depth < row.depth)
    }
}

fn shown_rows(rows: &[Row], collapsed: &BTreeSet<Path>) -> Vec<usize> {
    let mut deepest_shown = usize::MAX;
    let mut shown = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        if row.depth <= deepest_shown {
            deepest_shown = if collapsed.contains(&row.path) { row.depth } else { usize::MAX };
            shown.push(index);
        }
    }
    shown
}
