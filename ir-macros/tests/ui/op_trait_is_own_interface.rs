use ir_core::prelude::*;

#[dialect]
struct D;

#[interface]
trait Cost {}

#[op(dialect = D, traits(Pure, Cost))]
struct A;

fn main() {}
