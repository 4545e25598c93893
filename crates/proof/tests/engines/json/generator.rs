//! Odd JSON from a seed.
//!
//! A seed first chooses a few oddities and a shape, and then fills records of that shape. With every
//! oddity in every file, each would end on the planner's last rung and the others would go untested.

use fastrand::Rng;

const PLAIN_KEYS: &[&str] =
    &["id", "name", "size", "tags", "meta", "rows", "at", "kind", "x", "y2", "userName"];
const ODD_KEYS: &[&[&str]] = &[
    &["from", "order", "user", "end", "_id", "1e5", "2d", "line", "c1", "INPUT__FILE__NAME", "ROW__ID"],
    &["unit", "Unit", "UNIT", "id", "ID", "unit_2", "İ", "i", "straße", "STRASSE"],
    &[
        "a-b", "a_b", "a b", " a", "a ", "@type", "$ref", "#text", "a/b", "100%", "a,b", "<a>", "(a)",
        "a[0]", "*",
    ],
    &["a.b", "a:b", "a_b", "", ".", "x:int,y"],
    &[
        "a;b",
        "a'b",
        "a\"b",
        "a`b",
        "a\\b",
        "a\\",
        "a--b",
        "/*a",
        "${a}",
        "${system:user.name}",
        "a\nb",
        "a\tb",
    ],
    &["0", "1", "01", "7", "_col0", "_col1", "_col99", "_c0"],
    &["é", "É", "名前", "ключ", "😀", "e\u{301}", "\u{a0}"],
];

