//! What the scan saw at a path.

use hivesmith_engine::profile::{Kind, Profile, Tally};
use hivesmith_engine::schema::{Node, Reason, Schema, Type};
use hivesmith_engine::wording::grouped;
use hivesmith_engine::{Path, Segment};
use leptos::prelude::*;

use crate::session::Session;
use crate::units::percentage;

#[component]
pub fn Evidence(session: Session, path: Path) -> impl IntoView {
    let levels = move || {
        let (design, survey) = (session.last_design.read(), session.survey.read());
        let schema = &design.as_ref()?.schema;
        let profile = &survey.as_ref()?.json;
        let mut node = schema.node(&path)?;
        let mut levels = vec![level(node, holders(schema, &path, profile), profile)];
        while let Type::Array(inner) | Type::Map(inner) = &node.data_type {
            let title = if matches!(node.data_type, Type::Map(_)) { "Its values" } else { "Its elements" };
            levels.extend([view! { <h3>{title}</h3> }.into_any(), level(inner, 0, profile)]);
            node = inner;
        }
        Some(levels)
    };
    view! { <div class="evidence" data-testid="evidence">{levels}</div> }
}

/// How many records or objects could have held the path.
fn holders(schema: &Schema, path: &Path, profile: &Profile) -> u64 {
    match path.segments() {
        [_] => profile.records(),
        [parent @ .., Segment::Key(_)] => {
            let parent = schema.node(&parent.iter().cloned().collect());
            parent.map_or(0, |parent| parent.evidence.tally.count(Kind::Object))
        }
        _ => 0,
    }
}

fn level(node: &Node, holders: u64, profile: &Profile) -> AnyView {
    if node.reason == Reason::Declared {
        return view! { <p>{node.rule()}</p> }.into_any();
    }
    let tally = &node.evidence.tally;
    let whole = holders.max(tally.total());
    let mut kinds: Vec<AnyView> = (Kind::ALL.into_iter().rev().filter(|&kind| tally.count(kind) > 0))
        .map(|kind| share(kind.title(), tally.count(kind), whole, details(node, kind, profile)))
        .collect();
    if (1..whole).contains(&tally.total()) {
        kinds.push(share("absent", whole - tally.total(), whole, Vec::new()));
    }
    view! { <p>{node.rule()}</p><ul>{kinds}</ul> }.into_any()
}

fn share(title: &'static str, count: u64, whole: u64, details: Vec<AnyView>) -> AnyView {
    view! {
        <li data-kind=title>
            <div class="share">
                <span>{title}</span>
                <span class="bar"><span style:width=format!("{}%", count * 100 / whole)></span></span>
                <span class="figures">{format!("{} · {}", grouped(count), percentage(count, whole))}</span>
            </div>
            {details}
        </li>
    }
    .into_any()
}

fn details(node: &Node, kind: Kind, profile: &Profile) -> Vec<AnyView> {
    let sightings = node.evidence.sightings.iter().filter(|seen| seen.kind == kind && kind != Kind::Null);
    let mut samples: Vec<&String> = sightings.filter_map(|seen| seen.sample.as_ref()).collect();
    samples.dedup();
    let first = node.evidence.first_of(kind).and_then(|seen| profile.locate(seen.place));
    let remarks =
        range(&node.evidence.tally, kind).into_iter().chain(first.map(|first| format!("First: {first}")));
    let samples = samples.into_iter().map(|sample| view! { <code>{sample.clone()}</code> }.into_any());
    samples.chain(remarks.map(|remark| view! { <small>{remark}</small> }.into_any())).collect()
}

fn range(tally: &Tally, kind: Kind) -> Option<String> {
    let span = |least: String, most: String| if least == most { least } else { format!("{least} to {most}") };
    let lengths = |(least, most): (u32, u32)| span(grouped(least.into()), grouped(most.into()));
    Some(match kind {
        Kind::Integer if tally.wide_integers > 0 => {
            format!("{} beyond 64 bits, of up to {} digits", grouped(tally.wide_integers), tally.whole_digits)
        }
        Kind::Integer => {
            let (least, most) = tally.integers.get()?;
            format!("Range: {}", span(least.to_string(), most.to_string()))
        }
        Kind::Fraction => {
            // JavaScript's own text for a number spares the site Rust's.
            let text = |number: f64| js_sys::Array::of1(&number.into()).join("").into();
            let (least, most) = tally.fractions.get()?;
            format!("Range: {}. Most decimals: {}", span(text(least), text(most)), tally.scale)
        }
        Kind::String => format!("Length in bytes: {}", lengths(tally.string_lengths.get()?)),
        Kind::Array => format!("Length: {}", lengths(tally.array_lengths.get()?)),
        _ => return None,
    })
}
