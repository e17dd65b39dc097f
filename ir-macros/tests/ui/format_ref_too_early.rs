use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "custom<Sizes>(ref($count)) $count attr-dict")]
struct Resize {
    #[attr]
    count: i64,
}

fn main() {}
