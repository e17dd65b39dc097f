use ir_core::prelude::*;

#[attribute(integer = i64)]
enum Rounding {
    Up,
    Down,
}

fn main() {}
