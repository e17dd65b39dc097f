//! Function boundaries: a call follows its callee's summary, and a function gets its own.

use std::collections::BTreeSet;

use ir_core::bufferize::{Layout, Options};
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use super::coalescer::{Assignment, Coalescer};
use super::memory::Memory;
use super::places::{Bases, FOREVER, Place, Places, Provenance};
use super::program::Role;
use super::{Facts, phis};
use crate::one_shot::layouts;
use crate::one_shot::plan::{Action, Form, Treatment};
use crate::one_shot::summary::{ResultSource, Summary, permissions};

/// Makes the current op get a buffer of type `ty` for an operand.
fn require(core: &mut Coalescer<'_>, operand: usize, ty: Type) -> Result {
    core.binding_mut(operand).plan.form = Form::Cast(ty);
    if layouts::fits(core.assigned(operand).ty, ty) {
        return Ok(());
    }
    let why = "the function's signature asks for another layout or memory space";
    core.copy_because(operand, Some(layouts::allocatable(ty)?), why)
}

/// Handles a call whose first argument is its operand `first`, and adds its tensors to `results`.
pub(super) fn call(
    core: &mut Coalescer<'_>,
    memory: &mut Memory,
    summary: &Summary,
    first: usize,
    results: &mut Vec<(Value, Assignment)>,
) -> Result<Treatment> {
    let (Facts { program, ir, .. }, step) = (core.facts, core.current());
    let operand_for = |argument: usize| program.operand(step, first + argument);
    let arguments =
        summary.arguments.iter().enumerate().filter_map(|(at, it)| operand_for(at).zip(*it));
    arguments.clone().try_for_each(|(operand, argument)| require(core, operand, argument.ty))?;
    core.write_operands()?;
    for (operand, argument) in arguments {
        if argument.escapes {
            core.let_escape(operand)?;
        }
        // A copy has the plain layout, which the signature may not allow.
        require(core, operand, argument.ty)?;
    }

    let (mut planned, mut new_buffers) = (Vec::new(), FxHashMap::default());
    for (&value, result) in step.op.results(ir).iter().zip(&summary.results) {
        let Some(result) = result else { continue };
        let same_as =
            result.same_as.filter(|it| step.op.operands(ir)[first + it].ty(ir) == value.ty(ir));
        planned.push((value, result.ty, same_as.map(|argument| first + argument)));
        if let Some(operand) = same_as.and_then(operand_for) {
            let Assignment { place, ty, .. } = core.assigned(operand);
            results.push((value, core.written_now(place, ty)));
            continue;
        }
        let mut places = Bases::new();
        for &source in &result.sources {
            places.extend(match source {
                ResultSource::Argument(argument) => {
                    operand_for(argument).map(|it| core.assigned(it).place)
                }
                ResultSource::New(id) => {
                    let allocate = || core.places.add_buffer(Provenance::Local, true, core.now);
                    Some(*new_buffers.entry(id).or_insert_with(allocate))
                }
                ResultSource::Constant => Some(Places::CONSTANTS),
                ResultSource::Memory => Some(memory.tensor_anywhere(core)),
                ResultSource::Unknown => {
                    Some(core.places.add_buffer(Provenance::Unknown, false, core.now))
                }
            });
        }
        let place = core.places.among(places);
        results.push((value, core.written_now(place, result.ty)));
    }
    Ok(Treatment::Call(planned))
}

/// The arguments and results of the unit itself.
pub(super) struct Boundary<'a> {
    /// The unit's summary as far as its signature gives it, if that is bufferized.
    signature: Option<&'a Summary>,
    /// Whether the types of the results are the signature's, and not those of what is returned.
    has_fixed_results: bool,
    arguments: Vec<Option<(Value, Place)>>,
    /// For each result, what the returns give for it.
    returned: Vec<Vec<Assignment>>,
}

impl<'a> Boundary<'a> {
    pub fn new(signature: Option<&'a Summary>, options: &Options, is_recursive: bool) -> Self {
        Self {
            signature,
            has_fixed_results: is_recursive || options.boundary_layout != Layout::Inferred,
            arguments: Vec::new(),
            returned: vec![Vec::new(); signature.map_or(0, |it| it.results.len())],
        }
    }

