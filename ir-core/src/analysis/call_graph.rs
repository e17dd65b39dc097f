//! Which functions call which, and the orders in which passes visit them.

use rustc_hash::FxHashMap;

use super::{Component, Cycles};
use crate::ir::control::{CallLike, FunctionLike};
use crate::ir::storage::{Ir, Op};

/// Functions and the calls between them. A function is known by its index in
/// [`functions`](Self::functions). It describes the IR as it was when the graph was made.
#[derive(Clone, Debug)]
pub struct CallGraph {
    functions: Vec<Op>,
    indices: FxHashMap<Op, usize>,
    callees: Vec<Vec<usize>>,
    cycles: Cycles,
}

impl CallGraph {
    /// The [`FunctionLike`] ops in `root`, and the calls in them that name their callee.
    pub fn of(root: Op, ir: &Ir) -> Self {
        let functions = root.walk(ir).filter(|op| op.implements::<dyn FunctionLike>(ir));
        let callee = |op: Op| op.interface::<dyn CallLike>(ir)?.resolve(ir);
        Self::new(functions.collect(), |_, function| function.walk(ir).filter_map(callee))
    }

    /// The graph of `functions`, where `callees` takes the index and the op of one and gives those
    /// that it calls. Callees that are not among the functions are left out.
    pub fn new<I>(functions: Vec<Op>, mut callees: impl FnMut(usize, Op) -> I) -> Self
    where
        I: IntoIterator<Item = Op>,
    {
        let indices: FxHashMap<Op, usize> = functions.iter().copied().zip(0..).collect();
        let edges = |(index, &function)| {
            callees(index, function)
                .into_iter()
                .filter_map(|it| indices.get(&it).copied())
                .collect()
        };
        let callees: Vec<Vec<usize>> = functions.iter().enumerate().map(edges).collect();
        Self { cycles: Cycles::of(&callees), functions, indices, callees }
    }

    /// The functions, in the order of the IR.
    pub fn functions(&self) -> &[Op] {
        &self.functions
    }

    /// The index of `function`, if it is in the graph.
    pub fn index(&self, function: Op) -> Option<usize> {
        self.indices.get(&function).copied()
    }

    /// All functions, each after its callees unless they are in one cycle of calls.
    pub fn bottom_up(&self) -> impl Iterator<Item = usize> {
        self.cycles.components.iter().flat_map(|component| component.members.iter().copied())
    }

    /// The groups of mutually recursive functions, in rounds. A group calls only itself and groups of
    /// earlier rounds, so those of one round can be analysed at the same time.
    pub fn rounds(&self) -> Vec<Vec<&Component>> {
        let mut rounds: Vec<Vec<&Component>> = Vec::new();
        let mut callers_round = vec![0; self.functions.len()];
        for component in &self.cycles.components {
            let callees = component.members.iter().flat_map(|&member| &self.callees[member]);
            let round = callees.map(|&callee| callers_round[callee]).max().unwrap_or(0);
            component.members.iter().for_each(|&member| callers_round[member] = round + 1);
            rounds.resize_with(rounds.len().max(round + 1), Vec::new);
            rounds[round].push(component);
        }
        rounds
    }

    /// Recursive functions, so chosen that every cycle of calls goes through one of them.
    pub fn cycle_breakers(&self) -> impl Iterator<Item = Op> {
        self.cycles.headers.iter().map(|&index| self.functions[index])
    }
}
