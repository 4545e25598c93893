//! `CREATE TABLE`, as it is declared.

use hashbrown::HashSet;

use super::tokens::{Cursor, Fault, Kind, written};
use super::types::Member;
use crate::folders::Listed;
use crate::render::{LOCATION_PLACEHOLDER, sql};

pub type Properties = Vec<(String, String)>;

#[derive(Clone, Debug, Default)]
pub struct DeclaredTable {
    pub says_external: bool,
    pub columns: Vec<Member>,
    pub partition_columns: Vec<Member>,
    pub comment: Option<String>,
    /// `CLUSTERED BY` and `SKEWED BY`, as written.
    pub buckets: Vec<String>,
    pub storage: DeclaredStorage,
    pub location: Option<String>,
    pub properties: Properties,
    /// Those that later statements add by name.
    pub partitions: Vec<Listed>,
    /// A later statement finds its partitions with `MSCK REPAIR`.
    pub is_repaired: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeclaredStorage {
    pub serde: Option<String>,
    /// What follows `ROW FORMAT DELIMITED`, `STORED AS`, `STORED BY` and `USING`.
    pub delimited: Option<String>,
    pub stored_as: Option<String>,
    pub handler: Option<String>,
    pub provider: Option<String>,
    /// `SERDEPROPERTIES`, or Spark's `OPTIONS`.
    pub options: Properties,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    Json,
    Avro,
    Parquet,
    Orc,
    Text,
    /// A storage handler, or a SerDe that is not known.
    Other,
}

/// The properties that give an Avro table its schema. The first wins.
pub const AVRO_SCHEMA: [&str; 2] = ["avro.schema.literal", "avro.schema.url"];

const CLAUSES: [&str; 13] = [
    "COMMENT",
    "PARTITIONED",
    "CLUSTERED",
    "SKEWED",
    "ROW FORMAT",
    "STORED",
    "WITH SERDEPROPERTIES",
    "USING",
    "OPTIONS",
    "LOCATION",
    "TBLPROPERTIES",
    "LIKE",
    "AS",
];

impl DeclaredTable {
    /// Reads what follows the table's name. A table that a query fills has no columns.
    pub fn parse_rest(&mut self, cursor: &mut Cursor) -> Result<(), Fault> {
        let tokens = cursor.rest;
        if cursor.takes("(") {
            self.columns = columns(cursor)?;
        }
        while !cursor.rest.is_empty() && !cursor.sees("AS") {
            self.parse_clause(cursor)?;
        }
        // Spark shows Hive's Avro tables as if its own reader read them, which knows no such properties.
        let has_schema = AVRO_SCHEMA.iter().any(|key| self.property(key).is_some());
        if self.format() == FileFormat::Avro && has_schema && self.storage.provider.take().is_some() {
            self.storage.stored_as = Some("AVRO".to_owned());
            self.says_external = self.location.is_some();
            // It does not double the backslashes in what it shows.
            let literal = tokens.iter().find(|token| Some(token.text.as_str()) == self.avro_literal());
            if let Some(text) = literal.and_then(|token| token.verbatim.as_deref()) {
                set(&mut self.properties, AVRO_SCHEMA[0], text);
            }
        }
        Ok(())
    }

    fn parse_clause(&mut self, cursor: &mut Cursor) -> Result<(), Fault> {
        let storage = &mut self.storage;
        if cursor.takes("COMMENT") {
            self.comment = Some(cursor.literal()?);
        } else if cursor.takes("PARTITIONED BY (") {
            self.partition_columns = cursor.list(")", |cursor| {
                // Spark declares the column with the others, and only names it here.
                let mut ahead = *cursor;
                let name = ahead.name()?;
                match self.columns.iter().position(|column| column.name.eq_ignore_ascii_case(&name)) {
                    Some(index) if ahead.sees(",") || ahead.sees(")") => {
                        *cursor = ahead;
                        Ok(self.columns.remove(index))
                    }
                    _ => Member::parse(cursor, 0),
                }
            })?;
        } else if let Some(clause) =
            ["CLUSTERED BY", "SKEWED BY"].into_iter().find(|words| cursor.takes(words))
        {
            let rest = written(cursor.until(&CLAUSES));
            let directories =
                if cursor.takes("STORED AS DIRECTORIES") { " STORED AS DIRECTORIES" } else { "" };
            self.buckets.push(format!("{clause} {rest}{directories}"));
        } else if cursor.takes("ROW FORMAT SERDE") {
            storage.serde = Some(cursor.literal()?);
        } else if cursor.takes("ROW FORMAT DELIMITED") {
            let mut text = written(cursor.until(&CLAUSES));
            if cursor.takes("AS") {
                text += &format!(" AS {}", sql::literal(&cursor.literal()?));
            }
            storage.delimited = Some(text);
        } else if cursor.takes("WITH SERDEPROPERTIES") || cursor.takes("OPTIONS") {
            storage.options = properties(cursor)?;
        } else if cursor.takes("STORED AS") {
            storage.stored_as = Some(written(cursor.until(&CLAUSES)));
        } else if cursor.takes("STORED BY") {
            storage.handler = Some(written(cursor.until(&CLAUSES)));
        } else if cursor.takes("USING") {
            storage.provider = Some(written(cursor.until(&CLAUSES)));
        } else if cursor.takes("LOCATION") {
            self.location = Some(cursor.literal()?);
        } else if cursor.takes("TBLPROPERTIES") {
            self.properties = properties(cursor)?;
        } else {
            return Err(cursor.expected("a clause of CREATE TABLE, such as STORED AS or LOCATION"));
        }
        Ok(())
    }

