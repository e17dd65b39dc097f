//! Chooses arenas, so that at no time more memory is allocated than at the function's peak.
//!
//! An arena holds all its bytes for as long as any of its buffers lives. That is free where the level
//! is below the peak anyway, but not beside a large result:
//!
//! ```text
//! a  ####            Two buffers live at a time. With a and b in one arena, r comes on top of both.
//! b    #####
//! r       #####      So a is put into the bytes of r, which is allocated early for that.
//! ```
//!
//! If that does not do either, the temporaries are split into groups with an arena each, and those
//! that fit nowhere keep their allocations.

use ir_core::prelude::*;

use super::buffers::{Buffer, Buffers, Group};
use crate::buffers::pack::{Item, Order, pack, pack_around};

/// How often a set of temporaries is split before its buffers are left as they are.
const MOST_SPLITS: usize = 6;

/// The plan for one memory space of a function.
pub(super) struct Layout {
    pub space: Option<Attr>,
    pub alignment: u64,
    pub buffers: Buffers,
    pub arenas: Vec<Arena>,
}

/// One allocation of bytes.
pub(super) struct Arena {
    pub size: u64,
    pub hull: (usize, usize),
    /// The buffers in it, with their offsets.
    pub contents: Vec<(Buffer, u64)>,
    pub frees: Vec<Op>,
    /// The one of [`Buffers::results`] that it ends up as.
    pub result: Option<usize>,
    /// Whether the caller may allocate it, so that it lives through the whole call.
    pub is_exportable: bool,
}

pub(super) struct Planner<'a> {
    buffers: &'a Buffers,
    alignment: u64,
    /// By time, how many more bytes may be allocated.
    slack: Vec<i128>,
}

/// How to pack into the results too, before they are written; `None` to leave them alone.
type Hosting = Option<Order>;

impl<'a> Planner<'a> {
    pub fn new(buffers: &'a Buffers, slack: Vec<i128>, alignment: u64) -> Self {
        Self { buffers, alignment, slack }
    }

    /// One arena for all temporaries, whatever that costs.
    pub fn one_arena(self) -> Vec<Arena> {
        let mut arenas = self.arrange(&self.buffers.temporaries.iter().collect::<Vec<_>>(), None);
        arenas.iter_mut().for_each(|arena| arena.is_exportable = true);
        arenas
    }

    pub fn within_peak(mut self, may_export: bool) -> Vec<Arena> {
        let all: Vec<&Group> = self.buffers.temporaries.iter().collect();
        let mut ways = [None].into_iter().chain(Order::ALL.map(Some));
        let exported =
            if may_export { ways.clone().find_map(|it| self.try_exported(&all, it)) } else { None };
        exported
            .or_else(|| ways.find_map(|it| self.try_together(&all, it)))
            .unwrap_or_else(|| self.split(all, 0))
    }

    fn try_exported(&mut self, groups: &[&Group], hosting: Hosting) -> Option<Vec<Arena>> {
        let mut arenas = self.arrange(groups, hosting);
        for index in 0..self.buffers.results.len() {
            if arenas.iter().all(|arena| arena.result != Some(index)) {
                arenas.push(self.result_arena(index));
            }
        }
        for arena in &mut arenas {
            (arena.hull, arena.is_exportable) = ((0, self.slack.len() - 1), true);
        }
        self.commit(&arenas).then_some(arenas)
    }

    fn try_together(&mut self, groups: &[&Group], hosting: Hosting) -> Option<Vec<Arena>> {
        let arenas = self.arrange(groups, hosting);
        self.commit(&arenas).then_some(arenas)
    }

    /// Plans parts of `groups`, which do not fit in one arena.
    fn split(&mut self, mut groups: Vec<&Group>, depth: usize) -> Vec<Arena> {
        if groups.len() < 2 || depth == MOST_SPLITS {
            return Vec::new();
        }
        let hull = |group: &Group| hull_of(&group.buffers);
        let middle = hull(groups[groups.len() / 2]).0;
        let mut parts = [Vec::new(), Vec::new(), Vec::new()];
        for &group in &groups {
            let (start, end) = hull(group);
            parts[if end < middle {
                0
            } else if start >= middle {
                1
            } else {
                2
            }]
            .push(group);
        }
        if parts.iter().any(|part| part.len() == groups.len()) {
            // They are in one loop. Buffers of like sizes leave few gaps.
            groups.sort_by_key(|group| group.buffers[0].size);
            parts = [groups.split_off(groups.len() / 2), groups, Vec::new()];
            parts.iter_mut().for_each(|part| part.sort_by_key(|group| group.buffers[0].start));
        }
        let mut arenas = Vec::new();
        for part in parts {
            if !matches!(part[..], [only] if only.buffers.len() == 1 && !only.buffers[0].is_in_loop)
            {
                arenas.extend(
                    self.try_together(&part, None).unwrap_or_else(|| self.split(part, depth + 1)),
                );
            }
        }
        arenas
    }

