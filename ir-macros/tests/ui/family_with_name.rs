use ir_core::prelude::*;

#[dialect]
struct D;

#[family(dialect = D, name = "f")]
struct F;

fn main() {}
