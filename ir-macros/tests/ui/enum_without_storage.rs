use ir_core::prelude::*;

#[attribute]
enum Rounding {
    Up,
    Down,
}

fn main() {}
