use ir_core::prelude::*;

#[attribute(integer = I8)]
enum Code {
    Last = 255,
    Beyond,
}

fn main() {}