    /// `TBLPROPERTIES` wins over `SERDEPROPERTIES`.
    pub fn property(&self, wanted: &str) -> Option<&str> {
        let mut all = self.properties.iter().chain(&self.storage.options);
        all.find(|(key, _)| key.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
    }

    pub fn has_flag(&self, key: &str) -> bool {
        self.property(key).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    pub fn avro_literal(&self) -> Option<&str> {
        self.avro_property(AVRO_SCHEMA[0])
    }

    pub fn avro_url(&self) -> Option<&str> {
        self.avro_property(AVRO_SCHEMA[1])
    }

    fn avro_property(&self, key: &str) -> Option<&str> {
        self.property(key).filter(|text| *text != "none" && self.format() == FileFormat::Avro)
    }

    /// Spark leaves the word `EXTERNAL` out for its own tables, and the location for managed ones.
    pub fn is_external_on_spark(&self) -> bool {
        self.says_external || (self.storage.provider.is_some() && self.known_location().is_some())
    }

    /// Its folder, unless a variable or a placeholder stands for it.
    pub fn known_location(&self) -> Option<&str> {
        let path = self.property("path").filter(|_| self.storage.provider.is_some());
        self.location.as_deref().or(path).filter(|text| !text.contains("${") && *text != LOCATION_PLACEHOLDER)
    }

    pub fn format(&self) -> FileFormat {
        let DeclaredStorage { serde, stored_as, handler, provider, .. } = &self.storage;
        let name = serde.as_deref().or(provider.as_deref()).or(stored_as.as_deref()).unwrap_or("text");
        let name = name.rsplit('.').next().unwrap_or(name).to_ascii_lowercase();
        let signs = [
            ("json", FileFormat::Json),
            ("avro", FileFormat::Avro),
            ("parquet", FileFormat::Parquet),
            ("orc", FileFormat::Orc),
            ("text", FileFormat::Text),
            ("lazysimple", FileFormat::Text),
        ];
        let found = signs.into_iter().find(|(sign, _)| handler.is_none() && name.contains(sign));
        found.map_or(FileFormat::Other, |(_, format)| format)
    }
}

/// A column list after its `(`, without the table's constraints.
pub fn columns(cursor: &mut Cursor) -> Result<Vec<Member>, Fault> {
    let mut names = HashSet::new();
    let items = cursor.list(")", |cursor| {
        if ["CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY", "UNIQUE (", "CHECK ("]
            .iter()
            .any(|words| cursor.sees(words))
        {
            cursor.until(&[","]);
            return Ok(None);
        }
        let line = cursor.rest.first().map_or(1, |token| token.line);
        match Member::parse(cursor, 0)? {
            column if names.insert(column.name.to_lowercase()) => Ok(Some(column)),
            column => Err(Fault(line, format!("there are two columns named {}", column.name))),
        }
    })?;
    Ok(items.into_iter().flatten().collect())
}

pub fn properties(cursor: &mut Cursor) -> Result<Properties, Fault> {
    cursor.expect("(")?;
    cursor.list(")", |cursor| {
        let key = cursor.literal().or_else(|_| cursor.dotted_name().map(|parts| parts.join(".")))?;
        cursor.takes("=");
        Ok((key, value(cursor)?))
    })
}

/// A literal, or a number or word without quotes.
pub fn value(cursor: &mut Cursor) -> Result<String, Fault> {
    let start = *cursor;
    match cursor.until(&[","]) {
        [] => Err(start.expected("a value")),
        [.., last] if last.kind == Kind::Literal => Ok(last.text.clone()),
        bare => Ok(written(bare)),
    }
}

/// Replaces a property where it stands, or adds it.
pub fn set(properties: &mut Properties, key: &str, value: &str) {
    match properties.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(key)) {
        Some((_, known)) => value.clone_into(known),
        None => properties.push((key.to_owned(), value.to_owned())),
    }
}
