//! Faults within one schema, which engines accept until the day that they matter.

use hashbrown::HashSet;

use super::compat::Edit;
use super::schema::{AvroSchema, DefaultFit, Id, Kind};
use crate::finding::{Code, Finding};
use crate::path::{Path, Segment};

/// Each bad default, with the edit that makes it null.
pub fn bad_defaults(schema: &AvroSchema, root: Id) -> Vec<(Finding, Edit)> {
    let mut found = Vec::new();
    let (mut visited, mut path_bytes) = (HashSet::new(), 0);
    let mut waiting = std::collections::VecDeque::from([(root, Path::default())]);
    while let Some((id, path)) = waiting.pop_front() {
        match &schema[id].kind {
            _ if path.segments().len() > crate::limits::MAX_DEPTH || !visited.insert(id) => {}
            Kind::Array(items) => waiting.push_back((*items, path.child(Segment::Element))),
            Kind::Map(values) => waiting.push_back((*values, path.child(Segment::AnyKey))),
            Kind::Union(branches) => waiting.extend(branches.iter().map(|branch| (*branch, path.clone()))),
            Kind::Record(fields) => {
                for (index, field) in fields.iter().enumerate() {
                    let path = path.child(Segment::Key(field.name.clone()));
                    path_bytes += path.size();
                    if path_bytes > crate::limits::MAX_PATH_BYTES {
                        // Such a schema is refused where its table is made.
                        return found;
                    }
                    waiting.push_back((field.type_id, path.clone()));
                    let Some(default) = &field.default else { continue };
                    let fit = schema.default_fit(field);
                    let own_type = || schema.describe(field.type_id);
                    let message = match fit {
                        DefaultFit::Invalid if default == "null" => format!(
                            "The default is the string \"null\", which is invalid for {}. Write null without quotes.",
                            own_type()
                        ),
                        DefaultFit::Invalid => {
                            format!("The default {:.60} is invalid for {}.", default.to_string(), own_type())
                        }
                        DefaultFit::LaterBranch => format!(
                            "The default {:.60} is not of the first branch of {}. Avro 1.12 allows that, but earlier \
                             releases do not. Put its branch first.",
                            default.to_string(),
                            own_type()
                        ),
                        DefaultFit::Absent | DefaultFit::Valid => continue,
                    };
                    let finding = Finding::warning(Code::BadDefault, message).at(&path);
                    found.push((finding, Edit::DefaultNull { record: id, index }));
                }
            }
            _ => {}
        }
    }
    found
}
