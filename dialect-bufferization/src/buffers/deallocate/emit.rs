//! Carries out a [`Plan`]: adds the flags, the frees, and the copies of what a function returns but
//! does not own.

use dialect_arith::{AndI, Constant, OrI, XOrI};
use ir_core::bufferize::Options;
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Base, Graph, Kind};
use super::merges::{Receiver, Sender};
use super::ownership::{EdgePlan, Owns, Plan, Point};
use super::runtime::{duplicate, free, is_same_allocation};
use crate::CopyReason;

/// A condition that may be known.
#[derive(Clone, Copy)]
enum Flag {
    Known(bool),
    Value(Value),
}

struct Emitter<'a> {
    graph: &'a Graph,
    plan: &'a Plan,
    options: &'a Options,
    entry: Block,
    flags: FxHashMap<Base, Value>,
    constants: [Option<Value>; 2],
    /// An op cannot gain results, so a wider one stands before it. The old one stays until the end,
    /// because the plan names its results.
    wider: FxHashMap<Op, Op>,
}

pub(super) fn apply(
    plan: &Plan,
    body: Region,
    ir: &mut Ir,
    graph: &Graph,
    options: &Options,
) -> Result {
    let Some(entry) = body.entry(ir) else { return Ok(()) };
    let (flags, wider) = Default::default();
    let mut emitter = Emitter { graph, plan, options, entry, flags, constants: [None; 2], wider };
    (0..graph.merges.len()).for_each(|merge| emitter.add_flags(merge, ir));
    let mut places = FxHashMap::default();
    for base in 0..graph.nodes.len() {
        places.extend(emitter.tell_from_rivals(base, ir));
    }
    for &(place, owner) in plan.frees.iter().rev() {
        let mut rw = match place {
            Point::After(op) => Rewriter::after(ir, places.get(&op).copied().unwrap_or(op)),
            Point::Start(block) => {
                let (point, location) =
                    (InsertPoint::start(ir, block), graph.value(owner).location(ir));
                Rewriter::new(ir, point, location)
            }
        };
        emitter.free_if(&mut rw, emitter.flag(owner), owner)?;
    }
    plan.edges.iter().try_for_each(|edge| emitter.follow_edge(edge, ir))?;
    emitter.finish(ir);
    Ok(())
}

