//! Changes that Avro resolves and Hive's SerDe then fails on.
//!
//! After Avro has read a record, the SerDe walks it again beside the file's own schema, and looks each field up
//! there by its new name. It needs what it finds for records, decimals, `varchar` and unions.

use serde_json::Value;

use super::At;
use crate::avro::schema::{AvroSchema, AvroType, Id, Kind, Logical};
use crate::target::Target;

/// What the engine does, to follow its name.
pub fn refusal(
    target: &Target,
    writer: &AvroSchema,
    written: Id,
    reader: &AvroSchema,
    at: &At,
) -> Option<&'static str> {
    let (old, new) = (writer.non_null(written), reader.non_null(at.id));
    let is_union = |schema: &AvroSchema, id: Id| matches!(schema[id].kind, Kind::Union(_));
    if old.is_empty() {
        return None;
    }
    if at.is_renamed && (reader.is_uniontype(at.id) || new.iter().any(|id| needs_file_type(&reader[*id]))) {
        return Some("cannot read a record, a decimal, a varchar or a union in a field that was renamed");
    }
    if reader.is_uniontype(at.id) {
        let is_kept = |id: &Id| new.iter().any(|new| reader[*new].full_name() == writer[*id].full_name());
        let may_widen = is_union(writer, written) && target.avro.widens_nullable_to_union;
        return match () {
            _ if !writer.is_uniontype(written) && !may_widen => Some("cannot read a plain value as a union"),
            _ if !old.iter().all(is_kept) => {
                Some("needs each branch of a union under its old type and full name")
            }
            _ => None,
        };
    }
    let read = &reader[*new.first()?];
    let has_inside = matches!(read.kind, Kind::Array(_) | Kind::Map(_)) || needs_file_type(read);
    if writer.is_uniontype(written) && has_inside && (old.len() > 1 || !target.avro.unwraps_lone_branch) {
        return Some("cannot take an array, a map, a record or a decimal out of a union");
    }
    let holds_integers = old.iter().any(|id| matches!(writer[*id].kind, Kind::Int | Kind::Long));
    if read.kind == Kind::Float
        && holds_integers
        && is_union(reader, at.id)
        && !target.avro.promotes_nullable_to_float
    {
        return Some("cannot read an integer as a nullable float");
    }
    let lacks = |test: fn(&AvroType) -> bool| old.iter().any(|id| !test(&writer[*id]));
    if is_read_as_decimal(read) && lacks(AvroType::states_scale) && read.states_scale() {
        return Some("reads a decimal only from files that state its scale");
    }
    if is_varchar(read) && lacks(|node| node.attributes.contains_key("maxLength")) {
        return Some("reads a varchar only from files that state its maxLength");
    }
    None
}

/// The SerDe prints the schema and parses it again, which puts an alias of no namespace into the type's.
pub fn keeps_alias(alias: &str, full_name: &str) -> bool {
    alias.contains('.') || !full_name.contains('.')
}

pub fn fails_on_default(schema: &AvroSchema, id: Id, value: &Value) -> bool {
    let Some(&first) = schema.non_null(id).first().filter(|_| !value.is_null()) else { return false };
    let fails = |inner: &Id, item| fails_on_default(schema, *inner, item);
    match (&schema[first].kind, value) {
        _ if schema.is_uniontype(id) => true,
        (Kind::Array(inner), Value::Array(items)) => items.iter().any(|item| fails(inner, item)),
        (Kind::Map(inner), Value::Object(entries)) => entries.values().any(|item| fails(inner, item)),
        _ => needs_file_type(&schema[first]),
    }
}

fn needs_file_type(node: &AvroType) -> bool {
    matches!(node.kind, Kind::Record(_)) || is_read_as_decimal(node) || is_varchar(node)
}

fn is_read_as_decimal(node: &AvroType) -> bool {
    node.kind == Kind::Bytes && matches!(node.logical(), Some(Logical::Decimal { .. }))
}

fn is_varchar(node: &AvroType) -> bool {
    node.kind == Kind::String
        && node.attributes.get("logicalType").is_some_and(|name| name == "varchar" || name == "char")
}
