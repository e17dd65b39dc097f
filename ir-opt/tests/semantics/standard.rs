//! The self-test of each standard dialect, with its file tests as examples.

use std::collections::HashSet;

use dialect_affine::{AffineValueMap, DmaStart, DmaWait, Parallel, Subscripted};
use dialect_arith::{FastMathFlags, MaxNumF, MinNumF};
use dialect_bufferization::{Dealloc, ToBuffer, ToTensor};
use dialect_linalg::{Generic, Map, Reduce, Structured};
use ir_core::{Attr, Dialect, Ir, Op, Value};
use ir_test::SelfTest;

/// These let a pass change what a program gives. Whether the buffer of a tensor can be freed is for
/// bufferization to say.
fn leaves_results_open(op: Op, ir: &Ir) -> bool {
    let is_fast = |flags: FastMathFlags| flags != FastMathFlags::NONE;
    let is_freed = |it: ToBuffer| it.buffer(ir).users(ir).any(|user| user.is::<Dealloc>(ir));
    op.is::<dialect_memref::ExtractAlignedPointerAsIndex>(ir)
        || op.cast(ir).is_some_and(is_freed)
        || op.is::<ToTensor>(ir) && op.attr(ir, "restrict").or(op.attr(ir, "writable")).is_some()
        || op.attrs(ir).any(|it| it.value.cast::<FastMathFlags>().is_some_and(is_fast))
}

/// As in MLIR, these are read back as other ops that mean the same:
/// - a `scf.forall` that counts from 0 by 1 leaves those out even where they are operands;
/// - `disjoint = true` becomes `disjoint`;
/// - the body that a name implies gets back the constants that have left it;
/// - a map that is written with its operands in it gets each of them once, in the order of the text.
fn is_printed_simpler(op: Op, ir: &Ir) -> bool {
    let has_constant_range = op.cast::<dialect_scf::Forall>(ir).is_some_and(|it| {
        let mut values = it.dynamic_lower_bound(ir).iter().chain(it.dynamic_step(ir));
        values.any(|it| it.constant(ir).is_some())
    });
    let spells_body = op.is::<Generic>(ir) || op.is::<Map>(ir) || op.is::<Reduce>(ir);
    let has_implied_body = op.implements::<dyn Structured>(ir) && !spells_body;
    has_constant_range
        || op.attr(ir, "disjoint") == Some(Attr::of::<bool>(true))
        || has_implied_body && !op.captured_values(ir).is_empty()
        || !maps_with_operands(op, ir).iter().all(has_operands_in_order)
}

fn maps_with_operands(op: Op, ir: &Ir) -> Vec<AffineValueMap> {
    let mut places = Vec::from_iter(op.cast::<DmaWait>(ir).and_then(|it| it.tag(ir)));
    places.extend(op.cast::<DmaStart>(ir).and_then(|it| it.places(ir)).into_iter().flatten());
    let bounds = op.cast::<Parallel>(ir).into_iter().flat_map(|it| it.value_maps(ir));
    let subscripts = op.cast::<Subscripted>(ir).map(|it| it.value_map(ir));
    places.into_iter().map(|it| it.indices).chain(bounds).chain(subscripts).collect()
}

fn has_operands_in_order(it: &AffineValueMap) -> bool {
    let (map, mut seen) = (it.map(), HashSet::new());
    let mut leaves: Vec<_> = map.results().iter().flat_map(|it| it.walk()).collect();
    leaves.retain(|&leaf| seen.insert(leaf));
    leaves.iter().filter_map(|it| it.as_dim()).eq(0..map.dim_count())
        && leaves.iter().filter_map(|it| it.as_symbol()).eq(0..map.symbol_count())
        && it.operands().iter().collect::<HashSet<_>>().len() == map.input_count()
}

