//! Facts that flow from definitions to uses.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::flow::{Flow, Point};
use super::lattice::Worklist;
use super::{Facts, Lattice};
use crate::ir::control::Conditional;
use crate::ir::storage::{Block, Ir, Op, Value};
use crate::number::Int;

/// A sparse forward analysis: it learns about an op's results from its operands.
pub trait Forward {
    /// What it knows about a value.
    type Fact: Lattice;

    /// The fact that holds for `value` whatever it is.
    fn unknown(&self, value: Value, ir: &Ir) -> Self::Fact;

    /// The facts for the results of `op`, in order. Those that it leaves out are unknown.
    fn transfer(&self, op: Op, ir: &Ir, operands: &[&Self::Fact]) -> Vec<Self::Fact>;

    /// The fact for a value that an edge of control flow defines without handing it an operand, such
    /// as an induction variable.
    fn produced(&self, value: Value, ir: &Ir, _facts: &Facts<Self::Fact>) -> Self::Fact {
        self.unknown(value, ir)
    }

    /// The integer that a value with this fact is, so that a branch on it goes one way only.
    fn as_constant(&self, _fact: &Self::Fact) -> Option<Int> {
        None
    }

    /// The facts for the values in `root`.
    fn solve(&self, root: Op, ir: &Ir) -> Facts<Self::Fact> {
        let (flow, facts, reached) = (Flow::of(root, ir), Facts::new(), FxHashSet::default());
        let mut solver = Solver { analysis: self, ir, facts, reached, pending: Worklist::new() };
        root.regions(ir).iter().filter_map(|it| it.entry(ir)).for_each(|it| solver.enter(it));
        solver.forget(&root.captured_values(ir));
        while let Some(op) = solver.pending.pop() {
            solver.visit(op, &flow);
        }
        solver.facts
    }
}

struct Solver<'a, A: Forward + ?Sized> {
    analysis: &'a A,
    ir: &'a Ir,
    facts: Facts<A::Fact>,
    reached: FxHashSet<Block>,
    pending: Worklist<Op>,
}

impl<A: Forward + ?Sized> Solver<'_, A> {
    /// Every cycle has an edge in it, so only what an edge hands over needs widening.
    fn raise(&mut self, value: Value, fact: A::Fact, is_on_edge: bool) {
        let (ir, reached) = (self.ir, &self.reached);
        if self.facts.raise(value, fact, is_on_edge) {
            let runs = |user: &Op| user.parent_block(ir).is_some_and(|it| reached.contains(&it));
            self.pending.extend(value.users(ir).filter(runs));
        }
    }

    fn forget(&mut self, values: &[Value]) {
        for &value in values {
            self.raise(value, self.analysis.unknown(value, self.ir), false);
        }
    }

    fn reach(&mut self, block: Block) {
        let ir = self.ir;
        if !self.reached.insert(block) {
            return;
        }
        self.pending.extend(block.ops(ir));
        // Ops that wait for each other in a cycle would look like code that never runs.
        if block.parent_region(ir).is_some_and(|region| region.is_graph(ir)) {
            let dependent = block.ops(ir).filter(|op| !op.operands(ir).is_empty());
            dependent.for_each(|op| self.forget(op.results(ir)));
        }
    }

    fn enter(&mut self, block: Block) {
        self.reach(block);
        self.forget(block.arguments(self.ir));
    }

    fn visit(&mut self, op: Op, flow: &Flow<'_>) {
        let (ir, analysis) = (self.ir, self.analysis);
        let operands = op.operands(ir).iter().map(|&value| self.facts.get(value));
        let Some(operands) = operands.collect::<Option<SmallVec<[_; 4]>>>() else { return };
        let Some(edges) = flow.edges(op) else {
            let known = analysis.transfer(op, ir, &operands);
            drop(operands);
            self.forget(op.results(ir).get(known.len()..).unwrap_or_default());
            op.results(ir).iter().zip(known).for_each(|(&it, fact)| self.raise(it, fact, false));
            return flow.hidden_entries(op).for_each(|block| self.enter(block));
        };
        let taken = op.interface::<dyn Conditional>(ir).and_then(|model| {
            Some(model.choose(ir, &analysis.as_constant(self.facts.get(model.selector(ir))?)?))
        });
        drop(operands);
        if !op.successors(ir).is_empty() {
            self.forget(op.results(ir));
            flow.hidden_entries(op).for_each(|block| self.enter(block));
        }
        for (_, edge) in edges.iter().enumerate().filter(|it| taken.is_none_or(|at| at == it.0)) {
            for (input, operand) in edge.inputs(ir) {
                let handed = operand.and_then(|it| self.facts.get(it)).cloned();
                let fact = handed.unwrap_or_else(|| analysis.produced(input, ir, &self.facts));
                self.raise(input, fact, true);
            }
            if let Point::Start(block) = edge.to {
                self.reach(block);
            }
        }
    }
}
