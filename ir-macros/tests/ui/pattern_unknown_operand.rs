use ir_core::UnrealizedConversionCast;
use ir_core::prelude::*;

#[pattern]
fn lower(op: UnrealizedConversionCast, rw: &mut Converter, input: Vec<Value>) -> Option<()> {
    rw.replace(op, input);
    Some(())
}

fn main() {}
