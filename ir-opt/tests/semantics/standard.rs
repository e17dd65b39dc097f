//! The self-test of each standard dialect, with its file tests as examples.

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

/// As in MLIR, a `scf.forall` that counts from 0 by 1 leaves those out even where they are operands.
fn is_printed_simpler(op: Op, ir: &Ir) -> bool {
    op.cast::<dialect_scf::Forall>(ir).is_some_and(|it| {
        it.dynamic_lower_bound(ir)
            .iter()
            .chain(it.dynamic_step(ir))
            .any(|it| it.constant(ir).is_some())
    })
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
