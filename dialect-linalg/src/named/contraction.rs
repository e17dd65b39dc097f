//! Named ops that add up products: matrix multiplication and its relatives.

use dialect_arith::{AddF, AddI, AndI, MulF, MulI, OrI};
use ir_core::prelude::*;

use super::scalar::{multiply_add, quantized};
use super::{Loops, Named, einsum};
use crate::{IteratorType, Structured, TypeFn};

/// Adds the products of two inputs to the output.
#[family(family = Named, compute = multiply_add, verify = verify_products)]
struct Contraction;

/// Adds the inner product of two vectors to the output.
#[op(family = Contraction, loops = einsum("k: k, k -> _"))]
pub struct Dot;

/// Adds the product of a matrix and a column to the output.
#[op(family = Contraction, loops = einsum("m k: m k, k -> m"))]
pub struct Matvec;

/// Adds the product of a row and a matrix to the output.
#[op(family = Contraction, loops = einsum("n k: k, k n -> n"))]
pub struct Vecmat;

/// A [`Matvec`] for each position of the first dimension.
#[op(family = Contraction, loops = einsum("b m k: b m k, b k -> b m"))]
pub struct BatchMatvec;

/// A [`Vecmat`] for each position of the first dimension.
#[op(family = Contraction, loops = einsum("b n k: b k, b k n -> b n"))]
pub struct BatchVecmat;

/// Multiplies matrices that are stored in tiles. The second is transposed.
#[op(family = Contraction, name = "mmt4d",
     loops = einsum("m n k m0 n0 k0: m k m0 k0, n k n0 k0 -> m n m0 n0"))]
pub struct Mmt4D;

/// An [`Mmt4D`] for each position of the first dimension.
#[op(family = Contraction, name = "batch_mmt4d",
     loops = einsum("b m n k m0 n0 k0: b m k m0 k0, b n k n0 k0 -> b m n m0 n0"))]
pub struct BatchMmt4D;

/// [`Matmul`], less the zero points of both matrices.
#[op(family = Named, compute = quantized, loops = einsum("m n k: m k, k n, _, _ -> m n"))]
pub struct QuantizedMatmul;

/// [`BatchMatmul`], less the zero points of both matrices.
#[op(family = Named, compute = quantized, loops = einsum("b m n k: b m k, b k n, _, _ -> b m n"))]
pub struct QuantizedBatchMatmul;

#[family(family = Contraction, verify = verify_chosen_maps)]
struct MatrixProduct {
    /// Maps that transpose or broadcast the inputs.
    #[attr]
    indexing_maps: Option<Array<AffineMap>>,
    #[attr(default = TypeFn::CastSigned)]
    cast: Option<TypeFn>,
}

/// Adds the product of two matrices to the output.
#[op(family = MatrixProduct, loops = einsum("m n k: m k, k n -> m n"))]
pub struct Matmul;

/// A [`Matmul`] for each position of the first dimension.
#[op(family = MatrixProduct, loops = einsum("b m n k: b m k, b k n -> b m n"))]
pub struct BatchMatmul;

/// Adds the products of many pairs of matrices to one output.
#[op(family = MatrixProduct, loops = einsum("b m n k: b m k, b k n -> m n"))]
pub struct BatchReduceMatmul;

/// Multiplies two inputs with any maps, and adds up over the loops that the output leaves out.
#[op(family = Contraction, loops = Loops::Chosen, verify = Contract::verify_loops)]
pub struct Contract {
    #[attr]
    indexing_maps: Array<AffineMap>,
    #[attr(default = TypeFn::CastSigned)]
    cast: Option<TypeFn>,
}

impl Contract {
    fn verify_loops(self, ir: &Ir) -> Result {
        let (maps, loops) = (self.indexing_maps(ir), Named::of(self).iterator_types(ir));
        ensure!(
            loops.contains(&IteratorType::Reduction),
            "needs a loop that the output leaves out"
        );
        for (depth, kind) in loops.into_iter().enumerate() {
            let is_used = |map: AffineMap| map.results().contains(&AffineExpr::dim(depth));
            ensure!(
                kind == IteratorType::Parallel || maps.iter().take(2).all(is_used),
                "adds up over loop d{depth}, so both inputs must use it"
            );
        }
        Ok(())
    }
}

fn verify_products(op: Contraction, ir: &Ir) -> Result {
    let nest = Named::of(op);
    let &[left, right, output] = nest.body(ir).arguments(ir) else {
        bail!("takes 2 inputs, found {}", nest.input_count(ir));
    };
    for (index, map) in nest.indexing_maps(ir).into_iter().enumerate() {
        ensure!(
            map.is_projected_permutation(),
            "indexing map #{index} must only pick distinct loops, found {map}"
        );
    }
    ensure!(
        is_multiply_add(nest.body(ir), ir, [left, right, output]).is_some(),
        "must have a body that adds the product of the inputs to the output"
    );
    Ok(())
}

fn is_multiply_add(body: Block, ir: &Ir, [left, right, output]: [Value; 3]) -> Option<()> {
    let behind_casts = |mut value: Value| {
        let is_cast = |op: &Op| op.operands(ir).len() == 1 && op.parent_block(ir) == Some(body);
        while let Some(cast) = value.defining_op(ir).filter(is_cast) {
            value = cast.operands(ir)[0];
        }
        value
    };
    let operands = |op: Op| Some(<[Value; 2]>::try_from(op.operands(ir)).ok()?.map(behind_casts));
    let sum = behind_casts(*body.terminator(ir)?.operands(ir).first()?).defining_op(ir)?;
    let product = match operands(sum)? {
        [old, product] | [product, old] if old == output => product.defining_op(ir)?,
        _ => return None,
    };
    let kinds = [(MulF::DEF, AddF::DEF), (MulI::DEF, AddI::DEF), (AndI::DEF, OrI::DEF)];
    let is_arithmetic = kinds.contains(&(product.def(ir), sum.def(ir)))
        || (product.name(ir), sum.name(ir)) == ("complex.mul", "complex.add");
    (is_arithmetic && [[left, right], [right, left]].contains(&operands(product)?)).then_some(())
}

/// Chosen maps may only transpose or broadcast what the op's own maps pick.
fn verify_chosen_maps(op: MatrixProduct, ir: &Ir) -> Result {
    let (maps, implied) = (Named::of(op).indexing_maps(ir), Named::of(op).implied_maps(ir));
    let is_batched = implied[0].result_count() == 3;
    let k = AffineExpr::dim(implied[0].dim_count() - 1);
    for (index, (map, own)) in maps.iter().zip(&implied).enumerate() {
        let (chosen, own_loops) = (map.results(), own.results());
        let is_allowed = match chosen {
            _ if index == 2 => !is_batched || map == own,
            _ if !chosen.iter().all(|it| own_loops.contains(it)) => false,
            [first, ..] if chosen.len() == own_loops.len() => !is_batched || *first == own_loops[0],
            // A broadcast keeps `k`, and the order of what it keeps.
            _ => {
                chosen.contains(&k) && own_loops.iter().filter(|it| chosen.contains(it)).eq(chosen)
            }
        };
        ensure!(is_allowed, "cannot take {map} for {own} as indexing map #{index}");
    }
    Ok(())
}
