//! Changes of logical type, after which a query runs and gives wrong values.

use crate::avro::schema::{AvroType, Kind, Logical, Unit};

/// What goes wrong, to follow "so".
pub fn harm(written: &AvroType, read: &AvroType) -> Option<String> {
    use Logical::{Decimal, TimeOfDay};
    Some(match (written.logical(), read.logical()) {
        (old, new) if old == new => return None,
        (
            Some(Decimal { precision, scale }),
            Some(Decimal { precision: new_precision, scale: new_scale }),
        ) => match () {
            _ if new_scale != scale && read.kind != Kind::Bytes => "the point moves in every old value",
            _ if new_scale < scale => "old values are rounded",
            _ if new_precision - new_scale < precision - scale => "large values read as NULL",
            _ => return None,
        }
        .to_owned(),
        (Some(Decimal { .. }), _) => "old values come as their raw bytes".to_owned(),
        (_, Some(Decimal { .. })) => "bytes that are no decimal are taken for one".to_owned(),
        (Some(TimeOfDay(_)), Some(TimeOfDay(_))) => "old times are off by a factor of 1,000".to_owned(),
        (Some(old), Some(new)) => match (old.timestamp_unit(), new.timestamp_unit()) {
            (Some(old), Some(new)) if old == new => return None,
            (Some(old), Some(new)) => {
                format!("a time in November 2023 reads as the year {}", misread_year(old, new))
            }
            _ => "old values are counted in the wrong unit".to_owned(),
        },
        // A number may gain or lose the name of its unit.
        _ => return None,
    })
}

/// A decimal that holds the values of both, where the engine goes by each file's own scale.
pub fn room_for_both(written: &AvroType, read: &AvroType) -> Option<Logical> {
    let (Logical::Decimal { precision: p, scale: s }, Logical::Decimal { precision: q, scale: t }) =
        written.logical().zip(read.logical())?
    else {
        return None;
    };
    (read.kind == Kind::Bytes)
        .then_some(Logical::Decimal { precision: (p - s).max(q - t) + s.max(t), scale: s.max(t) })
}

fn misread_year(written: Unit, read: Unit) -> i64 {
    const SOME_SECOND: i64 = 1_700_000_000;
    const SECONDS_PER_YEAR: i64 = 31_556_952;
    1970 + SOME_SECOND * written.per_second() / read.per_second() / SECONDS_PER_YEAR
}
