//! Decides whether an object's keys are data. Each rule is one that a user can be told.

use crate::path::Segment;
use crate::profile::{Kind, PathProfile, looks_like_identifier};

/// With fewer keys than this, a struct is still pleasant to use, whatever they are.
const MANY_KEYS: usize = 20;

/// Keys are rare when the average one is in at most one object of this many.
const RARITY: u64 = 10;

pub fn has_data_keys(object: &PathProfile) -> bool {
    if object.children.contains_key(&Segment::AnyKey) {
        return true;
    }
    let members = object.members();
    if members.iter().all(|(key, _)| looks_like_identifier(key)) {
        return true;
    }
    if members.len() < MANY_KEYS || !has_one_shape(&members) {
        return false;
    }
    let objects = object.evidence.tally.count(Kind::Object);
    let values: u64 = members.iter().map(|(_, member)| member.evidence.tally.total()).sum();
    let keys_are_rare = values.saturating_mul(RARITY) <= objects.saturating_mul(members.len() as u64);
    let keys_never_repeat = objects > 1 && values == members.len() as u64;
    let keys_are_numbers = members.iter().all(|(key, _)| key.bytes().all(|byte| byte.is_ascii_digit()));
    keys_are_rare || keys_never_repeat || keys_are_numbers
}

/// The values are of one kind and, if they are objects, mostly have the same keys.
fn has_one_shape(members: &[(&str, &PathProfile)]) -> bool {
    let mut pool = crate::profile::Tally::default();
    members.iter().for_each(|(_, member)| pool.merge(&member.evidence.tally));
    let kinds = [Kind::Boolean, Kind::String, Kind::Array, Kind::Object].map(|kind| pool.count(kind));
    if !kinds.contains(&pool.non_null()) && pool.numbers() != pool.non_null() {
        return false;
    }
    let inner_keys = || members.iter().flat_map(|(_, member)| member.children.keys());
    let distinct = inner_keys().collect::<std::collections::BTreeSet<_>>().len();
    distinct * 4 <= inner_keys().count()
        || members.iter().all(|(_, member)| member.children.is_empty() || has_data_keys(member))
}
