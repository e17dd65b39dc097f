//! Asks each op what it does, and builds the [`Program`].

use ir_core::bufferize::{Access, Origin};
use ir_core::prelude::*;
use ir_core::stack;
use rustc_hash::FxHashMap;

use super::Setting;
use super::program::{Cycle, Edge, Event, Operand, Position, Program, Role, Span, Step};
use crate::alias::{changed_by, is_parallel, is_token};
use crate::one_shot::indices::is_whole;
use crate::one_shot::scope::{Unit, has_tensors};
use crate::one_shot::summary::ResultSource;

pub(super) fn linearize<'a>(unit: &Unit, ir: &Ir, setting: &'a Setting<'a>) -> Result<Program<'a>> {
    let mut linearizer = Linearizer {
        unit,
        ir,
        setting,
        program: Program::default(),
        converted: FxHashMap::default(),
        tensor_steps: 0,
        has_opaque_branch: false,
    };
    unit.op.regions(ir).iter().try_for_each(|&region| linearizer.region(region, None, None))?;
    let Linearizer { mut program, has_opaque_branch, .. } = linearizer;
    program.cycles.iter_mut().for_each(|cycle| cycle.is_parallel |= has_opaque_branch);
    program.nest_cycles();
    Ok(program)
}

struct Linearizer<'a, 'b> {
    unit: &'b Unit,
    ir: &'b Ir,
    setting: &'a Setting<'a>,
    program: Program<'a>,
    /// Whether the arguments of a block that is branched to become buffers.
    converted: FxHashMap<Block, bool>,
    tensor_steps: usize,
    has_opaque_branch: bool,
}

