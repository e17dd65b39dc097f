//! `--plan-memory`.

use dialect_arith::Constant;
use dialect_memref::{Alloc, View};
use ir_core::bufferize::Options;
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use super::deallocate::{Unfreed, add_frees, load_dialects};
use super::lifetimes::{Temporary, byte_size};
use super::pack::{Item, pack};
use crate::alias::freed_by;
use crate::alias::is_parallel;

/// No buffer this large is planned, so that offsets cannot overflow.
const LARGEST: u64 = 1 << 40;

/// Packs each function's temporaries of static size into one arena, and reports its size in a remark.
#[pass]
#[non_exhaustive]
pub struct PlanMemory {
    /// The least alignment of the arena and of each buffer in it, in bytes.
    #[option(default = 64)]
    pub alignment: u64,
}

impl Pass for PlanMemory {
    fn initialize(&mut self, context: &Context) -> Result {
        load_dialects(context, &Options::linked())
    }

    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let mut options = Options::linked();
        options.alignment = Some(self.alignment);
        plan_memory(op, ir, &options)
    }
}

/// Does what [`PlanMemory`] does, with the allocations, frees and alignment of `options`. Lifetimes
/// are read from the frees, so the program is [deallocated](crate::deallocate) first.
pub fn plan_memory(op: Op, ir: &mut Ir, options: &Options) -> Result {
    let alignment = options.alignment.unwrap_or(1);
    ensure!(
        alignment.is_power_of_two() && alignment <= 1 << 32,
        "the alignment must be a power of two up to 2^32, found {alignment}"
    );
    let has_frees = op.walk(ir).any(|op| !freed_by(op, ir).is_empty());
    add_frees(op, ir, options, if has_frees { Unfreed::Ignore } else { Unfreed::Warn })?;
    super::for_each_function(op, ir, |body, ir| {
        for (space, temporaries) in temporaries_by_space(body, ir) {
            pack_into_arena(body, space, &temporaries, ir, options)?;
        }
        Ok(())
    })
}

type Planned = Vec<(Temporary, Item)>;

/// The temporaries that can be planned, each with its place in the order of the text. One lives
/// within a run of its block, so loops need no care; but a parallel region needs one for each run.
fn temporaries_by_space(body: Region, ir: &Ir) -> Vec<(Option<Attr>, Planned)> {
    let (mut spaces, mut starts) = (Vec::<(Option<Attr>, Planned)>::new(), FxHashMap::default());
    let (mut walk, mut time) = (body.walk(ir), 0);
    while let Some(op) = walk.next() {
        time += 1;
        if !op.regions(ir).is_empty() {
            if is_parallel(op, ir)
                || !op.implements::<dyn RegionBranch>(ir)
                || op.has_trait::<IsolatedFromAbove>(ir)
            {
                walk.skip_regions();
            }
        } else if op.is::<Alloc>(ir) {
            starts.insert(op, time);
        } else if let Some(temporary) = Temporary::freed_by(op, ir)
            && let Some(size) = byte_size(temporary.buffer.ty(ir)).filter(|&size| size < LARGEST)
            && let Some(start) = starts.remove(&temporary.allocation)
        {
            let (space, item) =
                (temporary.buffer.ty(ir).memory_space(), Item { start, end: time, size });
            match spaces.iter_mut().find(|it| it.0 == space) {
                Some((_, planned)) => planned.push((temporary, item)),
                None => spaces.push((space, vec![(temporary, item)])),
            }
        }
    }
    spaces
}

fn pack_into_arena(
    body: Region,
    space: Option<Attr>,
    planned: &Planned,
    ir: &mut Ir,
    options: &Options,
) -> Result {
    let Some((function, entry)) = body.parent_op(ir).zip(body.entry(ir)) else { return Ok(()) };
    let wanted = planned.iter().flat_map(|(it, _)| {
        let asked = it.allocation.cast::<Alloc>(ir).and_then(|op| op.alignment(ir));
        let element = byte_size(MemRefType::new(&[], it.buffer.ty(ir).element_or_self()).into());
        [asked.map(i64::cast_unsigned), element.map(|size| 1 << size.trailing_zeros().min(32))]
    });
    let alignment = wanted
        .flatten()
        .chain(options.alignment)
        .max()
        .unwrap_or(1)
        .clamp(1, 1 << 32)
        .next_power_of_two();
    let rounded = |item: Item| Item { size: item.size.max(1).next_multiple_of(alignment), ..item };
    let (offsets, size) = pack(&planned.iter().map(|it| rounded(it.1)).collect::<Vec<_>>());

    // In one block the arena lives only as long as its buffers do.
    let outermost = |op: Op| entry.ancestor_of(ir, op).filter(|_| entry.next(ir).is_none());
    let first =
        planned.iter().min_by_key(|it| it.1.start).and_then(|it| outermost(it.0.allocation));
    let ends = match planned.last().and_then(|it| outermost(it.0.free)) {
        Some(last) => vec![InsertPoint::after(ir, last)],
        None => body.exits(ir).map(InsertPoint::Before).collect(),
    };
    let (start, location) =
        (first.map_or(InsertPoint::start(ir, entry), InsertPoint::Before), function.location(ir));
    let rw = &mut Rewriter::new(ir, start, location);
    let mut aligned = options.clone();
    aligned.alignment = Some(alignment);
    let arena = aligned.allocate(
        rw,
        MemRefType::from_parts(&[size as i64], Type::i8(), None, space)?,
        &[],
    )?;
    ends.into_iter().try_for_each(|end| options.deallocate(&mut rw.at(end), arena))?;

    for (&(temporary, _), offset) in planned.iter().zip(offsets) {
        let rw = &mut Rewriter::before(ir, temporary.allocation);
        let offset = rw.value(Constant::index(offset as i64));
        rw.replace_with(
            temporary.allocation,
            View::build(arena, offset, &[], temporary.buffer.ty(rw)),
        );
        rw.erase(temporary.free);
    }
    let (count, total) =
        (planned.len(), planned.iter().fold(0u64, |sum, it| sum.saturating_add(it.1.size)));
    let message =
        format!("one arena of {size} bytes holds {count} buffers of {total} bytes in all");
    ir.context().emit(Diagnostic::remark(message).at(location));
    Ok(())
}
