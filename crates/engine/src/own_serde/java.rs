//! The project's files, and users' text as Java.

use std::fmt::Write;

use hashbrown::HashSet;

use super::OwnSerdeSettings;
use crate::error::Error;
use crate::limits::MAX_SERDE_FIELDS;
use crate::plan::{SideFile, TableName};
use crate::render::sql::is_word_character;
use crate::schema::Field;
use crate::settings::given;
use crate::wording::grouped;

const TEXT: &str = "org.apache.hadoop.io.Text";

/// The classes that are the same in every project.
const SUPPORT: [(&str, &str); 5] = [
    ("ReadOnlySerDe", include_str!("template/ReadOnlySerDe.java")),
    ("Row", include_str!("template/Row.java")),
    ("Readers", include_str!("template/Readers.java")),
    ("Transforms", include_str!("template/Transforms.java")),
    ("Casts", include_str!("template/Casts.java")),
];

const KEYWORDS: &str = "_ abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for goto if implements import instanceof \
    int interface long native new null package private protected public return short static strictfp super \
    switch synchronized this throw throws transient true try void volatile while";

pub struct Classes {
    package: String,
    class: String,
    record: String,
    pub artifact: String,
}

impl Classes {
    pub fn new(settings: &OwnSerdeSettings, table: &TableName) -> Result<Classes, Error> {
        let words = || table.name.split('_').filter(|word| !word.is_empty());
        let title: String = words().map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect();
        let title = if title.starts_with(char::is_alphabetic) { title } else { format!("Table{title}") };
        // Each table has a package of its own, so that two such jars can be in one session.
        let usual = format!("com.example.serde_{}.{title}SerDe", table.name.to_ascii_lowercase());
        let (package, class) = split(given(&settings.class).unwrap_or(&usual))?;
        if !class.to_ascii_lowercase().ends_with("serde") || class.eq_ignore_ascii_case(SUPPORT[0].0) {
            return Err(Error::Usage(format!("name the class like EventsSerDe, and not {class}")));
        }
        let record = given(&settings.record_class).unwrap_or(TEXT);
        split(record)?;
        Ok(Classes {
            package: package.to_owned(),
            class: class.to_owned(),
            record: record.to_owned(),
            artifact: format!(
                "{}-serde",
                table.name.to_ascii_lowercase().replace('_', "-").trim_start_matches('-')
            ),
        })
    }

    pub fn full_name(&self) -> String {
        format!("{}.{}", self.package, self.class)
    }

    pub fn reads_text(&self) -> bool {
        self.record == TEXT
    }

    pub fn files(&self, fields: &[Field]) -> Result<Vec<SideFile>, Error> {
        if fields.len() > MAX_SERDE_FIELDS {
            return Err(Error::Usage(format!(
                "a SerDe may have up to {} fields",
                grouped(MAX_SERDE_FIELDS as u64)
            )));
        }
        let constants = constants(fields);
        let line =
            |(field, constant): (&Field, &String)| format!("  {constant}({})", literal(&field.source_name()));
        let lines: Vec<String> = fields.iter().zip(&constants).map(line).collect();
        let values = [
            ("{{package}}", &self.package),
            ("{{class}}", &self.class),
            ("{{record}}", &self.record),
            ("{{artifact}}", &self.artifact),
            ("{{example}}", &constants.first().cloned().unwrap_or_default()),
            // Last, since it holds the user's text.
            ("{{fields}}", &lines.join(",\n")),
        ];
        let file = |name: String, template: &str| SideFile {
            name,
            content: values.iter().fold(template.to_owned(), |text, (mark, value)| text.replace(mark, value)),
        };
        let own = [
            (&*self.class, include_str!("template/SerDe.java")),
            ("Field", include_str!("template/Field.java")),
        ];
        let source = |(class, template): (&str, &str)| {
            file(format!("src/main/java/{}/{class}.java", self.package.replace('.', "/")), template)
        };
        let mut files: Vec<SideFile> = own.into_iter().chain(SUPPORT).map(source).collect();
        files.push(file("pom.xml".to_owned(), include_str!("template/pom.xml")));
        files.push(file("README.md".to_owned(), include_str!("template/README.md")));
        Ok(files)
    }
}

/// A class's package and its own name.
fn split(full_name: &str) -> Result<(&str, &str), Error> {
    let is_identifier = |part: &str| {
        part.starts_with(|first: char| !first.is_ascii_digit())
            && part.chars().all(is_word_character)
            && !KEYWORDS.split(' ').any(|keyword| keyword == part)
    };
    let parts = full_name.rsplit_once('.').filter(|_| full_name.split('.').all(is_identifier));
    parts.ok_or_else(|| {
        Error::Usage(format!("{full_name:?} is not a Java class with its package, such as com.example.Name"))
    })
}

/// `userId` gives `USER_ID`.
fn constants(fields: &[Field]) -> Vec<String> {
    let mut taken = HashSet::new();
    let constant = |field: &Field| {
        let mut spaced = String::new();
        for character in field.source_name().chars() {
            if character.is_ascii_uppercase() && spaced.ends_with(|last: char| last.is_ascii_lowercase()) {
                spaced.push(' ');
            }
            spaced.push(character);
        }
        let words = spaced
            .split(|character: char| !character.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        let name = Vec::from_iter(words).join("_").to_ascii_uppercase();
        let base = if name.starts_with(char::is_alphabetic) { name } else { format!("FIELD_{name}") };
        let numbered = (2..).map(|number| format!("{base}_{number}"));
        std::iter::once(base.clone())
            .chain(numbered)
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default()
    };
    fields.iter().map(constant).collect()
}

/// Java resolves `\u` escapes before it parses, so a quote or a line end must not be written as one.
fn literal(text: &str) -> String {
    let mut out = String::from('"');
    for unit in text.encode_utf16() {
        let _ = match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\\')) => write!(out, "\\{}", char::from(byte)),
            Ok(byte @ b' '..=b'~') => write!(out, "{}", char::from(byte)),
            Ok(byte @ ..0x80) => write!(out, "\\{byte:03o}"),
            _ => write!(out, "\\u{unit:04x}"),
        };
    }
    out + "\""
}
