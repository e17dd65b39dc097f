//! Ops that hand control and values to their regions, and get them back.

use ir_macros::interface;

use super::edge::check_compatible;
use crate::data::diagnostic::Result;
use crate::data::types::Type;
use crate::ir::storage::{Ir, Op, Region, Value};
use crate::ir::traits::Terminator;

/// One way that control can go from an op, or from a terminator in it, with the values it takes along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RegionEdge {
    /// The region that is entered; `None` where the op ends.
    pub target: Option<Region>,
    /// The operands from this one on are handed over.
    pub first_operand: usize,
    /// They become the region's arguments, or the op's results, from this one on.
    pub first_input: usize,
}

impl RegionEdge {
    /// An edge on which all operands become the arguments of `region`.
    pub fn enter(region: Region) -> Self {
        Self { target: Some(region), ..Self::exit() }
    }

    /// An edge on which all operands become the op's results.
    pub fn exit() -> Self {
        Self { target: None, first_operand: 0, first_input: 0 }
    }

    /// The [edges](RegionBranch::edges) of an op that runs one of its regions, as all its operands
    /// decide, and gives what that yields. An empty region does nothing.
    pub fn of_choice(op: Op, ir: &Ir, from: Op) -> Vec<Self> {
        if from != op {
            return vec![Self::exit()];
        }
        let edge =
            |&region: &Region| if region.is_empty(ir) { Self::exit() } else { Self::enter(region) };
        op.regions(ir)
            .iter()
            .map(|region| edge(region).skip_operands(op.operands(ir).len()))
            .collect()
    }

    /// Leaves out the first `count` operands, such as a condition.
    #[must_use]
    pub fn skip_operands(self, count: usize) -> Self {
        Self { first_operand: count, ..self }
    }

    /// Leaves out the first `count` arguments or results, such as an induction variable.
    #[must_use]
    pub fn skip_inputs(self, count: usize) -> Self {
        Self { first_input: count, ..self }
    }

    /// The operands of `from` that are handed over.
    pub fn operands(self, ir: &Ir, from: Op) -> &[Value] {
        from.operands(ir).get(self.first_operand..).unwrap_or_default()
    }

    /// The values that they become, where `op` is the op with the regions.
    pub fn inputs(self, ir: &Ir, op: Op) -> &[Value] {
        let all = self.target.map_or(op.results(ir), |region| region.arguments(ir));
        all.get(self.first_input..).unwrap_or_default()
    }
}

/// An op that runs its regions one at a time, as a condition or a loop does. The verifier checks
/// the types along each edge.
#[interface]
pub trait RegionBranch {
    /// Where control can go from `from`: the op itself as it starts, or one of its [exits](Op::exits).
    fn edges(&self, ir: &Ir, from: Op) -> Vec<RegionEdge>;

    /// Whether a value of type `from` may become one of another type, `to`, along an edge: never,
    /// unless this is overridden.
    fn are_compatible(&self, _from: Type, _to: Type) -> bool {
        false
    }
}

impl Region {
    /// The terminators that leave this region: those with no successors.
    pub fn exits(self, ir: &Ir) -> impl Iterator<Item = Op> {
        let terminators = self.blocks(ir).filter_map(|block| block.terminator(ir));
        terminators.filter(|op| op.successors(ir).is_empty())
    }
}

impl Op {
    /// The terminators that leave its regions.
    pub fn exits(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.regions(ir).iter().flat_map(|region| region.exits(ir))
    }
}

pub(crate) fn verify(model: &dyn RegionBranch, ir: &Ir) -> Result {
    let op = model.op();
    let exits = op.exits(ir).filter(|exit| exit.has_trait::<Terminator>(ir));
    for from in std::iter::once(op).chain(exits) {
        for edge in model.edges(ir, from) {
            let [found, expected] = [edge.operands(ir, from), edge.inputs(ir, op)]
                .map(|values| values.iter().map(|value| value.ty(ir)));
            let what = std::fmt::from_fn(|f| match edge.target {
                Some(region) => write!(f, "the values it hands to region {}", region.index(ir)),
                None => write!(f, "the values it gives as the results of `{}`", op.name(ir)),
            });
            check_compatible(what, found, expected, |from, to| model.are_compatible(from, to))
                .map_err(|error| from.blame(ir, error))?;
        }
    }
    Ok(())
}