impl Emitter<'_> {
    fn flagged_slots(&self, merge: usize) -> Vec<usize> {
        let slots = self.plan.slots[merge].iter().enumerate();
        slots.filter(|(_, slot)| slot.owns == Some(Owns::Sometimes)).map(|it| it.0).collect()
    }

    fn add_flags(&mut self, merge: usize, ir: &mut Ir) {
        let slots = self.flagged_slots(merge);
        for (receiver, nodes) in
            self.graph.merges[merge].receivers.iter().filter(|_| !slots.is_empty())
        {
            let flags = match *receiver {
                Receiver::Arguments(block) => {
                    let location = |&slot: &usize| self.graph.value(nodes[slot]).location(ir);
                    let locations: Vec<Location> = slots.iter().map(location).collect();
                    locations.into_iter().map(|it| block.add_argument(ir, Type::i1(), it)).collect()
                }
                Receiver::Results(op) => self.widen(op, slots.len(), ir),
            };
            self.flags.extend(slots.iter().map(|&slot| nodes[slot]).zip(flags));
        }
    }

    fn widen(&mut self, op: Op, count: usize, ir: &mut Ir) -> Vec<Value> {
        let types = op.result_types(ir).chain(std::iter::repeat_n(Type::i1(), count));
        let types = types.collect();
        let wider = Rewriter::before(ir, op).recreate(op, types);
        self.wider.insert(op, wider);
        wider.results(ir)[op.results(ir).len()..].to_vec()
    }

    /// A call's result owns its memory unless an earlier result does. Returns the call, and the last
    /// op that was put after it.
    fn tell_from_rivals(&mut self, base: Base, ir: &mut Ir) -> Option<(Op, Op)> {
        let Kind::Allocation { rivals } = &self.graph.nodes[base].kind else { return None };
        let call = self.graph.value(base).defining_op(ir)?;
        let earlier =
            rivals.last().map(|last| self.flags.get(last).and_then(|it| it.defining_op(ir)))?;
        let rw = &mut Rewriter::after(ir, earlier.unwrap_or(call));
        let mut is_first = Flag::Known(true);
        for &rival in rivals {
            let is_same = is_same_allocation(rw, self.graph.value(rival), self.graph.value(base));
            let is_other = self.not(rw, is_same);
            is_first = and(rw, is_first, is_other);
        }
        let flag = self.value(rw, is_first);
        self.flags.insert(base, flag);
        Some((call, flag.defining_op(ir)?))
    }

    fn flag(&self, owner: Base) -> Flag {
        match self.plan.owns[owner] {
            Owns::Sometimes => Flag::Value(self.flags[&owner]),
            owns => Flag::Known(owns == Owns::Always),
        }
    }

    fn value(&mut self, rw: &mut Rewriter<'_>, flag: Flag) -> Value {
        match flag {
            Flag::Value(value) => value,
            Flag::Known(known) => *self.constants[usize::from(known)].get_or_insert_with(|| {
                let start = InsertPoint::start(rw, self.entry);
                rw.at(start).value(Constant::bool(known))
            }),
        }
    }

    fn not(&mut self, rw: &mut Rewriter<'_>, value: Value) -> Flag {
        let one = self.value(rw, Flag::Known(true));
        Flag::Value(rw.value(XOrI::build(value, one)))
    }

    fn free_if(&self, rw: &mut Rewriter<'_>, flag: Flag, owner: Base) -> Result {
        let buffer = self.graph.value(owner);
        match flag {
            Flag::Known(false) => Ok(()),
            Flag::Known(true) => free(rw, buffer, self.options),
            Flag::Value(condition) => {
                let branch = dialect_scf::If::create_then(rw, condition, |_| ());
                let end = InsertPoint::before_terminator(rw, branch.then_block(rw));
                free(&mut rw.at(end), buffer, self.options)
            }
        }
    }

    fn follow_edge(&mut self, edge: &EdgePlan, ir: &mut Ir) -> Result {
        let (op, values) = (edge.sender.op(), edge.sender.values(ir).to_vec());
        let rw = &mut Rewriter::before(ir, self.wider.get(&op).copied().unwrap_or(op));
        let mut flags: Vec<Flag> =
            edge.slots.iter().map(|it| Flag::Known(it.1 == Owns::Always)).collect();
        let mut frees: Vec<(Base, Flag)> =
            edge.frees.iter().map(|&it| (it, self.flag(it))).collect();
        for transfer in &edge.transfers {
            let mut rest = self.flag(transfer.owner);
            for &slot in &transfer.slots {
                let (position, owns) = edge.slots[slot];
                let owner = self.graph.value(transfer.owner);
                let is_same =
                    (!transfer.is_certain).then(|| is_same_allocation(rw, owner, values[position]));
                if owns == Owns::Sometimes {
                    let given = and(rw, rest, is_same.map_or(Flag::Known(true), Flag::Value));
                    flags[slot] = or(rw, flags[slot], given);
                }
                let is_other = is_same.map_or(Flag::Known(false), |it| self.not(rw, it));
                rest = and(rw, rest, is_other);
            }
            frees.extend((!transfer.is_certain).then_some((transfer.owner, rest)));
        }

        if let Some(merge) = edge.merge {
            let flags = self
                .flagged_slots(merge)
                .into_iter()
                .map(|slot| self.value(rw, flags[slot]))
                .collect();
            self.send(edge.sender, flags, rw);
        } else if edge.is_return {
            for (&(position, _), &flag) in edge.slots.iter().zip(&flags) {
                let owned = self.owned(rw, values[position], flag)?;
                op.set_operand(rw, position, owned);
            }
        }
        if let (Sender::Branch(_, index), false) = (edge.sender, frees.is_empty()) {
            let point = point_on_edge(rw, op, index)?;
            rw.set_point(point);
        }
        frees.into_iter().try_for_each(|(owner, flag)| self.free_if(rw, flag, owner))
    }

    /// `buffer` if `flag` is set, and else a copy of it.
    fn owned(&self, rw: &mut Rewriter<'_>, buffer: Value, flag: Flag) -> Result<Value> {
        let copy = |rw: &mut Rewriter<'_>| {
            let reason =
                "the caller frees what is returned, and the function may not own this buffer";
            let location = CopyReason::new(reason, rw.location()).into_location();
            let (point, ty) = (rw.point(), buffer.ty(rw));
            duplicate(&mut Rewriter::new(rw, point, location), buffer, ty, self.options)
        };
        match flag {
            Flag::Known(true) => Ok(buffer),
            Flag::Known(false) => copy(rw),
            Flag::Value(condition) => {
                let (types, mut copied) = ([buffer.ty(rw)], Ok(buffer));
                let otherwise = |rw: &mut Rewriter<'_>| {
                    copied = copy(rw);
                    vec![*copied.as_ref().unwrap_or(&buffer)]
                };
                let branch =
                    dialect_scf::If::create(rw, condition, &types, |_| vec![buffer], otherwise);
                copied.map(|_| branch.op().results(rw)[0])
            }
        }
    }

    /// Adds `flags` to what `sender` hands over.
    fn send(&self, sender: Sender, flags: Vec<Value>, ir: &mut Ir) {
        match sender {
            _ if flags.is_empty() => {}
            Sender::Branch(op, index) => {
                let values = [sender.values(ir), &flags].concat();
                op.set_successor_operands(ir, index, &values);
            }
            Sender::Border(op, _) => self.wider.get(&op).unwrap_or(&op).append_operands(ir, &flags),
        }
    }

    /// Gives flags to the edges that are never taken, and drops the ops that were widened.
    fn finish(mut self, ir: &mut Ir) {
        let taken: FxHashSet<Op> = self.plan.edges.iter().map(|it| it.sender.op()).collect();
        for (index, merge) in self.graph.merges.iter().enumerate() {
            let count = self.flagged_slots(index).len();
            let mut senders = if count > 0 { merge.senders.clone() } else { continue };
            if let [(Receiver::Arguments(block), _)] = merge.receivers[..] {
                let mut branches: Vec<Op> =
                    block.branches(ir).filter(|it| !taken.contains(it)).collect();
                branches.sort_unstable();
                branches.dedup();
                for op in branches {
                    let edges = op.successors(ir).iter().enumerate().filter(|it| *it.1 == block);
                    let edges = edges.filter(|it| {
                        op.successor_operands(ir, it.0)
                            .is_some_and(|all| all.len() < block.arguments(ir).len())
                    });
                    senders.extend(edges.map(|it| Sender::Branch(op, it.0)));
                }
            }
            for sender in senders.into_iter().filter(|it| !taken.contains(&it.op())) {
                let unset = self.value(&mut Rewriter::before(ir, sender.op()), Flag::Known(false));
                self.send(sender, vec![unset; count], ir);
            }
        }
        let mut widened: Vec<(Op, Op)> = self.wider.into_iter().collect();
        widened.sort_unstable();
        for (old, wider) in widened {
            let results = wider.results(ir)[..old.results(ir).len()].to_vec();
            Rewriter::before(ir, old).replace(old, results);
        }
    }
}

