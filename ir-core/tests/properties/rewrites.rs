//! Random edits keep use lists, links and the order of ops right. The IR need not stay valid.

use std::collections::HashMap;

use ir_core::*;

use super::generate;
use crate::random::Random;

fn blocks_in(op: Op, ir: &Ir) -> Vec<Block> {
    op.walk(ir).flat_map(|op| op.regions(ir)).flat_map(|region| region.blocks(ir)).collect()
}

fn values_in(op: Op, ir: &Ir) -> Vec<Value> {
    let arguments = blocks_in(op, ir).into_iter().flat_map(|block| block.arguments(ir));
    op.walk(ir).flat_map(|op| op.results(ir)).chain(arguments).copied().collect()
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

/// Holds what the IR keeps up to date against what a walk finds.
fn check(ir: &Ir) {
    let (mut uses, mut branches) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for op in ir.root().walk(ir) {
        for (index, &value) in op.operands(ir).iter().enumerate() {
            uses.entry(value).or_default().push(Use { op, index });
        }
        op.successors(ir).iter().for_each(|&block| branches.entry(block).or_default().push(op));
    }
    for value in values_in(ir.root(), ir) {
        assert_eq!(sorted(value.uses(ir)), sorted(uses.remove(&value).unwrap_or_default()));
        match value.definition(ir) {
            Definition::Result(op, index) => assert_eq!(op.results(ir)[index], value),
            Definition::Argument(block, index) => assert_eq!(block.arguments(ir)[index], value),
        }
    }
    assert!(uses.is_empty(), "a value that is not in the IR is used");
    for block in blocks_in(ir.root(), ir) {
        assert_eq!(sorted(block.branches(ir)), sorted(branches.remove(&block).unwrap_or_default()));
        let ops: Vec<_> = block.ops(ir).collect();
        assert!(block.ops(ir).rev().eq(ops.iter().rev().copied()));
        assert!(ops.iter().all(|op| op.parent_block(ir) == Some(block)));
        assert!(ops.is_sorted_by(|&a, &b| a.is_before(ir, b) && !b.is_before(ir, a)));
    }
}

fn edit(random: &mut Random, ir: &mut Ir) {
    let (ops, mut values) =
        (ir.root().walk(ir).skip(1).collect::<Vec<_>>(), values_in(ir.root(), ir));
    let (op, other, value) = (random.pick(&ops), random.pick(&ops), random.pick(&values));
    let point = random.pick(&[InsertPoint::Before(other), InsertPoint::after(ir, other)]);
    let rw = &mut Rewriter::new(ir, point, Location::UNKNOWN);
    let (inside, block) = (values_in(op, rw), op.parent_block(rw).unwrap());
    let is_small = op.walk(rw).count() < 8;
    match random.below(9) {
        0 if !op.contains(rw, other) && op != other => {
            assert_eq!(rw.move_op(op, point), op);
            assert_eq!(op.parent_block(rw), other.parent_block(rw));
            assert!(op.next(rw) == Some(other) || op.prev(rw) == Some(other));
        }
        1 if is_small && !op.contains(rw, other) => _ = rw.clone_op(op, &mut Mapping::new()),
        2 if is_small && ops.len() > 20 && !inside.contains(&value) => {
            let blocks = blocks_in(op, rw);
            if blocks.iter().flat_map(|it| it.branches(rw)).all(|branch| op.contains(rw, branch)) {
                inside.iter().for_each(|&old| rw.replace_uses(old, value));
                rw.erase(op);
            }
        }
        3 if !op.operands(rw).is_empty() => {
            let index = random.below(op.operands(rw).len());
            op.set_operand(rw, index, value);
        }
        4 => {
            let new = random.pick(&values);
            rw.replace_uses(value, new);
            assert!(value == new || !value.is_used(rw));
        }
        5 if block.parent_op(rw) != Some(rw.root()) => {
            let before: Vec<_> = block.ops(rw).collect();
            let tail = rw.split_block(InsertPoint::Before(op));
            check(rw);
            rw.inline_block(tail, InsertPoint::End(block), &[]);
            assert!(block.ops(rw).eq(before));
        }
        6 => _ = block.insert_argument(rw, 0, Type::i1(), Location::UNKNOWN),
        7 if !op.successors(rw).is_empty() => op.set_successor(rw, 0, block),
        _ => _ = generate::op(random, rw, &mut values, 0),
    }
}

#[test]
fn random_edits_keep_the_ir_consistent() {
    for seed in 0..8 {
        let mut random = Random(seed);
        let mut ir = generate::module(&mut random);
        for _ in 0..150 {
            edit(&mut random, &mut ir);
            check(&ir);
        }
    }
}

#[test]
fn order_survives_many_insertions_at_few_places() {
    let mut random = Random(3);
    let mut ir = generate::module(&mut random);
    let (body, def) = (Module::from_op(ir.root()).body(&ir), ir.context().op_def("t.new").unwrap());
    let mut expected: Vec<_> = body.ops(&ir).collect();
    for _ in 0..5000 {
        let at = random.pick(&[0, 1, expected.len() / 2]);
        expected.insert(at, Rewriter::before(&mut ir, expected[at]).create(OpState::new(def)));
    }
    assert!(body.ops(&ir).eq(expected));
    check(&ir);
}
