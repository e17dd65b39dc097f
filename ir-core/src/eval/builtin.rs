//! What the builtin ops mean.

use ir_macros::model;

use super::unsupported;
use super::{Data, Datum, Execute, Machine};
use crate::data::diagnostic::Result;
use crate::data::types::Type;
use crate::ir::builtin::UnrealizedConversionCast;

/// It hands on each value that its new type can hold as it is, as an `i64` can an `index`.
#[model]
impl Execute for UnrealizedConversionCast {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let (inputs, outputs) = (self.inputs(ir), self.outputs(ir));
        if inputs.len() != outputs.len() {
            return Err(unsupported("it changes the number of values"));
        }
        for (&input, &output) in inputs.iter().zip(outputs) {
            let (from, to) = (input.ty(ir), output.ty(ir));
            match retype(machine.get(input)?, from, to) {
                Some(datum) => machine.set(output, datum)?,
                None => {
                    return Err(unsupported(format_args!("{to} cannot hold this {from}")));
                }
            }
        }
        Ok(())
    }
}

fn retype(datum: Datum, from: Type, to: Type) -> Option<Datum> {
    let is_custom = !to.def().is_builtin();
    match datum {
        _ if from == to => Some(datum),
        Datum::Poison(_) => Some(datum),
        Datum::Int(int) => int.into_datum(to).ok(),
        Datum::Float(float) => float.into_datum(to).ok(),
        Datum::Shaped(view) if is_custom || to.is_tensor() || to.is_vector() => {
            view.into_datum(to).ok()
        }
        Datum::Buffer(view) if to.is_memref() => view.into_datum(to).ok(),
        Datum::Object(_) if is_custom => Some(datum),
        _ => None,
    }
}
