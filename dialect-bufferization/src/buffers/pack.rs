//! Places buffers in one arena so that those that live at the same time do not overlap.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// A buffer that lives from `start` to `end`. No item starts when any item ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    pub start: usize,
    pub end: usize,
    pub size: u64,
}

/// The order in which [`pack_around`] places the items. None is best for all programs.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    Largest,
    Longest,
    /// By size times lifetime.
    Bulkiest,
    FirstToStart,
    LastToEnd,
}

impl Order {
    pub const ALL: [Self; 5] =
        [Self::Largest, Self::Longest, Self::Bulkiest, Self::FirstToStart, Self::LastToEnd];

    fn key(self, Item { start, end, size }: Item) -> impl Ord {
        let length = (end - start) as i128;
        let first = match self {
            Self::Largest => -i128::from(size),
            Self::Longest => -length,
            Self::Bulkiest => -length * i128::from(size),
            Self::FirstToStart => start as i128,
            Self::LastToEnd => -(end as i128),
        };
        (first, Reverse(size), start)
    }
}

/// The offset of each item, and the size of the arena: the best of several heuristics.
pub(crate) fn pack(items: &[Item]) -> (Vec<u64>, u64) {
    let events = events(items);
    let sized = |offsets: Vec<u64>| {
        let size = items.iter().zip(&offsets).map(|(it, at)| at + it.size).max().unwrap_or(0);
        (offsets, size)
    };
    let live = events.iter().scan(0, |live, &(time, item)| {
        let Item { start, size, .. } = items[item];
        *live = if time == start { *live + size } else { *live - size };
        Some(*live)
    });
    let (mut best, least) = (sized(in_order(items, &events)), live.max().unwrap_or(0));
    for order in Order::ALL {
        if best.1 > least
            && let Some(places) = pack_around(items, &[], order)
        {
            best = std::cmp::min_by_key(
                best,
                sized(places.into_iter().map(|it| it.1).collect()),
                |it| it.1,
            );
        }
    }
    best
}

/// The starts and ends of the items in order, each with its item.
fn events(items: &[Item]) -> Vec<(usize, usize)> {
    let both = |(index, item): (usize, &Item)| [(item.start, index), (item.end, index)];
    let mut events: Vec<_> = items.iter().enumerate().flat_map(both).collect();
    events.sort_unstable();
    events
}

/// Gives each item in turn the lowest place that fits: in one of the `hosts` that starts
/// after it ends, or else in the arena. It must look at every pair that lives together, so it gives up
/// where there are too many for linear time.
pub(crate) fn pack_around(
    items: &[Item],
    hosts: &[Item],
    order: Order,
) -> Option<Vec<(Option<usize>, u64)>> {
    let mut budget =
        (64 * items.len() + (1 << 16)).checked_sub(items.len().saturating_mul(hosts.len()) / 8)?;
    let (mut live, mut neighbours) = (BTreeSet::new(), vec![Vec::new(); items.len()]);
    for (_, item) in events(items) {
        if !live.remove(&item) {
            budget = budget.checked_sub(live.len())?;
            live.iter().for_each(|&other: &usize| neighbours[other].push(item));
            neighbours[item].extend(&live);
            live.insert(item);
        }
    }
    let mut sorted: Vec<usize> = (0..items.len()).collect();
    sorted.sort_by_key(|&it| order.key(items[it]));
    // The hosts that start first are of use to the fewest items, so they are filled first.
    let mut by_start: Vec<usize> = (0..hosts.len()).collect();
    by_start.sort_by_key(|&it| hosts[it].start);
    let mut places: Vec<Option<(Option<usize>, u64)>> = vec![None; items.len()];
    for index in sorted {
        let Item { end, size, .. } = items[index];
        let mut taken: Vec<_> = neighbours[index]
            .iter()
            .filter_map(|&it| Some((places[it]?, items[it].size)))
            .collect();
        taken.sort_unstable();
        let lowest = |host: Option<usize>| {
            let in_host = taken[taken.partition_point(|it| it.0.0 < host)..]
                .iter()
                .take_while(|it| it.0.0 == host);
            let mut offset = 0;
            for &((_, at), length) in in_host {
                if at >= offset + size {
                    break;
                }
                offset = offset.max(at + length);
            }
            (host, offset)
        };
        let fits = |&&host: &&usize| {
            hosts[host].start > end && lowest(Some(host)).1 + size <= hosts[host].size
        };
        places[index] = Some(lowest(by_start.iter().find(fits).copied()));
    }
    places.into_iter().collect()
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
