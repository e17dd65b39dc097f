//! Random programs on narrow integers give the same for every input after they are canonicalized.

use std::collections::HashMap;
use std::fmt::Write;

use dialect_arith::{CmpI, IntegerOverflowFlags};
use ir_core::prelude::*;

use crate::parse;
use crate::reference::{self, BINARY, Bits, PREDICATES};

struct Generator {
    state: u64,
    /// The width of each value so far.
    widths: Vec<u32>,
    text: String,
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A constant or a recent value, so that ops often meet as patterns need them.
    fn operand(&mut self, width: u32) -> String {
        let recent = (0..self.widths.len()).rev().filter(|&index| self.widths[index] == width);
        let recent: Vec<_> = recent.take(3).collect();
        if recent.is_empty() || self.below(4) == 0 {
            let value = Bits::wrap(width, self.pick(&[0, 1, -1, 2, 3, -2])).unsigned;
            let name = format!("%c{}", self.text.len());
            writeln!(self.text, "{name} = arith.constant {value} : i{width}").unwrap();
            return name;
        }
        format!("%v{}", self.pick(&recent))
    }

    fn step(&mut self, kind: &str) {
        let last = self.widths[self.widths.len() - 1];
        let width = self.pick(&[last, last, last, 2, 4]);
        let (a, b) = (self.operand(width), self.operand(width));
        let flags = self.pick(&["", "", "overflow<nsw>", "overflow<nuw>"]);
        let (width, op) = match (kind, self.pick(&[1, 2, 4, 8])) {
            ("cmpi", _) => (1, format!("cmpi {}, {a}, {b} : i{width}", self.pick(&PREDICATES))),
            ("select", _) => (width, format!("select {}, {a}, {b} : i{width}", self.operand(1))),
            ("cast", to) if to < width => (to, format!("trunci {a} {flags} : i{width} to i{to}")),
            ("cast", to) if to > width => {
                (to, format!("{} {a} : i{width} to i{to}", self.pick(&["extsi", "extui"])))
            }
            ("cast", _) => return,
            ("addi" | "subi" | "muli", _) => (width, format!("{kind} {a}, {b} {flags} : i{width}")),
            _ => (width, format!("{kind} {a}, {b} : i{width}")),
        };
        writeln!(self.text, "%v{} = arith.{op}", self.widths.len()).unwrap();
        self.widths.push(width);
    }
}

/// A program of a few kinds of ops, which hands each value to an op that stays.
fn program(seed: u64) -> String {
    let text = "%v0, %v1 = \"test.inputs\"() : () -> (i2, i2)\n".into();
    let mut it = Generator { state: seed, widths: vec![2, 2], text };
    let common = ["addi", "subi", "muli", "xori", "andi", "ori", "cmpi", "select", "cast", "cast"];
    let kinds = [it.pick(&common), it.pick(&common), it.pick(&common), it.pick(&BINARY)];
    for _ in 0..24 {
        let kind = it.pick(&kinds);
        it.step(kind);
    }
    for (index, width) in it.widths.iter().enumerate() {
        writeln!(it.text, "\"test.output\"(%v{index}) : (i{width}) -> ()").unwrap();
    }
    it.text
}

/// The results of `op`; `None` where they are poison or undefined.
fn evaluate(op: Op, ir: &Ir, operands: &[Option<&Bits>]) -> Option<Vec<Bits>> {
    let name = op.name(ir).trim_start_matches("arith.");
    let flags = op.attr(ir, "overflowFlags").and_then(Attr::cast::<IntegerOverflowFlags>);
    let width = op.results(ir)[0].ty(ir).bit_width()?;
    let results = match *operands {
        [] => vec![Bits::of(&op.constant(ir)?.uniform()?)],
        [a] => vec![reference::cast(name, a?, width)],
        [a, b] => match op.cast::<CmpI>(ir) {
            Some(comparison) => reference::binary(&comparison.predicate(ir).to_string(), a?, b?)?,
            None => reference::binary(name, a?, b?)?,
        },
        [condition, yes, no, ..] => {
            vec![if condition?.unsigned.bit(0) { yes? } else { no? }.clone()]
        }
    };
    for (flag, widen) in
        [(IntegerOverflowFlags::NSW, "extsi"), (IntegerOverflowFlags::NUW, "extui")]
    {
        if flags.is_some_and(|flags| flags.contains(flag)) {
            let wide: Vec<_> =
                operands.iter().flatten().map(|it| reference::cast(widen, it, 32)).collect();
            let exact = if let [a, b] = &wide[..] { reference::binary(name, a, b)? } else { wide };
            (exact[0] == reference::cast(widen, &results[0], 32)).then_some(())?;
        }
    }
    Some(results)
}

/// The outputs for all inputs.
fn run(ir: &Ir) -> Vec<Option<Bits>> {
    let mut outputs = Vec::new();
    for input in 0..16 {
        let mut values = HashMap::new();
        for op in ir.root().walk(ir).skip(1) {
            let operands: Vec<_> =
                op.operands(ir).iter().map(|operand| values.get(operand)).collect();
            let results = match op.name(ir) {
                "test.inputs" => vec![Bits::wrap(2, input), Bits::wrap(2, input >> 2)],
                "test.output" => {
                    outputs.push(operands[0].cloned());
                    continue;
                }
                _ => evaluate(op, ir, &operands).unwrap_or_default(),
            };
            values.extend(op.results(ir).iter().copied().zip(results));
        }
    }
    outputs
}

#[test]
fn canonicalizing_keeps_every_defined_value() {
    let mut simplified = 0;
    for seed in 0..400 {
        let text = program(seed);
        let mut ir = parse(&text);
        let before = run(&ir);
        simplified += usize::from(crate::canonicalize(&mut ir));
        for (before, after) in before.into_iter().zip(run(&ir)) {
            assert!(before.is_none() || before == after, "{text}\nbecame\n{ir}");
        }
    }
    assert!(simplified > 350, "only {simplified} programs changed");
}