/// Each is the JSON text of the values that one path may draw from.
const PLAIN_VALUES: &[&[&str]] = &[
    &["0", "7", "-12", "2147483648"],
    &["0.5", "-2.25", "3", "1.10"],
    &["true", "false"],
    &[r#""red""#, r#""two words""#, r#""Ünï""#],
];
const ODD_VALUES: &[&[&str]] = &[
    &["9223372036854775807", "-9223372036854775808", "9007199254740993", "-0"],
    &["9223372036854775808", "-123456789012345678901234567890", "1"],
    &["1234567890123456789012345678901234567890123", "5"],
    &["9007199254740993", "0.5"],
    &["1e3", "2.5E-7", "1.7976931348623157e308", "-4E+20", "0.30000000000000004"],
    &["0.12345678901234567890123", "3.141592653589793238", "-10"],
    &["1e400", "1e-400", "2"],
    &["1.00000000000000000001e-30", "123456789012345678901234567890.123456789012345"],
    &[r#""2024-02-29""#, r#""1969-12-31""#, r#""9999-12-31""#],
    &[r#""2024-02-29""#, r#""2023-02-30""#, r#""0001-01-01""#, r#""1582-10-10""#, r#""0000-00-00""#],
    &[r#""2024-03-31 02:30:00""#, r#""1969-12-31 23:59:59.5""#, r#""2024-01-01 00:00:00.123456""#],
    &[r#""2024-03-05T08:00:00Z""#, r#""2024-03-05T08:00:00.12Z""#, r#""1960-01-01T00:00:00.999Z""#],
    &[r#""2024-03-05T08:00:00.123456Z""#, r#""2024-03-05T08:00:00""#, r#""2024-03-05T08:00:00+00:00""#],
    &[r#""2024-03-05 08:00:00.123456789""#, r#""2024-03-05T08:00:00""#],
    &[
        r#""2024-03-05T08:00:00+05:30""#,
        r#""2016-12-31T23:59:60Z""#,
        r#""0001-01-01T00:00:00Z""#,
        r#""2024-03-05""#,
    ],
    &[r#""007""#, r#""1.50""#, r#""-3""#, r#""1e3""#],
    &[r#""null""#, r#""true""#, r#""NULL""#, r#""NaN""#, r#"" ""#, r#""{\"a\": 1}""#, r#""[1, 2""#],
    &[r#""a\"b\\""#, r#""1\n2\r3\t4""#, r#""\u00e9\ud83d\ude00\/""#, r#""'; -- ${x}""#, "\"\u{2028}\u{85}\""],
    &["1", r#""one""#, "true", "2.5"],
    &["null"],
    &["[]"],
    &["{}"],
];

enum Shape {
    OneOf(&'static [&'static str]),
    Array(Box<Shape>),
    Object(Vec<(&'static str, Shape)>),
    /// An object whose keys are data.
    Map(Box<Shape>),
    Mixed(Box<Shape>, Box<Shape>),
}

pub struct Generator {
    random: Rng,
    keys: Vec<&'static str>,
    values: Vec<&'static [&'static str]>,
    mixes_kinds: bool,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        // Consecutive seeds take the families in turn, so that a short run meets them all.
        let turn = seed as usize;
        let odd_keys = ODD_KEYS.get(turn % (ODD_KEYS.len() + 1)).copied().unwrap_or_default();
        let odd_values = (0..3).map(|offset| ODD_VALUES[(turn * 3 + offset) % ODD_VALUES.len()]);
        let mut values: Vec<_> =
            PLAIN_VALUES.iter().copied().chain(odd_values.clone()).chain(odd_values).collect();
        values.extend(random.choice(ODD_VALUES));
        Self { keys: [PLAIN_KEYS, odd_keys].concat(), values, mixes_kinds: random.u8(0..3) == 0, random }
    }

    /// The compact JSON text of each record.
    pub fn records(&mut self) -> Vec<String> {
        let columns = self.members(6..10, 3);
        let are_arrays = self.random.u8(0..10) == 0;
        let record = |_| {
            if are_arrays {
                let length = self.random.usize(columns.len() - 2..=columns.len());
                let cells: Vec<String> =
                    columns[..length].iter().map(|(_, shape)| self.value(shape)).collect();
                format!("[{}]", cells.join(","))
            } else {
                self.object(&columns)
            }
        };
        (0..12).map(record).collect()
    }

    fn members(&mut self, count: std::ops::Range<usize>, levels: u8) -> Vec<(&'static str, Shape)> {
        let mut keys = self.keys.clone();
        keys.sort_unstable();
        keys.dedup();
        self.random.shuffle(&mut keys);
        keys.truncate(self.random.usize(count));
        keys.into_iter().map(|key| (key, self.shape(levels))).collect()
    }

    fn shape(&mut self, levels: u8) -> Shape {
        match self.random.u8(0..12) {
            0..3 if levels > 0 => Shape::Object(self.members(1..5, levels - 1)),
            3..5 if levels > 0 => Shape::Array(Box::new(self.shape(levels - 1))),
            5 if levels > 0 => Shape::Map(Box::new(self.shape(levels - 1))),
            6..8 if levels > 0 && self.mixes_kinds => {
                Shape::Mixed(Box::new(self.shape(levels - 1)), Box::new(self.shape(levels - 1)))
            }
            _ => Shape::OneOf(self.values[self.random.usize(..self.values.len())]),
        }
    }

    fn value(&mut self, shape: &Shape) -> String {
        if self.random.u8(0..10) == 0 {
            return "null".to_owned();
        }
        match shape {
            Shape::OneOf(values) => values[self.random.usize(..values.len())].to_owned(),
            Shape::Object(members) => self.object(members),
            Shape::Array(element) => {
                let elements: Vec<String> = (0..self.random.u8(0..4)).map(|_| self.value(element)).collect();
                format!("[{}]", elements.join(","))
            }
            Shape::Map(entry) => {
                let first = self.random.u32(10_000..90_000);
                let keys = first..first + self.random.u32(0..5);
                let entries: Vec<String> =
                    keys.map(|key| format!(r#""K-{key}":{}"#, self.value(entry))).collect();
                format!("{{{}}}", entries.join(","))
            }
            Shape::Mixed(one, other) => {
                let chosen = if self.random.bool() { one } else { other };
                self.value(chosen)
            }
        }
    }

    fn object(&mut self, members: &[(&str, Shape)]) -> String {
        let mut present: Vec<_> = members.iter().filter(|_| self.random.u8(0..5) > 0).collect();
        if self.random.u8(0..4) == 0 {
            self.random.shuffle(&mut present);
        }
        let members =
            present.into_iter().map(|(key, shape)| format!("{}:{}", self.key(key), self.value(shape)));
        format!("{{{}}}", members.collect::<Vec<_>>().join(","))
    }

    /// Now and then a key is spelt in escapes, which must not make it another key.
    fn key(&mut self, key: &str) -> String {
        if self.random.u8(0..25) == 0 {
            format!("\"{}\"", key.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect::<String>())
        } else {
            serde_json::Value::from(key).to_string()
        }
    }
}
