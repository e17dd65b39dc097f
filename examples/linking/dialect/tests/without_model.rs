//! A program that leaves out the third crate.

use chip as _;
use ir_core::{Context, Ir, ParseOptions};

#[test]
fn the_error_names_the_op_the_interface_and_the_crate() {
    let ir = Ir::parse(&Context::new().unwrap(), "chip.wait 3", "a.mlir", ParseOptions::default());
    assert_eq!(
        latency::total(&ir.unwrap()).unwrap_err().to_string(),
        "a.mlir:1:1: error: `chip.wait` promises the interface `Latency`, but its model is missing: \
         link the crate `chip-latency` by writing `use chip_latency as _;` in the program"
    );
}
