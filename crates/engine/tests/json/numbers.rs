//! Numbers against the standard library and serde_json, alone and in long runs.

use hivesmith_engine::profile::{Evidence, Kind, Tally};
use hivesmith_engine::{Segment, Survey};
use proptest::prelude::*;

use crate::scan;
use crate::scanner::config;

const FRACTION: &str =
    "-?(0|[1-9][0-9]{0,11})([.]0{0,9}[0-9]{1,20}0{0,9}([eE][-+]?[0-9]{1,2})?|e-?[0-9]{1,2})";

fn elements(survey: &Survey) -> &Evidence {
    &survey.json.root.children[&Segment::Key("n".into())].children[&Segment::Element].evidence
}

fn tally_of_elements(numbers: &str) -> Tally {
    elements(&scan(format!("{{\"n\":[{numbers}]}}")).unwrap()).tally
}

proptest! {
    #![proptest_config(config(600))]

    /// The wide numbers at the start leave the others inside the range, where they are not parsed.
    #[test]
    fn fractions_keep_their_exact_range_and_digits(
        wide in prop::sample::subsequence(vec!["-1e60", "-0.5", "0.5", "1e60"], 0..=4),
        others in prop::collection::vec(FRACTION, 1..12),
    ) {
        let numbers: Vec<&str> = wide.into_iter().chain(others.iter().map(String::as_str)).collect();
        let tally = tally_of_elements(&numbers.join(","));
        let values = || numbers.iter().map(|number| number.parse::<f64>().unwrap());
        prop_assert_eq!(tally.fractions.get(), values().reduce(f64::min).zip(values().reduce(f64::max)));
        let (mut long, mut whole_digits, mut scale) = (0, 0, 0);
        for number in &numbers {
            let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let (whole, shift) = (whole.trim_start_matches('-'), exponent.parse::<i32>().unwrap());
            long += u64::from([whole, fraction].concat().trim_matches('0').len() > 17);
            whole_digits = whole_digits.max(whole.len() as i32 + shift);
            scale = scale.max(fraction.len() as i32 - shift);
        }
        prop_assert_eq!((tally.long_fractions, tally.whole_digits, tally.scale), (long, whole_digits as u32, scale as u32));
    }

    #[test]
    fn numbers_that_differ_only_in_their_last_digits_keep_their_range(
        head in "-?[1-9][0-9]{0,9}[.][0-9]{0,8}",
        tails in prop::collection::vec("[0189]{1,9}", 2..12),
        exponent in "(e-?[0-9]{1,2})?",
    ) {
        let numbers: Vec<String> = tails.iter().map(|tail| format!("{head}{tail}{exponent}")).collect();
        let values = || numbers.iter().map(|number| number.parse::<f64>().unwrap());
        let range = tally_of_elements(&numbers.join(", ")).fractions.get();
        prop_assert_eq!(range, values().reduce(f64::min).zip(values().reduce(f64::max)));
    }

    #[test]
    fn integers_are_wide_exactly_beyond_64_bits(
        numbers in prop::collection::vec("-?(0|[1-9][0-9]{0,24}|922337203685477580[6-9]|1844674407370955161[5-7])", 1..12),
    ) {
        let tally = tally_of_elements(&numbers.join(",\n  "));
        let fitting = || numbers.iter().filter_map(|number| number.parse::<i64>().ok());
        prop_assert_eq!(tally.integers.get(), fitting().min().zip(fitting().max()));
        prop_assert_eq!(tally.wide_integers as usize, numbers.len() - fitting().count());
        prop_assert_eq!(tally.count(Kind::Integer) as usize, numbers.len());
    }

    /// Few digits make ties and shared beginnings common. In arrays of one, no number is skipped.
    #[test]
    fn a_long_run_gives_the_tally_of_its_numbers_one_by_one(
        numbers in prop_oneof![
            prop::collection::vec(" ?-?(0|[15][05]{0,2})([.][059]{1,3})?", 100..200),
            prop::collection::vec("-?[159]([.][059]{1,2}|[.]5{15}[059]{1,3})?e[-+]?[01]?[015]", 100..200),
            prop::collection::vec("(0|5|15)[.][05]{1,2}([eE]-?(1|01|001|320))?", 100..200),
            prop::collection::vec("5[.]555[05]{1,5}", 100..200),
            prop::collection::vec("-?[05][.]0{0,4}[059]{14,19}(|||||||||||e-1)", 100..200),
            prop::collection::vec("-?[159][059]{13,16}[.][05]{1,4}", 100..200),
            prop::collection::vec("-?(922337[12]|[189][0-9]{6})[0-9]{11,13}", 100..200),
            prop::collection::vec(" {0,2}[1-9][0-9]{0,2}[.]0{0,9}[0-9]{0,9}1", 100..200),
        ],
    ) {
        let apart: String = numbers.iter().map(|number| format!("{{\"n\":[{number}]}}\n")).collect();
        prop_assert_eq!(tally_of_elements(&numbers.join(",")), elements(&scan(apart).unwrap()).tally);
    }

    /// A line end after the comma leaves each step to the parser.
    #[test]
    fn a_run_through_short_arrays_gives_the_profile_of_the_parser(
        arrays in prop::collection::vec(prop::collection::vec("-?[0-3]([.][059]{1,2})?(|||e1)", 0..4), 60..120),
        separator in ", ?",
    ) {
        let tallies = |comma: &str| {
            let arrays: Vec<String> = arrays.iter().map(|numbers| format!("[{}]", numbers.join(comma))).collect();
            let survey = scan(format!("{{\"n\":[{}]}}", arrays.join(comma))).unwrap();
            let outer = survey.json.root.children.values().next();
            Vec::from_iter(std::iter::successors(outer, |path| path.children.values().next()).map(|path| path.evidence.tally))
        };
        prop_assert_eq!(tallies(&separator), tallies(",\n"));
    }

    #[test]
    fn what_stands_between_two_short_arrays_is_judged_as_serde_json_judges_it(
        between in r"\]?[\], ]?,? ?[\[, ]?\[?",
        before in 20..40_usize,
    ) {
        let line = format!("{{\"n\":[{}[5,5{between}5,5],[5,5]]}}", "[5,5],".repeat(before));
        let records = scan(format!("{{}}\n{line}\n{{}}\n")).map(|survey| survey.records());
        // A record that ends early leaves trailing text, and still counts.
        let first = serde_json::Deserializer::from_str(&line).into_iter::<serde::de::IgnoredAny>().next();
        prop_assert_eq!(records.unwrap() == 3, first.unwrap().is_ok(), "{}", line);
    }

    #[test]
    fn a_number_in_a_run_is_judged_as_serde_json_judges_it(
        number in "[- +]{0,2}[05]{0,3}[.]?[05]{0,3}([-.eE ][-+]?[05]?)?",
        before in 0..40_usize,
    ) {
        let bounds = ["0,9999,", "-0,-9999,", "0.0,999.999,", "-0.0,-999.999,", "1e-99,9e99,"].map(|pair| pair.to_owned() + &"5,".repeat(30));
        let bounds = bounds.concat().repeat(3);
        let line = format!("{{\"n\":[{bounds}{}{number},5,5]}}", "5,".repeat(before));
        let records = scan(format!("{{}}\n{line}\n{{}}\n")).unwrap().records();
        prop_assert_eq!(records == 3, serde_json::from_str::<serde::de::IgnoredAny>(&line).is_ok(), "{}", line);
    }
}

