//! The graph in which each value points to the values whose memory it may be.
//!
//! A question about all that a buffer may become, such as its last use, is answered for every buffer
//! at once by [propagating](Aliases::propagate) facts backwards along these edges. No points-to set
//! is ever built, so the cost is linear.

use dialect_memref::ExtractAlignedPointerAsIndex;
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::source::{Source, Values, is_parallel, is_token, may_hold_address, stored_by};

/// What the buffers that a call gives may be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CallResults {
    /// New ones, which is the convention of deallocation.
    New,
    /// Also its operands.
    Any,
}

pub(super) struct Node {
    pub source: Source,
    /// The values that a [`Source::Call`] or [`Source::Unknown`] was made from.
    inputs: Values,
}

impl Node {
    pub fn predecessors(&self) -> &[Value] {
        match &self.source {
            Source::View(value) => std::slice::from_ref(value),
            Source::OneOf(values) => values,
            _ => &self.inputs,
        }
    }
}

/// The alias graph of the buffers, tensors and tokens in one function.
#[derive(Default)]
pub(crate) struct Aliases {
    pub(super) nodes: FxHashMap<Value, Node>,
    /// The values whose memory may be reached by ways that are no edges: they are stored in memory,
    /// or their addresses are taken.
    pub escaped: Vec<Value>,
    /// The ops that may run a region more than once.
    pub loops: FxHashSet<Op>,
}

impl Aliases {
    /// The graph of the ops in `function`, without those in isolated ops.
    pub fn of(function: Op, ir: &Ir, calls: CallResults) -> Self {
        let mut aliases = Self::default();
        for &argument in function.regions(ir).iter().flat_map(|region| region.arguments(ir)) {
            aliases
                .nodes
                .insert(argument, Node { source: Source::Argument, inputs: Values::new() });
        }
        for op in function.ops_in_scope(ir) {
            aliases.add_branches(op, ir);
            aliases.add_escapes(op, ir);
            if op.regions(ir).is_empty() {
                aliases.add_results(op, ir, calls);
            } else {
                aliases.add_regions(op, ir);
            }
        }
        aliases
    }

    /// The graph of the function whose body this is.
    pub fn of_body(body: Region, ir: &Ir, calls: CallResults) -> Self {
        body.parent_op(ir).map_or_else(Self::default, |function| Self::of(function, ir, calls))
    }

    pub fn source(&self, value: Value) -> &Source {
        self.nodes.get(&value).map_or(&Source::Unknown, |node| &node.source)
    }

    /// Gives each value the first of the `facts` that is about anything that it may become.
    pub fn propagate<T: Copy>(
        &self,
        facts: impl IntoIterator<Item = (Value, T)>,
    ) -> FxHashMap<Value, T> {
        self.propagate_through(facts, |_| true)
    }

    /// Likewise, along the paths whose values all pass `is_followed`.
    pub fn propagate_through<T: Copy>(
        &self,
        facts: impl IntoIterator<Item = (Value, T)>,
        is_followed: impl Fn(Value) -> bool,
    ) -> FxHashMap<Value, T> {
        let (mut known, mut worklist) = (FxHashMap::default(), Vec::new());
        for (value, fact) in facts {
            worklist.push(value);
            while let Some(value) = worklist.pop() {
                if is_followed(value) && !known.contains_key(&value) {
                    known.insert(value, fact);
                    worklist
                        .extend(self.nodes.get(&value).into_iter().flat_map(Node::predecessors));
                }
            }
        }
        known
    }

    fn add_results(&mut self, op: Op, ir: &Ir, calls: CallResults) {
        let mut inputs = None;
        for (index, &result) in op.results(ir).iter().enumerate() {
            if !may_hold_address(result.ty(ir)) {
                continue;
            }
            let source = Source::of_result(op, index, ir);
            let is_derived = match source {
                Source::Call => calls == CallResults::Any || !result.ty(ir).is_memref(),
                // A token also stands for the tokens that its op waits for.
                Source::View(_) => is_token(result.ty(ir)),
                _ => source == Source::Unknown,
            };
            if is_derived {
                let source = if source == Source::Call { source } else { Source::Unknown };
                let inputs = inputs.get_or_insert_with(|| followed(op.operands(ir), ir));
                self.derive(result, source, inputs);
            } else {
                self.nodes.insert(result, Node { source, inputs: Values::new() });
            }
        }
    }