    pub fn define_arguments(&mut self, core: &mut Coalescer<'_>, entry: Block, point: InsertPoint) {
        let Facts { unit, ir, .. } = core.facts;
        let function = unit.op.interface::<dyn FunctionLike>(ir);
        let Some((function, signature)) = function.zip(self.signature) else { return };
        for (index, (&value, argument)) in
            entry.arguments(ir).iter().zip(&signature.arguments).enumerate()
        {
            self.arguments.push(argument.map(|argument| {
                let (_, is_writable) = permissions(&*function, ir, index);
                let place = core.places.add_buffer(Provenance::Argument(index), is_writable, 0);
                core.define(value, core.written_now(place, argument.ty), point);
                core.plan.retyped.push(value);
                (value, place)
            }));
        }
    }

    /// Handles a return.
    pub fn leave(&mut self, core: &mut Coalescer<'_>) -> Result {
        let Facts { program, unit, ir, .. } = core.facts;
        let has_one_exit = unit.op.regions(ir)[0].single_block(ir).is_some();
        for operand in core.current().operands.clone() {
            let index = program.operands[operand].at.index;
            let Some(Some(result)) = self.signature.map(|it| &it.results[index]) else { continue };
            if self.has_fixed_results {
                require(core, operand, result.ty)?;
            } else if !has_one_exit {
                phis::make_mergeable(core, operand, self.returned[index].first().copied())?;
            }
            self.returned[index].push(core.assigned(operand));
        }
        Ok(())
    }

    /// The unit's summary, once the walk has ended.
    pub fn finish(self, core: &mut Coalescer<'_>) -> Result<Option<Summary>> {
        let Some(mut summary) = self.signature.cloned() else { return Ok(None) };
        for (argument, found) in summary.arguments.iter_mut().zip(&self.arguments) {
            let Some((argument, (value, place))) = argument.as_mut().zip(*found) else { continue };
            let buffer = core.places.buffer(place);
            argument.is_read = core.facts.liveness.reads.has_any(value);
            argument.is_written = buffer.last_write.is_some();
            argument.escapes = buffer.lent_until == Some(FOREVER);
        }
        let mut first_result_in = FxHashMap::default();
        for (index, (result, returned)) in
            summary.results.iter_mut().zip(&self.returned).enumerate()
        {
            let Some(result) = result else { continue };
            if let (false, [first, rest @ ..]) = (self.has_fixed_results, &returned[..]) {
                result.ty =
                    rest.iter().try_fold(first.ty, |ty, other| layouts::join(ty, other.ty))?;
            }
            let place = core.places.merge(returned.iter().map(|it| it.place));
            result.sources = BTreeSet::new();
            for base in core.places.bases(place) {
                let (root, buffer) = (core.places.root_id(base), core.places.buffer(base));
                result.sources.insert(match buffer.provenance {
                    Provenance::Argument(argument) => {
                        if self.arguments[argument].is_some_and(|(_, own)| own == place) {
                            result.same_as = Some(argument);
                        }
                        ResultSource::Argument(argument)
                    }
                    Provenance::Constant => ResultSource::Constant,
                    Provenance::Memory => ResultSource::Memory,
                    Provenance::Local if buffer.lent_until != Some(FOREVER) => {
                        ResultSource::New(*first_result_in.entry(root).or_insert(index))
                    }
                    _ => ResultSource::Unknown,
                });
            }
        }
        if self.returned.iter().any(|all| all.len() > 1) {
            cast_returns(core, &summary);
        }
        Ok(Some(summary))
    }
}

/// Casts what several returns give for one result to its one type.
fn cast_returns(core: &mut Coalescer<'_>, summary: &Summary) {
    for action in &mut core.plan.actions {
        if let Action::Op { op, operands, .. } = action
            && core.facts.program.step(*op).is_some_and(|step| matches!(step.role, Role::Return))
        {
            for operand in operands {
                if let Some(result) = &summary.results[operand.index] {
                    operand.form = Form::Cast(result.ty);
                }
            }
        }
    }
}
