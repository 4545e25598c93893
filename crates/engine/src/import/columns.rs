//! Reads columns and their types.

use super::tokens::{Cursor, Fault, Kind as TokenKind};
use super::types::{Declared, Member, Shape};
use crate::limits::MAX_DEPTH;
use crate::schema::Scalar;

const CONSTRAINTS: [&str; 10] = [
    "NOT",
    "NULL",
    "DEFAULT",
    "PRIMARY",
    "UNIQUE",
    "CHECK",
    "CONSTRAINT",
    "REFERENCES",
    "GENERATED",
    "COLLATE",
];

impl Member {
    /// A name, a type, and whatever else stands before the next comma.
    pub fn parse(cursor: &mut Cursor, depth: usize) -> Result<Member, Fault> {
        // Hive 2 and 3 print the names of fields without backticks, spaces and all.
        let end =
            cursor.rest.iter().position(|token| [":", ",", "<", ">", "("].iter().any(|end| token.is(end)));
        let name = match end.filter(|end| depth > 0 && *end > 0 && cursor.rest[*end].is(":")) {
            Some(_) => {
                let words = cursor.until(&[":"]).iter();
                let spaced =
                    words.map(|word| if word.follows_space { " " } else { "" }.to_owned() + &word.text);
                spaced.collect::<String>().trim_start().to_owned()
            }
            None => cursor.name()?,
        };
        cursor.takes(":");
        let mut member = Member::new(name, Declared::parse(cursor, depth)?);
        loop {
            if cursor.takes("COMMENT") {
                member.comment =
                    Some(cursor.literal()?).filter(|text| !matches!(&**text, "" | "from deserializer"));
            } else if CONSTRAINTS.iter().any(|word| cursor.sees(word)) {
                cursor.until(&[",", ">", "COMMENT"]);
            } else {
                return Ok(member);
            }
        }
    }
}

impl Declared {
    pub fn parse(cursor: &mut Cursor, depth: usize) -> Result<Declared, Fault> {
        let start = *cursor;
        if depth > MAX_DEPTH {
            return Err(start.expected(&format!("at most {MAX_DEPTH} levels of types")));
        }
        let word = cursor.advance().filter(|token| token.kind == TokenKind::Word);
        let word = word.map(|token| token.text.to_ascii_lowercase()).unwrap_or_default();
        if !cursor.takes("<") {
            return primitive(&word, cursor).ok_or_else(|| start.expected("a type"));
        }
        let mut inner = || cursor.list(">", |cursor| Declared::parse(cursor, depth + 1));
        let shape = match word.as_str() {
            "array" => inner()?.try_into().ok().map(|[element]: [_; 1]| Shape::Array(Box::new(element))),
            "map" => inner()?
                .try_into()
                .ok()
                .map(|[key, value]: [_; 2]| Shape::Map(key.to_string(), Box::new(value))),
            "uniontype" => Some(inner()?).filter(|branches| !branches.is_empty()).map(Shape::Union),
            "struct" => Some(cursor.list(">", |cursor| Member::parse(cursor, depth + 1))?)
                .filter(|fields| !fields.is_empty())
                .map(Shape::Struct),
            _ => None,
        };
        shape.map(Declared::new).ok_or_else(|| start.expected("a type such as array<int> or map<string,int>"))
    }
}

fn primitive(word: &str, cursor: &mut Cursor) -> Option<Declared> {
    let mut sizes = Vec::new();
    if cursor.takes("(") {
        sizes = cursor
            .list(")", |cursor| cursor.name()?.parse::<u16>().map_err(|_| cursor.expected("a size")))
            .ok()?;
    }
    let decimal = |precision: u16, scale: u16| {
        let is_legal = (1..=38).contains(&precision) && scale <= precision;
        is_legal.then(|| Declared::scalar(Scalar::Decimal { precision: precision as u8, scale: scale as u8 }))
    };
    let near = |text: &str, scalar| Some(Declared::new(Shape::Primitive(text.to_owned(), scalar)));
    let scalar = match (word, &sizes[..]) {
        ("decimal" | "numeric" | "dec", []) => return decimal(10, 0),
        ("decimal" | "numeric" | "dec", [precision]) => return decimal(*precision, 0),
        ("decimal" | "numeric" | "dec", [precision, scale]) => return decimal(*precision, *scale),
        ("varchar" | "char", [length]) => {
            return near(&format!("{word}({length})"), Scalar::Varchar(*length));
        }
        ("tinyint" | "byte", []) => Scalar::TinyInt,
        ("smallint" | "short", []) => Scalar::SmallInt,
        ("timestamp_ntz" | "timestamp_ltz" | "timestamplocaltz", []) => return near(word, Scalar::Timestamp),
        ("timestamp", []) if cursor.takes("WITH LOCAL TIME ZONE") => {
            return near("timestamp with local time zone", Scalar::Timestamp);
        }
        ("void" | "variant", []) => return near(word, Scalar::String),
        ("boolean", []) => Scalar::Boolean,
        ("int" | "integer", []) => Scalar::Int,
        ("bigint" | "long", []) => Scalar::BigInt,
        ("float" | "real", []) => Scalar::Float,
        ("double", []) => {
            cursor.takes("PRECISION");
            Scalar::Double
        }
        ("string", []) => Scalar::String,
        ("binary", []) => Scalar::Binary,
        ("date", []) => Scalar::Date,
        ("timestamp", []) => Scalar::Timestamp,
        _ => return None,
    };
    Some(Declared::scalar(scalar))
}
