use ir_core::prelude::*;

#[ty]
struct Token;

fn main() {}
