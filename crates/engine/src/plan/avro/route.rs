//! Finds a reader schema and a view that an engine takes, and checks that the files read through them.

use super::times::DeclaredTimes;
use super::{obstacles, view};
use crate::avro::AvroSettings;
use crate::avro::reader::{Files, Leaves, Reader, fit_for_conversion};
use crate::avro::schema::AvroSchema;
use crate::avro::unify::{Recursion, SPARE_LEVELS, Slot, Unified, unify};
use crate::avro::versions::Version;
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::plan::{Column, columnar};
use crate::render::sql;
use crate::settings::Settings;
use crate::target::{METASTORE_TEXT_LENGTH, Reach, Target};

/// Converted files keep this many levels of a recursion as structs, if there is room.
const CONVERTED_LEVELS: u32 = 4;

pub struct Planner<'a> {
    pub versions: &'a [Version<'a>],
    pub settings: &'a AvroSettings,
    pub target: &'static Target,
    /// A copy must get the bytes themselves, and the user may ask for them.
    keeps_binary: bool,
}

/// One table over files, and what the user sees of it.
pub struct Route {
    pub files: Files,
    /// With the types that the files have.
    pub tree: Unified,
    pub reader: Reader,
    pub leaves: Leaves,
    pub select: Vec<(Column, String)>,
}

/// A route, or else why there is none.
pub type Attempt = Result<Route, Vec<Finding>>;

/// Avro files converted to one schema, as the script for them reads them.
pub struct Converted {
    pub tree: Unified,
    pub schema: AvroSchema,
    pub times: DeclaredTimes,
}

pub fn converted_route(versions: &[Version], settings: &Settings) -> Result<Converted, Error> {
    let planner = Planner::new(versions, settings);
    let tree = planner.converted()?.tree;
    let schema = Reader::new(&tree, versions, Files::Converted, planner.target).schema;
    Ok(Converted { times: DeclaredTimes::new(&tree, versions), tree, schema })
}

impl Route {
    pub fn needs_view(&self) -> bool {
        self.select.iter().any(|(column, expression)| *expression != sql::quoted(&column.name))
    }
}

impl<'a> Planner<'a> {
    pub fn new(versions: &'a [Version<'a>], settings: &'a Settings) -> Planner<'a> {
        let keeps_binary = settings.avro.keep_files || columnar::format(settings).is_some();
        Planner { versions, settings: &settings.avro, target: settings.engine.target(), keeps_binary }
    }

    /// For the chosen versions. `shared` columns stand in for those of the same key, so that groups agree on them.
    pub fn as_they_lie(&self, chosen: &[usize], shared: &[Slot]) -> Result<Attempt, Error> {
        let nesting = chosen.iter().map(|index| self.versions[*index].seen.nesting).max().unwrap_or_default();
        let mut obstacles = Vec::new();
        for spare in (1..=SPARE_LEVELS).rev() {
            let Some(mut tree) =
                unify(self.versions, chosen, self.settings, Recursion::Cut(nesting + spare))?
            else {
                continue;
            };
            tree.columns.retain(|own| shared.iter().all(|slot| slot.key != own.key));
            tree.columns.splice(..0, shared.iter().cloned());
            let route = self.route(&tree, Files::AsTheyLie);
            obstacles = obstacles::in_route(&route, chosen, self);
            // Fewer spare levels are better than a schema that the script has no room for.
            let is_long = || super::literal_text(&route.reader.schema).len() > METASTORE_TEXT_LENGTH;
            if obstacles.is_empty() && (tree.ends.is_empty() || spare == 1 || !is_long()) {
                return Ok(Ok(route));
            }
            if tree.ends.is_empty() {
                break;
            }
        }
        if obstacles.is_empty() {
            let message =
                "The schema holds itself, and a table has no room for as many levels as the data has.";
            obstacles.push(Finding::warning(Code::NeedsConversion, message));
        }
        Ok(Err(obstacles))
    }

    pub fn converted(&self) -> Result<Route, Error> {
        let all: Vec<usize> = (0..self.versions.len()).collect();
        for levels in (1..=CONVERTED_LEVELS).rev() {
            let Some(tree) = unify(self.versions, &all, self.settings, Recursion::Text(levels))? else {
                continue;
            };
            let is_too_long = |column: &Column| obstacles::is_too_long(column, self.target);
            if levels == 1
                || tree.ends.is_empty()
                || !self.route(&tree, Files::Converted).reader.columns.iter().any(is_too_long)
            {
                return Ok(self.converted_tree(tree));
            }
        }
        Err(Error::Usage("the schema holds itself, and a table has no room for one level of it".to_owned()))
    }

    /// A column whose type is too long for the metastore becomes JSON text.
    pub fn converted_tree(&self, mut tree: Unified) -> Route {
        let route = self.route(&tree, Files::Converted);
        let columns = tree.columns.iter_mut().zip(&route.reader.columns);
        let too_long = columns.filter(|(_, column)| obstacles::is_too_long(column, self.target));
        match too_long.map(|(slot, _)| slot.shape.make_text()).count() {
            0 => route,
            _ => self.route(&tree, Files::Converted),
        }
    }

    /// With a view that does all it can, if the metastore has room for that.
    fn route(&self, tree: &Unified, files: Files) -> Route {
        let route = self.route_within(tree.clone(), files, self.target.reach);
        match route.needs_view() && !view::fits_metastore(&route.select) {
            true => self.route_within(tree.clone(), files, Reach::Nowhere),
            false => route,
        }
    }

    fn route_within(&self, mut tree: Unified, files: Files, reach: Reach) -> Route {
        if files == Files::Converted {
            fit_for_conversion(&mut tree, self.versions, reach, self.target);
        }
        let mut stored = tree.clone();
        let mut leaves = Leaves::fit(&mut stored, self.versions, files, reach, self.target);
        leaves.garbling.retain(|_| !self.keeps_binary);
        let reader = Reader::new(&stored, self.versions, files, self.target);
        let select = view::select(&reader, &leaves, reach, self.target);
        Route { files, tree, reader, leaves, select }
    }
}
