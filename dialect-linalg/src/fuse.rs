//! Fuses the ops that compute a tensor element by element into the nest that reads it.
//!
//! ```text
//! %sum = arith.addf %a, %b : tensor<8xf32>       %1 = linalg.generic ins(%a, %b) outs(%0) {
//! %1 = linalg.exp ins(%sum) outs(%0)        =>     yield exp(a + b) }
//! ```
//!
//! A *producer* is a structured op without effects whose iterations each give one element of its one
//! result. Where a consumer reads that element, the producer's body can run instead: its loop
//! counters follow from the consumer's subscripts, and so do the subscripts of its own operands. The
//! consumer keeps its loops and each scalar op its operands, so all bits stay.
//!
//! A producer joins the group of a consumer once all its uses are in that group, with the same
//! subscripts. Consumers are visited from last to first, and each group is built once, so a chain
//! of any length takes linear time.

use dialect_affine::Apply;
use dialect_arith::Constant;
use dialect_tensor::Dim;
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bufferize::structured::{uniform_element, yielded};
use crate::named::Named;
use crate::structured::verify_loops;
use crate::{Generic, Index, IteratorType, Linalg, Structured, build_body};

/// Fuses elementwise ops on tensors into the ops that use their results.
#[pass(creates(Linalg))]
pub struct LinalgFuseElementwiseOps;

impl Pass for LinalgFuseElementwiseOps {
    fn run(&self, root: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        for op in root.post_order(ir) {
            prepare(op, ir)?;
        }
        for op in root.post_order(ir).into_iter().rev().skip(1) {
            if op.is_erased(ir) {
                continue;
            }
            if op.is_dead(ir) {
                Rewriter::before(ir, op).erase(op);
            } else if let Some(group) = Group::ending_in(op, ir) {
                group.fuse(&mut Rewriter::before(ir, op))?;
            }
        }
        Ok(())
    }
}

/// Makes a nest of an elementwise op that has something to fuse with, and lets an op that needs only
/// the shape of a producer's result take that from its destination.
fn prepare(op: Op, ir: &mut Ir) -> Result {
    let mut shapes = Vec::from_iter(op.is::<Dim>(ir).then_some(0));
    if let Some(nest) = as_consumer(op, ir) {
        let operands = op.operands(ir);
        let is_reused =
            |&it: &usize| nest.overwrites(ir, it) && nest.inputs(ir).contains(&operands[it]);
        shapes.extend((nest.input_count(ir)..operands.len()).filter(is_reused));
    }
    for index in shapes {
        if let Some(producer) = as_producer(op.operands(ir)[index], ir) {
            op.set_operand(ir, index, producer.outputs(ir)[0]);
        }
    }
    let can_fuse = |user: Op| Generic::can_replace(user, ir) || as_consumer(user, ir).is_some();
    let has_partner = Generic::can_replace(op, ir)
        && (op.operands(ir).iter().any(|&operand| as_producer(operand, ir).is_some())
            || op.results(ir)[0].users(ir).any(can_fuse));
    if has_partner {
        Generic::replace_elementwise(&mut Rewriter::before(ir, op), op)
    } else {
        Ok(())
    }
}

/// A named contraction, convolution or pooling keeps its name, which says more than a `generic`.
fn as_consumer(op: Op, ir: &Ir) -> Option<Box<dyn Structured>> {
    let nest = op.interface::<dyn Structured>(ir)?;
    let is_movable = |inner: Op| inner.is::<Index>(ir) || !inner.is_bound_to_parent(ir);
    let is_kept = op.is::<Named>(ir) && reduces(&*nest, ir);
    (!op.results(ir).is_empty() && !is_kept && nest.body(ir).ops(ir).all(is_movable))
        .then_some(nest)
}

fn as_producer(tensor: Value, ir: &Ir) -> Option<Box<dyn Structured>> {
    let op = tensor.defining_op(ir).filter(|op| op.results(ir).len() == 1)?;
    let nest = as_consumer(op, ir)?;
    (nest.indexing_maps(ir).last()?.is_permutation() && op.is_effect_free(ir)).then_some(nest)
}

fn reduces(nest: &dyn Structured, ir: &Ir) -> bool {
    nest.iterator_types(ir).contains(&IteratorType::Reduction)
}

