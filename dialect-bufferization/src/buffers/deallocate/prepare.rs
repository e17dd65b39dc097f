//! Rewrites the ops that the analysis cannot take as they are.

use dialect_arith::{Constant, MinUI, Select};
use dialect_memref::{Dim, Realloc, SubView};
use ir_core::bufferize::Options;
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use super::runtime::duplicate;
use crate::CloneBuffer;
use crate::alias::{freed_by, viewed};

pub(super) fn prepare(body: Region, ir: &mut Ir, options: &Options) -> Result {
    let (mut copying, mut selects) = (Vec::new(), Vec::new());
    for op in body.walk(ir) {
        if op.is::<CloneBuffer>(ir) || op.is::<Realloc>(ir) {
            copying.push(op);
        } else if op.is::<Select>(ir) && op.result_types(ir).any(Type::is_memref) {
            selects.push(op);
        }
    }
    expand_copying_allocations(copying, body, ir, options)?;
    break_select_chains(selects, ir);
    Ok(())
}

/// Spells out `bufferization.clone` as an allocation and a copy. So too `memref.realloc`, unless the
/// function frees buffers itself and so counts on it to free the old one.
fn expand_copying_allocations(
    ops: Vec<Op>,
    body: Region,
    ir: &mut Ir,
    options: &Options,
) -> Result {
    let frees = |op: Op| !op.is::<Realloc>(ir) && !freed_by(op, ir).is_empty();
    let is_manual = !ops.is_empty() && body.walk(ir).any(frees);
    for op in ops {
        let rw = &mut Rewriter::before(ir, op);
        let (source, ty) = (op.operands(rw)[0], op.results(rw)[0].ty(rw));
        let new = match op.cast::<Realloc>(rw) {
            Some(_) if is_manual => continue,
            Some(realloc) => resized(rw, realloc, options)?,
            None => duplicate(rw, source, ty, options).map_err(|it| it.or_at(op.location(rw)))?,
        };
        rw.replace(op, new);
    }
    Ok(())
}

/// A new buffer with the length that `realloc` asks for, and the elements that fit.
pub(super) fn resized(rw: &mut Rewriter<'_>, realloc: Realloc, options: &Options) -> Result<Value> {
    let (old, ty, size) =
        (realloc.source(rw), realloc.result_type(rw), realloc.operands(rw)[1..].to_vec());
    let new = options.allocate(rw, ty, &size)?;
    let [a, b] = [old, new].map(|buffer| {
        let size = Dim::size(rw, buffer, 0);
        Constant::materialize(rw, size)
    });
    let kept = Slice::leading(vec![rw.value(MinUI::build(a, b)).into()]);
    match [old, new].map(|buffer| SubView::create(rw, buffer, &kept, &[DYNAMIC])) {
        [Some(from), Some(to)] => options.copy(rw, from, to).map(|()| new),
        _ => Err(realloc.error(rw, "needs buffers with strides")),
    }
}

/// A select keeps alive all that it may be, so a long chain of them frees nothing before its end.
/// This makes some links an `scf.if`, through which ownership moves.
fn break_select_chains(selects: Vec<Op>, ir: &mut Ir) {
    const MOST_CHOICES: usize = 16;
    let mut choices = FxHashMap::default();
    for select in selects {
        let (&[condition, a, b], &[result]) = (select.operands(ir), select.results(ir)) else {
            continue;
        };
        let count_of = |value: Value| {
            let sources = std::iter::successors(Some(value), |&it| viewed(it, ir));
            sources.take(MOST_CHOICES).find_map(|it| choices.get(&it).copied()).unwrap_or(1)
        };
        let count = count_of(a) + count_of(b);
        if count <= MOST_CHOICES {
            choices.insert(result, count);
            continue;
        }
        let (types, rw) = ([result.ty(ir)], &mut Rewriter::before(ir, select));
        let branch = dialect_scf::If::create(rw, condition, &types, |_| vec![a], |_| vec![b]);
        rw.replace(select, branch.op().results(rw)[0]);
    }
}
