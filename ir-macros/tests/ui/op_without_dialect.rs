use ir_core::prelude::*;

#[op]
struct Nop;

fn main() {}