/// The one element of a splat constant or of a filled tensor.
fn only_element(tensor: Value, ir: &Ir) -> Option<Mixed> {
    if !tensor.ty(ir).is_tensor() {
        return None;
    }
    match tensor.constant_of::<DenseElementsAttr>(ir) {
        Some(dense) => {
            let element = dense.splat_value()?;
            Constant::try_build(element, dense.element_type()).map(|_| Mixed::Attr(element))
        }
        None => uniform_element(&*as_producer(tensor, ir)?, ir),
    }
}

/// An operand, with its subscripts in the consumer's loops.
type Access = (Value, AffineMap);

/// An op of a group.
struct Member {
    nest: Box<dyn Structured>,
    /// Its loop counters in terms of the consumer's.
    counters: AffineMap,
}

impl Member {
    fn accesses(&self, ir: &Ir) -> Vec<Access> {
        let maps = self.nest.indexing_maps(ir).into_iter().map(|map| map.compose(self.counters));
        self.nest.op().operands(ir).iter().copied().zip(maps).collect()
    }

    /// Moves the body to the rewriter's place, and returns what it yields.
    fn inline(&self, rw: &mut Rewriter<'_>, arguments: &[Value]) -> Vec<Value> {
        let body = self.nest.body(rw);
        let indices: Vec<Index> = body.ops(rw).filter_map(|op| op.cast(rw)).collect();
        for index in indices {
            let rw = &mut Rewriter::before(rw, index);
            let depths = 0..self.counters.dim_count() as i64;
            let all: Vec<Mixed> =
                depths.map(|depth| Index::build(depth).value(rw).into()).collect();
            let counter =
                Apply::composed(rw, self.counters.results()[index.dim(rw) as usize], &all);
            let counter = Constant::materialize(rw, counter);
            rw.replace(index, [counter]);
        }
        let end = body.last_op(rw).expect("a body yields");
        rw.inline_block(body, rw.point(), arguments);
        let yielded = end.operands(rw).to_vec();
        rw.erase(end);
        yielded
    }
}

/// A consumer with its producers, and the operands of the nest that will do the work of all.
struct Group {
    /// The consumer comes first, and each producer after all that use it.
    members: Vec<Member>,
    inputs: Vec<Access>,
    outputs: Vec<Access>,
    /// What is read from tensors that hold one value throughout.
    uniform: Vec<(Access, Mixed)>,
}

impl Group {
    fn ending_in(consumer: Op, ir: &Ir) -> Option<Self> {
        let nest = as_consumer(consumer, ir)?;
        let (loop_count, input_count) = (nest.loop_count(ir), nest.input_count(ir));
        let members = members(Member { nest, counters: AffineMap::identity(loop_count) }, ir);
        let outputs = members[0].accesses(ir).split_off(input_count);
        let mut group = Self { members, inputs: Vec::new(), outputs, uniform: Vec::new() };
        let unread = group.collect_inputs(ir);
        if group.members.len() == 1 && (group.uniform.is_empty() || !consumer.is::<Generic>(ir)) {
            return None;
        }

        // An operand whose elements are not needed may still be the only one to give a loop's range.
        let loops_of =
            |it: &Access| it.1.results().iter().filter_map(|subscript| subscript.as_dim());
        let mut ranged: FxHashSet<usize> = group.operands().flat_map(loops_of).collect();
        for access in unread {
            if loops_of(&access).fold(false, |is_new, depth| ranged.insert(depth) | is_new) {
                group.inputs.push(access);
            }
        }
        let (types, maps): (Vec<_>, Vec<_>) =
            group.operands().map(|it| (it.0.ty(ir), it.1)).unzip();
        verify_loops(&types, &maps, loop_count).is_ok().then_some(group)
    }

    fn operands(&self) -> impl Iterator<Item = &Access> {
        self.inputs.iter().chain(&self.outputs)
    }

