use super::mock::*;
use crate::{Chunk, Form, Protocol};

fn towns(names: &[&str]) -> Chunk {
    let ids: Vec<i64> = (1..=names.len() as i64).collect();
    let batches = [batch(vec![integers(&ids, &[0b10]), strings(names)], false)].into();
    let script = Script { columns: vec![("id", 4), ("town", 7)], batches, ..Script::numbers(&[]) };
    Mock::start(Protocol::Binary, script).session().query("q").unwrap().into_chunk().unwrap()
}

#[test]
fn a_fitted_table_leaves_out_the_middle_and_cuts_long_values() {
    let shown = towns(&["Oslo", "Bergen", "Bodø", "Llanfairpwllgwyngyll"]).table().screen(22, 9).to_string();
    let expected = "\
┌────┬───────────────┐
│ id ┆ town          │
╞════╪═══════════════╡
│  1 ┆ Oslo          │
│ ⋮  ┆ ⋮             │
│  4 ┆ Llanfairpwll… │
└────┴───────────────┘
4 rows";
    assert_eq!(shown, expected);
}

#[test]
fn a_full_table_loses_nothing_and_stays_within_the_width() {
    let shown = towns(&[&"x".repeat(50)[..]; 30]).table().form(Form::Full).screen(30, 9).to_string();
    assert_eq!(shown.matches('x').count(), 1500);
    assert!(shown.lines().all(|line| line.chars().count() <= 30), "{shown}");
}

#[test]
fn a_huge_value_is_printed_whole() {
    let shown = towns(&[&"x".repeat(70_000)]).table().form(Form::Full).screen(10, 9).to_string();
    assert_eq!(shown.matches('x').count(), 70_000);
}

#[test]
fn too_many_columns_give_the_summary() {
    let chunk = towns(&["Oslo", "Bergen"]);
    let shown = chunk.table().screen(12, 40).to_string();
    assert_eq!(shown, chunk.table().screen(12, 40).form(Form::Summary).to_string());
    assert!(shown.contains("│ id     ┆ bigint ┆     1 ┆ 1 "), "{shown}");
}

#[test]
fn a_value_cannot_steer_the_terminal() {
    assert!(towns(&["\x1b[2J"]).table().screen(80, 24).to_string().contains(r"\u{1b}[2J"));
}
