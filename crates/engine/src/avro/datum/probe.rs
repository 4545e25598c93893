//! Looks in records for the few things that a table depends on and a schema does not say.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

use super::{Decoded, Decoder, text};
use crate::avro::schema::{AvroSchema, Id, Kind, Logical, Unit};
use crate::target::{FIRST_GREGORIAN_DAY, MAX_DECIMAL_DIGITS};

/// What the records of one schema were seen to hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sightings {
    /// The most times that one record type lay inside itself, counting the outermost.
    pub nesting: u32,
    /// For each decimal type that is declared wider than engines allow.
    pub digits: BTreeMap<Id, Digits>,
    /// The types that hold a date or time before the Gregorian calendar.
    pub old_times: BTreeSet<Id>,
    /// The binary types below the top level that hold a double quote.
    pub quotes: BTreeSet<Id>,
}

/// The most digits before the point, and after it without trailing zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digits {
    pub whole: u32,
    pub fraction: u32,
}

impl Digits {
    pub fn widest(self, other: Digits) -> Digits {
        Digits { whole: self.whole.max(other.whole), fraction: self.fraction.max(other.fraction) }
    }
}

impl Sightings {
    pub fn merge(&mut self, other: Sightings) {
        self.nesting = self.nesting.max(other.nesting);
        other.digits.into_iter().for_each(|(id, digits)| self.add_digits(id, digits));
        self.old_times.extend(other.old_times);
        self.quotes.extend(other.quotes);
    }

    fn add_digits(&mut self, id: Id, digits: Digits) {
        let known = self.digits.entry(id).or_default();
        *known = known.widest(digits);
    }
}

pub struct Probe {
    schema: AvroSchema,
    interests: Vec<Option<Interest>>,
    /// No table is right without a look at every record.
    pub needs_all_records: bool,
    pub has_times: bool,
    pub has_nested_binary: bool,
}

#[derive(Clone, Copy)]
enum Interest {
    Before(i64),
    Quote,
    Digits { scale: u32 },
}

impl Probe {
    pub fn new(schema: AvroSchema) -> Probe {
        let first_day = i64::from(FIRST_GREGORIAN_DAY);
        let interest = |logical: Logical| match (logical, logical.timestamp_unit()) {
            (Logical::Decimal { precision, scale }, _) if precision > MAX_DECIMAL_DIGITS => {
                Some(Interest::Digits { scale })
            }
            (Logical::Date, _) => Some(Interest::Before(first_day)),
            (_, Some(unit @ (Unit::Millis | Unit::Micros))) => {
                Some(Interest::Before(first_day * 86_400 * unit.per_second()))
            }
            _ => None,
        };
        let mut interests: Vec<_> =
            schema.types().iter().map(|node| node.logical().and_then(interest)).collect();
        let columns = schema[schema.root].fields().iter().map(|field| field.type_id);
        let top: HashSet<Id> = columns
            .filter(|id| matches!(schema[*id].kind, Kind::Union(_)) && !schema.is_uniontype(*id))
            .chain([schema.root])
            .collect();
        let parents = (0..interests.len()).filter(|id| !top.contains(id));
        for id in parents.flat_map(|parent| schema[parent].children()) {
            if matches!(schema[id].kind, Kind::Bytes | Kind::Fixed(_)) && schema[id].logical().is_none() {
                interests[id] = Some(Interest::Quote);
            }
        }
        Probe {
            has_nested_binary: interests.iter().any(|interest| matches!(interest, Some(Interest::Quote))),
            needs_all_records: schema.is_recursive()
                || interests.iter().any(|interest| matches!(interest, Some(Interest::Digits { .. }))),
            has_times: interests.iter().any(|interest| matches!(interest, Some(Interest::Before(_)))),
            schema,
            interests,
        }
    }

    /// Gives a function that reads one record and notes what it holds.
    pub fn reader<'a>(&'a self, seen: &'a mut Sightings) -> impl FnMut(&mut Decoder) -> Decoded<()> + 'a {
        let mut open = vec![0; self.interests.len()];
        move |input| self.look(input, self.schema.root, &mut open, seen)
    }

    fn look(&self, input: &mut Decoder, id: Id, open: &mut [u32], seen: &mut Sightings) -> Decoded<()> {
        input.value(|input| match (&self.schema[id].kind, self.interests[id]) {
            (_, Some(Interest::Before(first))) => {
                seen.old_times.extend((input.long()? < first).then_some(id));
                Ok(())
            }
            (kind, Some(Interest::Quote)) => {
                seen.quotes.extend(input.content(kind)?.contains(&b'"').then_some(id));
                Ok(())
            }
            (kind, Some(Interest::Digits { scale })) => {
                let text = text::decimal(input.content(kind)?, scale)?;
                let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
                let whole = whole.trim_start_matches(['-', '0']).len() as u32;
                seen.add_digits(id, Digits { whole, fraction: fraction.trim_end_matches('0').len() as u32 });
                Ok(())
            }
            (Kind::Array(items), _) => input.items(|input| self.look(input, *items, open, seen)),
            (Kind::Map(values), _) => {
                input.items(|input| input.bytes().and_then(|_| self.look(input, *values, open, seen)))
            }
            (Kind::Union(branches), _) => {
                input.one_of(branches).and_then(|id| self.look(input, *id, open, seen))
            }
            (Kind::Record(fields), _) => {
                open[id] += 1;
                seen.nesting = seen.nesting.max(open[id]);
                fields.iter().try_for_each(|field| self.look(input, field.type_id, open, seen))?;
                open[id] -= 1;
                Ok(())
            }
            _ => input.skip(&self.schema, id),
        })
    }
}
