//! Sorting with one copy of the algorithm. The standard library makes one for each caller, at 2 KB of the page's
//! download apiece.

use std::cmp::Ordering;

/// A stable sort that computes each key once.
pub fn sort_by_key<T, K: Ord>(items: &mut Vec<T>, key: impl FnMut(&T) -> K) {
    let keys: Vec<K> = items.iter().map(key).collect();
    let mut unsorted: Vec<Option<T>> = items.drain(..).map(Some).collect();
    let positions = sorted_positions(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
    items.extend(positions.into_iter().filter_map(|position| unsorted[position].take()));
}

#[inline(never)]
fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    positions
}
