//! Moves a block of a tensor or buffer to or from a vector, in any order of dimensions.

mod access;
mod syntax;

use ir_core::prelude::*;

use self::access::Access;
use crate::{Lanes, Maskable, VectorDialect};

/// Reads the block at `indices`. `permutation_map` takes the dimensions of `base` to those of the
/// vector, and repeats along those that it makes 0. What is out of bounds or masked off is `padding`.
#[op(
    dialect = VectorDialect,
    custom_syntax,
    verify = TransferRead::verify_access,
    fold = TransferRead::simplify,
)]
pub struct TransferRead {
    #[operand(read)]
    base: Or<RankedTensor, MemRef>,
    #[operand]
    indices: Vec<Index>,
    #[attr]
    permutation_map: AffineMap,
    #[operand(element_of = base)]
    padding: AnyType,
    #[operand]
    mask: Option<Lanes<I1>>,
    /// For each dimension of the vector, whether it is known to stay within `base`.
    #[attr]
    in_bounds: Array<bool>,
    #[result]
    vector: Vector,
}

/// Writes a vector to the block at `indices`, except where that is out of bounds or masked off.
#[op(
    dialect = VectorDialect,
    custom_syntax,
    verify = TransferWrite::verify_access,
    fold = TransferWrite::simplify,
    canonicalize(TransferWrite::skip_overwritten),
)]
pub struct TransferWrite {
    #[operand]
    value_to_store: Vector,
    #[operand(write)]
    base: Or<RankedTensor, MemRef>,
    #[operand]
    indices: Vec<Index>,
    #[attr]
    permutation_map: AffineMap,
    #[operand]
    mask: Option<Lanes<I1>>,
    /// For each dimension of the vector, whether it is known to stay within `base`.
    #[attr]
    in_bounds: Array<bool>,
    #[result(in_place_of = base)]
    result: Option<RankedTensor>,
}

macro_rules! transfers {
    ($($op:ident: $vector_type:ident, $takes_passthru:literal;)*) => {$(
        impl $op {
            fn access(self, ir: &Ir) -> Access<'_> {
                Access {
                    base: self.base_type(ir),
                    vector: self.$vector_type(ir),
                    map: self.permutation_map(ir),
                    indices: self.indices(ir),
                    mask: self.mask(ir),
                    in_bounds: self.in_bounds(ir),
                    is_in_mask_op: self.parent_op(ir).is_some_and(|op| op.is::<crate::Mask>(ir)),
                }
            }

            /// Marks the dimensions that constant indices and static sizes show to be in bounds.
            fn prove_in_bounds(self, ir: &mut Ir) -> Option<Folded> {
                let proven = Some(self.access(ir).proven_in_bounds(ir));
                self.set_in_bounds(ir, proven.filter(|&it| it != self.in_bounds(ir))?);
                Some(Folded::InPlace)
            }
        }

        #[model]
        impl Maskable for $op {
            fn mask_type(&self, ir: &Ir) -> Option<Type> {
                access::mask_type(self.$vector_type(ir), self.permutation_map(ir)).ok()
            }

            fn takes_passthru(&self) -> bool {
                $takes_passthru
            }
        }
    )*};
}

transfers! {
    TransferRead: vector_type, true;
    TransferWrite: value_to_store_type, false;
}

impl TransferRead {
    fn verify_access(self, ir: &Ir) -> Result {
        let map = self.permutation_map(ir);
        let moved = map.results().iter().copied().filter(|result| result.as_constant() != Some(0));
        let is_valid = map.with_results(moved).is_projected_permutation();
        ensure!(is_valid, "`permutation_map` may give only distinct dimensions and 0, found {map}");
        self.access(ir).verify(ir)
    }

    fn simplify(self, ir: &mut Ir) -> Option<Folded> {
        let write = self.base(ir).defined_by::<TransferWrite>(ir);
        match write.filter(|write| (*write).access(ir).is_same_whole_block(self.access(ir))) {
            Some(write) => Some(write.value_to_store(ir).into()),
            None => self.prove_in_bounds(ir),
        }
    }
}

impl TransferWrite {
    /// Whether it sets every element of `base`.
    pub fn overwrites_all(self, ir: &Ir) -> bool {
        self.access(ir).covers_base(ir)
    }

    fn verify_access(self, ir: &Ir) -> Result {
        let map = self.permutation_map(ir);
        let is_valid = map.is_projected_permutation();
        ensure!(is_valid, "`permutation_map` may give only distinct dimensions, found {map}");
        self.access(ir).verify(ir)
    }

    /// Writing back what was read from a tensor changes nothing.
    fn simplify(self, ir: &mut Ir) -> Option<Folded> {
        if let (Some(read), Some(_)) =
            (self.value_to_store(ir).defined_by::<TransferRead>(ir), self.result(ir))
            && read.access(ir).is_same_whole_block(self.access(ir))
            && read.base_type(ir) == self.base_type(ir)
            && (read.base(ir) == self.base(ir) || self.overwrites_all(ir))
        {
            return Some(read.base(ir).into());
        }
        self.prove_in_bounds(ir)
    }

    fn skip_overwritten(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let earlier = self.base(rw).defined_by::<Self>(rw)?;
        let base =
            earlier.access(rw).is_same_whole_block(self.access(rw)).then(|| earlier.base(rw))?;
        self.set_base(rw, base);
        Some(())
    }
}
