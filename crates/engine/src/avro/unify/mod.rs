//! Lays several versions of a schema over each other, into one finite tree that has room for them all.
//!
//! It knows nothing of engines. Whether one can read the files through it is for `compat` to judge.

mod fields;
mod members;
mod to_schema;
mod tree;

use hashbrown::HashMap;

pub use members::are_one_number;
pub use to_schema::natural_scalar;
pub use tree::{Form, Member, Shape, Slot, Source, member_path};

use super::schema::{AvroType, Kind};
use super::settings::AvroSettings;
use super::versions::Version;
use crate::error::Error;
use crate::limits::{MAX_DEPTH, MAX_PATH_BYTES, MAX_PATHS, paths_too_long};
use crate::path::{Path, Segment};

/// How a type that holds itself is made finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recursion {
    /// After this many levels, the field that leads deeper is left out.
    Cut(u32),
    /// After this many levels, the rest is text.
    Text(u32),
}

#[derive(Clone, Default)]
pub struct Unified {
    pub columns: Vec<Slot>,
    /// The rows' own types.
    pub sources: Vec<Source>,
    /// Where recursion ends.
    pub ends: Vec<Path>,
    /// The first field that leads back into its own record, as `Record.field`, and the levels that the tree has.
    pub recursion: Option<(String, u32)>,
    /// What the settings leave out or rename, and no version has.
    pub unmatched: Vec<Path>,
}

enum Refusal {
    /// The levels of a recursion take too many fields, or lie too deep for an engine.
    NoRoom,
    Fault(Error),
}

/// The files are a sample, so a table has this many more levels of a recursion than they do, if there is room.
pub const SPARE_LEVELS: u32 = 3;

/// Engines fail on a shuffle of a type that is nested much deeper.
const MOST_LEVELS_WITH_RECURSION: usize = 22;

/// In the second and later levels of recursions. Each level multiplies a type that holds itself twice.
const MOST_REPEATED_FIELDS: usize = 2000;

/// The column of a row that is no record.
pub const VALUE_COLUMN: &str = "value";

/// No engine has a struct without fields, so an empty record gets this one, which is always NULL.
const EMPTY_RECORD_FIELD: &str = "empty";

/// Unifies the chosen versions. Gives none if there is no room for the levels of a recursion.
pub fn unify(
    versions: &[Version],
    chosen: &[usize],
    settings: &AvroSettings,
    recursion: Recursion,
) -> Result<Option<Unified>, Error> {
    let sources: Vec<Source> =
        chosen.iter().map(|&version| Source { version, id: versions[version].row_type() }).collect();
    let mut unifier = Unifier {
        versions,
        settings,
        recursion,
        room: MOST_REPEATED_FIELDS,
        open: HashMap::new(),
        repeats: 0,
        fields: 0,
        path_bytes: 0,
        ends: Vec::new(),
        first_repeat: None,
        field: String::new(),
        unmatched: settings
            .leave_out
            .iter()
            .chain(settings.renames.iter().map(|rename| &rename.from))
            .cloned()
            .collect(),
    };
    let columns = match unifier.row(&sources) {
        Ok(columns) if columns.is_empty() => {
            return Err(unifier.fault(&sources, "has no field to make a column of"));
        }
        Ok(columns) => columns,
        Err(Refusal::NoRoom) => return Ok(None),
        Err(Refusal::Fault(error)) => return Err(error),
    };
    let (Recursion::Cut(levels) | Recursion::Text(levels)) = recursion;
    let Unifier { ends, first_repeat, unmatched, .. } = unifier;
    Ok(Some(Unified {
        columns,
        sources,
        ends,
        recursion: first_repeat.map(|start| (start, levels)),
        unmatched,
    }))
}

/// The name of a union's member in the struct that stands for the union, as Hive's `extract_union` gives it.
pub fn tag(index: usize) -> String {
    format!("tag_{index}")
}

struct Unifier<'a> {
    versions: &'a [Version<'a>],
    settings: &'a AvroSettings,
    recursion: Recursion,
    room: usize,
    /// How often each record type lies around the present place.
    open: HashMap<Source, u32>,
    /// How many of the records around the present place are second or later levels.
    repeats: usize,
    fields: usize,
    path_bytes: usize,
    ends: Vec<Path>,
    first_repeat: Option<String>,
    /// The field that was entered last, as `Record.field`.
    field: String,
    unmatched: Vec<Path>,
}

impl<'a> Unifier<'a> {
    fn row(&mut self, sources: &[Source]) -> Result<Vec<Slot>, Refusal> {
        if sources.iter().all(|source| matches!(self.node(*source).kind, Kind::Record(_))) {
            return self.record(sources, &Path::default());
        }
        let shape = self.shape(sources, &Path::default().child(Segment::Key(VALUE_COLUMN.to_owned())))?;
        Ok(shape.map(|shape| Slot::of_no_field(VALUE_COLUMN, shape)).into_iter().collect())
    }

