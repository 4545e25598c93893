//! The type of a path that holds only scalars.

use crate::profile::{Kind, StringForms, Tally, Zone};
use crate::schema::{Reason, Scalar};

const DECIMAL_DIGITS: u32 = 38;

/// Past this, a double skips integers.
const EXACT_IN_DOUBLE: u64 = 1 << 53;

pub fn scalar(tally: &Tally) -> (Scalar, Reason) {
    match tally.non_null() {
        all if all == tally.count(Kind::Boolean) => (Scalar::Boolean, Reason::Observed),
        all if all == tally.numbers() => number(tally),
        all if all == tally.count(Kind::String) => {
            (time(tally.string_forms).unwrap_or(Scalar::String), Reason::Observed)
        }
        _ => (Scalar::String, Reason::MixedKinds),
    }
}

fn number(tally: &Tally) -> (Scalar, Reason) {
    let largest_integer = tally.largest_integer();
    let only_integers = tally.count(Kind::Integer) == tally.numbers();
    if tally.wide_integers == 0 && only_integers {
        return (Scalar::BigInt, Reason::Observed);
    }
    if tally.wide_integers == 0 && tally.long_fractions == 0 && largest_integer <= EXACT_IN_DOUBLE {
        return (Scalar::Double, Reason::Observed);
    }
    let whole_digits = tally.whole_digits.max(largest_integer.checked_ilog10().map_or(1, |log| log + 1));
    let spare_digits = DECIMAL_DIGITS.checked_sub(whole_digits.saturating_add(tally.scale));
    let scalar = match spare_digits.filter(|_| tally.count(Kind::NonFinite) == 0) {
        // The data is a sample, so the spare digits are shared between both sides of the point.
        Some(spare) => {
            let scale = if only_integers { 0 } else { tally.scale + spare / 2 };
            Scalar::Decimal { precision: DECIMAL_DIGITS as u8, scale: scale as u8 }
        }
        None => Scalar::String,
    };
    (scalar, Reason::TooManyDigits)
}

fn time(forms: StringForms) -> Option<Scalar> {
    let is_exact = forms.all_dates_or_times() && time_loss(forms).is_none();
    is_exact.then(|| if forms.has_dates() { Scalar::Date } else { Scalar::Timestamp })
}

/// What any engine would lose by reading these dates and times as one type.
pub fn time_loss(forms: StringForms) -> Option<&'static str> {
    let has = |wanted: Zone| forms.zones().any(|zone| zone == wanted);
    if has(Zone::Offset) {
        Some("a timestamp would lose their offsets from UTC")
    } else if has(Zone::Absent) && forms.zones().count() > 1 {
        Some("a timestamp would not tell those in UTC from those without a zone")
    } else if forms.has_dates() && forms.has_times() {
        Some("a timestamp would not tell a bare date from midnight")
    } else if forms.has_julian_dates() {
        Some("engines shift dates before 1583 by days")
    } else {
        None
    }
}
