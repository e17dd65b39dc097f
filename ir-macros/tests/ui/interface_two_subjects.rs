use ir_core::prelude::*;

#[interface(ty, attribute)]
trait Sized2 {}

fn main() {}
