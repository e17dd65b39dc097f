use ir_core::prelude::*;

#[dialect]
struct D;

#[family(dialect = D)]
struct F<'a>;

fn main() {}
