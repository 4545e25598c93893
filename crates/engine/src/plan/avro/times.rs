//! What a source says of its dates and times, which decides their type in files that are written from rows.

use hashbrown::HashMap;

use crate::avro::unify::{Form, Unified};
use crate::avro::versions::Version;
use crate::path::{Path, Segment};
use crate::schema::Schema;

pub trait Times {
    /// The most digits after the seconds.
    fn digits(&self, path: &Path) -> u32;

    /// Whether any is from before the Gregorian calendar.
    fn are_old(&self, path: &Path) -> bool;
}

impl Times for Schema {
    fn digits(&self, path: &Path) -> u32 {
        self.node(path).map_or(0, |node| node.innermost().evidence.tally.string_forms.fraction_digits())
    }

    fn are_old(&self, path: &Path) -> bool {
        self.node(path).is_some_and(|node| node.innermost().evidence.tally.string_forms.has_julian_dates())
    }
}

/// Those of Avro files, by the path of the column or field that holds them.
pub struct DeclaredTimes(HashMap<Path, (u32, bool)>);

impl DeclaredTimes {
    pub fn new(tree: &Unified, versions: &[Version]) -> DeclaredTimes {
        let mut times = HashMap::new();
        tree.each_member(&mut |member, path| {
            let Form::Leaf(leaf) = &member.form else { return };
            let Some(logical) = leaf.logical() else { return };
            let are_old = member.sources.iter().any(|source| {
                let version = &versions[source.version];
                version.has_unseen_times || version.seen.old_times.contains(&source.id)
            });
            let field = path.segments().iter().rposition(|segment| matches!(segment, Segment::Key(_)));
            let path = path.segments()[..field.map_or(0, |last| last + 1)].iter().cloned().collect();
            times.insert(path, (logical.timestamp_unit().map_or(0, |unit| unit.digits()), are_old));
        });
        DeclaredTimes(times)
    }
}

impl Times for DeclaredTimes {
    fn digits(&self, path: &Path) -> u32 {
        self.0.get(path).map_or(0, |(digits, _)| *digits)
    }

    fn are_old(&self, path: &Path) -> bool {
        self.0.get(path).is_some_and(|(_, are_old)| *are_old)
    }
}
