//! The memory of an engine's globals.

use ir_core::{Ir, Op, Result};

use crate::data::{Data, Shared};
use crate::native::Block;

enum Storage {
    /// A constant that is used where the IR holds it.
    Shared(Shared),
    /// The one copy of a constant that is not aligned or not spelled out, or a large variable.
    Owned(Block),
    /// A small variable, by its offset in the segment.
    InSegment(usize),
}

pub(crate) struct Memory {
    globals: Vec<Storage>,
    /// The small variables, one after the other, as a linker places them.
    segment: Block,
}

impl Memory {
    pub fn of(globals: &[(Op, Data)], ir: &Ir) -> Result<Self> {
        let (mut end, mut alignment) = (0usize, 1);
        let mut place = |data: &Data| {
            let start = end.next_multiple_of(data.alignment);
            (end, alignment) = (start + data.size.max(1), alignment.max(data.alignment));
            start
        };
        let jobs = globals.iter().map(|it| (it, it.1.is_small_variable().then(|| place(&it.1))));
        let stored = ir.context().parallel_map(jobs.collect(), |((op, data), offset)| {
            if let Some(storage) =
                offset.map(Storage::InSegment).or(data.in_place().map(Storage::Shared))
            {
                return Ok(storage);
            }
            let mut block =
                Block::new(data.size, data.alignment).map_err(|it| it.at(op.location(ir)))?;
            data.write(block.bytes());
            Ok(Storage::Owned(block))
        });
        let (stored, mut segment) =
            (stored.into_iter().collect::<Result<Vec<_>>>()?, Block::new(end, alignment)?);
        for ((_, data), storage) in globals.iter().zip(&stored) {
            if let &Storage::InSegment(offset) = storage {
                data.write(&mut segment.bytes()[offset..]);
            }
        }
        Ok(Self { globals: stored, segment })
    }

    pub fn address(&self, global: usize) -> usize {
        match &self.globals[global] {
            Storage::Shared(bytes) => (**bytes).as_ref().as_ptr().expose_provenance(),
            Storage::Owned(block) => block.address(),
            Storage::InSegment(offset) => self.segment.address() + offset,
        }
    }

    pub fn set_pointer(&mut self, global: usize, offset: usize, address: usize) {
        let bytes = match &mut self.globals[global] {
            Storage::Shared(_) => unreachable!("a global with pointers is copied"),
            Storage::Owned(block) => block.bytes(),
            Storage::InSegment(start) => &mut self.segment.bytes()[*start..],
        };
        bytes[offset..][..8].copy_from_slice(&address.to_le_bytes());
    }
}
