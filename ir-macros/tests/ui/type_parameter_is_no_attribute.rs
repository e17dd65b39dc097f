use ir_core::prelude::*;

#[dialect]
struct Demo;

#[ty(dialect = Demo)]
struct Glyph {
    letter: char,
}

fn main() {}
