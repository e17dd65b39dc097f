use ir_core::prelude::*;

#[dialect]
struct Demo;

#[ty(dialect = Demo)]
struct Boxed {
    #[param(self_type)]
    inner: Type,
}

fn main() {}
