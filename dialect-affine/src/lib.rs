//! The `affine` dialect: index arithmetic, loops, conditions and memory accesses that are described
//! by affine maps.
//!
//! The operands of a map are dimensions and symbols; [`is_valid_dim`] and [`is_valid_symbol`] tell
//! which values may be which. To compute an index in a transformation, use [`Apply::composed`].

mod access;
mod apply;
mod basis;
mod dma;
mod for_loop;
mod identifier;
mod if_else;
mod meaning;
mod min_max;
mod parallel;
mod ranges;
mod syntax;
mod unroll;
mod value_map;

use dialect_arith::Arith;
use ir_core::check_types;
use ir_core::prelude::*;

pub use self::access::*;
pub use self::apply::*;
pub use self::basis::*;
pub use self::dma::*;
pub use self::for_loop::*;
pub use self::identifier::{is_valid_dim, is_valid_symbol};
pub use self::if_else::*;
pub use self::min_max::*;
pub use self::parallel::*;
pub use self::unroll::AffineLoopUnroll;
pub use self::value_map::AffineValueMap;

/// Loops, conditions and accesses that are described by affine maps.
#[dialect(name = "affine", trusted_syntax, requires(Arith))]
pub struct Affine;

#[model]
impl MaterializeConstant for Affine {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        Arith.materialize(rw, value, ty)
    }
}

/// Ends a region, and hands values to the op around it.
#[op(
    dialect = Affine,
    format = "attr-dict ($operands^ `:` type($operands))?",
    traits(Pure, ReturnLike, HasParent<(For, If, Parallel)>),
    verify = |op, ir| {
        let results = op.parent_op(ir).map_or(&[][..], |parent| parent.results(ir));
        check_types("its operands", op.operand_types(ir), results.iter().map(|it| it.ty(ir)))
    },
)]
pub struct Yield {
    #[operand]
    operands: Vec<AnyType>,
}
