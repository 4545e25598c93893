//! Types that one schema file takes from another.

use hashbrown::HashMap;
use serde_json::Value;

use super::parse::{Object, defined_name, has_long_name, namespace_of};

/// The named types of several documents, for a schema that uses one which it does not define.
#[derive(Default)]
pub struct Library<'a> {
    definitions: HashMap<String, Vec<Definition<'a>>>,
    /// Of each document.
    folders: HashMap<usize, String>,
}

pub(super) struct Definition<'a> {
    pub object: &'a Object,
    pub namespace: String,
    pub document: usize,
    depth: usize,
}

impl<'a> Library<'a> {
    pub fn add(&mut self, document: usize, folder: &str, value: &'a Value) {
        self.folders.insert(document, folder.to_owned());
        if !has_long_name(value) {
            self.collect(document, value, "", 0);
        }
    }

    /// One in the same folder wins, and then a file that is the type over one that only holds a copy of it.
    pub(super) fn find(&self, full_name: &str, folder: &str) -> Option<&Definition<'a>> {
        let rank =
            |found: &&Definition| (self.folders[&found.document] == folder, std::cmp::Reverse(found.depth));
        self.definitions.get(full_name)?.iter().max_by_key(rank)
    }

    fn collect(&mut self, document: usize, value: &'a Value, namespace: &str, depth: usize) {
        if let Value::Array(branches) = value {
            branches.iter().for_each(|branch| self.collect(document, branch, namespace, depth));
        }
        let Value::Object(object) = value else { return };
        let mut inner = namespace.to_owned();
        if let Some(full) = defined_name(object, namespace) {
            inner = namespace_of(&full).to_owned();
            let definition = Definition { object, namespace: namespace.to_owned(), document, depth };
            self.definitions.entry(full).or_default().push(definition);
        }
        let fields = object.get("fields").and_then(Value::as_array).into_iter().flatten();
        let children =
            fields.map(|field| field.get("type")).chain([object.get("items"), object.get("values")]);
        children.flatten().for_each(|child| self.collect(document, child, &inner, depth + 1));
    }
}
