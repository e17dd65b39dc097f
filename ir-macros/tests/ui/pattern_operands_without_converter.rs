use ir_core::UnrealizedConversionCast;
use ir_core::prelude::*;

#[pattern]
fn lower(_op: UnrealizedConversionCast, _rw: &mut Rewriter, _inputs: Vec<Value>) -> Option<()> {
    None
}

fn main() {}
