//! The expressions that give unions, times and decimals the types that the SerDe does not.

use crate::avro::reader::{Derived, Leaves, Reader};
use crate::avro::schema::{AvroField, Logical, Unit};
use crate::avro::unify::tag;
use crate::path::{Path, Segment};
use crate::plan::{Column, SqlType};
use crate::render::{self, sql};
use crate::schema::Scalar;
use crate::target::{FIRST_GREGORIAN_DAY, METASTORE_TEXT_LENGTH, OldDates, Reach, Target, ViewFunctions};

/// The most digits that eight bytes always hold.
const DIGITS_IN_A_LONG: u32 = 18;

/// Each column as the user sees it, with its expression over the table.
pub fn select(reader: &Reader, leaves: &Leaves, reach: Reach, target: &Target) -> Vec<(Column, String)> {
    let view = Expressions { reader, leaves, target };
    let schema = &reader.schema;
    let item = |(column, field): (&Column, &AvroField)| {
        let (mut column, name) = (column.clone(), sql::quoted(&column.name));
        let may_be_null = matches!(column.sql_type, SqlType::Union(_)) && schema.is_nullable(field.type_id);
        let has_unions = reach != Reach::Nowhere && open_unions(&mut column.sql_type, &column.source);
        let value = if has_unions { format!("extract_union({name})") } else { name.clone() };
        let expression = view.typed(&value, &mut column.sql_type, &column.source).unwrap_or(value);
        // Of a NULL, extract_union makes a struct of NULLs.
        (
            column,
            if has_unions && may_be_null {
                format!("IF({name} IS NULL, NULL, {expression})")
            } else {
                expression
            },
        )
    };
    reader.columns.iter().zip(schema[schema.root].fields()).map(item).collect()
}

/// Hive stores a view with the table's name before each column. The allowance is fixed, since converted files must
/// not depend on that name.
pub fn fits_metastore(select: &[(Column, String)]) -> bool {
    const QUALIFIER: usize = 40;
    let length = |(column, expression): &(Column, String)| {
        let name = sql::quoted(&column.name);
        expression.len() + expression.matches(&name).count() * QUALIFIER + name.len() + 10
    };
    select.iter().map(length).sum::<usize>() <= METASTORE_TEXT_LENGTH
}

/// Gives a type the structs that `extract_union` makes, and says whether there are any.
fn open_unions(sql_type: &mut SqlType, path: &Path) -> bool {
    match sql_type {
        SqlType::Scalar(_) | SqlType::JsonText => false,
        SqlType::Array(items) => open_unions(items, &path.child(Segment::Element)),
        SqlType::Map(values) => open_unions(values, &path.child(Segment::AnyKey)),
        SqlType::Struct(fields) => {
            fields
                .iter_mut()
                .map(|field| open_unions(&mut field.sql_type, &field.source))
                .filter(|any| *any)
                .count()
                > 0
        }
        SqlType::Union(branches) => {
            // A union of one branch adds no step to the paths below it.
            let is_lone = branches.len() == 1;
            let member = |(index, branch)| {
                let path = if is_lone { path.clone() } else { path.child(Segment::Key(tag(index))) };
                Column::new(tag(index), path, branch)
            };
            *sql_type = SqlType::Struct(branches.drain(..).enumerate().map(member).collect());
            open_unions(sql_type, path);
            true
        }
    }
}

struct Expressions<'a> {
    reader: &'a Reader,
    leaves: &'a Leaves,
    target: &'a Target,
}

impl Expressions<'_> {
    /// None if the value needs no change. Otherwise `sql_type` becomes the expression's.
    fn typed(&self, value: &str, sql_type: &mut SqlType, path: &Path) -> Option<String> {
        let item = format!("x{}", path.segments().len());
        match sql_type {
            SqlType::Scalar(scalar @ Scalar::Binary) if self.leaves.garbling.contains(path) => {
                *scalar = Scalar::String;
                Some(format!("base64({value})"))
            }
            SqlType::Scalar(scalar) => {
                let (expression, typed) = self.leaf(value, *self.leaves.derived.get(path)?);
                *scalar = typed;
                Some(expression)
            }
            SqlType::Array(items) => {
                let body = self.typed(&item, items, &path.child(Segment::Element))?;
                Some(render::call("transform", &[value.to_owned(), format!("{item} -> {body}")]))
            }
            SqlType::Map(values) => {
                let body = self.typed(&item, values, &path.child(Segment::AnyKey))?;
                Some(render::call(
                    "transform_values",
                    &[value.to_owned(), format!("({item}_key, {item}) -> {body}")],
                ))
            }
            SqlType::Struct(fields) => self.rebuilt(value, fields, path),
            SqlType::JsonText | SqlType::Union(_) => None,
        }
    }

    fn rebuilt(&self, value: &str, fields: &mut [Column], path: &Path) -> Option<String> {
        let mut is_changed = false;
        let mut member = |field: &mut Column| {
            let plain = format!("{value}.{}", sql::quoted(&field.name));
            let typed = self.typed(&plain, &mut field.sql_type, &field.source);
            is_changed |= typed.is_some();
            format!("{}, {}", sql::literal(&field.name), typed.unwrap_or(plain))
        };
        let rebuilt = render::call("named_struct", &Vec::from_iter(fields.iter_mut().map(&mut member)));
        let is_required = (1..=path.segments().len()).all(|length| {
            self.reader
                .required_structs
                .contains(&path.segments()[..length].iter().cloned().collect::<Path>())
        });
        is_changed
            .then(|| if is_required { rebuilt } else { self.target.unless_null(value, fields, &rebuilt) })
    }

    fn leaf(&self, value: &str, derived: Derived) -> (String, Scalar) {
        let is_corrected = derived.may_be_old && self.target.avro.old_dates == OldDates::ViewWithCorrection;
        match (derived.logical, derived.logical.timestamp_unit()) {
            (Logical::Decimal { precision, scale }, _) => {
                let scalar = Scalar::Decimal { precision: precision as u8, scale: scale as u8 };
                (decimal(value, precision, scale, derived.may_overflow), scalar)
            }
            (logical, Some(unit)) => {
                let ticks = ticks(value, unit, is_corrected && unit != Unit::Nanos);
                let is_local = matches!(logical, Logical::LocalTimestamp(_));
                (timestamp(&ticks, unit, is_local, self.target.avro.functions), Scalar::Timestamp)
            }
            _ if is_corrected => {
                (format!("date_add(DATE '1970-01-01', {value} + {})", julian_lead(value)), Scalar::Date)
            }
            _ => (format!("date_add(DATE '1970-01-01', {value})"), Scalar::Date),
        }
    }
}

