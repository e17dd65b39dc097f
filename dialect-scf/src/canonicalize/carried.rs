//! What is known of the values that a loop carries from one iteration to the next.

use std::collections::HashSet;

use ir_core::prelude::*;

/// For each of `arguments`, whether it always equals its entry of `inits`. `next` has what each
/// becomes in the next iteration.
pub(super) fn unchanging(
    ir: &Ir,
    arguments: &[Value],
    inits: &[Value],
    next: &[Value],
) -> Vec<bool> {
    let position = |value: Value| {
        let (Definition::Argument(_, index), Definition::Argument(_, first)) =
            (value.definition(ir), arguments[0].definition(ir))
        else {
            return None;
        };
        index.checked_sub(first).filter(|&at| arguments.get(at) == Some(&value))
    };
    let (mut followers, mut changing) = (vec![Vec::new(); inits.len()], Vec::new());
    for (index, (&init, &next)) in inits.iter().zip(next).enumerate() {
        match position(next).filter(|&source| inits[source] == init) {
            Some(source) => followers[source].push(index),
            None => changing.extend((next != init).then_some(index)),
        }
    }
    let mut is_unchanging = vec![true; inits.len()];
    while let Some(index) = changing.pop() {
        is_unchanging[index] = false;
        changing.append(&mut followers[index]);
    }
    is_unchanging
}

/// The values in the blocks of the loop `op` that `roots` or the loop's effects depend on. `source`
/// gives what a terminator hands to a block's argument.
pub(super) fn needed(
    op: Op,
    ir: &Ir,
    roots: impl Iterator<Item = Value>,
    source: impl Fn(Block, usize) -> Option<Value>,
) -> HashSet<Value> {
    let (mut pending, mut needed, mut expanded) =
        (Vec::from_iter(roots), HashSet::new(), HashSet::new());
    let mut expand = |inner: Op, pending: &mut Vec<Value>| {
        if expanded.insert(inner) {
            pending.extend(inner.walk(ir).flat_map(|it| it.operands(ir)));
        }
    };
    let ops = op.regions(ir).iter().flat_map(|region| region.ops(ir));
    ops.filter(|it| it.next(ir).is_some() && !it.is_removable(ir))
        .for_each(|it| expand(it, &mut pending));
    while let Some(value) = pending.pop() {
        let is_own = value.parent_block(ir).is_some_and(|block| block.parent_op(ir) == Some(op));
        match value.definition(ir) {
            _ if !is_own || !needed.insert(value) => {}
            Definition::Result(inner, _) => expand(inner, &mut pending),
            Definition::Argument(block, index) => pending.extend(source(block, index)),
        }
    }
    needed
}

/// The values that are handed to those of `results` that have a use.
pub(super) fn handed_to_used(
    ir: &Ir,
    handed: &[Value],
    results: &[Value],
) -> impl Iterator<Item = Value> {
    handed.iter().zip(results).filter(|it| it.1.is_used(ir)).map(|it| *it.0)
}
