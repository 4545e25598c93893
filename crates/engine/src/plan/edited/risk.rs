//! What a profile proves about the values that a change would lose.

use crate::edits::{Change, Share, Transform};
use crate::profile::{Kind, Tally, Zone};
use crate::schema::Scalar;

/// The longest that a 64-bit number is as text.
const NUMBER_LENGTH: u16 = 24;

#[derive(Default)]
pub struct Risk {
    /// The kinds of which every value would be NULL.
    pub lost: Vec<Kind>,
    /// The kinds of which some values may be NULL or altered.
    pub doubtful: Vec<Kind>,
}

impl Risk {
    pub fn is_nil(&self) -> bool {
        self.lost.is_empty() && self.doubtful.is_empty()
    }
}

pub fn holds_every_value(to: Scalar, tally: &Tally) -> bool {
    of(tally, &Change { transform: None, to, time_digits: 9 }).is_nil()
}

pub fn of(tally: &Tally, change: &Change) -> Risk {
    let mut risk = Risk::default();
    for kind in Kind::ALL.into_iter().filter(|kind| *kind != Kind::Null && tally.count(*kind) > 0) {
        let fits = match &change.transform {
            None => fits(kind, tally, change),
            Some(transform) => survives(kind, tally, transform, change.to).then_some(true),
        };
        match fits {
            Some(true) => {}
            Some(false) => risk.lost.push(kind),
            None => risk.doubtful.push(kind),
        }
    }
    risk
}

/// Whether all values of this kind fit or none does, if the tally tells.
fn fits(kind: Kind, tally: &Tally, change: &Change) -> Option<bool> {
    let forms = tally.string_forms;
    let integers_within = |least: i64, most: i64| {
        tally.wide_integers == 0 && tally.integers.get().is_some_and(|(min, max)| least <= min && max <= most)
    };
    let is_proven = match (change.to, kind) {
        (Scalar::String | Scalar::Binary, _) | (Scalar::Boolean, Kind::Boolean) => true,
        (Scalar::Varchar(length), Kind::String) => tally.string_lengths.max <= length.into(),
        (Scalar::Varchar(_), Kind::Array | Kind::Object) => false,
        (Scalar::Varchar(length), _) => {
            length >= NUMBER_LENGTH && tally.wide_integers + tally.long_fractions == 0
        }
        (Scalar::Float | Scalar::Double, Kind::NonFinite) => true,
        (_, Kind::Array | Kind::Object | Kind::Boolean | Kind::NonFinite) => return Some(false),
        (Scalar::Date | Scalar::Timestamp, Kind::Integer | Kind::Fraction) => return Some(false),
        (Scalar::Date, _) => forms.all_dates_or_times() && !forms.has_times(),
        (Scalar::Timestamp, _) => {
            forms.all_dates_or_times()
                && forms.fraction_digits() <= change.time_digits
                && forms.zones().all(|zone| zone != Zone::Offset)
        }
        (_, Kind::String) if forms.all_dates_or_times() => return Some(false),
        (Scalar::Boolean, Kind::Integer) => integers_within(0, 1),
        (Scalar::Double, Kind::Integer) => integers_within(-(1 << 53), 1 << 53),
        (Scalar::Float, Kind::Integer) => integers_within(-(1 << 24), 1 << 24),
        (Scalar::Double, Kind::Fraction) => tally.long_fractions == 0,
        (Scalar::Decimal { precision, scale }, Kind::Integer | Kind::Fraction) => {
            whole_digits(tally) <= u32::from(precision - scale) && tally.scale <= scale.into()
        }
        (to, Kind::Integer) => to.integer_range().is_some_and(|(least, most)| integers_within(least, most)),
        _ => false,
    };
    is_proven.then_some(true)
}

fn survives(kind: Kind, tally: &Tally, transform: &Transform, to: Scalar) -> bool {
    match transform {
        Transform::Epoch(unit) => {
            let (first, last) = unit.range();
            let is_in_range = tally.integers.get().is_some_and(|(min, max)| first <= min && max <= last);
            kind == Kind::Integer && to == Scalar::Timestamp && tally.wide_integers == 0 && is_in_range
        }
        // A number in quotes may have more digits than a double.
        Transform::Only(Share::Number) if to == Scalar::Double => {
            kind != Kind::String || tally.string_lengths.max <= 15
        }
        Transform::Only(_) | Transform::Except(_) => true,
        Transform::Labels { .. } | Transform::DatePattern(_) | Transform::TextToNumber(_) => false,
    }
}

pub fn whole_digits(tally: &Tally) -> u32 {
    tally.whole_digits.max(tally.largest_integer().checked_ilog10().map_or(0, |log| log + 1))
}

/// Whether any value of a declared type fits another, where no scan has seen them.
pub fn widens(from: Scalar, to: Scalar) -> bool {
    let digits = |scalar: Scalar| match (scalar, scalar.integer_range()) {
        (Scalar::Decimal { precision, scale }, _) => Some((u32::from(precision - scale), scale)),
        (_, range) => range.map(|(_, most)| (most.ilog10() + 1, 0)),
    };
    match (from, to) {
        (_, Scalar::String) | (Scalar::Float, Scalar::Double) | (Scalar::Date, Scalar::Timestamp) => true,
        (_, Scalar::Double) => {
            from == to || digits(from).is_some_and(|(whole, scale)| whole + u32::from(scale) <= 15)
        }
        (Scalar::Decimal { .. }, _) if to.integer_range().is_some() => false,
        _ => {
            from == to
                || digits(from).zip(digits(to)).is_some_and(|(from, to)| from.0 <= to.0 && from.1 <= to.1)
        }
    }
}
