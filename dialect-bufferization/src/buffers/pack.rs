//! Places buffers in one arena so that those that live at the same time do not overlap.

use std::collections::{BTreeMap, BTreeSet};

/// A buffer that lives from `start` to `end`. No two of these times are equal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    pub start: usize,
    pub end: usize,
    pub size: u64,
}

/// The offset of each item, and the size of the arena: the better of two heuristics.
pub(crate) fn pack(items: &[Item]) -> (Vec<u64>, u64) {
    let size =
        |offsets: &[u64]| items.iter().zip(offsets).map(|(it, at)| at + it.size).max().unwrap_or(0);
    let mut events: Vec<(usize, usize)> =
        (0..items.len()).flat_map(|it| [(items[it].start, it), (items[it].end, it)]).collect();
    events.sort_unstable();
    let mut best = in_order(items, &events);
    if let Some(offsets) = largest_first(items, &events).filter(|it| size(it) < size(&best)) {
        best = offsets;
    }
    let size = size(&best);
    (best, size)
}

/// Gives each item, from the largest down, the lowest place that fits. It must look at every pair
/// that lives together, so it gives up where there are too many for linear time.
fn largest_first(items: &[Item], events: &[(usize, usize)]) -> Option<Vec<u64>> {
    let mut budget = 64 * items.len() + (1 << 16);
    let (mut live, mut neighbours) = (BTreeSet::new(), vec![Vec::new(); items.len()]);
    for &(_, item) in events {
        if !live.remove(&item) {
            budget = budget.checked_sub(live.len())?;
            live.iter().for_each(|&other: &usize| neighbours[other].push(item));
            neighbours[item].extend(&live);
            live.insert(item);
        }
    }
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&it| (std::cmp::Reverse(items[it].size), items[it].start));
    let mut offsets: Vec<Option<u64>> = vec![None; items.len()];
    for item in order {
        let placed = neighbours[item].iter().filter_map(|&it| Some((offsets[it]?, items[it].size)));
        let mut placed: Vec<(u64, u64)> = placed.collect();
        placed.sort_unstable();
        let mut offset = 0;
        for (at, size) in placed {
            if at >= offset + items[item].size {
                break;
            }
            offset = offset.max(at + size);
        }
        offsets[item] = Some(offset);
    }
    offsets.into_iter().collect()
}

/// Allocates and frees in the order of the program, each time from the smallest gap that fits.
fn in_order(items: &[Item], events: &[(usize, usize)]) -> Vec<u64> {
    let (mut offsets, mut gaps) = (vec![0; items.len()], Gaps::default());
    gaps.insert(0, u64::MAX);
    for &(time, item) in events {
        let Item { start, size, .. } = items[item];
        if time == start {
            offsets[item] = gaps.allocate(size);
        } else {
            gaps.free(offsets[item], size);
        }
    }
    offsets
}

#[derive(Default)]
struct Gaps {
    by_offset: BTreeMap<u64, u64>,
    by_size: BTreeSet<(u64, u64)>,
}

impl Gaps {
    fn insert(&mut self, offset: u64, size: u64) {
        if size > 0 {
            self.by_offset.insert(offset, size);
            self.by_size.insert((size, offset));
        }
    }

    fn remove(&mut self, offset: u64) -> u64 {
        self.by_offset
            .remove(&offset)
            .inspect(|&size| _ = self.by_size.remove(&(size, offset)))
            .unwrap_or(0)
    }

    fn allocate(&mut self, size: u64) -> u64 {
        let &(_, offset) = self.by_size.range((size, 0)..).next().expect("the last gap has no end");
        let gap = self.remove(offset);
        self.insert(offset + size, gap - size);
        offset
    }

    fn free(&mut self, mut offset: u64, mut size: u64) {
        size += self.remove(offset + size);
        if let Some((&before, _)) =
            self.by_offset.range(..offset).next_back().filter(|(at, len)| *at + *len == offset)
        {
            (offset, size) = (before, size + self.remove(before));
        }
        self.insert(offset, size);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffers_that_live_together_never_overlap() {
        for count in [40, 600] {
            let item = |n: usize| Item {
                start: 2 * n,
                end: 2 * (n * n % 557 + n) + 1,
                size: 1 + (n * 7919 % 13) as u64,
            };
            let mut items: Vec<Item> = (0..count).map(item).collect();
            items
                .iter_mut()
                .enumerate()
                .for_each(|(n, it)| (it.start, it.end) = (it.start * count, it.end * count + n));
            let (offsets, size) = pack(&items);
            for (a, x) in items.iter().enumerate() {
                assert!(offsets[a] + x.size <= size);
                for (b, y) in items[..a].iter().enumerate().filter(|(_, y)| x.start < y.end) {
                    assert!(offsets[a] + x.size <= offsets[b] || offsets[b] + y.size <= offsets[a]);
                }
            }
            assert!(size < items.iter().map(|it| it.size).sum());
        }
    }
}
