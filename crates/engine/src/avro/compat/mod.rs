//! Whether one schema reads what another wrote: by Apache's static check, or on an engine.

mod cure;
mod engine;
mod meaning;
mod records;

use hashbrown::{HashMap, HashSet};

pub use cure::{Edit, Place};

use super::schema::{AvroSchema, AvroType, Id, Kind};
use crate::choice::Choice;
use crate::finding::Code;
use crate::limits::MAX_DEPTH;
use crate::path::{Path, Segment};
use crate::target::Target;
use crate::wording::listed;

#[derive(Clone, Copy)]
pub enum Judge {
    /// The rules of `SchemaCompatibility` in Avro's Java library, which never looks at logical types.
    Apache,
    /// The query runs.
    Engine(&'static Target),
    /// The query runs, and its values mean what they meant.
    EngineAndMeaning(&'static Target),
}

/// One of the two schemas, with its root and how messages name it.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub schema: &'a AvroSchema,
    pub root: Id,
    pub title: &'a str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    pub code: Code,
    pub path: Path,
    pub message: String,
    /// Changes to the reader that each end it, with their words. The safest is first.
    pub cures: Vec<(String, Edit)>,
}

/// None, if every value that the writer could produce is read. A named type's are listed where it is first used.
pub fn mismatches(reader: Side, writer: Side, judge: Judge) -> Vec<Mismatch> {
    let named = || reader.schema.types().iter().filter_map(|node| Some((node, node.name.as_ref()?)));
    let mut check = Check {
        reader,
        writer,
        judge,
        by_name: named().map(|(node, name)| (name.full.as_str(), node)).collect(),
        by_alias: named()
            .flat_map(|(_, name)| name.aliases.iter().map(|alias| (&**alias, &*name.full)))
            .filter(|(alias, name)| engine::keeps_alias(alias, name))
            .collect(),
        visited: HashSet::new(),
        found: Vec::new(),
    };
    check.types(
        writer.root,
        &At { place: Place::Root, id: reader.root, path: Path::default(), is_renamed: false },
    );
    check.found
}

struct Check<'a> {
    reader: Side<'a>,
    writer: Side<'a>,
    judge: Judge,
    by_name: HashMap<&'a str, &'a AvroType>,
    by_alias: HashMap<&'a str, &'a str>,
    visited: HashSet<(Id, Id)>,
    found: Vec<Mismatch>,
}

/// A type of the reader, and where it lies.
#[derive(Clone)]
struct At {
    id: Id,
    place: Place,
    path: Path,
    /// It lies in a field that was found through an alias.
    is_renamed: bool,
}

