//! Date patterns, in Java's letters.
//!
//! Each engine and release parses such patterns differently, some leniently and all to whole seconds at best. So a
//! pattern is never handed to one: it is taken apart here, and the view rearranges the text into ISO's form.

pub const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub struct Pattern {
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Literal(char),
    /// At least and at most so many digits.
    Digits(Unit, usize, usize),
    MonthName,
    /// Three letters, which say nothing new.
    Weekday,
    /// `Z`, `+0530` or `+05:30`.
    Zone,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    Fraction,
    Zone,
}

impl Pattern {
    /// The error is a clause that says what is wrong.
    pub fn parse(text: &str) -> Result<Pattern, String> {
        let characters: Vec<char> = text.chars().collect();
        let (mut pieces, mut is_quoted) = (Vec::new(), false);
        for run in characters.chunk_by(|one, other| one == other) {
            match run[0] {
                '\'' => {
                    pieces.extend(std::iter::repeat_n(Piece::Literal('\''), run.len() / 2));
                    is_quoted ^= run.len() % 2 == 1;
                }
                letter if letter.is_ascii_alphabetic() && !is_quoted => {
                    pieces.push(piece(letter, run.len())?)
                }
                _ => pieces.extend(run.iter().copied().map(Piece::Literal)),
            }
        }
        let units: Vec<Unit> = pieces.iter().filter_map(|piece| piece.unit()).collect();
        if is_quoted {
            Err("a quote in the pattern is not closed".to_owned())
        } else if ![Unit::Year, Unit::Month, Unit::Day].iter().all(|unit| units.contains(unit)) {
            Err("the pattern needs a year (yyyy), a month (MM) and a day (dd)".to_owned())
        } else if units.iter().enumerate().any(|(index, unit)| units[..index].contains(unit)) {
            Err("the pattern names one part twice. MM is the month and mm the minute".to_owned())
        } else {
            Ok(Pattern { pieces })
        }
    }

    pub fn has_clock(&self) -> bool {
        self.pieces.iter().filter_map(|piece| piece.unit()).any(|unit| unit as u8 > Unit::Day as u8)
    }

    /// The parts of an ISO time in order, each with the text before it and what stands in if the pattern lacks it.
    pub const ISO: [(&str, Unit, Option<&str>); 8] = [
        ("", Unit::Year, None),
        ("-", Unit::Month, None),
        ("-", Unit::Day, None),
        (" ", Unit::Hour, Some("00")),
        (":", Unit::Minute, Some("00")),
        (":", Unit::Second, Some("00")),
        (".", Unit::Fraction, None),
        ("", Unit::Zone, None),
    ];

    /// The text in ISO's form, which may still name a day that does not exist.
    pub fn rearrange(&self, mut text: &str) -> Option<String> {
        let mut found: Vec<(Unit, String)> = Vec::new();
        for piece in &self.pieces {
            let (taken, rest) = text.split_at_checked(piece.length_in(text)?)?;
            let part = match piece {
                Piece::MonthName => format!("{:02}", MONTHS.iter().position(|month| *month == taken)? + 1),
                Piece::Digits(_, 1, 2) => format!("{taken:0>2}"),
                _ => taken.to_owned(),
            };
            found.extend(piece.unit().map(|unit| (unit, part)));
            text = rest;
        }
        let parts = Self::ISO.iter().filter_map(|(before, unit, stand_in)| {
            let own = found.iter().find(|(found, _)| found == unit).map(|(_, part)| part.as_str());
            own.or(*stand_in).map(|part| format!("{before}{part}"))
        });
        text.is_empty().then(|| parts.collect())
    }
}

fn piece(letter: char, count: usize) -> Result<Piece, String> {
    let two_digits = |unit| Ok(Piece::Digits(unit, count, 2));
    match (letter, count) {
        ('y' | 'u', 4) => Ok(Piece::Digits(Unit::Year, 4, 4)),
        ('M', 1 | 2) => two_digits(Unit::Month),
        ('M', 3) => Ok(Piece::MonthName),
        ('d', 1 | 2) => two_digits(Unit::Day),
        ('H', 1 | 2) => two_digits(Unit::Hour),
        ('m', 1 | 2) => two_digits(Unit::Minute),
        ('s', 1 | 2) => two_digits(Unit::Second),
        ('S', 1..=9) => Ok(Piece::Digits(Unit::Fraction, count, count)),
        ('E', 1..=3) => Ok(Piece::Weekday),
        ('X' | 'Z', 1..=3) => Ok(Piece::Zone),
        _ => Err(format!(
            "the pattern holds {}. It may hold yyyy, MM, MMM, dd, HH, mm, ss, SSS, EEE, XXX and text in single quotes",
            letter.to_string().repeat(count)
        )),
    }
}

impl Piece {
    pub fn unit(self) -> Option<Unit> {
        match self {
            Piece::Digits(unit, ..) => Some(unit),
            Piece::MonthName => Some(Unit::Month),
            Piece::Zone => Some(Unit::Zone),
            Piece::Literal(_) | Piece::Weekday => None,
        }
    }

    /// How many bytes at the start of the text it takes.
    fn length_in(self, text: &str) -> Option<usize> {
        let run = |from: usize, most: usize, is_wanted: fn(&u8) -> bool| {
            text.bytes().skip(from).take(most).take_while(is_wanted).count()
        };
        match self {
            Piece::Literal(character) => text.starts_with(character).then_some(character.len_utf8()),
            Piece::Digits(_, least, most) => Some(run(0, most, u8::is_ascii_digit)).filter(|n| *n >= least),
            Piece::MonthName | Piece::Weekday => (run(0, 3, u8::is_ascii_alphabetic) == 3).then_some(3),
            Piece::Zone if text.starts_with('Z') => Some(1),
            Piece::Zone => {
                let minutes = 3 + usize::from(text.as_bytes().get(3) == Some(&b':'));
                let digits = run(1, 2, u8::is_ascii_digit) + run(minutes, 2, u8::is_ascii_digit);
                (text.starts_with(['+', '-']) && digits == 4).then_some(minutes + 2)
            }
        }
    }
}