    /// Lets `value` be made of any of `inputs`. It then stands for them, so that the next value that
    /// is made of the same inputs costs one edge.
    fn derive(&mut self, value: Value, source: Source, inputs: &mut Values) {
        let old = self.nodes.remove(&value);
        let mut node = Node { source, inputs: inputs.clone() };
        node.inputs.extend(old.iter().flat_map(Node::predecessors).copied());
        self.nodes.insert(value, node);
        if inputs.len() > 1 {
            *inputs = Values::from_slice(&[value]);
        }
    }

    fn derive_all<'a>(&mut self, to: impl Iterator<Item = &'a Value>, from: &[Value], ir: &Ir) {
        let mut inputs = followed(from, ir);
        for &value in to.filter(|it| may_hold_address(it.ty(ir))) {
            self.derive(value, Source::Unknown, &mut inputs);
        }
    }

    /// Adds one incoming edge to each of the `phis`.
    fn add_incoming(&mut self, phis: &[Value], incoming: &[Value], ir: &Ir) {
        for (&phi, &value) in phis.iter().zip(incoming).filter(|it| may_hold_address(it.0.ty(ir))) {
            let empty = || Node { source: Source::OneOf(Values::new()), inputs: Values::new() };
            match self.nodes.entry(phi).or_insert_with(empty) {
                Node { source: Source::OneOf(values), .. } | Node { inputs: values, .. } => {
                    values.push(value)
                }
            }
        }
    }

    fn add_branches(&mut self, op: Op, ir: &Ir) {
        for (index, block) in op.successors(ir).iter().enumerate() {
            let arguments = block.arguments(ir);
            match op.successor_operands(ir, index) {
                Some(range) if range.len() == arguments.len() => {
                    self.add_incoming(arguments, &op.operands(ir)[range], ir);
                }
                _ => self.derive_all(arguments.iter(), op.operands(ir), ir),
            }
        }
    }

    fn add_regions(&mut self, op: Op, ir: &Ir) {
        if op.implements::<dyn LoopLike>(ir) {
            self.loops.insert(op);
        }
        let senders = std::iter::once(op).chain(op.exits(ir));
        let Some(model) = op.interface::<dyn RegionBranch>(ir).filter(|_| !is_parallel(op, ir))
        else {
            let sent: Vec<Value> = senders.flat_map(|it| it.operands(ir)).copied().collect();
            let arguments = op.regions(ir).iter().flat_map(|region| region.arguments(ir));
            return self.derive_all(arguments.chain(op.results(ir)), &sent, ir);
        };
        for from in senders {
            for edge in model.edges(ir, from) {
                self.add_incoming(edge.inputs(ir, op), edge.operands(ir, from), ir);
                if from != op && edge.target.is_some() {
                    self.loops.insert(op);
                }
            }
        }
    }

    fn add_escapes(&mut self, op: Op, ir: &Ir) {
        self.escaped.extend(followed(&stored_by(op, ir), ir));
        let takes_address = |&result: &Value| {
            if op.is::<ExtractAlignedPointerAsIndex>(ir) {
                // Deallocation compares addresses, which gives no access to the memory.
                return !result.users(ir).all(|it| it.is::<dialect_arith::CmpI>(ir));
            }
            // A token may be a pointer, and what is done with pointers is not followed.
            is_token(result.ty(ir)) && !op.implements::<dyn RegionBranch>(ir)
        };
        if op.results(ir).iter().any(takes_address) {
            let used = op.walk(ir).flat_map(|it| it.operands(ir));
            self.escaped.extend(used.filter(|it| it.ty(ir).is_memref() || it.ty(ir).is_tensor()));
        }
    }
}

fn followed(values: &[Value], ir: &Ir) -> Values {
    values.iter().copied().filter(|it| may_hold_address(it.ty(ir))).collect()
}