fn and(rw: &mut Rewriter<'_>, a: Flag, b: Flag) -> Flag {
    match (a, b) {
        (Flag::Known(true), other) | (other, Flag::Known(true)) => other,
        (Flag::Value(a), Flag::Value(b)) => Flag::Value(rw.value(AndI::build(a, b))),
        _ => Flag::Known(false),
    }
}

fn or(rw: &mut Rewriter<'_>, a: Flag, b: Flag) -> Flag {
    match (a, b) {
        (Flag::Known(false), other) | (other, Flag::Known(false)) => other,
        (Flag::Value(a), Flag::Value(b)) => Flag::Value(rw.value(OrI::build(a, b))),
        _ => Flag::Known(true),
    }
}

/// A place that is reached just when `branch` goes to its successor at `index`.
fn point_on_edge(rw: &mut Rewriter<'_>, branch: Op, index: usize) -> Result<InsertPoint> {
    let (target, sender) = (branch.successors(rw)[index], Sender::Branch(branch, index));
    if branch.successors(rw).len() == 1 && sender.values(rw).len() == branch.operands(rw).len() {
        return Ok(InsertPoint::Before(branch));
    }
    if target.branches(rw).len() == 1 {
        return Ok(InsertPoint::start(rw, target));
    }
    let region =
        target.parent_region(rw).ok_or_else(|| branch.error(rw, "branches to no region"))?;
    let types: Vec<Type> = target.argument_types(rw).collect();
    let jump = rw.build_block(region, &types, |rw, arguments| {
        rw.create(dialect_cf::Branch::build(arguments, target))
    });
    let detour = jump.parent_block(rw).unwrap_or(target);
    rw.move_block(detour, region, Some(target));
    branch.set_successor(rw, index, detour);
    Ok(InsertPoint::Before(*jump))
}
