//! Named ops that add up products: matrix multiplication and its relatives.

use dialect_arith::{AddF, AddI, AndI, MulF, MulI, OrI};
use ir_core::prelude::*;

use super::recipe::{self, Named};
use super::scalar::{multiply_add, quantized_multiply_add};
use crate::{IteratorType, Linalg, Structured, TensorOrMemRef, TypeFn, Yield};

named_ops! {
    op(verify = |op, ir| verify_contraction(&op, ir))
    attrs {}

    /// Adds the inner product of two vectors to the output.
    Dot "dot" { for (k) multiply_add([k], [k]) -> [] }

    /// Adds the product of a matrix and a column to the output.
    Matvec "matvec" { for (m, k) multiply_add([m, k], [k]) -> [m] }

    /// Adds the product of a row and a matrix to the output.
    Vecmat "vecmat" { for (n, k) multiply_add([k], [k, n]) -> [n] }

    /// A [`Matvec`] for each position of the first dimension.
    BatchMatvec "batch_matvec" { for (b, m, k) multiply_add([b, m, k], [b, k]) -> [b, m] }

    /// A [`Vecmat`] for each position of the first dimension.
    BatchVecmat "batch_vecmat" { for (b, n, k) multiply_add([b, k], [b, k, n]) -> [b, n] }

    /// Multiplies matrices that are stored in tiles. The second is transposed.
    Mmt4D "mmt4d" {
        for (m, n, k, m0, n0, k0) multiply_add([m, k, m0, k0], [n, k, n0, k0]) -> [m, n, m0, n0]
    }

    /// An [`Mmt4D`] for each position of the first dimension.
    BatchMmt4D "batch_mmt4d" {
        for (b, m, n, k, m0, n0, k0)
        multiply_add([b, m, k, m0, k0], [b, n, k, n0, k0]) -> [b, m, n, m0, n0]
    }
}

named_ops! {
    op(verify = |op, ir| recipe::verify(&op, ir))
    attrs {}

    /// [`Matmul`], less the zero points of both matrices.
    QuantizedMatmul "quantized_matmul" {
        for (m, n, k) quantized_multiply_add([m, k], [k, n], [], []) -> [m, n]
    }

    /// [`BatchMatmul`], less the zero points of both matrices.
    QuantizedBatchMatmul "quantized_batch_matmul" {
        for (b, m, n, k) quantized_multiply_add([b, m, k], [b, k, n], [], []) -> [b, m, n]
    }
}

named_ops! {
    op(verify = verify_matmul)
    attrs {
        /// Maps that transpose or broadcast the inputs.
        #[attr]
        indexing_maps: Option<Array<AffineMap>>,
        #[attr(default = TypeFn::CastSigned)]
        cast: Option<TypeFn>,
    }

    /// Adds the product of two matrices to the output.
    Matmul "matmul" { for (m, n, k) multiply_add([m, k], [k, n]) -> [m, n] }

    /// A [`Matmul`] for each position of the first dimension.
    BatchMatmul "batch_matmul" { for (b, m, n, k) multiply_add([b, m, k], [b, k, n]) -> [b, m, n] }

    /// Adds the products of many pairs of matrices to one output.
    BatchReduceMatmul "batch_reduce_matmul" {
        for (b, m, n, k) multiply_add([b, m, k], [b, k, n]) -> [m, n]
    }
}

/// Multiplies two inputs with any maps, and adds up over the loops that the output leaves out.
#[op(
    dialect = Linalg,
    custom_syntax,
    hook(Indexing::Chosen, multiply_add),
    on_build = recipe::complete,
    verify = Contract::verify_loops,
)]
pub struct Contract {
    #[operand(read)]
    inputs: Vec<AnyType>,
    #[operand(read, write)]
    outputs: Vec<TensorOrMemRef>,
    #[attr]
    indexing_maps: Array<AffineMap>,
    #[attr(default = TypeFn::CastSigned)]
    cast: Option<TypeFn>,
    #[result(in_place_of = outputs)]
    result_tensors: Vec<RankedTensor>,
    #[region(single_block, terminator = Yield)]
    combiner: Region,
}

impl OpSyntax for Contract {
    fn parse(p: &mut OpParser) -> Result {
        Self::RECIPE.parse(p)
    }

    fn print(self, p: &mut OpPrinter) {
        Self::RECIPE.print(&self, p);
    }
}

impl Contract {
    fn verify_loops(self, ir: &Ir) -> Result {
        verify_contraction(&self, ir)?;
        let (maps, loops) = (self.indexing_maps(ir), self.iterator_types(ir));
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

fn verify_contraction(nest: &dyn Structured, ir: &Ir) -> Result {
    recipe::verify(nest, ir)?;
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
fn verify_matmul<T: Named>(op: T, ir: &Ir) -> Result {
    verify_contraction(&op, ir)?;
    let (maps, implied) = (op.indexing_maps(ir), T::RECIPE.implied_maps(op.op(), ir));
    verify_chosen_maps(&maps, &implied)
}

fn verify_chosen_maps(maps: &[AffineMap], implied: &[AffineMap]) -> Result {
    let is_batched = implied[0].result_count() == 3;
    let k = AffineExpr::dim(implied[0].dim_count() - 1);
    for (index, (map, own)) in maps.iter().zip(implied).enumerate() {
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
