use ir_core::prelude::*;

#[macro_export]
macro_rules! first {
    ($($op:tt)*) => {};
}

#[dialect(hook = first, hook = second)]
struct Demo;

fn main() {}
