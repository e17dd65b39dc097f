//! The ops with which deallocation hands buffers on and frees them.

use dialect_arith::{Constant, OrI};
use dialect_memref::{Alloc, Cast, ExtractStridedMetadata, RowMajor};
use ir_core::prelude::*;
use ir_core::{Effect, EffectKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::boundary::buffer_with;
use crate::Bufferization;

/// A new buffer with the contents of another.
#[op(
    dialect = Bufferization,
    name = "clone",
    format = "$input attr-dict `:` type($input) `to` type($output)",
    evaluate = buffer_with(input, output),
    fold = |op, ir| op.bypass_casts(ir, CloneBuffer::INPUT),
    canonicalize(CloneBuffer::share),
)]
pub struct CloneBuffer {
    #[operand(read)]
    input: AnyMemRef,
    #[result(alloc)]
    output: AnyMemRef,
}

/// How many ops after a clone are searched for a free, which keeps the search linear.
const HORIZON: usize = 64;

impl CloneBuffer {
    /// Lets the two buffers be one, if one of them is freed before memory is written.
    fn share(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let (input, output) = (self.input(rw), self.output(rw));
        let (from, to) = (input.ty(rw), output.ty(rw));
        let is_harmless =
            |_, effect: Effect| matches!(effect.kind, EffectKind::Read | EffectKind::Allocate);
        let mut later = std::iter::successors(self.next(rw), |op| op.next(rw)).take(HORIZON);
        let first = later.find(|op| !op.all_effects(rw, is_harmless))?;
        let freed = first.cast::<dialect_memref::Dealloc>(rw)?.memref(rw);
        // A clone keeps its sizes, so only a new layout could make the cast fail.
        let fits = from.refines(to)
            || (from.can_cast_to(to) && from.is::<RowMajor>() && to.is::<RowMajor>());
        if (freed != input && freed != output) || !fits {
            return None;
        }
        rw.erase(first);
        let same = Cast::create(rw, input, to);
        rw.replace(self, same);
        Some(())
    }
}

/// Frees, once, each buffer whose condition holds and that shares its allocation with no retained
/// one. Each result tells whether a buffer was spared for the sake of that retained one.
#[op(
    dialect = Bufferization,
    format = "(` ` `` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)?
              (`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict",
    verify = Dealloc::verify_counts,
    canonicalize(Dealloc::shorten),
)]
pub struct Dealloc {
    #[operand]
    memrefs: Vec<AnyMemRef>,
    #[operand]
    conditions: Vec<I1>,
    #[operand]
    retained: Vec<AnyMemRef>,
    #[result(ty = flag_for_each(retained))]
    updated_conditions: Vec<I1>,
}

fn flag_for_each(retained: &[Type]) -> Vec<Type> {
    vec![Type::i1(); retained.len()]
}

impl Dealloc {
    fn verify_counts(self, ir: &Ir) -> Result {
        let (buffers, conditions) = (self.memrefs(ir).len(), self.conditions(ir).len());
        ensure!(buffers == conditions, "has {buffers} buffers, but {conditions} conditions");
        Ok(())
    }

    /// Lists each buffer once, and only if there is something to free.
    pub(crate) fn shorten(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let matters = |&(buffer, condition): &(Value, Value)| {
            let is_unused =
                buffer.defined_by::<Alloc>(rw).is_some() && buffer.single_use(rw).is_some();
            !is_unused && condition.constant_int(rw) != Some(0)
        };
        let entries = self.memrefs(rw).iter().copied().zip(self.conditions(rw).iter().copied());
        let (listed, conditions): (Vec<_>, Vec<_>) = entries.filter(matters).unzip();
        let (buffers, places) = distinct(listed.iter().map(|&it| allocation_behind(it, rw)));
        let (retained, results) = distinct(self.retained(rw).iter().copied());
        if buffers.is_empty() {
            let spared: Vec<Value> =
                results.iter().map(|_| rw.value(Constant::bool(false))).collect();
            rw.replace(self, spared);
            return Some(());
        }
        if buffers == self.memrefs(rw) && retained == self.retained(rw) {
            return None;
        }
        let mut merged: Vec<Value> = Vec::new();
        for (place, condition) in places.into_iter().zip(conditions) {
            match merged.get_mut(place) {
                Some(earlier) => *earlier = rw.value(OrI::build(*earlier, condition)),
                None => merged.push(condition),
            }
        }
        let new = rw.create(Self::build(&buffers, &merged, &retained));
        let spared: Vec<Value> = results.iter().map(|&it| new.updated_conditions(rw)[it]).collect();
        rw.replace(self, spared);
        Some(())
    }
}

#[model]
impl Execute for Dealloc {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let (mut owned, mut addresses) = (Vec::new(), FxHashSet::default());
        for (&buffer, &condition) in self.memrefs(ir).iter().zip(self.conditions(ir)) {
            if machine.get(condition)? {
                let buffer: Elements = machine.get(buffer)?;
                owned.extend(addresses.insert(buffer.address()).then_some(buffer));
            }
        }
        let mut spared = FxHashSet::default();
        for (&buffer, &flag) in self.retained(ir).iter().zip(self.updated_conditions(ir)) {
            let address = machine.get::<Elements>(buffer)?.address();
            spared.insert(address);
            machine.set(flag, addresses.contains(&address))?;
        }
        owned.retain(|buffer| !spared.contains(&buffer.address()));
        owned.iter().try_for_each(|buffer| machine.free(buffer))
    }
}

/// The first of each of `values`, and the place of each value among those.
fn distinct(values: impl Iterator<Item = Value>) -> (Vec<Value>, Vec<usize>) {
    let (mut firsts, mut places) = (Vec::new(), FxHashMap::default());
    let place = |value| {
        *places.entry(value).or_insert_with(|| {
            firsts.push(value);
            firsts.len() - 1
        })
    };
    let places = values.map(place).collect();
    (firsts, places)
}

/// The allocation of which `buffer` is the base, or else `buffer`.
fn allocation_behind(buffer: Value, ir: &Ir) -> Value {
    let source = buffer.defined_by::<ExtractStridedMetadata>(ir).map(|op| op.source(ir));
    source.filter(|it| it.defined_by::<Alloc>(ir).is_some()).unwrap_or(buffer)
}
