use ir_core::prelude::*;

#[dialect]
struct D;

#[family(dialect = D)]
struct F;

#[op(family = F, family = F)]
struct A;

fn main() {}
