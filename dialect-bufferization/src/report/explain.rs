//! `--explain-copies`.

use ir_core::bufferize::{Layout, Options};
use ir_core::prelude::*;

use crate::buffers::deallocate::load_dialects;
use crate::{CloneBuffer, CopyReason, ToBuffer, ToTensor, bufferize};

/// Prints a remark for each copy, with its size and the reason for it. A program that is still on tensors
/// stays as it is, and the remarks are about the copies that `--bufferize` would make.
#[pass(on = Module)]
#[non_exhaustive]
pub struct ExplainCopies;

impl Pass for ExplainCopies {
    fn initialize(&mut self, context: &Context) -> Result {
        load_dialects(context, &Options::linked())
    }

    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let body = op.regions(ir).first().and_then(|region| region.entry(ir));
        let Some(body) = body.filter(|_| is_on_tensors(op, ir)) else {
            explain(op, ir);
            return Ok(());
        };
        let mut options = Options::linked();
        options.allow_unknown_ops = true;
        let (trial, context) =
            (Rewriter::at_end(ir, body).clone_op(op, &mut Mapping::new()), ir.context().clone());
        let (outcome, _warnings) = context.capture(|| bufferize(trial, ir, &options));
        if outcome.is_ok() {
            explain(trial, ir);
        }
        Rewriter::at_end(ir, body).erase(trial);
        outcome
    }
}

/// Whether it has tensors, other than those that a bufferization leaves at its boundaries.
fn is_on_tensors(root: Op, ir: &Ir) -> bool {
    let has =
        |op: Op, test: fn(Type) -> bool| op.result_types(ir).chain(op.operand_types(ir)).any(test);
    let is_boundary = |op: Op| op.is::<ToTensor>(ir) || op.is::<ToBuffer>(ir);
    let computes =
        |op: Op| !is_boundary(op) && matches!(<dyn Bufferizable>::of(op, ir), Ok(Some(_)));
    let has_buffers = root.walk(ir).any(|op| has(op, Type::is_memref));
    root.walk(ir).any(|op| has(op, Type::is_tensor) && (!has_buffers || computes(op)))
}

/// The type of the buffer that `op` copies, and why, if it is a copy.
pub(crate) fn copy_by(op: Op, ir: &Ir) -> Option<(Type, CopyReason)> {
    let source = op.operand_types(ir).find(|ty| ty.is_memref())?;
    let is_copy = || op.is::<dialect_memref::Copy>(ir) || op.is::<CloneBuffer>(ir);
    let asked = || is_copy().then(|| CopyReason::new("the program asks for it", op.location(ir)));
    Some((source, CopyReason::of(op, ir).or_else(asked)?))
}

fn explain(root: Op, ir: &Ir) {
    for (source, reason) in root.walk(ir).filter_map(|op| copy_by(op, ir)) {
        let mut remark = Diagnostic::remark(format!("copies {} because {reason}", size(source)))
            .at(reason.write);
        let notes =
            [(reason.definition, "the tensor is defined here"), (reason.read, "it is read here")];
        for (location, text) in notes {
            if let Some(location) = location {
                remark = remark.note(location, text);
            }
        }
        ir.context().emit(remark);
    }
}

/// `64 bytes (4x4xf32)`, as far as that is known.
fn size(buffer: Type) -> String {
    let element = buffer.element_or_self();
    let dimension = |&size: &i64| if size == DYNAMIC { "?x".into() } else { format!("{size}x") };
    let shape: String =
        buffer.shape().map_or("*x".into(), |shape| shape.iter().map(dimension).collect());
    match Layout::Identity
        .buffer_type(buffer, None)
        .ok()
        .and_then(crate::buffers::lifetimes::byte_size)
    {
        Some(bytes) => format!("{bytes} bytes ({shape}{element})"),
        None => format!("a buffer of {shape}{element}"),
    }
}
