//! Where control flow joins: the arguments of blocks, and the results of ops with regions.

use ir_core::prelude::*;
use smallvec::SmallVec;

use super::places::{Homes, Place};
use super::program::Step;
use super::{Analysis, Contents, Held};
use crate::one_shot::layouts;
use crate::one_shot::plan::Form;

/// How many buffers a tensor that is handed on may be in. This keeps chains of choices linear.
pub(super) const MOST_HOMES: usize = 32;
/// How many tensors that merge in one place are compared with each other.
const MOST_COMPARED: usize = 16;

impl Analysis<'_> {
    pub(super) fn enter(&mut self, block: Block) -> Result {
        let point = InsertPoint::start(self.ir, block);
        if self.now == 0 {
            self.define_arguments(block, point);
        }
        match self.program.cycle_at(block) {
            Some(cycle) => self.open_cycle(cycle, block, point),
            None => self.merge_all(block.arguments(self.ir), point),
        }
    }

    /// Hands the operands of a branch, or of an op or terminator with edges, to their targets.
    pub(super) fn hand_over(&mut self, step: &Step<'_>) -> Result {
        for &(operand, input) in step.edges.iter().flat_map(|edge| &edge.handovers) {
            let slot = self.slot(operand);
            self.given[slot].supply.form = Form::Like(input);
            let first = self.held[input].or_else(|| self.incoming.get(&input)?.first().copied());
            self.make_mergeable(operand, first)?;
        }
        for edge in &step.edges {
            match edge.target.and_then(|block| self.program.cycle_at(block)) {
                Some(cycle) if edge.is_back => self.go_round(cycle, edge)?,
                Some(cycle) => self.go_into(cycle, edge)?,
                None => {}
            }
        }
        for &(operand, input) in
            step.edges.iter().filter(|edge| !edge.is_back).flat_map(|edge| &edge.handovers)
        {
            let held = self.given[self.slot(operand)].held;
            self.incoming.entry(input).or_default().push(held);
            if let Some(cycle) = input
                .parent_block(self.ir)
                .filter(|_| input.defining_op(self.ir).is_none())
                .and_then(|block| self.program.cycle_at(block))
            {
                self.carry(operand, cycle.end);
            }
        }
        Ok(())
    }

    /// Copies an operand that could not be merged with `first`, or with any other.
    pub(super) fn make_mergeable(&mut self, operand: usize, first: Option<Held>) -> Result {
        let held = self.given[self.slot(operand)].held;
        if let Some(first) = first.filter(|first| first.ty.memory_space() != held.ty.memory_space())
        {
            let why = "it is merged with a tensor in another memory space";
            self.move_out_because(operand, Some(layouts::plain(first.ty)?), why)
        } else if !layouts::is_strided(held.ty) {
            self.move_out_because(
                operand,
                None,
                "its layout has no strides, so it cannot be merged with others",
            )
        } else if self.bounded_homes(held.place).len() > MOST_HOMES {
            self.move_out_because(operand, None, "it may be in too many buffers to keep track of")
        } else {
            Ok(())
        }
    }

    /// The homes of `place`, of which the local ones are fused if there are too many.
    pub(super) fn bounded_homes(&mut self, place: Place) -> Homes {
        let homes = self.places.homes(place);
        if homes.len() <= MOST_HOMES {
            return homes;
        }
        self.places.fuse(homes);
        self.places.homes(place)
    }

    /// A tensor that is one of `choices`.
    pub(super) fn merge(&mut self, choices: &[Held]) -> Result<Held> {
        let Some((first, rest)) = choices.split_first() else { bail!("chooses among no tensors") };
        let ty = rest.iter().try_fold(first.ty, |ty, other| layouts::join(ty, other.ty))?;
        let is_undefined = choices.iter().all(|it| it.contents == Contents::Undefined);
        let contents = if is_undefined { Contents::Undefined } else { Contents::Any };
        Ok(Held { place: self.places.merge(choices.iter().map(|it| it.place)), ty, contents })
    }

    /// Defines those of `values` that have been handed something.
    pub(super) fn merge_all(&mut self, values: &[Value], point: InsertPoint) -> Result {
        let mut uncertain = SmallVec::<[_; 2]>::new();
        for &value in values {
            let Some(choices) = self.incoming.remove(&value) else { continue };
            let held = self.merge(&choices)?;
            self.define(value, held, point);
            self.plan.retyped.push(value);
            if held.place != self.places.resolve(choices[0].place) {
                uncertain.push((held.place, choices));
            }
        }
        // Tensors that may each be in the other's buffer, as after a swap, can still be apart.
        let mut are_apart = |a: &[Held], b: &[Held]| {
            a.len() == b.len()
                && a.iter().zip(b).all(|(a, b)| !self.places.overlap(a.place, b.place))
        };
        let mut pairs = (0..uncertain.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        if uncertain.len() <= MOST_COMPARED
            && pairs.all(|(a, b)| are_apart(&uncertain[a].1, &uncertain[b].1))
        {
            uncertain.iter().for_each(|&(place, _)| self.places.set_group(place, self.now));
        }
        Ok(())
    }
}