impl<'a> Check<'a> {
    fn target(&self) -> Option<&'static Target> {
        match self.judge {
            Judge::Apache => None,
            Judge::Engine(target) | Judge::EngineAndMeaning(target) => Some(target),
        }
    }

    fn engine(&self) -> &'static str {
        self.target().map_or("Avro", |target| target.engine.title())
    }

    fn report(&mut self, code: Code, at: &At, message: String, cures: Vec<(String, Edit)>) {
        self.found.push(Mismatch { code, path: at.path.clone(), message, cures });
    }

    /// `It is int in v1.avsc and long in v2.avsc`.
    fn change(&self, written: Id, read: Id) -> String {
        let (writer, reader) = (self.writer, self.reader);
        let (old, new) = (writer.schema.describe(written), reader.schema.describe(read));
        format!("It is {old} in {} and {new} in {}", writer.title, reader.title)
    }

    fn take_writers_type(&self, at: &At, written: Id) -> (String, Edit) {
        (
            format!("Make it {}", self.writer.schema.describe(written)),
            Edit::TakeType { at: at.place, written },
        )
    }

    fn types(&mut self, written: Id, at: &At) {
        if at.path.segments().len() > MAX_DEPTH {
            let message = format!("It lies more than {MAX_DEPTH} levels deep, and is not checked.");
            return self.report(Code::TypeChanged, at, message, Vec::new());
        }
        let (reader, writer) = (self.reader.schema, self.writer.schema);
        let before = self.found.len();
        for branch in writer.branches(written) {
            match self.branch_for(branch, at.id) {
                Some(id) => {
                    let place =
                        if id == at.id { at.place } else { Place::Branch { union: at.id, branch: id } };
                    self.plain_types(
                        branch,
                        &At { id, place, ..at.clone() },
                        id != at.id && branch == written,
                    );
                }
                None => self.no_branch(written, branch, at),
            }
        }
        let is_whole = self.found[before..].iter().all(|found| found.path != at.path);
        if let Some(why) = self
            .target()
            .filter(|_| is_whole)
            .and_then(|target| engine::refusal(target, writer, written, reader, at))
        {
            let message =
                format!("{}. Avro allows that, but {} {why}.", self.change(written, at.id), self.engine());
            let cure = (!at.is_renamed).then(|| self.take_writers_type(at, written));
            self.report(Code::EngineRefuses, at, message, cure.into_iter().collect());
        }
    }

    /// The branch of the reader that a written type is read as.
    fn branch_for(&self, written: Id, read: Id) -> Option<Id> {
        let (reader, node) = (self.reader.schema, &self.writer.schema[written]);
        let branches = reader.branches(read);
        let alike: Vec<Id> = branches.iter().copied().filter(|id| reader[*id].is_same_kind(node)).collect();
        let find = |test: &dyn Fn(&AvroType) -> bool| alike.iter().copied().find(|id| test(&reader[*id]));
        find(&|branch| branch.full_name() == node.full_name())
            .or_else(|| find(&|branch| branch.has_alias(node.full_name())))
            .or_else(|| find(&|branch| branch.answers_to(node)))
            .or_else(|| alike.first().copied().filter(|_| reader.non_null(read).len() == 1))
            .or_else(|| branches.into_iter().find(|id| reader[*id].kind.is_promotion_of(&node.kind)))
    }

    fn no_branch(&mut self, written: Id, branch: Id, at: &At) {
        let (reader, writer) = (self.reader.schema, self.writer.schema);
        let (change, held) = (self.change(written, at.id), writer.describe(branch));
        let add = |words: String| (words, Edit::AddBranch { at: at.place, written: branch });
        let (code, message, cure) = match (&writer.non_null(written)[..], &reader.non_null(at.id)[..]) {
            _ if writer[branch].kind == Kind::Null => (
                Code::MissingBranch,
                format!("{change}, so a null cannot be read."),
                add("Allow null".to_owned()),
            ),
            ([_], &[only]) => {
                let widens = writer[branch].kind.is_promotion_of(&reader[only].kind);
                let place =
                    if only == at.id { at.place } else { Place::Branch { union: at.id, branch: only } };
                let words = format!("{} {held}", if widens { "Widen it to" } else { "Make it" });
                let why =
                    if widens { "which is narrower" } else { "and the one cannot be read as the other" };
                (
                    Code::TypeChanged,
                    format!("{change}, {why}."),
                    (words, Edit::TakeType { at: place, written: branch }),
                )
            }
            _ => (
                Code::MissingBranch,
                format!("{change}, which has no branch for {held}."),
                add(format!("Add the branch {held}")),
            ),
        };
        self.report(code, at, message, vec![cure]);
    }

    /// Two types of which neither is a union, and which are of one kind or a promotion.
    fn plain_types(&mut self, written: Id, at: &At, became_branch: bool) {
        let (read, node) = (&self.reader.schema[at.id], &self.writer.schema[written]);
        let inner =
            |id: Id, segment| At { id, place: Place::Inside(at.id), path: at.path.child(segment), ..*at };
        self.names(written, at, became_branch);
        match (&node.kind, &read.kind) {
            (Kind::Array(old), Kind::Array(new)) => self.types(*old, &inner(*new, Segment::Element)),
            (Kind::Map(old), Kind::Map(new)) => self.types(*old, &inner(*new, Segment::AnyKey)),
            (Kind::Record(_), Kind::Record(_)) if self.visited.insert((written, at.id)) => {
                self.records(written, at)
            }
            (Kind::Enum(old), Kind::Enum(new)) if self.visited.insert((written, at.id)) => {
                self.symbols(old, new, at)
            }
            (Kind::Fixed(old), Kind::Fixed(new)) if old != new => {
                let message = format!("{}, and a fixed cannot change its size.", self.change(written, at.id));
                self.report(Code::TypeChanged, at, message, vec![self.take_writers_type(at, written)]);
            }
            _ if matches!(self.judge, Judge::EngineAndMeaning(_)) => {
                if let Some(harm) = meaning::harm(node, read) {
                    let message = format!("{}, so {harm}.", self.change(written, at.id));
                    let cure = meaning::room_for_both(node, read).map(|logical| {
                        (format!("Widen it to {logical}"), Edit::SetLogical { id: at.id, logical })
                    });
                    self.report(
                        Code::MeaningChanged,
                        at,
                        message,
                        vec![cure.unwrap_or_else(|| self.take_writers_type(at, written))],
                    );
                }
            }
            _ => {}
        }
    }

    /// Engines first rename the writer's types by the aliases of the whole reader.
    fn name_after_aliases(&self, node: &'a AvroType) -> &'a str {
        self.by_alias.get(node.full_name()).copied().unwrap_or(node.full_name())
    }

    fn names(&mut self, written: Id, at: &At, became_branch: bool) {
        let (read, node) = (&self.reader.schema[at.id], &self.writer.schema[written]);
        let is_accepted = match self.target() {
            _ if node.name.is_none() => true,
            None => read.answers_to(node),
            Some(_) if matches!(node.kind, Kind::Record(_)) => true,
            Some(target) => {
                let name = self.name_after_aliases(node);
                let short_is_enough = target.avro.matches_short_names && !became_branch;
                name == read.full_name()
                    || short_is_enough && name.rsplit('.').next() == Some(read.short_name())
            }
        };
        if !is_accepted {
            let (old, new, kind) = (node.full_name(), read.full_name(), node.kind.word());
            let mut message = format!(
                "The {kind} is named {old} in {} and {new} in {}.",
                self.writer.title, self.reader.title
            );
            if read.answers_to(node) {
                message += &format!(" {} compares the namespace too.", self.engine());
            }
            let cure = (format!("Add the alias {old}"), Edit::TypeAlias { id: at.id, alias: old.to_owned() });
            let helps = self.target().is_none() || engine::keeps_alias(old, new);
            self.report(Code::NameChanged, at, message, Vec::from_iter(helps.then_some(cure)));
        }
    }

    fn symbols(&mut self, old: &[String], new: &[String], at: &At) {
        let known: HashSet<&String> = new.iter().collect();
        let missing: Vec<String> = old.iter().filter(|symbol| !known.contains(symbol)).cloned().collect();
        let default = self.reader.schema[at.id].attributes.get("default");
        let has_default = default.is_some_and(|default| new.iter().any(|symbol| default == symbol));
        if missing.is_empty()
            || has_default && self.target().is_none_or(|target| target.avro.honours_enum_default)
        {
            return;
        }
        let why = match has_default {
            true => format!("{} ignores an enum's default", self.engine()),
            false => "Only a default on the enum itself would stand in, not one on the field".to_owned(),
        };
        let symbols = listed(&missing);
        let message = format!(
            "{} may hold {symbols}, which the enum in {} lacks. {why}.",
            self.writer.title, self.reader.title
        );
        let cure = (format!("Add {symbols} to the enum"), Edit::AddSymbols { id: at.id, symbols: missing });
        self.report(Code::MissingSymbol, at, message, vec![cure]);
    }
}
