use ir_core::prelude::*;

#[interface]
trait Cost<T> {}

fn main() {}