#[test]
fn a_run_of_numbers_across_windows_keeps_its_length_its_lines_and_its_first_fraction() {
    let survey = scan(format!("{{\"n\":[{}0.5,\n7]}}", "123456,\n".repeat(100_000))).unwrap();
    let array = &survey.json.root.children[&Segment::Key("n".into())];
    let elements = elements(&survey);
    assert_eq!(array.evidence.tally.array_lengths.get(), Some((100_002, 100_002)));
    assert_eq!(elements.tally.integers.get(), Some((7, 123_456)));
    assert_eq!(elements.first_of(Kind::Fraction).unwrap().place.line_in_part, 100_000);
}

#[test]
fn the_numbers_of_a_broken_record_bound_no_later_ones() {
    let run = |numbers: &str| format!("{{\"n\":[{}", numbers.repeat(20));
    let text = format!("{}5]}}\n{}\n{}5]}}\n", run("5,"), run("1,9,"), run("5,5,5,5,5,5,5,2,8,"));
    assert_eq!(elements(&scan(text).unwrap()).tally.integers.get(), Some((2, 8)));
}

#[test]
fn a_last_digit_late_in_a_run_moves_the_range() {
    for head in ["5.5", "5.555", "5.5555", "5.55555", "5.555555", "5555555.5"] {
        let tally =
            tally_of_elements(&format!("{}{head}9,{head}1,{head}5", format!("{head}4,{head}6,").repeat(4)));
        let bound = |last: u8| format!("{head}{last}").parse::<f64>().unwrap();
        assert_eq!(tally.fractions.get(), Some((bound(1), bound(9))));
    }
}
