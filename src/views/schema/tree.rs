//! The state of the schema tree: which rows show, which is selected, and what keys do.

use std::collections::BTreeSet;

use hivesmith_engine::edits::{Edit, Edits, Slot};
use hivesmith_engine::{Path, Row};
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
    pub search: RwSignal<String>,
    /// Indexes into `rows`, during a search.
    pub matches: Memo<Option<Vec<usize>>>,
    collapsed: RwSignal<BTreeSet<Path>>,
    /// The index of the selected row.
    selected: Memo<Option<usize>>,
    /// The index of the row that was chosen last, which tells apart rows that share a slot.
    cursor: RwSignal<usize>,
    selection: RwSignal<Option<Slot>>,
}

impl Tree {
    pub fn new(session: Session) -> Tree {
        let rows =
            Memo::new(move |_| session.last_design.get().map(|design| design.outline()).unwrap_or_default());
        let collapsed = RwSignal::new(BTreeSet::new());
        let search = RwSignal::new(String::new());
        let matches = Memo::new(move |_| {
            let words = search.read().trim().to_lowercase();
            (!words.is_empty()).then(|| matching_rows(&rows.read(), &words))
        });
        let shown = Memo::new(move |_| match &*matches.read() {
            Some(matches) => with_ancestors(&rows.read(), matches),
            None => unfolded_rows(&rows.read(), &collapsed.read()),
        });
        let (selection, cursor) = (session.selection, RwSignal::new(0));
        let selected = Memo::new(move |_| {
            let (slot, rows) = (selection.get()?, rows.read());
            let is_it = |row: &Row| row.path == slot.path && row.role == slot.role;
            rows.get(cursor.get())
                .filter(|row| is_it(row))
                .map(|_| cursor.get())
                .or_else(|| rows.iter().position(is_it))
        });
        let current = Memo::new(move |_| {
            let (slot, rows, shown) = (selection.get()?, rows.read(), shown.read());
            selected.get().and_then(|index| shown.binary_search(&index).ok()).or_else(|| {
                let paths = shown.iter().map(|&index| &rows[index].path).enumerate();
                let ancestors =
                    paths.filter(|(_, path)| !path.segments().is_empty() && slot.path.starts_with(path));
                ancestors.max_by_key(|(_, path)| path.segments().len()).map(|(position, _)| position)
            })
        });
        Tree { rows, shown, current, search, matches, collapsed, selected, cursor, selection }
    }

    pub fn selected_row(self) -> Option<Row> {
        let index = self.selected.get()?;
        self.rows.read().get(index).cloned()
    }

    /// The edit that moves the selected row among its siblings, if there is room.
    pub fn move_selected(self, by: isize) -> Option<Edit> {
        let index = self.selected.get()?;
        Edits::moved(&self.rows.read(), index, by)
    }

    pub fn row(self, position: usize) -> Option<Row> {
        let index = *self.shown.read().get(position)?;
        self.rows.read().get(index).cloned()
    }

    pub fn is_open(self, row: &Row) -> bool {
        row.has_children && (self.matches.read().is_some() || !self.collapsed.read().contains(&row.path))
    }

    pub fn select(self, position: usize) {
        let index = self.shown.read().get(position).copied();
        index.into_iter().for_each(|index| self.select_index(index));
    }

    /// Goes round to the first after the last.
    pub fn select_next_match(self) -> Option<()> {
        let (matches, selected) = (self.matches.get()?, self.selected.get());
        self.select_index(*matches.iter().find(|&&index| Some(index) > selected).or(matches.first())?);
        Some(())
    }

    fn select_index(self, index: usize) {
        self.cursor.set(index);
        self.selection.set(self.rows.read().get(index).map(Row::slot));
    }

    pub fn toggle(self, position: usize) {
        if let Some(row) = self.row(position).filter(|row| row.has_children) {
            let mut collapsed = self.collapsed.write();
            if !collapsed.remove(&row.path) {
                collapsed.insert(row.path);
            }
        }
    }

    pub fn is_folded(self) -> bool {
        !self.collapsed.read().is_empty()
    }

    pub fn toggle_all(self) {
        let mut parents = BTreeSet::new();
        if !self.is_folded() {
            parents
                .extend(self.rows.read().iter().filter(|row| row.has_children).map(|row| row.path.clone()));
        }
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

/// Text with a dot is looked for in whole paths. Otherwise every field below a match would be one too.
fn matching_rows(rows: &[Row], words: &str) -> Vec<usize> {
    let holds = |text: &str| text.to_lowercase().contains(words);
    let is_match = |row: &Row| {
        holds(&row.name)
            || row.renamed_from.as_deref().is_some_and(holds)
            || row.type_text.starts_with(words)
            || (words.contains('.') && holds(&row.path.to_string()))
    };
    (0..rows.len()).filter(|&index| is_match(&rows[index])).collect()
}

fn with_ancestors(rows: &[Row], matches: &[usize]) -> Vec<usize> {
    let mut wanted_above = 0;
    let mut shown = Vec::new();
    for (index, row) in rows.iter().enumerate().rev() {
        if row.depth < wanted_above || matches.binary_search(&index).is_ok() {
            wanted_above = row.depth;
            shown.push(index);
        }
    }
    shown.reverse();
    shown
}

fn unfolded_rows(rows: &[Row], collapsed: &BTreeSet<Path>) -> Vec<usize> {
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