impl<'a> Linearizer<'a, '_> {
    fn now(&self) -> Position {
        self.program.events.len() as Position
    }

    fn region(
        &mut self,
        region: Region,
        owner: Option<usize>,
        parent: Option<&dyn RegionBranch>,
    ) -> Result {
        let ir = self.ir;
        let single = region.single_block(ir);
        let ordered = if single.is_some() { Vec::new() } else { region.reverse_post_order(ir) };
        let blocks = || single.iter().chain(&ordered).copied();
        for block in blocks() {
            let start = self.now();
            self.program.spans[block] = Some(Span { start, end: start, region_end: start, owner });
            self.program.events.push(Event::Block(block));
            self.define(block.arguments(ir), start);
            for op in block.ops(ir).filter(|&op| owner.is_some() || !self.unit.leaves_out(op, ir)) {
                self.op(op, block, parent)?;
            }
            let end = self.now() - 1;
            self.program.spans[block].iter_mut().for_each(|span| span.end = end);
        }
        let end = self.now().saturating_sub(1);
        blocks().for_each(|block| {
            self.program.spans[block].iter_mut().for_each(|span| span.region_end = end)
        });
        Ok(())
    }

    fn define(&mut self, values: &[Value], position: Position) {
        let is_followed = |ty: Type| ty.is_tensor() || self.unit.has_tokens && is_token(ty);
        for &value in values.iter().filter(|value| is_followed(value.ty(self.ir))) {
            self.program.defined_at[value] = position;
        }
    }

    fn op(&mut self, op: Op, block: Block, parent: Option<&dyn RegionBranch>) -> Result {
        let ir = self.ir;
        let (has_tensors, regions) = (has_tensors(op, ir), op.regions(ir));
        let is_last = op.next(ir).is_none();
        let leaves = parent.filter(|_| is_last && op.successors(ir).is_empty());
        let matters = has_tensors || self.touches_memory(op);
        if !matters && regions.is_empty() && leaves.is_none() && op.successors(ir).is_empty() {
            return Ok(());
        }
        let branch = if regions.is_empty() { None } else { self.unit.models.region_branch(op, ir) };
        let is_control = branch.is_some() || leaves.is_some() || !op.successors(ir).is_empty();
        let role = match (is_control, has_tensors) {
            (true, _) => Role::Control,
            (false, true) => self.role(op)?,
            (false, false) => Role::Opaque,
        };
        let (index, start) = (self.program.steps.len(), self.now());
        let mut step = self.step(op, role, block);
        let (cycles, tensor_steps) = (self.program.cycles.len(), self.tensor_steps);
        self.add_edges(&mut step, branch.as_deref().or(leaves));
        self.check_known(&step)?;
        self.program.steps.push(step);
        self.program.events.push(Event::Start(index));

        for &region in regions {
            stack::grow(|| self.region(region, Some(index), branch.as_deref()))?;
        }
        if self.tensor_steps == tensor_steps && !regions.is_empty() && !is_control {
            self.program.events.truncate(start as usize + 1);
            self.program.steps.truncate(index + 1);
            self.program.cycles.truncate(cycles);
        } else if branch.is_none() && self.now() > start + 1 {
            let is_parallel = self.setting.options.check_parallel_regions || !is_parallel(op, ir);
            self.program.cycles.push(Cycle { start: start + 1, end: self.now() - 1, is_parallel });
        }
        if matters {
            self.tensor_steps += 1;
            self.program.step_of[op] = Some(index as u32);
        }
        let end = self.now();
        self.program.steps[index].end = end;
        self.program.events.push(Event::End(index));
        self.define(op.results(ir), end);
        Ok(())
    }

    /// Whether `op` may change a memref that a tensor is in, or has a token that may stand for a tensor.
    fn touches_memory(&self, op: Op) -> bool {
        let ir = self.ir;
        let changes =
            |(buffers, is_hidden): (smallvec::SmallVec<_>, bool)| is_hidden || !buffers.is_empty();
        self.program.uses_memory && changes(changed_by(op, ir))
            || self.unit.has_tokens && op.operand_types(ir).chain(op.result_types(ir)).any(is_token)
    }

    fn role(&self, op: Op) -> Result<Role<'a>> {
        let (ir, setting) = (self.ir, self.setting);
        if let Some(call) = op.interface::<dyn CallLike>(ir)
            && let Some(summary) = call.resolve(ir).and_then(|callee| setting.summary(callee))
        {
            return Ok(Role::Call(summary, call.argument_range(ir).start));
        }
        if op.has_trait::<Terminator>(ir) && op.parent_op(ir) == Some(self.unit.op) {
            let results = setting.summary(self.unit.op).map(|summary| summary.results.len());
            return Ok(if results == Some(op.operands(ir).len()) {
                Role::Return
            } else {
                Role::Opaque
            });
        }
        Ok(self.unit.models.model(op, ir)?.map_or(Role::Opaque, Role::Model))
    }

    fn step(&mut self, op: Op, role: Role<'a>, block: Block) -> Step<'a> {
        let (ir, first) = (self.ir, self.program.operands.len());
        let model = if let Role::Model(model) = &role { Some(&**model) } else { None };
        let mut insertion = model.and_then(|model| model.insertion(ir)).map(Box::new);
        if let Some(insertion) = &mut insertion {
            insertion
                .slice
                .take_if(|slice| is_whole(slice, op.operands(ir)[insertion.dest].ty(ir), ir));
        }
        for (index, &value) in
            op.operands(ir).iter().enumerate().filter(|it| it.1.ty(ir).is_tensor())
        {
            let access = match (&role, &insertion) {
                (_, Some(it)) if it.dest == index && it.slice.is_some() => Access::WRITE,
                (_, Some(it)) if it.dest == index => Access::OVERWRITE,
                (Role::Model(model), _) => model.access(ir, index),
                (Role::Call(summary, first), _) => {
                    let argument =
                        index.checked_sub(*first).and_then(|at| *summary.arguments.get(at)?);
                    let when = |is_so: bool, access| if is_so { access } else { Access::NONE };
                    argument.map_or(Access::READ, |it| {
                        when(it.is_read, Access::READ).and(when(it.is_written, Access::OVERWRITE))
                    })
                }
                _ => Access::READ,
            };
            self.program.operands.push(Operand {
                at: Use { op, index },
                value,
                step: self.program.steps.len(),
                access,
                is_opaque: matches!(role, Role::Opaque | Role::Control),
                updated: None,
            });
        }
        let tensors = op.results(ir).iter().enumerate().filter(|it| it.1.ty(ir).is_tensor());
        let results = model
            .iter()
            .flat_map(|model| tensors.clone().map(|(at, &it)| (it, model.origin(ir, at))));
        let step = Step {
            op,
            block,
            start: self.now(),
            end: self.now(),
            operands: first..self.program.operands.len(),
            results: results.collect(),
            insertion,
            edges: Vec::new(),
            chains_regions: false,
            role,
        };
        self.note_memory(&step);
        for (result, origin) in &step.results {
            if let Origin::InPlace(dest) = *origin
                && let Some(dest) = self.program.operand(&step, dest)
            {
                self.program.operands[dest].updated = Some(*result);
            }
        }
        step
    }

    fn note_memory(&mut self, step: &Step<'_>) {
        let (program, operands) = (&mut self.program, step.op.operands(self.ir));
        program.uses_memory |= match &step.role {
            Role::Call(summary, _) => summary
                .results
                .iter()
                .flatten()
                .any(|it| it.sources.contains(&ResultSource::Memory)),
            _ => {
                step.results.iter().any(|it| matches!(it.1, Origin::Buffer { .. }))
                    || step.insertion.iter().any(|it| operands[it.dest].ty(self.ir).is_memref())
            }
        };
        program.has_forced_writes |= program.uses_memory
            || step.insertion.iter().any(|it| it.is_pinned || step.results.is_empty());
        program.has_frees |=
            program.operands[step.operands.clone()].iter().any(|it| it.access.has(Access::FREE));
    }

    /// `branch` is the model of the op itself, or of the op that it is an exit of.
    fn add_edges(&mut self, step: &mut Step<'_>, branch: Option<&dyn RegionBranch>) {
        let (ir, op) = (self.ir, step.op);
        for edge in branch.iter().flat_map(|branch| branch.edges(ir, op)) {
            let owner = branch.map_or(op, |branch| branch.op());
            let target = edge.target.and_then(|region| region.entry(ir));
            if target.is_some()
                && owner != op
                && let Some(owner) = self.program.spans[step.block].and_then(|span| span.owner)
            {
                self.program.steps[owner].chains_regions = true;
            }
            self.add_edge(step, target, edge.first_operand, edge.inputs(ir, owner));
        }
        for (index, &target) in op.successors(ir).iter().enumerate() {
            let first = op
                .successor_operands(ir, index)
                .filter(|_| self.converts(target))
                .map(|it| it.start);
            let inputs = if first.is_some() { target.arguments(ir) } else { &[] };
            self.has_opaque_branch |=
                first.is_none() && target.argument_types(ir).any(Type::is_tensor);
            self.add_edge(step, Some(target), first.unwrap_or_default(), inputs);
        }
    }

    /// Whether every branch to `block` says what it hands over, and may be bufferized.
    fn converts(&mut self, block: Block) -> bool {
        let (ir, unit) = (self.ir, self.unit);
        let declares = |op: Op| unit.models.allows(op) && op.successor_operands(ir, 0).is_some();
        *self.converted.entry(block).or_insert_with(|| block.branches(ir).all(declares))
    }

    fn add_edge(
        &mut self,
        step: &mut Step<'_>,
        target: Option<Block>,
        first_operand: usize,
        inputs: &[Value],
    ) {
        let back_to = target.and_then(|block| self.program.spans[block]);
        if let Some(span) = back_to {
            self.program.cycles.push(Cycle {
                start: span.start,
                end: step.start,
                is_parallel: false,
            });
        }
        let operands = (first_operand..).map(|index| self.program.operand(step, index));
        let transfers: Vec<_> =
            inputs.iter().zip(operands).filter_map(|(&input, at)| Some((at?, input))).collect();
        for &(at, _) in &transfers {
            let operand = &mut self.program.operands[at];
            (operand.is_opaque, operand.access) = (false, Access::NONE);
        }
        step.edges.push(Edge { target, is_back: back_to.is_some(), transfers });
    }

    /// An op that stays on tensors though nothing says that it may is an error.
    fn check_known(&self, step: &Step<'_>) -> Result {
        let (ir, op, options) = (self.ir, step.op, self.setting.options);
        let stays = self.program.operands[step.operands.clone()].iter().any(|it| it.is_opaque)
            || matches!(step.role, Role::Opaque) && op.result_types(ir).any(Type::is_tensor);
        if !stays || options.allow_unknown_ops || !self.unit.models.allows(op) {
            return Ok(());
        }
        let follows_other = op.has_trait::<Terminator>(ir) && op.regions(ir).is_empty()
            || op.implements::<dyn CallLike>(ir)
                && !(options.function_boundaries && options.filter.is_empty());
        let how = match op.def(ir).is_registered() {
            _ if follows_other => return Ok(()),
            true => {
                "let its tensor fields hold memrefs too, and annotate them with `read`, `write`, \
                 `overwrite` and `in_place_of`; or write `#[model] impl Bufferizable` for it"
            }
            false => "declare it with `#[op]`, and annotate its fields",
        };
        let message = format!(
            "has no bufferization model: {how}. With `allow-unknown-ops` it stays on tensors"
        );
        Err(op.error(ir, message))
    }
}
