//! A column of a BigQuery table, or a field inside one.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Kind;
use crate::choice::choice;
use crate::edits::Role;
use crate::path::{Path, Segment};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
    pub mode: Mode,
    pub description: Option<String>,
    /// Every other key of its schema, such as `policyTags`, with the JSON of its value.
    pub(super) other_keys: Vec<(String, String)>,
    /// The column or field of the source that its values come from.
    pub(super) source: Path,
    pub(super) role: Role,
    pub(super) origin: Origin,
    /// For JSON text: a map is inside, whose keys count even where their values are NULL.
    pub(super) keeps_nulls: bool,
}

choice! {
    Mode {
        Nullable = ("NULLABLE", "Nullable"),
        Required = ("REQUIRED", "Required"),
        Repeated = ("REPEATED", "Repeated"),
    }
}

/// How a field stands for its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Origin {
    AsItIs,
    /// A record whose only field, `value`, holds what an array may not hold directly.
    Wrapper,
    /// A map, as repeated records of `key` and `value`.
    Entries,
    /// A string with the JSON of a value that is too deep or too wide.
    Text,
}

impl Field {
    pub(super) fn new(name: &str, kind: Kind, source: Path) -> Field {
        Field {
            name: name.to_owned(),
            kind,
            mode: Mode::Nullable,
            description: None,
            other_keys: Vec::new(),
            source,
            role: Role::Original,
            origin: Origin::AsItIs,
            keeps_nulls: false,
        }
    }

    pub fn fields(&self) -> &[Field] {
        if let Kind::Record(fields) = &self.kind { fields } else { &[] }
    }

    pub(super) fn fields_mut(&mut self) -> &mut [Field] {
        if let Kind::Record(fields) = &mut self.kind { fields } else { &mut [] }
    }

    /// The fields that a reader gets. A range comes as a record of its bounds.
    pub(super) fn members(&self) -> Cow<'_, [Field]> {
        let Kind::Range(element) = &self.kind else { return Cow::Borrowed(self.fields()) };
        let parent = if self.is_repeated() { self.source.element() } else { self.source.clone() };
        let bound =
            |name: &str| Field::new(name, (**element).clone(), parent.child(Segment::Key(name.into())));
        Cow::Owned(vec![bound("start"), bound("end")])
    }

    pub fn is_repeated(&self) -> bool {
        self.mode == Mode::Repeated
    }

    /// The field that holds the source's own values, inside any wrappers and entries.
    pub(super) fn core(&self) -> &Field {
        match (self.origin, self.fields()) {
            (Origin::Wrapper | Origin::Entries, [.., value]) => value.core(),
            _ => self,
        }
    }

    /// Its type as SQL writes it, without the fields of a record.
    pub fn type_text(&self) -> String {
        match self.mode {
            Mode::Nullable => self.kind.to_string(),
            Mode::Required => format!("{} NOT NULL", self.kind),
            Mode::Repeated => format!("ARRAY<{}>", self.kind),
        }
    }

    pub(super) fn make_text(&mut self) {
        self.keeps_nulls =
            all(std::slice::from_ref(self)).iter().any(|it| it.origin == Origin::Entries || it.keeps_nulls);
        (self.kind, self.mode, self.origin) = (Kind::STRING, Mode::Nullable, Origin::Text);
    }
}

/// These fields and all inside them, parents first.
pub(super) fn all(fields: &[Field]) -> Vec<&Field> {
    fn add<'a>(fields: &'a [Field], found: &mut Vec<&'a Field>) {
        for field in fields {
            found.push(field);
            add(field.fields(), found);
        }
    }
    let mut found = Vec::new();
    add(fields, &mut found);
    found
}

/// BigQuery tells no names apart by letter case.
pub(super) fn named<'a>(fields: &'a [Field], name: &str) -> Option<&'a Field> {
    fields.iter().find(|field| field.name.eq_ignore_ascii_case(name))
}
