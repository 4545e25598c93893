//! The tables and views that a script makes. Its other statements are passed over.

use hashbrown::HashMap;

use super::table::{self, DeclaredTable};
use super::tokens::{Cursor, Fault, Token, tokenize};
use super::types::Member;
use crate::folders::Listed;
use crate::limits::{MAX_PATH_BYTES, MAX_PATHS, paths_too_long};
use crate::wording::grouped;

#[derive(Default)]
pub struct Script {
    pub relations: Vec<Relation>,
    /// The last relation of each name, in lower case and without its database.
    positions: HashMap<String, usize>,
    /// The lines of statements that change a table in a way that is not followed.
    pub unfollowed: Vec<u64>,
}

pub struct Relation {
    /// Its database, if it has one, and its name.
    pub name: Vec<String>,
    pub body: Body,
    /// The relation that an `INSERT` fills it from.
    pub loaded_from: Option<String>,
}

pub enum Body {
    Table(Box<DeclaredTable>),
    /// The query.
    View(Vec<Token>),
}

impl Relation {
    pub fn table(&self) -> Option<&DeclaredTable> {
        if let Body::Table(table) = &self.body { Some(table) } else { None }
    }

    /// The name of a view's table.
    pub fn reads_from(&self) -> Option<String> {
        if let Body::View(query) = &self.body { super::view::source(query) } else { None }
    }
}

impl Script {
    pub fn add(&mut self, text: &str) -> Result<(), Fault> {
        let tokens = tokenize(&without_frame(text))?;
        // Pasted output of SHOW CREATE TABLE has no semicolons.
        let starts_anew = |before: &Token, token: &Token| token.is("CREATE") && token.line > before.line;
        for part in
            tokens.chunk_by(|before, token| !starts_anew(before, token) || before.is(",") || before.is("("))
        {
            for statement in part.split(|token| token.is(";")) {
                self.add_statement(&mut Cursor::new(statement))?;
            }
        }
        let mut tables = self.relations.iter().filter_map(Relation::table);
        tables.try_for_each(|table| check_size(&table.columns)).map_err(|cause| Fault(1, cause))
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(&name.to_lowercase()).copied()
    }

    pub fn table(&self, name: &str) -> Option<&DeclaredTable> {
        self.relations[self.position(name)?].table()
    }

    fn add_statement(&mut self, cursor: &mut Cursor) -> Result<(), Fault> {
        if cursor.takes("CREATE") {
            return self.add_relation(cursor);
        }
        let (line, is_repair) = (cursor.rest.first().map_or(1, |token| token.line), cursor.sees("MSCK"));
        let is_insert = cursor.takes("INSERT INTO") || cursor.takes("INSERT OVERWRITE");
        if !(is_insert || cursor.takes("ALTER") || cursor.takes("MSCK REPAIR")) {
            return Ok(());
        }
        cursor.takes("TABLE");
        let Some(index) = cursor.dotted_name().ok().and_then(|name| self.position(name.last()?)) else {
            return Ok(());
        };
        let Relation { body: Body::Table(table), loaded_from, .. } = &mut self.relations[index] else {
            return Ok(());
        };
        if is_insert {
            *loaded_from = super::view::source(cursor.rest);
        } else if is_repair || cursor.takes("RECOVER PARTITIONS") {
            table.is_repaired = true;
        } else if cursor.takes("ADD COLUMNS (") {
            table.columns.extend(table::columns(cursor)?);
        } else if cursor.takes("SET TBLPROPERTIES") {
            table::properties(cursor)?
                .iter()
                .for_each(|(key, value)| table::set(&mut table.properties, key, value));
        } else if cursor.sees("ADD PARTITION") || cursor.sees("ADD IF") {
            cursor.until(&["PARTITION"]);
            while cursor.takes("PARTITION (") {
                let partition = partition(cursor, table)?;
                table.partitions.push(partition);
                cursor.takes(",");
            }
        } else if !cursor.sees("ADD CONSTRAINT") {
            self.unfollowed.push(line);
        }
        Ok(())
    }

