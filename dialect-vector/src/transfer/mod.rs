//! Moves a block of a tensor or buffer to or from a vector, in any order of dimensions.

mod access;
mod meaning;
mod syntax;

use ir_core::prelude::*;

use self::access::Access;
use self::syntax::{Implied, UnlessImplied};
use crate::constraint::dims_of;
use crate::{Broadcast, Lanes, Mask, Maskable, Transpose, VectorDialect};

/// How a vector lies in a tensor or buffer, and which of its elements count.
#[family(
    format = "(`,` $mask^)? `` custom<UnlessImplied>(attr-dict, $permutation_map, $in_bounds) `:`",
    canonicalize(Transfer::prove_in_bounds, Transfer::bypass_cast, Transfer::drop_full_mask)
)]
pub struct Transfer {
    #[attr]
    permutation_map: AffineMap,
    #[operand]
    mask: Option<Lanes<I1>>,
    /// For each dimension of the vector, whether it is known to stay within `base`.
    #[attr]
    in_bounds: Array<bool>,
}

impl Transfer {
    /// The tensor or buffer, the indices at which the block starts, and the type of the vector.
    pub fn block(self, ir: &Ir) -> (Value, &[Value], VectorType) {
        if let Some(read) = self.cast::<TransferRead>(ir) {
            return (read.base(ir), read.indices(ir), read.vector_type(ir));
        }
        let write = TransferWrite(*self);
        (write.base(ir), write.indices(ir), write.value_to_store_type(ir))
    }

    fn access(self, ir: &Ir) -> Access<'_> {
        let (base, indices, vector) = self.block(ir);
        let (map, mask, in_bounds) = (self.permutation_map(ir), self.mask(ir), self.in_bounds(ir));
        let is_in_mask_op = self.parent_op(ir).is_some_and(|op| op.is::<Mask>(ir));
        Access { base: base.ty(ir), vector, map, indices, mask, in_bounds, is_in_mask_op }
    }

    /// Marks the dimensions that constant indices and static sizes show to be in bounds.
    fn prove_in_bounds(self, rw: &mut Rewriter) -> Option<()> {
        let proven = self.access(rw).proven_in_bounds(rw);
        (proven != self.in_bounds(rw)).then(|| self.set_in_bounds(rw, proven))
    }

    fn bypass_cast(self, rw: &mut Rewriter) -> Option<()> {
        let base = self.block(rw).0.more_static(rw)?;
        match self.cast::<TransferWrite>(rw) {
            Some(write) => write.result(rw).is_none().then(|| write.set_base(rw, base)),
            None => self.cast::<TransferRead>(rw).map(|read| read.set_base(rw, base)),
        }
    }

    fn drop_full_mask(self, rw: &mut Rewriter) -> Option<()> {
        self.mask(rw)?.constant_as::<bool>(rw)?.then(|| self.set_mask(rw, None))
    }
}

#[model]
impl Maskable for Transfer {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        access::mask_type(self.access(ir).vector, self.permutation_map(ir)).ok()
    }

    fn takes_passthru(&self, ir: &Ir) -> bool {
        self.is::<TransferRead>(ir)
    }

    fn execute_masked(
        &self,
        machine: &mut Machine<'_>,
        mask: &Elements,
        passthru: Option<Elements>,
    ) -> Result {
        meaning::execute_masked(*self, machine, mask, passthru)
    }
}

/// Reads the block at `indices`. `permutation_map` takes the dimensions of `base` to those of the
/// vector, and repeats along those that it makes 0. What is out of bounds or masked off is `padding`.
#[op(
    dialect = VectorDialect,
    format = "$base `[` $indices `]` `,` $padding $transfer type($base) `,` type($vector)
              `` custom<Implied>(ref(type($base)), ref(type($vector)), type($mask))",
    verify = TransferRead::verify_access,
    evaluate = meaning::read(op, ir, base, indices, padding, mask),
)]
pub struct TransferRead {
    #[operand(read)]
    base: Or<RankedTensor, MemRef>,
    #[operand(indices_of = base)]
    indices: Vec<Index>,
    #[operand(element_of = base)]
    padding: AnyType,
    #[family]
    transfer: Transfer,
    #[result]
    vector: Vector,
}

