//! The names of projects, datasets, tables and buckets.

use std::fmt;

use crate::error::Error;
use crate::render::sql::is_word_character;

/// Stands for a name that nobody gave. No project, dataset or bucket can have it, so nothing reaches a stranger's.
pub(super) const PLACEHOLDERS: [&str; 3] = ["<project>", "<dataset>", "gs://<bucket>/tmp"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TableReference {
    pub project: String,
    pub dataset: String,
    pub table: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Project,
    Dataset,
    Table,
}

impl TableReference {
    /// Takes `project.dataset.table`, `project:dataset.table` and `dataset.table`. The project may then be empty.
    pub fn parse(text: &str) -> Result<TableReference, Error> {
        let usage =
            || Error::Usage(format!("{text:?} is not a BigQuery table: write it as PROJECT.DATASET.TABLE"));
        let (rest, table) = text.trim().trim_matches('`').rsplit_once('.').ok_or_else(usage)?;
        let (project, dataset) = rest.rsplit_once(['.', ':']).unwrap_or(("", rest));
        if rest != dataset {
            Part::Project.check(project)?;
        }
        Part::Dataset.check(dataset)?;
        Part::Table.check(table)?;
        Ok(TableReference {
            project: project.to_owned(),
            dataset: dataset.to_owned(),
            table: table.to_owned(),
        })
    }

    /// Whether no part is a placeholder.
    pub fn is_complete(&self) -> bool {
        self.project != PLACEHOLDERS[0] && self.dataset != PLACEHOLDERS[1]
    }
}

impl fmt::Display for TableReference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}.{}", self.project, self.dataset, self.table)
    }
}

impl Part {
    pub fn check(self, name: &str) -> Result<(), Error> {
        let (is_legal, what, rule) = match self {
            Part::Project => (
                is_project(name),
                "project ID",
                "lower-case letters, digits and hyphens, up to 30, from a letter to a letter or digit",
            ),
            Part::Dataset => (
                name.chars().all(is_word_character),
                "dataset",
                "up to 1,024 letters, digits and underscores",
            ),
            Part::Table => (
                name.chars().all(|character| character.is_alphanumeric() || "_- ".contains(character)),
                "table name",
                "up to 1,024 letters, digits, underscores, hyphens and spaces",
            ),
        };
        match is_legal && (1..=1024).contains(&name.len()) {
            true => Ok(()),
            false => Err(Error::Usage(format!("{name:?} is not a BigQuery {what}: use {rule}"))),
        }
    }
}

/// An old project may have a domain before it, as in `example.com:shop`.
fn is_project(name: &str) -> bool {
    let (domain, id) = name.split_once(':').unwrap_or(("", name));
    id.len() <= 30
        && id.starts_with(|first: char| first.is_ascii_lowercase())
        && !id.ends_with('-')
        && is_lower_case_or(id, "-")
        && is_lower_case_or(domain, "-.")
}

fn is_lower_case_or(text: &str, marks: &str) -> bool {
    text.chars().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || marks.contains(it))
}

/// Takes `gs://bucket/folder` or a bare bucket, and gives the folder in which writes are staged.
pub fn check_temp_path(text: &str) -> Result<String, Error> {
    let path = text.trim().strip_prefix("gs://").unwrap_or(text.trim()).trim_end_matches('/');
    // Staged files are deleted with their folder, so the top of the bucket is never that folder.
    let (bucket, folder) = path.split_once('/').unwrap_or((path, "tmp"));
    let is_edge = |character: char| character.is_ascii_alphanumeric();
    let is_bucket = (3..=222).contains(&bucket.len())
        && bucket.split('.').all(|part| (1..=63).contains(&part.len()))
        && bucket.starts_with(is_edge)
        && bucket.ends_with(is_edge)
        && is_lower_case_or(bucket, "-_.");
    // SET has no way to quote its value.
    let is_folder =
        folder.chars().all(|it| it.is_alphanumeric() || "/._-=+@".contains(it)) && !folder.contains("--");
    match is_bucket && is_folder {
        true => Ok(format!("gs://{bucket}/{folder}")),
        false => Err(Error::Usage(format!(
            "{text:?} is not a place in Cloud Storage: write gs://BUCKET/FOLDER, with a bucket of 3 to 63 \
             lower-case letters, digits, hyphens, underscores and dots, and no spaces or quotes in the folder"
        ))),
    }
}

pub(super) fn bucket_of(temp_path: &str) -> &str {
    temp_path.split('/').nth(2).unwrap_or_default()
}
