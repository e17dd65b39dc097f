//! A program that links all three crates.

use chip_latency as _;
use ir_core::{Context, Ir, ParseOptions};

#[test]
fn linking_the_model_is_enough() {
    let ir = Ir::parse(&Context::new().unwrap(), "chip.wait 3", "a.mlir", ParseOptions::default());
    assert_eq!(latency::total(&ir.unwrap()).unwrap(), 12);
}
