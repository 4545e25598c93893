//! Rewrites the records of one version into the schema of converted files.
//!
//! That schema is a unified tree in which a nullable type is `["null", T]`, a union is a record of nullable
//! members, and no leaf is an enum or a fixed.

use std::ops::Range;

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use super::{Decoded, Decoder, check_size, text, write_bytes, write_json, write_long};
use crate::avro::schema::{AvroSchema, AvroType, Id, Kind, Logical};
use crate::avro::unify::{Form, Shape, Slot, Source, Unified};
use crate::avro::versions::Version;

const NULL: u8 = 0;
/// The second branch's index, 1, in Avro's zigzag form.
const NOT_NULL: u8 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Transcoder {
    row: Step,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Step {
    Branches(Vec<Step>),
    Between { before: Vec<u8>, step: Box<Step>, after: Vec<u8> },
    Skip(Id),
    Copy(Id),
    Integer { factor: i64 },
    Double(Id),
    Symbol(Id),
    Bytes(Id),
    Decimal { id: Id, zeros: u32 },
    Text(Id),
    Array(Box<Step>),
    Map(Box<Step>),
    Record { reads: Vec<Step>, writes: Vec<Filling> },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Filling {
    /// What the read at this place gave.
    Field(usize),
    Constant(Vec<u8>),
}

impl Transcoder {
    pub fn new(versions: &[Version], version: usize, unified: &Unified) -> Decoded<Transcoder> {
        let source = unified.sources[version];
        let row = match &unified.columns[..] {
            [wrapper] if wrapper.origins.is_empty() => shape_step(versions, source, &wrapper.shape)?,
            columns => record_step(versions, source, columns)?,
        };
        Ok(Transcoder { row })
    }

    /// `schema` is that of the version.
    pub fn record(&self, schema: &AvroSchema, input: &mut Decoder, out: &mut Vec<u8>) -> Decoded<()> {
        self.row.run(schema, input, out)
    }
}

fn shape_step(versions: &[Version], source: Source, shape: &Shape) -> Decoded<Step> {
    let node = &versions[source.version].schema[source.id];
    if let Kind::Union(branches) = &node.kind {
        let steps = branches.iter().map(|id| shape_step(versions, Source { id: *id, ..source }, shape));
        return steps.collect::<Decoded<_>>().map(Step::Branches);
    }
    let Some(index) = shape.members.iter().position(|member| member.sources.contains(&source)) else {
        return Ok(Step::Between {
            before: vec![NULL],
            step: Box::new(Step::Skip(source.id)),
            after: Vec::new(),
        });
    };
    let inner =
        |shape| shape_step(versions, Source { id: node.children()[0], ..source }, shape).map(Box::new);
    let step = match &shape.members[index].form {
        Form::Leaf(leaf) => leaf_step(node, source.id, leaf),
        Form::Array(items) => Step::Array(inner(items)?),
        Form::Map(values) => Step::Map(inner(values)?),
        Form::Record(slots) => record_step(versions, source, slots)?,
        Form::Text => Step::Text(source.id),
    };
    let mut before = if shape.is_nullable { vec![NOT_NULL] } else { Vec::new() };
    if shape.members.len() > 1 {
        before.extend(vec![NULL; index]);
        before.push(NOT_NULL);
    }
    Ok(Step::Between { before, step: Box::new(step), after: vec![NULL; shape.members.len() - index - 1] })
}

fn leaf_step(from: &AvroType, id: Id, to: &AvroType) -> Step {
    let ticks_per_day = |logical: Logical| match logical {
        Logical::TimeOfDay(unit) | Logical::Timestamp(unit) | Logical::LocalTimestamp(unit) => {
            86_400 * unit.per_second()
        }
        _ => 1,
    };
    match (from.logical().zip(to.logical()), &from.kind) {
        (Some((Logical::Decimal { scale: old, .. }, Logical::Decimal { scale: new, .. })), _) => {
            Step::Decimal { id, zeros: new.saturating_sub(old) }
        }
        (Some((old, new)), _) => Step::Integer { factor: ticks_per_day(new) / ticks_per_day(old) },
        (_, Kind::Int | Kind::Long | Kind::Float) if to.kind == Kind::Double => Step::Double(id),
        (_, Kind::Enum(_)) => Step::Symbol(id),
        (_, Kind::Fixed(_)) => Step::Bytes(id),
        _ => Step::Copy(id),
    }
}

fn record_step(versions: &[Version], source: Source, slots: &[Slot]) -> Decoded<Step> {
    let fields = versions[source.version].schema[source.id].fields();
    let mut reads: Vec<Step> = fields.iter().map(|field| Step::Skip(field.type_id)).collect();
    let mut writes = Vec::new();
    for slot in slots {
        writes.push(match (slot.origins.iter().find(|origin| origin.0 == source.version), &slot.default) {
            (Some(&(_, place)), _) => {
                reads[place] =
                    shape_step(versions, Source { id: fields[place].type_id, ..source }, &slot.shape)?;
                Filling::Field(place)
            }
            (None, Some((value, owner))) => {
                let schema = &versions[owner.version].schema;
                let encoded = schema.encode_default(owner.id, value).unwrap_or_default();
                let mut constant = Vec::new();
                shape_step(versions, *owner, &slot.shape)?.run(
                    schema,
                    &mut Decoder::new(&encoded),
                    &mut constant,
                )?;
                Filling::Constant(constant)
            }
            (None, None) => Filling::Constant(vec![NULL]),
        });
    }
    Ok(Step::Record { reads, writes })
}

impl Step {
    fn run(&self, schema: &AvroSchema, input: &mut Decoder, out: &mut Vec<u8>) -> Decoded<()> {
        match self {
            Step::Branches(steps) => input.one_of(steps)?.run(schema, input, out)?,
            Step::Between { before, step, after } => {
                out.extend(before);
                step.run(schema, input, out)?;
                out.extend(after);
            }
            Step::Skip(id) => input.skip(schema, *id)?,
            Step::Copy(id) => {
                let rest = input.rest;
                input.skip(schema, *id)?;
                out.extend(&rest[..rest.len() - input.left()]);
            }
            Step::Integer { factor } => {
                write_long(
                    out,
                    input.long()?.checked_mul(*factor).ok_or("a time does not fit the finer unit")?,
                );
            }
            Step::Double(id) => {
                let real = match schema[*id].kind {
                    Kind::Float => f32::from_le_bytes(input.array()?).into(),
                    _ => input.long()? as f64,
                };
                out.extend(real.to_le_bytes());
            }
            Step::Symbol(id) => {
                let symbols = if let Kind::Enum(symbols) = &schema[*id].kind { &symbols[..] } else { &[] };
                write_bytes(out, input.one_of(symbols)?.as_bytes());
            }
            Step::Bytes(id) => write_bytes(out, input.content(&schema[*id].kind)?),
            Step::Decimal { id, zeros } => {
                let number =
                    text::unscaled(input.content(&schema[*id].kind)?)? * BigInt::from(10).pow(*zeros);
                write_bytes(out, &number.to_signed_bytes_be());
            }
            Step::Text(id) => {
                let mut json = Vec::new();
                write_json(input, schema, *id, &mut json)?;
                let plain = json.starts_with(b"\"").then(|| serde_json::from_slice::<String>(&json).ok());
                write_bytes(out, plain.flatten().as_ref().map_or(&json, |text| text.as_bytes()));
            }
            Step::Array(item) => counted(input, out, |input, out| item.run(schema, input, out))?,
            Step::Map(value) => counted(input, out, |input, out| {
                write_bytes(out, input.bytes()?);
                value.run(schema, input, out)
            })?,
            Step::Record { reads, writes } => {
                input.value(|input| record(reads, writes, schema, input, out))?
            }
        }
        Ok(())
    }
}

/// Writes the items as one block, whose count comes first.
fn counted(
    input: &mut Decoder,
    out: &mut Vec<u8>,
    item: impl Fn(&mut Decoder, &mut Vec<u8>) -> Decoded<()>,
) -> Decoded<()> {
    let (start, mut count) = (out.len(), 0);
    input.items(|input| {
        count += 1;
        check_size(out)?;
        input.value(|input| item(input, out))
    })?;
    if count > 0 {
        let end = out.len();
        write_long(out, count);
        let length = out.len() - end;
        out[start..].rotate_right(length);
    }
    out.push(0);
    Ok(())
}

/// Reads the fields in the file's order, writes them again behind in the table's, and drops the first copy.
fn record(
    reads: &[Step],
    writes: &[Filling],
    schema: &AvroSchema,
    input: &mut Decoder,
    out: &mut Vec<u8>,
) -> Decoded<()> {
    let start = out.len();
    let mut spans: Vec<Range<usize>> = Vec::with_capacity(reads.len());
    for read in reads {
        let from = out.len();
        read.run(schema, input, out)?;
        spans.push(from..out.len());
    }
    let end = out.len();
    for write in writes {
        match write {
            Filling::Field(place) => out.extend_from_within(spans[*place].clone()),
            Filling::Constant(bytes) => out.extend(bytes),
        }
    }
    out.drain(start..end);
    Ok(())
}