    fn add_relation(&mut self, cursor: &mut Cursor) -> Result<(), Fault> {
        let mut table = DeclaredTable::default();
        cursor.takes("OR REPLACE");
        while let Some(word) =
            ["EXTERNAL", "TEMPORARY", "MANAGED", "TRANSACTIONAL"].into_iter().find(|word| cursor.takes(word))
        {
            table.says_external |= word == "EXTERNAL";
            table
                .properties
                .extend((word == "TRANSACTIONAL").then(|| ("transactional".into(), "true".into())));
        }
        let is_view = cursor.takes("VIEW");
        if !is_view && !cursor.takes("TABLE") {
            return Ok(());
        }
        cursor.takes("IF NOT EXISTS");
        let mut name = cursor.dotted_name()?;
        // A variable may be only a part of the name.
        while let (Some(token), Some(last)) = (cursor.rest.first(), name.last_mut())
            && !token.follows_space
            && !token.is("(")
        {
            *last += &token.text;
            cursor.advance();
        }
        // Spark puts its catalog first, and old releases of Hive put the database in the same backticks.
        name = name.iter().flat_map(|part| part.split('.')).map(str::to_owned).collect();
        name.drain(..name.len().saturating_sub(2));
        let body = if is_view {
            cursor.until(&["AS"]);
            cursor.expect("AS")?;
            Body::View(cursor.rest.to_vec())
        } else {
            if cursor.takes("LIKE")
                && let Some(like) = cursor.dotted_name()?.last().and_then(|name| self.table(name))
            {
                (table.columns, table.partition_columns) =
                    (like.columns.clone(), like.partition_columns.clone());
                if !cursor.rest.iter().any(|token| token.is("STORED") || token.is("USING")) {
                    table.storage = like.storage.clone();
                }
            }
            table.parse_rest(cursor)?;
            Body::Table(Box::new(table))
        };
        self.positions.extend(name.last().map(|name| (name.to_lowercase(), self.relations.len())));
        self.relations.push(Relation { name, body, loaded_from: None });
        Ok(())
    }
}

fn partition(cursor: &mut Cursor, table: &DeclaredTable) -> Result<Listed, Fault> {
    let start = *cursor;
    let pairs = cursor.list(")", |cursor| {
        let key = cursor.name()?;
        cursor.expect("=")?;
        Ok((key, table::value(cursor)?))
    })?;
    let value = |name: &str| {
        pairs.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.clone())
    };
    let values = table.partition_columns.iter().map(|key| value(&key.name)).collect::<Option<_>>();
    let values = values.ok_or_else(|| start.expected("a value for each partition column"))?;
    Ok((values, if cursor.takes("LOCATION") { Some(cursor.literal()?) } else { None }))
}

/// Takes away the colours and the frame that beeline puts round a result, and what clients print beside it.
/// Lines keep their numbers.
pub fn without_frame(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut pieces = text.split("\u{1b}[");
    let uncoloured = pieces
        .next()
        .into_iter()
        .chain(pieces.map(|piece| piece.split_once('m').map_or(piece, |(_, after)| after)));
    let text: String = uncoloured.collect();
    let is_framed = text.lines().any(|line| line.starts_with("+--"));
    let inside = |line| {
        let mut line: &str = line;
        if is_framed {
            line = line.trim().strip_prefix('|').unwrap_or(line).trim_end();
            line = line.strip_suffix('|').unwrap_or(line);
        }
        let is_count = line.starts_with(|c: char| c.is_ascii_digit()) && line.contains(" selected (");
        let is_noise = ["+--", "Time taken:", "INFO  :", "0: jdbc:", "hive>", "spark-sql"]
            .iter()
            .any(|start| line.starts_with(start));
        if is_count || is_noise || matches!(line.trim(), "OK" | "createtab_stmt" | "partition") {
            ""
        } else {
            line
        }
    };
    text.lines().map(inside).collect::<Vec<_>>().join("\n")
}

/// A table has the limits of a profile, since both go on to the same planner.
fn check_size(columns: &[Member]) -> Result<(), String> {
    let (mut paths, mut path_bytes, mut pending) = (0, 0, vec![(columns, 0)]);
    while let Some((members, above)) = pending.pop() {
        for member in members {
            let size = above + member.key.size();
            (paths, path_bytes) = (paths + 1, path_bytes + size);
            pending.extend(member.declared.fields().map(|fields| (fields, size)));
            if paths > MAX_PATHS {
                return Err(format!(
                    "a table has more fields than the limit of {}",
                    grouped(MAX_PATHS as u64)
                ));
            } else if path_bytes > MAX_PATH_BYTES {
                return Err(paths_too_long());
            }
        }
    }
    Ok(())
}
