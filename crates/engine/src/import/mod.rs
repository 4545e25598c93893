//! Tables that exist already: a `CREATE TABLE`, or a whole script, as a source of a schema.

mod alone;
mod columns;
mod create;
mod expressions;
mod find;
mod json_reader;
mod relation;
mod script;
mod table;
mod tokens;
mod types;
mod view;

use std::io::Read;

use serde::{Deserialize, Serialize};

pub(crate) use find::find;
pub(crate) use json_reader::for_view;
pub(crate) use relation::{Imported, OuterView};
pub(crate) use script::without_frame;
pub(crate) use table::{AVRO_SCHEMA, DeclaredTable, FileFormat};
pub(crate) use types::{Declared, Member, Shape, schema};
pub(crate) use view::ANY_CASE;

use crate::avro::container::Feed;
use crate::error::Error;
use crate::input::{Input, read_error};
use crate::limits::MAX_DDL_BYTES;

/// How much of a file [`is_ddl`] needs. A licence may come before the first statement.
const HEAD_BYTES: usize = 16 << 10;

const STATEMENTS: [&str; 7] = ["CREATE", "DROP", "USE", "SET", "ADD", "ALTER", "SHOW"];

/// An input that holds SQL.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ddl {
    pub input: Input,
    pub text: String,
}

impl Ddl {
    pub fn read(input: &Input, content: &mut dyn Read) -> Result<Ddl, Error> {
        let mut bytes = Vec::new();
        let read = content.take(MAX_DDL_BYTES as u64 + 1).read_to_end(&mut bytes);
        if read.map_err(|error| read_error(&input.label, &error))? > MAX_DDL_BYTES {
            return Err(Error::in_file(
                &input.label,
                format!("the script is longer than the limit of {} MiB", MAX_DDL_BYTES >> 20),
            ));
        }
        let text =
            String::from_utf8(bytes).map_err(|_| Error::in_file(&input.label, "this is not UTF-8 text"))?;
        Ok(Ddl { input: input.clone(), text })
    }
}

/// Whether the first thing after any comments is an SQL statement. A file in a table's folder is never taken for one.
pub(crate) fn is_ddl(input: &Input, feed: &mut Feed) -> Result<bool, Error> {
    if input.is_in_folder() {
        return Ok(false);
    }
    let head = feed.peek(HEAD_BYTES).map_err(|cause| Error::in_file(&input.label, cause))?;
    if head.trim_ascii_start().first().is_none_or(|first| b"{[".contains(first)) {
        return Ok(false);
    }
    let text = without_frame(&String::from_utf8_lossy(&head[..head.len().min(HEAD_BYTES)]));
    let mut rest = text.trim_start();
    while let Some(end) = [("--", "\n"), ("/*", "*/")].iter().find(|(start, _)| rest.starts_with(start)) {
        rest = rest.split_once(end.1).unwrap_or_default().1.trim_start();
    }
    let first = rest.split_whitespace().next().unwrap_or_default();
    let is_statement = STATEMENTS.iter().any(|word| first.eq_ignore_ascii_case(word));
    Ok(is_statement && rest.to_ascii_uppercase().contains("CREATE"))
}