/// As in MLIR, a step or a tile size that is a constant must be positive, so an op may no longer verify
/// once a computed one is folded.
fn may_fold_to_invalid(op: Op, ir: &Ir) -> bool {
    let is_packing = op.is::<dialect_linalg::Pack>(ir) || op.is::<dialect_linalg::UnPack>(ir);
    let sizes = match op.cast::<dialect_scf::Parallel>(ir) {
        Some(it) => it.step(ir),
        None if is_packing => op.operands(ir),
        None => &[],
    };
    let is_computed = |it: &Value| it.defining_op(ir).is_some() && it.constant(ir).is_none();
    sizes.iter().any(|it| it.ty(ir).is_index() && is_computed(it))
}

fn is_skipped(op: Op, ir: &Ir) -> bool {
    may_fold_to_invalid(op, ir) || leaves_results_open(op, ir) || is_printed_simpler(op, ir)
}

/// `seeds` suits a debug build. `SELF_TEST_SEEDS=20000 cargo test` tries more programs.
fn of<D: Dialect>(seeds: u64) -> SelfTest {
    let (test, folder) = (ir_test::dialect::<D>(), format!("../dialect-{}/tests", D::DEF.name()));
    let seeds = std::env::var("SELF_TEST_SEEDS").map_or(seeds, |it| it.parse().unwrap());
    test.seeds(0..seeds).examples_in(folder).skipping(is_skipped)
}

#[test]
fn affine() {
    of::<dialect_affine::Affine>(200).lowered_by("--lower-affine").check();
}

#[test]
fn arith() {
    of::<dialect_arith::Arith>(200).lowered_by("--int-range-optimizations").check();
}

/// `maxnumf` and `minnumf` may give either of two zeros.
#[test]
fn arith_expanded() {
    let is_open =
        |op: Op, ir: &Ir| op.is::<MaxNumF>(ir) || op.is::<MinNumF>(ir) || is_skipped(op, ir);
    of::<dialect_arith::Arith>(100).skipping(is_open).lowered_by("--arith-expand").check();
}

#[test]
fn bufferization() {
    of::<dialect_bufferization::Bufferization>(200).check();
}

#[test]
fn cf() {
    of::<dialect_cf::Cf>(200).check();
}

#[test]
fn func() {
    of::<dialect_func::Func>(200).lowered_by("--inline").check();
}

#[test]
fn index() {
    of::<dialect_index::IndexDialect>(300).lowered_by("--int-range-optimizations").check();
}

#[test]
fn irdl() {
    of::<dialect_irdl::Irdl>(200).check();
}

#[test]
fn linalg() {
    of::<dialect_linalg::Linalg>(60)
        .lowered_by("--linalg-generalize-named-ops")
        .lowered_by("--linalg-fuse-elementwise-ops")
        .check();
}

#[test]
fn llvm() {
    of::<dialect_llvm::Llvm>(300).check();
}

#[test]
fn math() {
    of::<dialect_math::Math>(200).check();
}

#[test]
fn memref() {
    of::<dialect_memref::MemRefDialect>(200).lowered_by("--expand-strided-metadata").check();
}

#[test]
fn scf() {
    of::<dialect_scf::Scf>(100).lowered_by("--int-range-optimizations").check();
}

/// Tensors that iterations share must be bufferized first.
#[test]
fn scf_as_branches() {
    let shares_tensors = |op: Op, ir: &Ir| {
        op.is::<dialect_scf::Forall>(ir) && !op.results(ir).is_empty() || is_skipped(op, ir)
    };
    of::<dialect_scf::Scf>(100).skipping(shares_tensors).lowered_by("--convert-scf-to-cf").check();
}

#[test]
fn tensor() {
    of::<dialect_tensor::TensorDialect>(200).check();
}

#[test]
fn ub() {
    of::<dialect_ub::Ub>(50).check();
}

#[test]
fn vector() {
    of::<dialect_vector::VectorDialect>(200).lowered_by("--convert-vector-to-scf").check();
}
