//! Why a path has its type, in words for people.

use hashbrown::HashMap;

use crate::path::Path;
use crate::profile::Kind;
use crate::schema::{Node, Reason, Scalar, Schema, Type};

impl Schema {
    /// For a caller that would ask [`Schema::node`] about many paths.
    pub(crate) fn nodes(&self) -> HashMap<Path, &Node> {
        let columns = self.fields.iter().map(|field| (Path::default().child(field.key.clone()), &field.node));
        let (mut nodes, mut pending) = (HashMap::new(), Vec::from_iter(columns));
        while let Some((path, node)) = pending.pop() {
            pending.extend(node.children().into_iter().map(|(key, child)| (path.child(key), child)));
            nodes.insert(path, node);
        }
        nodes
    }

    pub fn node(&self, path: &Path) -> Option<&Node> {
        let (first, rest) = path.segments().split_first()?;
        let column = &self.fields.iter().find(|field| field.key == *first)?.node;
        rest.iter().try_fold(column, |node, segment| {
            node.children().into_iter().find(|(key, _)| key == segment).map(|(_, child)| child)
        })
    }
}

impl Node {
    /// The rule that chose the type, before any engine was considered.
    pub fn rule(&self) -> &'static str {
        match self.reason {
            Reason::Declared => "The source's own schema declares this type.",
            Reason::Edited => "You chose its shape.",
            Reason::Accepted => "Earlier data, whose schema the project has accepted, needs this type.",
            Reason::Observed => self.observation(),
            Reason::AlwaysNull => "Only ever null, so the type is a guess.",
            Reason::AlwaysEmpty => "Only ever empty, so what it holds is a guess.",
            Reason::MixedKinds => "The values are of several kinds, and only text keeps them all.",
            Reason::TooManyDigits => "Some numbers have more digits than bigint or double holds.",
            Reason::KeysAreData => {
                "The keys look like data and not like the names of fields, so this is a map."
            }
        }
    }

    fn observation(&self) -> &'static str {
        let forms = self.evidence.tally.string_forms;
        match self.data_type {
            Type::Scalar(Scalar::Boolean) => "Every value is true or false.",
            Type::Scalar(Scalar::BigInt) => {
                "Every value is a whole number. bigint leaves room for larger ones."
            }
            Type::Scalar(Scalar::Double) => "Every value is a number, and some are not whole.",
            Type::Scalar(Scalar::Date) => "Every value is a date.",
            Type::Scalar(Scalar::Timestamp) => "Every value is a time, with no offset but UTC.",
            Type::Scalar(Scalar::String) if forms.all_numbers() => {
                "Every value is a number in quotes. As a string it keeps any leading zeros."
            }
            Type::Scalar(Scalar::String) if forms.all_dates_or_times() => {
                "Every value looks like a time, but a timestamp would lose some of it."
            }
            Type::Scalar(Scalar::String) => "Every value is text.",
            Type::Array(_) => "Every value is an array.",
            Type::Struct(_) => "Every value is an object, and its keys look like the names of fields.",
            _ => "Every value fits this type.",
        }
    }
}

impl Kind {
    pub fn title(self) -> &'static str {
        match self {
            Kind::Null => "null",
            Kind::Boolean => "boolean",
            Kind::Integer => "integer",
            Kind::Fraction => "fraction",
            Kind::NonFinite => "not finite",
            Kind::String => "string",
            Kind::Array => "array",
            Kind::Object => "object",
        }
    }
}
