use ir_core::prelude::*;

#[attribute(keyword)]
enum Rounding {
    Up,
    Digits(u32),
}

fn main() {}
