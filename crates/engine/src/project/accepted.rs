//! The schema that the user has accepted: a type for each path, before any edit.

use std::fmt;

use hashbrown::HashMap;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::entry::Entry;
use crate::choice::choice;
use crate::design::Design;
use crate::edits::Shape;
use crate::finding::{Code, Severity};
use crate::path::Path;
use crate::schema::Node;
use crate::settings::Settings;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Accepted {
    /// Parents before their children, in the order of the columns.
    #[serde(serialize_with = "as_object", deserialize_with = "from_object")]
    pub(super) paths: Vec<(Path, Entry)>,
    /// The paths with numbers that a double would change.
    pub(super) exact: Vec<Path>,
    /// The paths at which an edit was known to make values NULL.
    pub(super) nulled: Vec<Path>,
    /// Those at which one was known to round or cut values.
    pub(super) altered: Vec<Path>,
    pub(crate) files: Vec<Quirk>,
    /// The partition columns that the folders gave.
    pub(crate) partitions: Vec<String>,
}

choice! {
    /// What a table of JSON files was made to cope with. Each title says what new data has.
    Quirk {
        Converted = ("converted", "Only converted files can be read"),
        Documents = ("documents", "Each file is one document"),
        EmptyLines = ("empty-lines", "There are empty lines"),
        BlankLines = ("blank-lines", "There are lines of spaces"),
        BadLines = ("bad-lines", "Some lines hold no record"),
        RawLines = ("raw-lines", "Only a view over raw lines can read the data"),
    }
}

impl Settings {
    /// Takes the design's schema as the accepted one. Paths that its data lacks stay, and so does the table's name.
    pub fn accept(&mut self, design: &Design) {
        let mut schema = design.schema.clone();
        super::widen(&mut schema, &self.accepted);
        let accepted = &mut self.accepted;
        let mut exact = Vec::new();
        accepted.paths.clear();
        for field in &schema.fields {
            flatten(&field.node, Path::default().child(field.key.clone()), &mut accepted.paths, &mut exact);
        }
        let paths_of = |code: Code| {
            let found = design.findings.iter().filter(|it| it.code == code && it.severity != Severity::Note);
            Vec::from_iter(found.filter_map(|finding| finding.path.clone()))
        };
        add_new(&mut accepted.exact, exact);
        add_new(&mut accepted.nulled, paths_of(Code::DataLoss));
        add_new(&mut accepted.altered, paths_of(Code::AlteredValues));
        add_new(&mut accepted.files, design.quirks.clone());
        if !design.folders.columns.is_empty() {
            accepted.partitions.clone_from(&design.folders.columns);
        }
        if crate::settings::given(&self.table).is_none() {
            self.table = Some(design.table.name.clone());
        }
    }
}

fn add_new<T: Clone + Eq + std::hash::Hash>(known: &mut Vec<T>, more: Vec<T>) {
    let mut seen: hashbrown::HashSet<T> = known.iter().cloned().collect();
    known.extend(more.into_iter().filter(|item| seen.insert(item.clone())));
}

fn flatten(node: &Node, path: Path, paths: &mut Vec<(Path, Entry)>, exact: &mut Vec<Path>) {
    let tally = &node.evidence.tally;
    paths.push((path.clone(), Entry::of(node)));
    if tally.long_fractions + tally.wide_integers > 0 || tally.largest_integer() > 1 << f64::MANTISSA_DIGITS {
        exact.push(path.clone());
    }
    node.children()
        .into_iter()
        .for_each(|(segment, child)| flatten(child, path.child(segment), paths, exact));
}

impl Accepted {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub(super) fn by_path(&self) -> HashMap<&Path, Entry> {
        self.paths.iter().map(|(path, entry)| (path, *entry)).collect()
    }

    /// Few keys today do not turn a map into a struct, nor many a struct into a map.
    pub(crate) fn shapes(&self) -> impl Fn(&Path) -> Option<Shape> {
        let entries = self.by_path();
        move |path| match entries.get(path)? {
            Entry::Struct => Some(Shape::Struct),
            Entry::Map => Some(Shape::Map),
            _ => None,
        }
    }
}

fn as_object<S: Serializer>(paths: &[(Path, Entry)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(paths.iter().map(|(path, entry)| (path, entry)))
}

fn from_object<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(Path, Entry)>, D::Error> {
    struct InOrder;
    impl<'de> Visitor<'de> for InOrder {
        type Value = Vec<(Path, Entry)>;

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("an object with a type for each path")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| entries.next_entry().transpose()).collect()
        }
    }
    deserializer.deserialize_map(InOrder)
}
