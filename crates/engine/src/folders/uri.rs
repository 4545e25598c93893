//! Compares locations. Schemes play no part: `s3` and `s3a` name one store, and a bare path may name any.

/// Whether one lies inside the other.
pub fn overlap(one: &str, other: &str) -> bool {
    let (one_steps, other_steps) = (steps_of(one), steps_of(other));
    may_share_host(one, other) && (one_steps.starts_with(&other_steps) || other_steps.starts_with(&one_steps))
}

pub fn is_same_place(one: &str, other: &str) -> bool {
    may_share_host(one, other) && steps_of(one) == steps_of(other)
}

/// The folders from the root down.
pub fn steps_of(uri: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    for step in split(uri).1.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps
}

fn may_share_host(one: &str, other: &str) -> bool {
    let (one, other) = (split(one).0, split(other).0);
    one == other || one.is_empty() || other.is_empty()
}

/// The host and the path.
fn split(uri: &str) -> (&str, &str) {
    match uri.split_once("://") {
        Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
        None => ("", uri.split_once(":/").map_or(uri, |(_, path)| path)),
    }
}
