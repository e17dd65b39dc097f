use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D, format = "$x `:` type($x) $body attr-dict")]
struct A {
    #[region]
    body: Region,
    #[argument]
    x: AnyType,
}

fn main() {}