    /// Finds what the members read from outside the group, and returns their other operands from there.
    fn collect_inputs(&mut self, ir: &Ir) -> Vec<Access> {
        let ops: FxHashSet<Op> = self.members[1..].iter().map(|it| it.nest.op()).collect();
        let (mut seen, mut unread) = (FxHashSet::default(), Vec::new());
        for (position, member) in self.members.iter().enumerate().rev() {
            let count = if position == 0 { member.nest.input_count(ir) } else { usize::MAX };
            for (index, access) in member.accesses(ir).into_iter().enumerate().take(count) {
                if access.0.defining_op(ir).is_some_and(|op| ops.contains(&op)) {
                    continue;
                }
                if !member.nest.reads(ir, index) {
                    unread.push(access);
                } else if !seen.insert(access) {
                    continue;
                } else if let Some(element) = only_element(access.0, ir) {
                    self.uniform.push((access, element));
                    unread.push(access);
                } else {
                    self.inputs.push(access);
                }
            }
        }
        unread
    }

    fn fuse(self, rw: &mut Rewriter<'_>) -> Result {
        let mut elements = FxHashMap::<Access, Value>::default();
        for &(access, element) in &self.uniform {
            elements.insert(access, Constant::materialize(rw, element));
        }
        let consumer = &self.members[0].nest;
        let (operands, maps): (Vec<_>, Vec<_>) = self.operands().copied().unzip();
        let (inputs, outputs) = operands.split_at(self.inputs.len());
        let loops = List::new(consumer.iterator_types(rw));
        let fused = Generic::build(inputs, outputs, List::new(maps), loops).create(rw);
        build_body(fused, rw, |rw, arguments| {
            let (read, old) = arguments.split_at(inputs.len());
            elements.extend(self.inputs.iter().copied().zip(read.iter().copied()));
            // An argument that nothing uses can be replaced with any value.
            let arguments_of = |accesses: &[Access], elements: &FxHashMap<Access, Value>| {
                Vec::from_iter(accesses.iter().map(|it| *elements.get(it).unwrap_or(&old[0])))
            };
            for member in self.members[1..].iter().rev() {
                let (accesses, result) = (member.accesses(rw), member.nest.op().results(rw)[0]);
                let yielded = member.inline(rw, &arguments_of(&accesses, &elements));
                elements.insert((result, accesses[accesses.len() - 1].1), yielded[0]);
            }
            let accesses = self.members[0].accesses(rw);
            let read = arguments_of(&accesses[..accesses.len() - old.len()], &elements);
            Ok(self.members[0].inline(rw, &[&read, old].concat()))
        })?;
        rw.replace(consumer.op(), Vec::from(fused.results(rw)));
        self.members[1..].iter().for_each(|member| rw.erase(member.nest.op()));
        for op in Vec::from_iter(Structured::body(&fused, rw).ops(rw)).into_iter().rev() {
            if op.is_dead(rw) {
                rw.erase(op);
            }
        }
        Ok(())
    }
}

/// `consumer`, and the producers that only it and each other use.
fn members(consumer: Member, ir: &Ir) -> Vec<Member> {
    let (block, has_reduction) =
        (consumer.nest.op().parent_block(ir), reduces(&*consumer.nest, ir));
    let (mut members, mut position) = (vec![consumer], 0);
    // For each tensor, the subscripts of its first use, and as many uses as have yet to be met with those.
    let mut awaited = FxHashMap::default();
    while let Some(member) = members.get(position) {
        let count = if position == 0 { member.nest.input_count(ir) } else { usize::MAX };
        position += 1;
        for (tensor, map) in member.accesses(ir).into_iter().take(count) {
            let (first, others) =
                awaited.entry(tensor).or_insert_with(|| (map, tensor.uses(ir).skip(1)));
            if *first != map || others.next().is_some() || tensor.parent_block(ir) != block {
                continue;
            }
            // In a graph region, a cycle of uses may lead back to the consumer.
            let is_other = |it: &dyn Structured| it.op() != members[0].nest.op();
            let Some(nest) = as_producer(tensor, ir).filter(|it| is_other(&**it)) else { continue };
            // A reduction such as a matrix product would compute each element many times.
            let is_repeated = has_reduction && map.used_inputs().contains(&false);
            if is_repeated && yielded(&*nest, ir).is_none() {
                continue;
            }
            let positions = nest.indexing_maps(ir)[nest.input_count(ir)].dim_positions();
            let counters =
                map.with_results(positions.iter().flatten().map(|&it| map.results()[it]));
            members.push(Member { nest, counters });
        }
    }
    members
}
