//! Folders named after a day: `2020-01-31`, `20200131`, `31-01-2020`, `2020/01/31`, with or without an hour below.

use time::Date;

use super::DayOrder;
use super::tree::join;
use crate::sorting::Sorting;

const YEARS: std::ops::RangeInclusive<u32> = 1900..=2199;

/// What the folders of one run of days share.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Series {
    pub above: String,
    pub separator: &'static str,
    pub year_is_last: bool,
    pub is_hourly: bool,
    pub below: String,
}

#[derive(Clone, Debug)]
pub struct DatedPath {
    pub series: Series,
    /// The date as it is written.
    pub text: String,
    pub hour: Option<String>,
    /// The year, then the other two numbers in their written order.
    numbers: [u32; 3],
    pub lacks_zeros: bool,
}

/// The first date in a path.
pub fn find(path: &str) -> Option<DatedPath> {
    let steps: Vec<&str> = path.split('/').collect();
    (0..steps.len()).find_map(|start| {
        let (separator, parts) = parts(&steps[start..])?;
        let rest = &steps[start + if separator == "/" { 3 } else { 1 }..];
        let year_is_last = parts[2].len() == 4;
        let [year, first, second] = if year_is_last { [parts[2], parts[0], parts[1]] } else { parts };
        let hour = rest.first().filter(|step| number(step, 2).is_some_and(|hour| hour < 24));
        let dated = DatedPath {
            series: Series {
                above: steps[..start].join("/"),
                separator,
                year_is_last,
                is_hourly: hour.is_some(),
                below: rest[usize::from(hour.is_some())..].join("/"),
            },
            text: parts.join(separator),
            hour: hour.map(|hour| (*hour).to_owned()),
            numbers: [
                number(year, 4).filter(|year| YEARS.contains(year))?,
                number(first, 2)?,
                number(second, 2)?,
            ],
            lacks_zeros: [first, second].iter().chain(hour).any(|digits| digits.len() == 1),
        };
        dated.day(DayOrder::DayFirst).or(dated.day(DayOrder::MonthFirst)).map(|_| dated)
    })
}

fn parts<'a>(steps: &[&'a str]) -> Option<(&'static str, [&'a str; 3])> {
    let name = steps[0];
    match name.len() {
        4 if steps.len() >= 3 => Some(("/", [name, steps[1], steps[2]])),
        8 if number(name, 8).is_some() => Some(("", [&name[..4], &name[4..6], &name[6..]])),
        _ => ["-", "_", "."]
            .into_iter()
            .find_map(|separator| Some((separator, Vec::from_iter(name.split(separator)).try_into().ok()?))),
    }
}

fn number(text: &str, most_digits: usize) -> Option<u32> {
    let is_digits = text.len() <= most_digits && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| is_digits)
}

impl DatedPath {
    /// The order matters only where the year comes last.
    pub fn day(&self, order: DayOrder) -> Option<Date> {
        let [year, first, second] = self.numbers;
        let is_day_first = self.series.year_is_last && order == DayOrder::DayFirst;
        let (month, day) = if is_day_first { (second, first) } else { (first, second) };
        Date::from_calendar_date(year as i32, (month as u8).try_into().ok()?, day as u8).ok()
    }
}

impl Series {
    pub fn folder(&self, day: Date, hour: &str, order: DayOrder, lacks_zeros: bool) -> String {
        let two = |number: u8| if lacks_zeros { number.to_string() } else { format!("{number:02}") };
        let (year, month, day) = (day.year().to_string(), two(day.month().into()), two(day.day()));
        let parts = match (self.year_is_last, order) {
            (false, _) => [year, month, day],
            (true, DayOrder::DayFirst) => [day, month, year],
            (true, DayOrder::MonthFirst) => [month, day, year],
        };
        let hour = if self.is_hourly { hour } else { "" };
        join(&join(&join(&self.above, &parts.join(self.separator)), hour), &self.below)
    }

    /// What tells it from other series.
    pub fn name(&self) -> String {
        join(&self.above, &self.below)
    }
}

/// The dated folders of a table, and how to read and write their names.
#[derive(Clone, Debug, Default)]
pub struct Calendar {
    pub series: Vec<Series>,
    /// Unknown while the folders can be read both ways, or neither.
    pub order: Option<DayOrder>,
    pub lacks_zeros: bool,
    /// The first and last day seen.
    pub span: Option<(Date, Date)>,
}

impl Calendar {
    pub fn new(paths: &[&DatedPath], chosen: Option<DayOrder>) -> Calendar {
        let fits = |order: DayOrder| paths.iter().all(|path| path.day(order).is_some());
        let order = match (fits(DayOrder::DayFirst), fits(DayOrder::MonthFirst)) {
            (true, true) if paths.iter().any(|path| path.series.year_is_last) => chosen,
            (true, _) => Some(DayOrder::DayFirst),
            (false, true) => Some(DayOrder::MonthFirst),
            (false, false) => None,
        };
        let mut series: Vec<Series> = paths.iter().map(|path| path.series.clone()).collect();
        series.order_by(Ord::cmp);
        series.dedup();
        let days = || paths.iter().filter_map(|path| path.day(order?));
        let lacks_zeros = paths.iter().any(|path| path.lacks_zeros);
        Calendar { series, order, lacks_zeros, span: days().min().zip(days().max()) }
    }

    /// The folders of one day, in every series.
    pub fn folders(&self, day: Date) -> Vec<String> {
        let Some(order) = self.order else { return Vec::new() };
        let hour = |hour: u32| if self.lacks_zeros { hour.to_string() } else { format!("{hour:02}") };
        let mut folders = Vec::new();
        for series in &self.series {
            let hours = 0..if series.is_hourly { 24 } else { 1 };
            folders.extend(hours.map(|at| series.folder(day, &hour(at), order, self.lacks_zeros)));
        }
        folders
    }

    /// A partition's value: ISO where the day is certain, and otherwise the folder's text.
    pub fn value(&self, path: &DatedPath) -> String {
        self.order.and_then(|order| path.day(order)).map_or_else(|| path.text.clone(), |day| day.to_string())
    }
}
