//! Takes a path with mixed kinds apart.

use crate::edits::{Share, Transform};
use crate::profile::{Kind, Tally};
use crate::schema::Scalar;

/// A `bigint` holds any integer of this many digits.
const SHORT_INTEGER: u64 = 10_u64.pow(18);

/// A column for each kind seen, with its type. The last takes all that the others do not, so nothing is lost.
pub fn columns(tally: &Tally) -> Vec<(Share, Scalar, Transform)> {
    let mut shares = typed_shares(tally);
    let containers = [(Kind::Array, Share::Array), (Kind::Object, Share::Object)];
    shares.extend(
        containers.iter().filter(|(kind, _)| tally.count(*kind) > 0).map(|it| (it.1, Scalar::String)),
    );
    let rest = Transform::Except(shares.iter().map(|(share, _)| *share).collect());
    let own = shares.into_iter().map(|(share, scalar)| (share, scalar, Transform::Only(share)));
    own.chain([(Share::Text, Scalar::String, rest)]).collect()
}

/// The SerDe takes the first branch that accepts a value, and a `boolean` accepts any. So only numbers are told apart.
pub fn branches(tally: &Tally) -> Option<[Scalar; 2]> {
    let number =
        typed_shares(tally).into_iter().map(|(_, scalar)| scalar).find(|scalar| scalar.is_number())?;
    (tally.containers() == 0).then_some([number, Scalar::String])
}

fn typed_shares(tally: &Tally) -> Vec<(Share, Scalar)> {
    let largest = tally.largest_integer();
    let number = match tally.numbers() {
        0 => None,
        _ if tally.wide_integers + tally.long_fractions > 0 => Some((Share::Number, Scalar::String)),
        all if all == tally.count(Kind::Integer) && largest < SHORT_INTEGER => {
            Some((Share::Integer, Scalar::BigInt))
        }
        _ if largest <= 1 << f64::MANTISSA_DIGITS => Some((Share::Number, Scalar::Double)),
        _ => Some((Share::Number, Scalar::String)),
    };
    let boolean = (tally.count(Kind::Boolean) > 0).then_some((Share::Boolean, Scalar::Boolean));
    number.into_iter().chain(boolean).collect()
}
