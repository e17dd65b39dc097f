//! Loops of llvm ops. They are made of branches where the region may have several blocks. In a
//! structured op, which a later pass takes apart, they are an `scf.while`.

use dialect_llvm as llvm;
use dialect_memref::Copy;
use dialect_scf::While;
use ir_core::prelude::*;

use crate::word::Word;

/// Calls `test` on the carried values, and then `step` on the like values that this gives, for as long as
/// its condition holds. Returns what `test` gave last.
pub(super) fn repeat(
    rw: &mut Rewriter<'_>,
    initial: &[Value],
    test: impl FnOnce(&mut Rewriter<'_>, &[Value]) -> (Value, Vec<Value>),
    step: impl FnOnce(&mut Rewriter<'_>, &[Value]) -> Vec<Value>,
) -> Vec<Value> {
    let (types, start) = (Vec::from_iter(initial.iter().map(|it| it.ty(rw))), rw.block());
    let is_function = start.parent_op(rw).is_some_and(|op| op.implements::<dyn FunctionLike>(rw));
    let region = start.parent_region(rw).filter(|it| is_function || it.single_block(rw).is_none());
    let Some(region) = region else {
        return While::create(rw, initial, &types, test, step).op().results(rw).to_vec();
    };
    let point = rw.point();
    let exit = split(rw, point);
    let [head, body] = [&types[..], &[]].map(|types| rw.add_block(region, types));
    [head, body].into_iter().for_each(|block| rw.move_block(block, region, Some(exit)));
    rw.at(InsertPoint::End(start)).create(llvm::Br::build(initial, head));

    let (carried, inside) = (head.arguments(rw).to_vec(), &mut rw.at(InsertPoint::End(head)));
    let (condition, values) = test(inside, &carried);
    inside.create(llvm::CondBr::build(condition, &[], &[], body, exit));
    inside.set_point(InsertPoint::End(body));
    let next = step(inside, &values);
    inside.create(llvm::Br::build(&next, head));
    if point == InsertPoint::End(start) {
        rw.set_point(InsertPoint::End(exit));
    }
    values
}

/// Moves the ops from `point` on into a new block. Later ops that need a loop get blocks of their own
/// first, from the last on, so that no op is moved again for each of them.
fn split(rw: &mut Rewriter<'_>, point: InsertPoint) -> Block {
    let (block, first) =
        (rw.block(), if let InsertPoint::Before(op) = point { op.next(rw) } else { None });
    let needs_loop =
        |op: &Op| op.cast::<Copy>(rw).is_some_and(|it| super::copy::loop_count(it, rw) != Some(0));
    let later: Vec<Op> =
        std::iter::successors(first, |op| op.next(rw)).filter(needs_loop).collect();
    for op in later.into_iter().rev() {
        let next = rw.split_block(InsertPoint::Before(op));
        rw.at(InsertPoint::End(block)).create(llvm::Br::build(&[], next));
    }
    rw.split_block(point)
}

/// Calls `body` with each number below `count`, and with the words that it gave last.
pub(super) fn count_to<const N: usize>(
    rw: &mut Rewriter<'_>,
    count: Word,
    initial: [Word; N],
    body: impl FnOnce(&mut Rewriter<'_>, Word, [Word; N]) -> [Word; N],
) -> [Word; N] {
    let join = |rw: &mut Rewriter<'_>, words: [Word; N], index: Word| {
        Vec::from_iter(words.into_iter().chain([index]).map(|word| word.value(rw)))
    };
    let words = |values: &[Value]| std::array::from_fn(|at| Word::Value(values[at]));
    let (initial, count) = (join(rw, initial, Word::Known(0)), count.value(rw));
    let test = |rw: &mut Rewriter<'_>, values: &[Value]| {
        (rw.value(llvm::ICmp::build(llvm::ICmpPredicate::Slt, values[N], count)), values.to_vec())
    };
    words(&repeat(rw, &initial, test, |rw, values| {
        let index = Word::Value(values[N]);
        let (carried, next) = (body(rw, index, words(values)), index.plus(rw, 1));
        join(rw, carried, next)
    }))
}
