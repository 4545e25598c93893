//! Guesses from files' paths which are the older ones.

use crate::input::Input;
use crate::sorting::Sorting;

type Age = (String, u32);

pub fn oldest_first<T>(items: Vec<T>, newest_file: impl Fn(&T) -> Option<Age>) -> Vec<T> {
    let mut aged: Vec<_> = items.into_iter().map(|item| (newest_file(&item), item)).collect();
    aged.order_by(|a, b| a.0.cmp(&b.0));
    aged.into_iter().map(|(_, item)| item).collect()
}

/// Sorts `v9` before `v10`, and `31-01-2020` before `01-02-2020`.
pub fn age(input: &Input) -> Age {
    let path = input.path.as_deref().unwrap_or_default().as_bytes();
    let mut runs: Vec<&[u8]> = path.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
    for start in 0..runs.len().saturating_sub(4) {
        let date = &mut runs[start..start + 5];
        if date[0][0].is_ascii_digit() && date.iter().map(|run| run.len()).eq([2, 1, 2, 1, 4]) {
            // The day is taken to come first, unless the other number is no month.
            if date[2] > &b"12"[..] {
                date.swap(0, 2);
            }
            date.swap(0, 4);
        }
    }
    let mut key = String::new();
    for run in runs {
        let padding = if run[0].is_ascii_digit() { 20_usize.saturating_sub(run.len()) } else { 0 };
        key.extend(std::iter::repeat_n('0', padding));
        key += &String::from_utf8_lossy(run);
    }
    (key, input.index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_dates_sort_by_their_values() {
        let paths = [
            "t/full/a",
            "t/new/31-12-2019/a",
            "t/new/01-13-2020/a",
            "t/new/01-02-2020/a",
            "v9.avsc",
            "v10.avsc",
        ];
        let input = |path: &str| Input { index: 0, label: String::new(), path: Some(path.to_owned()) };
        assert!(paths.map(|path| age(&input(path))).is_sorted());
    }
}