    fn node(&self, source: Source) -> &'a AvroType {
        source.node(self.versions)
    }

    /// Gives none where a recursion is cut.
    fn shape(&mut self, sources: &[Source], path: &Path) -> Result<Option<Shape>, Refusal> {
        if self.repeats > 0 && path.segments().len() > MOST_LEVELS_WITH_RECURSION {
            return Err(Refusal::NoRoom);
        }
        self.path_bytes += path.size();
        if self.path_bytes > MAX_PATH_BYTES {
            let fault = self.fault(sources, &format!("is too large: {}", paths_too_long()));
            return Err(if self.repeats > 0 { Refusal::NoRoom } else { Refusal::Fault(fault) });
        }
        if path.segments().len() > MAX_DEPTH {
            return Err(Refusal::Fault(
                self.fault(sources, &format!("is nested more than {MAX_DEPTH} deep")),
            ));
        }
        let schema = |source: &Source| &self.versions[source.version].schema;
        let is_lone =
            |source: &Source| matches!(&self.node(*source).kind, Kind::Union(all) if all.len() == 1);
        let has_lone_branch = sources.iter().any(is_lone);
        let mut members = members::sort(self.versions, sources);
        let is_nullable =
            members.is_empty() || sources.iter().any(|source| schema(source).is_nullable(source.id));
        let count = members.len();
        for (index, member) in members.iter_mut().enumerate() {
            let path = member_path(path, index, count);
            if self.fill(member, &path)?.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(Shape { is_nullable, members, has_lone_branch }))
    }

    /// Gives an array, a map or a record its inside.
    fn fill(&mut self, member: &mut Member, path: &Path) -> Result<Option<()>, Refusal> {
        let Form::Leaf(leaf) = &member.form else { return Ok(Some(())) };
        let inner = |source: &Source| Source { id: self.node(*source).children()[0], ..*source };
        let form = match leaf.kind {
            Kind::Array(_) => {
                let items: Vec<Source> = member.sources.iter().map(inner).collect();
                self.shape(&items, &path.child(Segment::Element))?.map(|items| Form::Array(Box::new(items)))
            }
            Kind::Map(_) => {
                let values: Vec<Source> = member.sources.iter().map(inner).collect();
                self.shape(&values, &path.child(Segment::AnyKey))?.map(|values| Form::Map(Box::new(values)))
            }
            Kind::Record(_) => {
                let (Recursion::Cut(levels) | Recursion::Text(levels)) = self.recursion;
                let open = member.sources.iter().filter_map(|source| self.open.get(source).copied()).max();
                if open.is_some_and(|open| open > 0) {
                    self.first_repeat.get_or_insert_with(|| self.field.clone());
                }
                if open.is_none_or(|open| open < levels) {
                    let mut slots = self.record(&member.sources, path)?;
                    let null = Shape { is_nullable: true, members: Vec::new(), has_lone_branch: false };
                    slots.extend(slots.is_empty().then(|| Slot::of_no_field(EMPTY_RECORD_FIELD, null)));
                    Some(Form::Record(slots))
                } else {
                    self.ends.push(path.clone());
                    matches!(self.recursion, Recursion::Text(_)).then_some(Form::Text)
                }
            }
            _ => return Ok(Some(())),
        };
        Ok(form.map(|form| member.form = form))
    }

    fn record(&mut self, sources: &[Source], path: &Path) -> Result<Vec<Slot>, Refusal> {
        let is_repeat = sources.iter().any(|source| self.open.get(source).is_some_and(|open| *open > 0));
        sources.iter().for_each(|source| *self.open.entry(*source).or_default() += 1);
        self.repeats += usize::from(is_repeat);
        let mut slots = Vec::new();
        for field in fields::pair(self.versions, sources, path, &self.settings.renames) {
            for name in field.names() {
                self.unmatched.retain(|wanted| *wanted != path.child(Segment::Key(name.to_owned())));
            }
            self.field = format!(
                "{}.{}",
                sources.last().map_or("", |record| self.node(*record).short_name()),
                field.key
            );
            let path = path.child(Segment::Key(field.key.clone()));
            if self.settings.leave_out.contains(&path) {
                continue;
            }
            self.fields += 1;
            if self.repeats > 0 {
                self.room = self.room.checked_sub(1).ok_or(Refusal::NoRoom)?;
            }
            if self.fields > MAX_PATHS {
                let limit = crate::wording::grouped(MAX_PATHS as u64);
                let what = format!("has more than {limit} fields once its types are written out");
                return Err(Refusal::Fault(self.fault(sources, &what)));
            }
            slots.extend(
                self.shape(&field.types(), &path)?
                    .map(|shape| field.into_slot(self.versions, sources, shape)),
            );
        }
        self.repeats -= usize::from(is_repeat);
        sources.iter().for_each(|source| *self.open.entry(*source).or_default() -= 1);
        Ok(slots)
    }

    fn fault(&self, sources: &[Source], what: &str) -> Error {
        let file = sources.last().and_then(|source| self.versions[source.version].first());
        let cause = format!("the schema {what}");
        file.map_or(Error::Usage(cause.clone()), |at| Error::Input { at, cause })
    }
}
