//! Printing and then parsing gives the same IR.

use std::collections::HashMap;

use ir_core::*;

use super::generate;
use crate::language::{lenient, parse, print};
use crate::random::Random;

#[test]
fn types_and_attributes_come_back() {
    let (context, mut random) = (lenient(), Random(1));
    for _ in 0..2000 {
        let (ty, attr) = (generate::ty(&mut random, 3), generate::attr(&mut random, 3));
        assert_eq!(Type::parse(&context, &ty.to_string()), Ok(ty));
        assert_eq!(Attr::parse(&context, &attr.to_string()), Ok(attr));
    }
}

#[derive(Debug, PartialEq)]
enum Fact {
    Op(&'static str, Vec<NamedAttr>, Location, Vec<usize>),
    Value(Type, Location),
    Operand(usize),
    Successor(usize),
    Block { ops: usize, arguments: usize },
}

/// All that `ir` says, with values and blocks numbered in the order they are met.
fn facts(ir: &Ir) -> Vec<Fact> {
    fn number<T: std::hash::Hash + Eq>(numbers: &mut HashMap<T, usize>, key: T) -> usize {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    }
    let (mut facts, mut values, mut blocks) = (Vec::new(), HashMap::new(), HashMap::new());
    for op in ir.root().walk(ir) {
        let sizes = op.regions(ir).iter().map(|region| region.blocks(ir).count()).collect();
        facts.push(Fact::Op(op.name(ir), op.attrs(ir).collect(), op.location(ir), sizes));
        let mut defined = op.results(ir).to_vec();
        for block in op.regions(ir).iter().flat_map(|region| region.blocks(ir)) {
            number(&mut blocks, block);
            facts.push(Fact::Block {
                ops: block.ops(ir).count(),
                arguments: block.arguments(ir).len(),
            });
            defined.extend(block.arguments(ir));
        }
        for value in defined {
            number(&mut values, value);
            facts.push(Fact::Value(value.ty(ir), value.location(ir)));
        }
        facts.extend(op.operands(ir).iter().map(|&it| Fact::Operand(number(&mut values, it))));
        facts.extend(op.successors(ir).iter().map(|&it| Fact::Successor(number(&mut blocks, it))));
    }
    facts
}

#[test]
fn modules_come_back_in_every_form() {
    for seed in 0..40 {
        let ir = generate::module(&mut Random(seed));
        for (generic, local_scope) in [(false, false), (true, false), (false, true)] {
            let text = print(&ir, |it| {
                (it.generic, it.local_scope, it.debug_info) = (generic, local_scope, true)
            });
            let again = parse(&text).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
            assert!(facts(&again) == facts(&ir), "seed {seed}:\n{text}");
        }
    }
}
