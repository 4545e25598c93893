//! Picks from a script the table or view that the user queries.

use hashbrown::HashSet;

use super::relation::{Imported, OuterView};
use super::script::{Body, Relation, Script};
use super::tokens::Fault;
use super::view::{self, DeclaredView};
use super::{Ddl, FileFormat};
use crate::error::Error;
use crate::finding::{Code, Finding, Location};
use crate::plan::TableName;
use crate::settings::{Settings, given};

const NO_TABLE: &str = "there is no CREATE TABLE with columns or an Avro schema. A view needs its table beside \
                        it, and may only take values out of that table";

/// The relation that the settings name, or else the last one that the statements make.
pub fn find(inputs: &[Ddl], settings: &Settings, findings: &mut Vec<Finding>) -> Result<Imported, Error> {
    let script = parse(inputs, findings)?;
    let asked = given(&settings.table).map(TableName::parse).transpose()?;
    let named = asked.as_ref().and_then(|asked| script.position(&asked.name));
    let usable: Vec<Chain> =
        (0..script.relations.len()).filter_map(|index| Chain::from(&script, index)).collect();
    // A view may be pasted before its table.
    let covered: HashSet<usize> = usable.iter().flat_map(Chain::below).collect();
    let is_candidate =
        |chain: &&Chain| named.map_or(!covered.contains(&chain.top), |named| named == chain.top);
    let candidates: Vec<&Chain> = usable.iter().filter(is_candidate).collect();
    let chain = candidates
        .last()
        .ok_or_else(|| Error::in_file(inputs.first().map_or("", |ddl| &ddl.input.label), NO_TABLE))?;

    let own = script.relations[chain.top].name.join(".");
    let name = match (asked, TableName::parse(&own)) {
        (Some(asked), Ok(own)) if named.is_some() => {
            TableName { database: asked.database.or(own.database), ..own }
        }
        (Some(asked), _) => asked,
        (None, own) => own.map_err(|error| Error::Usage(format!("{error}. Give the table's name")))?,
    };
    let database = given(&settings.options.database).map(TableName::database).transpose()?;
    let mut imported = chain.imported(&script, TableName { database: name.database.or(database), ..name })?;
    let source =
        script.relations[chain.top].loaded_from.as_deref().and_then(|source| script.position(source));
    if let Some(source) =
        source.filter(|source| *source != chain.top).and_then(|source| Chain::from(&script, source))
    {
        let name = beside(&script.relations[source.top], &imported.name)?;
        imported.source =
            Some(Box::new(source.imported(&script, name)?)).filter(|source| source.reads_input());
    }

    let views = script
        .relations
        .iter()
        .filter(|relation| relation.reads_from().and_then(|name| script.position(&name)) == Some(chain.top));
    findings.extend(views.map(|view| {
        let name = view.name.join(".");
        Finding::warning(
            Code::Imported,
            format!("The view {name} does more than take values out of its table, so it was passed over."),
        )
    }));
    if candidates.len() > 1 + usize::from(imported.source.is_some()) {
        let message = format!("Of several tables, {own} was taken. Give the table's name for another.");
        findings.push(Finding::warning(Code::Imported, message));
    }
    Ok(imported)
}

fn parse(inputs: &[Ddl], findings: &mut Vec<Finding>) -> Result<Script, Error> {
    let mut script = Script::default();
    for Ddl { input, text } in inputs {
        script.add(text).map_err(|Fault(line, cause)| Error::at_line(&input.label, line, cause))?;
        findings.extend(script.unfollowed.drain(..).map(|line| {
            let message =
                "An ALTER statement was passed over. The output of SHOW CREATE TABLE has its effect.";
            Finding::warning(Code::Imported, message)
                .first(Location { file: input.label.clone(), line: Some(line) })
        }));
    }
    Ok(script)
}

/// A table, perhaps a view that reads it, and perhaps a view over that which makes edits. Relations go by index.
struct Chain {
    top: usize,
    /// What gives the values their types. It is the top unless there is an outer view.
    typed: usize,
    table: usize,
    view: Option<DeclaredView>,
    outer: Option<DeclaredView>,
}

impl Chain {
    fn from(script: &Script, top: usize) -> Option<Chain> {
        let (name, query) = match &script.relations[top] {
            Relation { body: Body::Table(table), .. } => {
                let has_schema =
                    table.avro_literal().or(table.avro_url()).is_some() || !table.columns.is_empty();
                return has_schema.then_some(Chain { top, typed: top, table: top, view: None, outer: None });
            }
            Relation { name, body: Body::View(query), .. } => (name.last()?, query),
        };
        let source = view::source(query)?.to_lowercase();
        let below = script.position(&source)?;
        if source == format!("{}_base", name.to_lowercase()) && !name.ends_with("_base") {
            let base = Chain::from(script, below)?;
            let keys = view::keys(script.relations[base.table].table()?, base.view.as_ref());
            let outer =
                view::read_as_written(query, &Vec::from_iter(keys.into_iter().map(|key| key.queried)))?;
            return Some(Chain { top, outer: Some(outer), ..base });
        }
        let table = script.relations[below].table()?;
        let keys: Vec<String> = table.partition_columns.iter().map(|key| key.name.clone()).collect();
        let view = match table.format() {
            FileFormat::Avro if source.ends_with("_raw") => view::read_as_written(query, &keys)?,
            FileFormat::Json if source.ends_with("_raw") => view::read(query, table)?,
            _ if table.holds_raw_lines() => view::read(query, table)?,
            _ => return None,
        };
        Some(Chain { top, typed: top, table: below, view: Some(view), outer: None })
    }

    fn below(&self) -> impl Iterator<Item = usize> {
        [self.typed, self.table].into_iter().filter(|index| *index != self.top)
    }

    fn imported(&self, script: &Script, top: TableName) -> Result<Imported, Error> {
        let name = |index: usize| {
            if index == self.top { Ok(top.clone()) } else { beside(&script.relations[index], &top) }
        };
        Ok(Imported {
            name: name(self.typed)?,
            table_name: name(self.table)?,
            table: script.relations[self.table].table().cloned().unwrap_or_default(),
            view: self.view.clone(),
            outer: self.outer.clone().map(|view| OuterView { name: top.clone(), view }),
            source: None,
        })
    }
}

/// Its name, in the other's database unless it has its own.
fn beside(relation: &Relation, other: &TableName) -> Result<TableName, Error> {
    let own = TableName::parse(&relation.name.join("."))?;
    Ok(TableName { database: own.database.or(other.database.clone()), ..own })
}
