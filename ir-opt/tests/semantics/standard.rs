//! The self-test of each standard dialect, with its file tests as examples.

use std::collections::HashSet;

use dialect_affine::{AffineValueMap, DmaStart, DmaWait, Parallel, Subscripted};
use dialect_arith::FastMathFlags;
use dialect_bufferization::ToTensor;
use ir_core::{Dialect, Ir, Op};
use ir_test::SelfTest;

/// These let a pass change what a program gives.
fn leaves_results_open(op: Op, ir: &Ir) -> bool {
    let is_fast = |flags: FastMathFlags| flags != FastMathFlags::NONE;
    op.is::<ToTensor>(ir) && op.attr(ir, "restrict").or(op.attr(ir, "writable")).is_some()
        || op.attrs(ir).any(|it| it.value.cast::<FastMathFlags>().is_some_and(is_fast))
}

/// As in MLIR, these are read back as other ops that mean the same. A `scf.forall` that counts from 0
/// by 1 leaves those out even where they are operands, and a map that is written with its operands in
/// it gets each of them once, in the order of the text.
fn is_printed_simpler(op: Op, ir: &Ir) -> bool {
    let has_constant_range = op.cast::<dialect_scf::Forall>(ir).is_some_and(|it| {
        let mut values = it.dynamic_lower_bound(ir).iter().chain(it.dynamic_step(ir));
        values.any(|it| it.constant(ir).is_some())
    });
    has_constant_range || !maps_with_operands(op, ir).iter().all(has_operands_in_order)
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

fn of<D: Dialect>() -> SelfTest {
    let (test, folder) = (ir_test::dialect::<D>(), format!("../dialect-{}/tests", D::DEF.name()));
    // `SELF_TEST_SEEDS=20000 cargo test` tries more programs.
    let seeds = std::env::var("SELF_TEST_SEEDS").map_or(300, |it| it.parse().unwrap());
    test.seeds(0..seeds)
        .examples_in(folder)
        .skipping(|op, ir| leaves_results_open(op, ir) || is_printed_simpler(op, ir))
}

#[test]
fn affine() {
    of::<dialect_affine::Affine>().check();
}

#[test]
fn arith() {
    of::<dialect_arith::Arith>().lowered_by("--int-range-optimizations").check();
}

#[test]
fn bufferization() {
    of::<dialect_bufferization::Bufferization>().check();
}

#[test]
fn cf() {
    of::<dialect_cf::Cf>().check();
}

#[test]
fn func() {
    of::<dialect_func::Func>().lowered_by("--inline").check();
}

#[test]
fn index() {
    of::<dialect_index::IndexDialect>().lowered_by("--int-range-optimizations").check();
}

#[test]
fn irdl() {
    of::<dialect_irdl::Irdl>().check();
}

#[test]
fn linalg() {
    of::<dialect_linalg::Linalg>().check();
}

#[test]
fn llvm() {
    of::<dialect_llvm::Llvm>().check();
}

#[test]
fn math() {
    of::<dialect_math::Math>().check();
}

#[test]
fn memref() {
    of::<dialect_memref::MemRefDialect>().check();
}

#[test]
fn scf() {
    of::<dialect_scf::Scf>().lowered_by("--int-range-optimizations").check();
}

#[test]
fn tensor() {
    of::<dialect_tensor::TensorDialect>().check();
}

#[test]
fn ub() {
    of::<dialect_ub::Ub>().check();
}

#[test]
fn vector() {
    of::<dialect_vector::VectorDialect>().check();
}