    fn rounded(&self, buffer: &Buffer) -> u64 {
        buffer.size.next_multiple_of(self.alignment)
    }

    fn result_arena(&self, index: usize) -> Arena {
        let buffer = self.buffers.results[index].0;
        let (size, contents) = (self.rounded(&buffer), vec![(buffer, 0)]);
        Arena {
            size,
            hull: buffer.hull,
            contents,
            frees: Vec::new(),
            result: Some(index),
            is_exportable: false,
        }
    }

    /// Gives each buffer of `groups` an offset in one new arena, or in a result.
    fn arrange(&self, groups: &[&Group], hosting: Hosting) -> Vec<Arena> {
        let buffers: Vec<Buffer> =
            groups.iter().flat_map(|group| &group.buffers).copied().collect();
        let item = |it: &Buffer| Item {
            start: it.start,
            end: it.end,
            size: self.rounded(it).max(self.alignment),
        };
        let items: Vec<Item> = buffers.iter().map(item).collect();
        let hosts: Vec<Item> = self
            .buffers
            .results
            .iter()
            .map(|it| Item { size: self.rounded(&it.0), ..item(&it.0) })
            .collect();
        let hosted = hosting.and_then(|order| pack_around(&items, &hosts, order));
        let places = hosted
            .unwrap_or_else(|| pack(&items).0.into_iter().map(|offset| (None, offset)).collect());

        let frees = groups.iter().flat_map(|group| &group.frees).copied().collect();
        let own = Arena {
            size: 0,
            hull: (0, 0),
            contents: Vec::new(),
            frees,
            result: None,
            is_exportable: false,
        };
        let mut arenas: Vec<Arena> =
            std::iter::once(own).chain((0..hosts.len()).map(|it| self.result_arena(it))).collect();
        for ((buffer, item), (host, offset)) in buffers.into_iter().zip(items).zip(places) {
            let arena = &mut arenas[host.map_or(0, |host| host + 1)];
            arena.size = arena.size.max(offset + item.size);
            arena.contents.push((buffer, offset));
        }
        let frees = std::mem::take(&mut arenas[0].frees);
        arenas.retain(|arena| arena.contents.len() > usize::from(arena.result.is_some()));
        arenas
            .iter_mut()
            .for_each(|arena| arena.hull = hull_of(arena.contents.iter().map(|it| &it.0)));
        if let Some(first) = arenas.first_mut() {
            first.frees = frees;
        }
        arenas
    }

    /// Takes what `arenas` cost from the slack, if there is enough at each time.
    fn commit(&mut self, arenas: &[Arena]) -> bool {
        let Some((first, last)) =
            arenas.iter().map(|it| it.hull).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        else {
            return true;
        };
        let mut changes = vec![0i128; last - first + 2];
        let mut add = |(start, end): (usize, usize), bytes: i128| {
            changes[start - first] += bytes;
            changes[end + 1 - first] -= bytes;
        };
        for arena in arenas {
            add(arena.hull, arena.size.into());
            // The least that the buffers took before.
            for (buffer, _) in &arena.contents {
                add((buffer.start, buffer.sure_end), -i128::from(self.rounded(buffer)));
            }
        }
        let tolerance = i128::from(self.alignment);
        let costs = changes.into_iter().scan(0, |cost, change| {
            *cost += change;
            Some(*cost)
        });
        let slack = &mut self.slack[first..=last];
        let fits = costs
            .clone()
            .zip(&*slack)
            .all(|(cost, &slack)| cost <= slack.saturating_add(tolerance));
        if fits {
            slack
                .iter_mut()
                .zip(costs)
                .for_each(|(slack, cost)| *slack = slack.saturating_sub(cost));
        }
        fits
    }
}

fn hull_of<'a>(buffers: impl IntoIterator<Item = &'a Buffer>) -> (usize, usize) {
    buffers
        .into_iter()
        .fold((usize::MAX, 0), |(start, end), it| (start.min(it.hull.0), end.max(it.hull.1)))
}
