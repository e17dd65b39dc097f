//! Where control flow joins. A *phi* is an argument of a block, or a result of an op with regions.
//!
//! A phi takes no buffer of its own: it is in whichever buffer its incoming tensor is in, so its place
//! is the union of theirs.

use ir_core::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Facts;
use super::coalescer::{Assignment, Coalescer, Contents};
use super::places::MOST_BASES;
use crate::one_shot::layouts;

/// How many phis of one block are compared with each other.
const MOST_COMPARED: usize = 16;

pub(super) type Choices = SmallVec<[Assignment; 2]>;

/// What has flowed into each phi that is not defined yet.
#[derive(Default)]
pub(super) struct Phis(FxHashMap<Value, Choices>);

impl Phis {
    pub fn add_choice(&mut self, phi: Value, assignment: Assignment) {
        self.0.entry(phi).or_default().push(assignment);
    }

    pub fn take_choices(&mut self, phi: Value) -> Option<Choices> {
        self.0.remove(&phi)
    }

    /// What any further tensor that flows into `phi` must be mergeable with.
    pub fn first_choice(&self, core: &Coalescer<'_>, phi: Value) -> Option<Assignment> {
        core.assignment(phi).or_else(|| self.0.get(&phi)?.first().copied())
    }

    /// Hands the outputs of a parallel loop to the arguments through which its iterations share them.
    pub fn share_outputs(&mut self, core: &mut Coalescer<'_>, model: &dyn Bufferizable) {
        let (Facts { program, ir, .. }, step) = (core.facts, core.current());
        if step.end == step.start + 1 {
            return;
        }
        for operand in step.operands.clone() {
            if let Some(shared) = model.shared_argument(ir, program.operands[operand].at.index) {
                self.add_choice(
                    shared,
                    Assignment { contents: Contents::Any, ..core.assigned(operand) },
                );
                core.hold(operand, step.end);
            }
        }
    }

    /// Defines those of `values` that something has flowed into.
    pub fn define(
        &mut self,
        core: &mut Coalescer<'_>,
        values: &[Value],
        point: InsertPoint,
    ) -> Result {
        let mut uncertain = SmallVec::<[_; 2]>::new();
        for &phi in values {
            let Some(choices) = self.take_choices(phi) else { continue };
            let merged = merge(core, &choices)?;
            core.define(phi, merged, point);
            core.plan.retyped.push(phi);
            if merged.place != core.places.resolve(choices[0].place) {
                uncertain.push((merged.place, choices));
            }
        }
        // After a swap each of two phis may be in the other's buffer. They are still apart if they are
        // so on each edge.
        let mut are_apart = |a: &[Assignment], b: &[Assignment]| {
            a.len() == b.len()
                && a.iter().zip(b).all(|(a, b)| !core.places.overlap(a.place, b.place))
        };
        let mut pairs = (0..uncertain.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        if uncertain.len() <= MOST_COMPARED
            && pairs.all(|(a, b)| are_apart(&uncertain[a].1, &uncertain[b].1))
        {
            uncertain.iter().for_each(|&(place, _)| core.places.set_group(place, core.now));
        }
        Ok(())
    }
}

/// Copies an operand that could not be merged with `first`, or with any other.
pub(super) fn make_mergeable(
    core: &mut Coalescer<'_>,
    operand: usize,
    first: Option<Assignment>,
) -> Result {
    let Assignment { place, ty, .. } = core.assigned(operand);
    if let Some(first) = first.filter(|first| first.ty.memory_space() != ty.memory_space()) {
        let why = "it is merged with a tensor in another memory space";
        core.copy_because(operand, Some(layouts::plain(first.ty)?), why)
    } else if !layouts::is_strided(ty) {
        core.copy_because(
            operand,
            None,
            "its layout has no strides, so it cannot be merged with others",
        )
    } else if core.places.bounded_bases(place).len() > MOST_BASES {
        core.copy_because(operand, None, "it may be in too many buffers to keep track of")
    } else {
        Ok(())
    }
}

/// A tensor that is one of `choices`.
pub(super) fn merge(core: &mut Coalescer<'_>, choices: &[Assignment]) -> Result<Assignment> {
    let Some((first, rest)) = choices.split_first() else { bail!("chooses among no tensors") };
    let is_undefined = choices.iter().all(|it| it.contents == Contents::Undefined);
    Ok(Assignment {
        place: core.places.merge(choices.iter().map(|it| it.place)),
        ty: rest.iter().try_fold(first.ty, |ty, other| layouts::join(ty, other.ty))?,
        contents: if is_undefined { Contents::Undefined } else { Contents::Any },
        version: rest.iter().fold(first.version, |version, other| version.min(other.version)),
    })
}
