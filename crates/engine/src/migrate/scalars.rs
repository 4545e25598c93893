//! The narrowest type that holds both every value of an old column and the new values.

use crate::profile::{Kind, Tally};
use crate::schema::Scalar;

const DECIMAL_DIGITS: u32 = 38;

/// A float gives back any number of this many digits.
const FLOAT_DIGITS: u32 = 6;

/// `seen` is what a scan found. Without it, the new values may be any of their type.
pub fn widened(old: Scalar, new: Scalar, seen: Option<&Tally>) -> Scalar {
    let digits = || seen.map_or_else(|| room(new), digits_seen);
    let integers = || new.integer_range().map(|all| seen.and_then(|seen| seen.integers.get()).unwrap_or(all));
    let is_within = |bits: u32| {
        integers().is_some_and(|(min, max)| min.unsigned_abs().max(max.unsigned_abs()) <= 1 << bits)
    };
    let is_fraction = matches!(new, Scalar::Float | Scalar::Double);
    match old {
        _ if old == new => old,
        Scalar::Varchar(length) if is_short_text(new, seen, length) => old,
        // JSON has no bytes, so they come as text.
        Scalar::Binary if seen.is_some() && new == Scalar::String => old,
        Scalar::Float if is_within(f32::MANTISSA_DIGITS) => old,
        Scalar::Float
            if is_fraction && digits().is_some_and(|(whole, scale)| whole + scale <= FLOAT_DIGITS) =>
        {
            old
        }
        Scalar::Float | Scalar::Double if is_fraction || is_within(f64::MANTISSA_DIGITS) => Scalar::Double,
        Scalar::TinyInt | Scalar::SmallInt | Scalar::Int if is_fraction => Scalar::Double,
        _ => match (old.integer_range(), integers()) {
            (Some((least, most)), Some((min, max))) if least <= min && max <= most => old,
            (Some(_), Some(_)) => new,
            _ => room(old)
                .zip(digits())
                .and_then(|(has, needs)| decimal(old, has, needs))
                .unwrap_or(Scalar::String),
        },
    }
}

fn is_short_text(new: Scalar, seen: Option<&Tally>, length: u16) -> bool {
    match seen {
        Some(seen) => seen.count(Kind::String) == seen.non_null() && seen.string_lengths.max <= length.into(),
        None => matches!(new, Scalar::Varchar(needed) if needed <= length),
    }
}

/// The digits before and after the point that an exact type may use.
fn room(scalar: Scalar) -> Option<(u32, u32)> {
    match scalar {
        Scalar::Decimal { precision, scale } => Some((u32::from(precision - scale), scale.into())),
        _ => scalar.integer_range().map(|(_, most)| (most.ilog10() + 1, 0)),
    }
}

fn digits_seen(seen: &Tally) -> Option<(u32, u32)> {
    let largest = seen.integers.get().map_or(0, |(min, max)| min.unsigned_abs().max(max.unsigned_abs()));
    let whole = seen.whole_digits.max(largest.checked_ilog10().map_or(0, |log| log + 1));
    let are_finite_numbers = seen.numbers() == seen.non_null() && seen.count(Kind::NonFinite) == 0;
    are_finite_numbers.then_some((whole.min(DECIMAL_DIGITS + 1), seen.scale.min(DECIMAL_DIGITS + 1)))
}

/// A double would round the large values of a `bigint`, which old files may hold.
fn decimal(old: Scalar, has: (u32, u32), needs: (u32, u32)) -> Option<Scalar> {
    let (whole, scale) = (has.0.max(needs.0), has.1.max(needs.1));
    if (whole, scale) == has && matches!(old, Scalar::Decimal { .. }) {
        return Some(old);
    }
    let spare = DECIMAL_DIGITS.checked_sub(whole + scale)?;
    let scale = if scale > has.1 { scale + spare / 2 } else { scale };
    Some(Scalar::Decimal { precision: DECIMAL_DIGITS as u8, scale: scale as u8 })
}
