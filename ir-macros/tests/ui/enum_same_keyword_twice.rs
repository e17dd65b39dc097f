use ir_core::prelude::*;

#[attribute(keyword)]
enum Rounding {
    Up,
    #[case(name = "up")]
    Ceiling,
}

fn main() {}
