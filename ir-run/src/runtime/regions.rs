//! The memory that checked code may touch: its globals and its live allocations.

use std::collections::BTreeMap;

use ir_core::{Result, bail};

use crate::native::Block;

/// What is done to memory, or the most that may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    Read,
    Write,
}

/// A range of addresses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub start: usize,
    pub end: usize,
    pub access: Access,
}

impl Region {
    pub fn new(start: usize, size: usize, access: Access) -> Self {
        Self { start, end: start + size, access }
    }

    pub fn holds(&self, address: usize, size: usize) -> bool {
        (self.start..=self.end).contains(&address) && size <= self.end - address
    }
}

pub(crate) struct Regions {
    /// By their starts. An allocation comes with its memory.
    live: BTreeMap<usize, (Region, Option<Block>)>,
    allocations: usize,
    /// Whether an allocation can be reached after its call has ended.
    has_mutable_globals: bool,
}

impl Regions {
    pub fn of_globals(globals: &[Region]) -> Self {
        let globals = globals.iter().filter(|region| region.start < region.end);
        Self {
            has_mutable_globals: globals.clone().any(|region| region.access == Access::Write),
            live: globals.map(|&region| (region.start, (region, None))).collect(),
            allocations: 0,
        }
    }

    /// The only region that can hold `address`.
    pub(super) fn before(&self, address: usize) -> Option<Region> {
        self.live.range(..=address).next_back().map(|(_, (region, _))| *region)
    }

    pub(super) fn allocate(&mut self, size: usize, alignment: usize) -> Result<usize> {
        let block = Block::new(size, alignment)?;
        let start = block.address();
        self.live.insert(start, (Region::new(start, size, Access::Write), Some(block)));
        self.allocations += 1;
        Ok(start)
    }

    pub(super) fn free(&mut self, address: usize) -> Result {
        let Some((_, Some(_))) = self.live.get(&address) else {
            bail!("this frees memory that was not allocated, or is freed already")
        };
        self.live.remove(&address);
        self.allocations -= 1;
        Ok(())
    }

    /// Frees what a call has leaked, unless a global may still point to it.
    pub(super) fn free_unreachable(&mut self) {
        if self.allocations > 0 && !self.has_mutable_globals {
            self.live.retain(|_, (_, block)| block.is_none());
            self.allocations = 0;
        }
    }
}
