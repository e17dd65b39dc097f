use ir_core::prelude::*;

#[attribute(external = "fastmath", exact)]
struct FastMath;

#[ty(external = "llvm.ptr")]
struct Pointer {
    space: u32,
}

#[attribute(keyword, quoted)]
enum Mode {
    Fast,
}

fn main() {}
