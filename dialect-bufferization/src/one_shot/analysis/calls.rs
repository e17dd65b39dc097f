//! Function boundaries: a call follows its callee's summary, and a function gets its own.

use std::collections::BTreeSet;

use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use super::places::{FOREVER, Homes, Provenance};
use super::program::Step;
use super::{Analysis, Contents, Held};
use crate::one_shot::layouts;
use crate::one_shot::plan::{Action, Form, Treatment};
use crate::one_shot::summary::{ResultSource, Summary, permissions};

impl Analysis<'_> {
    pub(super) fn define_arguments(&mut self, entry: Block, point: InsertPoint) {
        let function = self.unit.op.interface::<dyn FunctionLike>(self.ir);
        let Some((function, signature)) = function.zip(self.signature) else { return };
        for (index, (&value, argument)) in
            entry.arguments(self.ir).iter().zip(&signature.arguments).enumerate()
        {
            let place = argument.map(|argument| {
                let (_, is_writable) = permissions(&*function, self.ir, index);
                let place = self.places.add_buffer(Provenance::Argument(index), is_writable, 0);
                self.define(value, Held { place, ty: argument.ty, contents: Contents::Any }, point);
                self.plan.retyped.push(value);
                (value, place)
            });
            self.arguments.push(place);
        }
        self.returned.resize(signature.results.len(), Vec::new());
    }

    /// Makes the current op get a buffer of type `ty` for an operand.
    fn require(&mut self, operand: usize, ty: Type) -> Result {
        let slot = self.slot(operand);
        self.given[slot].supply.form = Form::Cast(ty);
        if layouts::fits(self.given[slot].held.ty, ty) {
            return Ok(());
        }
        let why = "the function's signature asks for another layout or memory space";
        self.move_out_because(operand, Some(layouts::allocatable(ty)?), why)
    }

    pub(super) fn call(
        &mut self,
        step: &Step<'_>,
        summary: &Summary,
        first: usize,
    ) -> Result<Treatment> {
        let (program, ir) = (self.program, self.ir);
        let operand_for = |argument: usize| program.operand(step, first + argument);
        let arguments = summary.arguments.iter().enumerate();
        let arguments: Vec<_> =
            arguments.filter_map(|(index, it)| operand_for(index).zip(*it)).collect();
        arguments.iter().try_for_each(|&(operand, argument)| self.require(operand, argument.ty))?;
        self.write_operands(step)?;
        for &(operand, argument) in &arguments {
            // The copy for a write has the plain layout, which the signature may not allow.
            self.require(operand, argument.ty)?;
            if argument.escapes {
                self.freeze(self.given[self.slot(operand)].held.place, FOREVER);
            }
        }

        let (mut results, mut new) = (Vec::new(), FxHashMap::default());
        for (&value, result) in step.op.results(ir).iter().zip(&summary.results) {
            let Some(result) = result else { continue };
            let same_type =
                |&argument: &usize| step.op.operands(ir)[first + argument].ty(ir) == value.ty(ir);
            let same_as = result.same_as.filter(same_type);
            let held = match same_as.and_then(operand_for) {
                Some(operand) => {
                    Held { contents: Contents::Any, ..self.given[self.slot(operand)].held }
                }
                None => {
                    let mut place_of = |source: &ResultSource| match *source {
                        ResultSource::Argument(argument) => {
                            Some(self.given[self.slot(operand_for(argument)?)].held.place)
                        }
                        ResultSource::New(id) => Some(*new.entry(id).or_insert_with(|| {
                            self.places.add_buffer(Provenance::Local, true, self.now)
                        })),
                        ResultSource::Constant => Some(self.constants),
                        ResultSource::Unknown => {
                            Some(self.places.add_buffer(Provenance::Unknown, false, self.now))
                        }
                    };
                    let mut places: Homes =
                        result.sources.iter().filter_map(&mut place_of).collect();
                    if result.sources.contains(&ResultSource::Unknown) {
                        let buffers =
                            step.op.operands(ir).iter().filter(|it| it.ty(ir).is_memref());
                        places.extend(
                            buffers.map(|&buffer| self.tensor_in_memory(buffer, false, false)),
                        );
                    }
                    Held {
                        place: self.places.among(places),
                        ty: result.ty,
                        contents: Contents::Any,
                    }
                }
            };
            self.pending.push((value, held));
            results.push((value, result.ty, same_as.map(|argument| first + argument)));
        }
        Ok(Treatment::Call(results))
    }

    /// Handles a return.
    pub(super) fn leave(&mut self) -> Result {
        let (program, signature) = (self.program, self.signature);
        let has_one_exit = self.unit.op.regions(self.ir)[0].single_block(self.ir).is_some();
        for operand in program.steps[self.step].operands.clone() {
            let index = program.operands[operand].at.index;
            let Some(Some(result)) = signature.map(|it| &it.results[index]) else { continue };
            if self.has_fixed_results {
                self.require(operand, result.ty)?;
            } else if !has_one_exit {
                self.make_mergeable(operand, self.returned[index].first().copied())?;
            }
            let held = self.given[self.slot(operand)].held;
            self.returned[index].push(held);
        }
        Ok(())
    }

    fn result_type(&self, index: usize, declared: Type) -> Result<Type> {
        match self.returned[index].split_first().filter(|_| !self.has_fixed_results) {
            Some((first, rest)) => {
                rest.iter().try_fold(first.ty, |ty, other| layouts::join(ty, other.ty))
            }
            None => Ok(declared),
        }
    }

    /// Casts what several returns give for one result to one type.
    pub(super) fn fix_result_types(&mut self) -> Result {
        let Some(signature) =
            self.signature.filter(|_| self.returned.iter().any(|all| all.len() > 1))
        else {
            return Ok(());
        };
        let result_type = |(index, result): (usize, &Option<crate::ResultSummary>)| {
            result.as_ref().map(|result| self.result_type(index, result.ty)).transpose()
        };
        let types =
            signature.results.iter().enumerate().map(result_type).collect::<Result<Vec<_>>>()?;
        for action in &mut self.plan.actions {
            if let Action::Op { op, operands, .. } = action
                && let Some(step) = self.program.step_of[*op]
                && matches!(self.program.steps[step as usize].role, super::Role::Return)
            {
                operands
                    .iter_mut()
                    .for_each(|it| it.form = types[it.index].map_or(it.form, Form::Cast));
            }
        }
        Ok(())
    }

    pub(super) fn summarize(&mut self) -> Option<Summary> {
        let mut summary = self.signature?.clone();
        for (argument, found) in summary.arguments.iter_mut().zip(&self.arguments) {
            let Some((argument, (value, place))) = argument.as_mut().zip(*found) else { continue };
            let buffer = self.places.buffer(place);
            argument.is_read = self.demand.is_needed(value);
            argument.is_written = buffer.last_write.is_some();
            argument.escapes = buffer.frozen_until == Some(FOREVER);
        }
        let mut first_in = FxHashMap::default();
        for (index, result) in summary.results.iter_mut().enumerate() {
            let Some(result) = result else { continue };
            result.ty = self.result_type(index, result.ty).unwrap_or(result.ty);
            let place = self.places.merge(self.returned[index].iter().map(|held| held.place));
            result.sources = BTreeSet::new();
            for home in self.places.homes(place) {
                let (root, buffer) = (self.places.root_id(home), self.places.buffer(home));
                let source = match buffer.provenance {
                    Provenance::Argument(argument) => ResultSource::Argument(argument),
                    Provenance::Constant => ResultSource::Constant,
                    Provenance::Local if buffer.frozen_until != Some(FOREVER) => {
                        ResultSource::New(*first_in.entry(root).or_insert(index))
                    }
                    _ => ResultSource::Unknown,
                };
                if let ResultSource::Argument(argument) = source
                    && self.arguments[argument].is_some_and(|(_, own)| own == place)
                {
                    result.same_as = Some(argument);
                }
                result.sources.insert(source);
            }
        }
        Some(summary)
    }
}
