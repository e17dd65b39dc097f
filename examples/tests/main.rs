//! The `.mlir` tests of the examples.

use ir_examples as _;

#[test]
fn files() {
    ir_opt::filetest::run(["tests"]);
}
