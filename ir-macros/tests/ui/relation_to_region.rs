use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Scope {
    #[region]
    body: Region,
    #[result(same_type = body)]
    result: AnyType,
}

fn main() {}
