use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D, format = "$x `=` $start $body attr-dict `:` type($start)")]
struct A {
    #[operand]
    start: AnyType,
    #[region]
    body: Region,
    #[argument(same_type = start)]
    x: AnyType,
}

fn main() {}
