use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Scope {
    #[region(terminator = Scope, no_terminator)]
    body: Region,
}

fn main() {}