/// For microseconds of any year.
pub fn timestamp_of_micros(value: &str, target: &Target) -> String {
    let ticks = ticks(value, Unit::Micros, target.avro.old_dates == OldDates::ViewWithCorrection);
    timestamp(&ticks, Unit::Micros, false, target.avro.functions)
}

fn ticks(value: &str, unit: Unit, is_corrected: bool) -> String {
    let per_day = 86_400 * unit.per_second();
    let day = format!("floor(CAST({value} AS decimal(19,0)) / {per_day}BD)");
    if is_corrected { format!("{value} + {per_day}L * {}", julian_lead(&day)) } else { value.to_owned() }
}

impl Target {
    /// `rebuilt`, or NULL where the struct `value`, which has these fields, is NULL.
    pub(crate) fn unless_null(&self, value: &str, fields: &[Column], rebuilt: &str) -> String {
        let has_map = |field: &Column| field.sql_type.contains(&|inner| matches!(inner, SqlType::Map(_)));
        // No array contains NULL. Maps cannot be compared, so a NULL struct with one gets NULL members.
        match self.avro.sees_null_structs || fields.iter().any(has_map) {
            true => format!("IF({value} IS NULL, NULL, {rebuilt})"),
            false => format!("IF(array_contains(array({value}), {value}), {rebuilt}, NULL)"),
        }
    }
}

fn timestamp(ticks: &str, unit: Unit, is_local: bool, functions: ViewFunctions) -> String {
    let tick = format!("0.{:0>1$}", 1, unit.digits() as usize);
    match functions {
        ViewFunctions::Hive => format!("to_utc_timestamp(CAST({ticks} AS decimal(19,0)) * {tick}BD, 'UTC')"),
        ViewFunctions::Spark if is_local => {
            format!("TIMESTAMP_NTZ '1970-01-01 00:00:00' + {ticks} * INTERVAL '{tick}' SECOND")
        }
        ViewFunctions::Spark => format!("timestamp_{}({ticks})", unit.word()),
    }
}

/// The days to add so that the Julian calendar gives an old day the name that the Gregorian does. The two drift
/// apart by a day in three centuries out of four, counted from March of the year 0.
fn julian_lead(day: &str) -> String {
    let centuries = format!("floor((4 * {day} + 2877875) / 146097)");
    format!("IF({day} < {FIRST_GREGORIAN_DAY}, CAST(ceil({centuries} * 0.75) AS int) - 2, 0)")
}

/// The bytes are a whole number in two's complement. `conv` takes eight at a time.
fn decimal(bytes: &str, precision: u32, scale: u32, may_overflow: bool) -> String {
    let is_negative = format!("hex({bytes}) >= '8'");
    let last_digits = |count: u32| {
        format!("substr(concat(repeat(IF({is_negative}, 'F', '0'), {count}), hex({bytes})), -{count}, 16)")
    };
    let unscaled = if precision <= DIGITS_IN_A_LONG {
        format!("conv({}, 16, -10)", last_digits(16))
    } else {
        // A negative number borrows one from its low half, so that no step has more digits than the result.
        const BASE: &str = "18446744073709551616BD";
        let high = format!(
            "CAST(CAST(conv({}, 16, -10) AS bigint) + IF({is_negative}, 1, 0) AS decimal(19,0))",
            last_digits(32)
        );
        let low = format!(
            "CAST(conv({}, 16, 10) AS decimal(20,0)) - IF({is_negative}, {BASE}, 0BD)",
            last_digits(16)
        );
        format!("CAST(\n{}\nAS varchar(40))", render::indented(&format!("{high}\n* {BASE}\n+ ({low})")))
    };
    let number = format!("CAST(concat({unscaled}, 'E-{scale}') AS decimal({precision},{scale}))");
    match may_overflow {
        true => format!(
            "IF(hex({bytes}) RLIKE '^((00)*([0-7].{{1,31}})?|(FF)*[89A-F].{{1,31}})$', {number}, NULL)"
        ),
        false => number,
    }
}