/// Writes a vector to the block at `indices`, except where that is out of bounds or masked off.
#[op(
    dialect = VectorDialect,
    format = "$value_to_store `,` $base `[` $indices `]` $transfer type($value_to_store) `,` type($base)
              `` custom<Implied>(ref(type($base)), ref(type($value_to_store)), type($mask))",
    verify = TransferWrite::verify_access,
    evaluate = meaning::write(op, ir, value_to_store, base, indices, mask),
)]
pub struct TransferWrite {
    #[operand]
    value_to_store: Vector,
    #[operand(write)]
    base: Or<RankedTensor, MemRef>,
    #[operand(indices_of = base)]
    indices: Vec<Index>,
    #[family]
    transfer: Transfer,
    #[result(in_place_of = base)]
    result: Option<RankedTensor>,
}

impl TransferRead {
    fn verify_access(self, ir: &Ir) -> Result {
        let map = self.permutation_map(ir);
        let moved = map.results().iter().copied().filter(|result| result.as_constant() != Some(0));
        let is_valid = map.with_results(moved).is_projected_permutation();
        ensure!(is_valid, "`permutation_map` may give only distinct dimensions and 0, found {map}");
        self.transfer().access(ir).verify(ir)
    }
}

impl TransferWrite {
    /// Whether it sets every element of `base`.
    pub fn overwrites_all(self, ir: &Ir) -> bool {
        self.transfer().access(ir).covers_base(ir)
    }

    fn verify_access(self, ir: &Ir) -> Result {
        let map = self.permutation_map(ir);
        let is_valid = map.is_projected_permutation();
        ensure!(is_valid, "`permutation_map` may give only distinct dimensions, found {map}");
        self.transfer().access(ir).verify(ir)
    }
}

/// Whether `op` and the transfer that gives `value` touch the same block, and all of it.
fn same_block(op: Transfer, value: Value, ir: &Ir) -> bool {
    value
        .defined_by::<Transfer>(ir)
        .is_some_and(|it| it.access(ir).is_same_whole_block(op.access(ir)))
}

rules! {
    canonicalize = VectorDialect;

    /// Writing back what was read from a tensor changes nothing.
    write_back: op @ TransferWrite(x @ TransferRead(source, ..), base, ..) { base_type }
        if base_type.is_tensor() && source.ty(ir) == base_type && same_block(op.transfer(), x, ir)
            && (source == base || op.overwrites_all(ir))
        => source;
}

#[pattern(canonicalize = VectorDialect)]
fn skip_overwritten(op: TransferWrite, rw: &mut Rewriter) -> Option<()> {
    let earlier = op.base(rw).defined_by::<TransferWrite>(rw)?.base(rw);
    same_block(op.transfer(), op.base(rw), rw).then(|| op.set_base(rw, earlier))
}

/// How many writes to other blocks a read looks past.
const MOST_WRITES: usize = 64;

/// Reading a block that was written gives the vector again, perhaps transposed or repeated.
#[pattern(canonicalize = VectorDialect)]
fn read_written(op: TransferRead, rw: &mut Rewriter) -> Option<()> {
    let writer = |base: Value| base.defined_by::<TransferWrite>(rw);
    let writes = std::iter::successors(writer(op.base(rw)), |write| writer(write.base(rw)));
    let read = op.transfer().access(rw);
    let write = writes.take(MOST_WRITES).find(|it| !read.is_apart(it.transfer().access(rw), rw))?;
    let order = read.order_in(write.transfer().access(rw))?;
    let (mut dims, ty) = (dims_of(op.vector_type(rw)), op.vector_type(rw));
    order.iter().zip(ty.dims()).for_each(|(&from, dim)| dims[from as usize] = dim);
    let repeated = Broadcast::build(write.value_to_store(rw), ty.with_dims(dims)).value(rw);
    rw.replace_with(op, Transpose::build(repeated, &order));
    Some(())
}
