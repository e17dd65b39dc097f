use ir_core::prelude::*;

struct Other;

#[dialect(requires(Other))]
struct Demo;

fn main() {}
