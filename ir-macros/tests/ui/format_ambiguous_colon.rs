use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "$value `:` type($result) attr-dict")]
struct Constant {
    #[attr]
    value: Attr,
    #[result]
    result: AnyType,
}

fn main() {}
