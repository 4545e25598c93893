//! Stable sorting that is compiled once. Each call of the library's own is a copy of it, and a kilobyte of the site.
//!
//! Code that sorts for every record or part still calls the library, which is faster.

use std::cmp::Ordering;

pub(crate) trait Sorting<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Takes each key once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &|one, other| compare(&self[one], &self[other]));
        swaps.into_iter().enumerate().for_each(|(place, from)| self.swap(place, from));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let swaps = swaps(keys.len(), &|one, other| keys[one].cmp(&keys[other]));
        swaps.into_iter().enumerate().for_each(|(place, from)| self.swap(place, from));
    }
}

/// For each place in turn, where its item lies after the swaps for the places before it.
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|one, other| compare(*one, *other));
    for place in 0..length {
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::Sorting;

    #[test]
    fn every_short_list_gets_the_order_of_a_stable_sort() {
        for digits in 0..5_u32.pow(6) {
            let items: Vec<(u32, u32)> = (0..6).map(|place| (digits / 5_u32.pow(place) % 5, place)).collect();
            let [mut expected, mut by_key, mut by_comparison] = [items.clone(), items.clone(), items];
            expected.sort_by_key(|item| item.0);
            by_key.order_by_key(|item| item.0);
            by_comparison.order_by(|one, other| one.0.cmp(&other.0));
            assert_eq!((&by_key, &by_comparison), (&expected, &expected));
        }
    }
}
