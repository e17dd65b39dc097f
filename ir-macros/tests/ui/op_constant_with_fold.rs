use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D, traits(ConstantLike), fold = |op, ir| Some(op.result(ir)))]
struct A {
    #[attr]
    value: i32,
    #[result]
    result: I32,
}

fn main() {}
