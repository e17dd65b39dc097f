//! Random control flow has the same effects, in the same order, after it is canonicalized.

use std::collections::HashMap;
use std::fmt::Write;

use dialect_cf::{CondBranch, Switch};
use ir_core::prelude::*;

const BLOCKS: u64 = 7;
/// A loop need not end, so a run stops after this many effects, or ten times as many blocks.
const EFFECTS: usize = 12;

struct Generator(u64);

impl Generator {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(11);
        (self.0 >> 40) % bound
    }

    /// An `i2` that `block` can use.
    fn value(&mut self, block: u64) -> String {
        match self.below(6) {
            0 => "%two".into(),
            1 | 2 => "%flag".into(),
            3 => "%a0".into(),
            own => format!("%{}{block}", if own == 4 { 'a' } else { 'b' }),
        }
    }

    /// Mostly one of the next blocks, so that many have just one predecessor.
    fn target(&mut self, block: u64) -> String {
        let next =
            if self.below(8) == 0 { 1 + self.below(BLOCKS) } else { block + 1 + self.below(2) };
        format!("^b{}({}, {} : i2, i2)", next.min(BLOCKS), self.value(block), self.value(block))
    }

    fn terminator(&mut self, block: u64) -> String {
        let [first, second, third] = [(); 3].map(|()| self.target(block));
        match self.below(8) {
            _ if block == BLOCKS => "\"test.end\"() : () -> ()".into(),
            0..3 => format!("cf.br {first}"),
            3..6 => {
                let condition = ["%p", "%p", "%q", "%true"][self.below(4) as usize];
                format!("cf.cond_br {condition}, {first}, {second}")
            }
            _ => {
                let (flag, [x, y]) = (self.value(block), [(); 2].map(|()| self.below(4)));
                format!("cf.switch {flag} : i2, [default: {first}, {x}: {second}, {y}: {third}]")
            }
        }
    }

    fn program(&mut self) -> String {
        let mut text = "\"test.function\"() ({
            ^entry(%p: i1, %q: i1, %flag: i2):
            %true = arith.constant true
            %two = arith.constant 2 : i2
            cf.br ^b0(%two, %flag : i2, i2)\n"
            .to_owned();
        for block in 0..=BLOCKS {
            writeln!(text, "^b{block}(%a{block}: i2, %b{block}: i2):").unwrap();
            if block == BLOCKS || self.below(2) == 0 {
                let value = self.value(block);
                writeln!(text, "\"test.effect{block}\"({value}, %p) : (i2, i1) -> ()").unwrap();
            }
            writeln!(text, "{}", self.terminator(block)).unwrap();
        }
        text + "}) : () -> ()"
    }
}

fn effects(ir: &Ir, mut arguments: Vec<u64>) -> Vec<(&'static str, Vec<u64>)> {
    let mut block = ir.root().walk(ir).nth(1).unwrap().regions(ir)[0].entry(ir).unwrap();
    let (mut values, mut effects) = (HashMap::new(), Vec::new());
    for _ in 0..10 * EFFECTS {
        values.extend(block.arguments(ir).iter().copied().zip(arguments.drain(..)));
        for op in block.ops(ir) {
            let constant = |value: Value| value.constant_of::<IntegerAttr>(ir)?.to_u64();
            let read = |&value: &Value| constant(value).unwrap_or_else(|| values[&value]);
            let operands: Vec<u64> = op.operands(ir).iter().map(read).collect();
            let taken = match op.cast::<Switch>(ir) {
                Some(switch) => switch
                    .values(ir)
                    .position(|it| it.to_u64() == Some(operands[0]))
                    .map_or(0, |case| case + 1),
                None => usize::from(op.is::<CondBranch>(ir) && operands[0] == 0),
            };
            match op.name(ir) {
                "arith.constant" => {}
                "arith.select" => {
                    _ = values.insert(op.results(ir)[0], operands[2 - operands[0] as usize])
                }
                "test.end" => return effects,
                name if name.starts_with("cf.") => {
                    block = op.successors(ir)[taken];
                    arguments = operands[op.successor_operands(ir, taken).unwrap()].to_vec();
                }
                _ if effects.len() == EFFECTS => return effects,
                name => effects.push((name, operands)),
            }
        }
    }
    effects
}

#[test]
fn canonicalizing_keeps_the_effects() {
    let context = Context::new().unwrap();
    context.set_allow_unregistered_dialects(true);
    let run = |ir: &Ir| {
        Vec::from_iter(
            (0..16).map(|input| effects(ir, vec![input & 1, input >> 1 & 1, input >> 2])),
        )
    };
    for seed in 0..300 {
        let text = Generator(seed).program();
        let mut ir = Ir::parse(&context, &text, "test", ParseOptions::default()).unwrap();
        let before = run(&ir);
        assert!(Greedy::new(PatternSet::canonical(&context)).run(ir.root(), &mut ir).unwrap());
        ir.root().verify(&ir).unwrap();
        assert_eq!(run(&ir), before, "{text}\nbecame\n{ir}");
    }
}
