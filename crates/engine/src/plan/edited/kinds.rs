//! Takes a path with mixed kinds apart.

use crate::edits::{Share, Transform};
use crate::profile::{Evidence, Kind};
use crate::schema::Scalar;

/// A `bigint` holds any integer of this many digits.
const SHORT_INTEGER: u64 = 10_u64.pow(18);

/// A column for each kind seen, with its type. The last takes all that the others do not, so nothing is lost.
pub fn columns(evidence: &Evidence) -> Vec<(Share, Scalar, Transform)> {
    let mut shares = typed_shares(evidence);
    let containers = [(Kind::Array, Share::Array), (Kind::Object, Share::Object)];
    shares.extend(
        containers
            .iter()
            .filter(|(kind, _)| evidence.kinds().contains(*kind))
            .map(|it| (it.1, Scalar::String)),
    );
    let rest = Transform::Except(shares.iter().map(|(share, _)| *share).collect());
    let own = shares.into_iter().map(|(share, scalar)| (share, scalar, Transform::Only(share)));
    own.chain([(Share::Text, Scalar::String, rest)]).collect()
}

/// The SerDe takes the first branch that accepts a value, and a `boolean` accepts any. So only numbers are told apart.
pub fn branches(evidence: &Evidence) -> Option<[Scalar; 2]> {
    let number =
        typed_shares(evidence).into_iter().map(|(_, scalar)| scalar).find(|scalar| scalar.is_number())?;
    (!evidence.kinds().has_containers()).then_some([number, Scalar::String])
}

fn typed_shares(evidence: &Evidence) -> Vec<(Share, Scalar)> {
    let (tally, kinds) = (&evidence.tally, evidence.kinds());
    let has_fractions = kinds.contains(Kind::Fraction) || kinds.contains(Kind::NonFinite);
    let largest = tally.largest_integer();
    let number = match has_fractions {
        false if !kinds.contains(Kind::Integer) => None,
        _ if tally.wide_integers + tally.long_fractions > 0 => Some((Share::Number, Scalar::String)),
        false if largest < SHORT_INTEGER => Some((Share::Integer, Scalar::BigInt)),
        _ if largest <= 1 << f64::MANTISSA_DIGITS => Some((Share::Number, Scalar::Double)),
        _ => Some((Share::Number, Scalar::String)),
    };
    let boolean = kinds.contains(Kind::Boolean).then_some((Share::Boolean, Scalar::Boolean));
    number.into_iter().chain(boolean).collect()
}
