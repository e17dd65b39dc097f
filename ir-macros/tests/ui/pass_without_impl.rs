use ir_core::prelude::*;

#[pass]
struct Unroll;

fn main() {}
