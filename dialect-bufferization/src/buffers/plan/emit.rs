//! Allocates the arenas, or takes them as arguments, and makes each buffer a view.

use dialect_arith::Constant;
use dialect_memref::View;
use dialect_scf::If;
use ir_core::bufferize::Options;
use ir_core::prelude::*;

use super::arenas::{Arena, Layout};
use crate::buffers::footprint::Times;
use crate::buffers::signatures::{Called, rebuild_call};

/// An arena that callers allocate.
struct Parameter {
    ty: MemRefType,
    alignment: u64,
    /// The result that it stands for, with that one's type.
    result: Option<(usize, Type)>,
}

/// `exported` has the function's calls, if they may allocate for it.
pub(super) fn apply(
    function: &dyn FunctionLike,
    exported: Option<&Called>,
    layouts: &[Layout],
    times: &Times,
    options: &Options,
    ir: &mut Ir,
) -> Result {
    let (body, location) = (function.body_region(ir), function.op().location(ir));
    let Some(entry) = body.entry(ir) else { return Ok(()) };
    let (mut options, mut parameters, mut views) = (options.clone(), Vec::new(), Vec::new());
    let argument_count = entry.arguments(ir).len();
    for (layout, arena) in
        layouts.iter().flat_map(|it| it.arenas.iter().map(move |arena| (it, arena)))
    {
        let result = arena
            .result
            .map(|it| layout.buffers.results[it])
            .map(|it| (it.1, *it.0.allocation.memref_type(ir)));
        // A result that holds nothing else keeps its type.
        let ty = match result.and_then(|it| it.1.cast::<MemRefType>()) {
            Some(ty) if arena.contents.len() == 1 => ty,
            _ => MemRefType::from_parts(&[arena.size as i64], Type::i8(), None, layout.space)?,
        };
        options.alignment = Some(layout.alignment);
        let bytes = if exported.is_some() && arena.is_exportable {
            parameters.push(Parameter { ty, alignment: layout.alignment, result });
            entry.add_argument(ir, ty, location)
        } else {
            allocate(arena, ty, body, times, &options, ir)?
        };
        if result.is_none() {
            let (count, total) = (
                arena.contents.len(),
                arena.contents.iter().fold(0u64, |sum, it| sum.saturating_add(it.0.size)),
            );
            let message = format!(
                "one arena of {} bytes holds {count} buffers of {total} bytes in all",
                arena.size
            );
            ir.context().emit(Diagnostic::remark(message).at(location));
        }
        views.push((arena, bytes));
    }
    // Times name ops, so none is erased before all arenas have their places.
    for (arena, bytes) in views {
        arena.frees.iter().for_each(|&free| erase_free(free, ir));
        for &(buffer, offset) in &arena.contents {
            let rw = &mut Rewriter::before(ir, buffer.allocation);
            let ty = *buffer.allocation.memref_type(rw);
            let view = if arena.contents.len() == 1 && bytes.ty(rw) == ty {
                bytes
            } else {
                view(rw, bytes, offset, ty)
            };
            rw.replace(buffer.allocation, view);
        }
    }
    match exported {
        Some(called) if !parameters.is_empty() => {
            export(called, &parameters, argument_count, &mut options, ir)
        }
        _ => Ok(()),
    }
}

/// Erases `free`, and the branch that it is in if nothing is left of that.
fn erase_free(free: Op, ir: &mut Ir) {
    let (branch, rw) = (free.parent_op(ir), &mut Rewriter::before(ir, free));
    rw.erase(free);
    if let Some(branch) = branch.filter(|it| {
        it.is::<If>(rw) && it.walk(rw).skip(1).all(|op| op.next(rw).is_none()) && !it.is_used(rw)
    }) {
        rw.erase(branch);
    }
}

fn view(rw: &mut Rewriter<'_>, bytes: Value, offset: u64, ty: Type) -> Value {
    let offset = rw.value(Constant::index(offset as i64));
    rw.value(View::build(bytes, offset, &[], ty))
}

fn allocate(
    arena: &Arena,
    ty: MemRefType,
    body: Region,
    times: &Times,
    options: &Options,
    ir: &mut Ir,
) -> Result<Value> {
    let [first, last] = [arena.hull.0, arena.hull.1].map(|time| times.ops[time]);
    let ends = match body.single_block(ir).and_then(|block| block.ancestor_of(ir, last)) {
        _ if arena.result.is_some() => Vec::new(),
        Some(last) if last.next(ir).is_some() => vec![InsertPoint::after(ir, last)],
        _ => body.exits(ir).map(InsertPoint::Before).collect(),
    };
    let location = body.parent_op(ir).map_or(Location::UNKNOWN, |function| function.location(ir));
    let rw = &mut Rewriter::new(ir, InsertPoint::Before(first), location);
    let bytes = options.allocate(rw, ty, &[])?;
    ends.into_iter().try_for_each(|end| options.deallocate(&mut rw.at(end), bytes))?;
    Ok(bytes)
}

/// Changes the signature of a function that had `count` arguments, and makes each call allocate for it.
fn export(
    called: &Called,
    parameters: &[Parameter],
    count: usize,
    options: &mut Options,
    ir: &mut Ir,
) -> Result {
    let function = &called.function;
    let mut dropped = vec![None; function.signature(ir).results().len()];
    for (position, parameter) in parameters.iter().enumerate() {
        if let Some((index, ty)) = parameter.result {
            dropped[index] = Some((position, ty));
        }
    }
    let mut attrs: Vec<_> = (0..count).map(|index| function.argument_attrs(ir, index)).collect();
    attrs.resize(count + parameters.len(), &[]);
    function.set_argument_attrs(ir, &attrs);
    called.drop_results(&dropped, ir);
    for &call in &called.calls {
        let (after, rw) = (InsertPoint::after(ir, call), &mut Rewriter::before(ir, call));
        let mut arenas = Vec::new();
        for parameter in parameters {
            options.alignment = Some(parameter.alignment);
            let bytes = options.allocate(rw, parameter.ty, &[])?;
            // The caller already frees what the call used to give.
            if parameter.result.is_none() {
                options.deallocate(&mut rw.at(after), bytes)?;
            }
            arenas.push(bytes);
        }
        let mut result = |(position, ty): (usize, Type)| match arenas[position] {
            whole if whole.ty(rw) == ty => whole,
            bytes => view(rw, bytes, 0, ty),
        };
        let substitutes: Vec<_> = dropped.iter().map(|it| it.map(&mut result)).collect();
        rebuild_call(call, &arenas, &substitutes, ir);
    }
    Ok(())
}
