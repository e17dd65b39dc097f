//! The ops that join code on tensors with code on buffers.

use dialect_memref as memref;
use dialect_tensor as tensor;
use ir_core::hooks::RenamedOps;
use ir_core::prelude::*;
use ir_core::{Effect, EffectKind, Effects, OpDef};

use crate::Bufferization;
use crate::alias::{changed_by, is_heap, may_hold_address, root_of, stored_by};

/// The tensor with the contents that a buffer has now.
#[op(
    dialect = Bufferization,
    format = "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict
              `:` custom<BothTypes>(type($buffer), type($result))",
    verify = |op: ToTensor, ir| verify_match(op.result(ir).ty(ir), op.buffer(ir).ty(ir)),
    evaluate = |buffer: Elements| buffer.copy(),
    fold = ToTensor::fold_round_trip,
)]
pub struct ToTensor {
    #[operand(read)]
    buffer: AnyMemRef,
    /// No other tensor is made from the same memory.
    #[attr]
    restrict: Unit,
    /// Bufferization may write to the buffer.
    #[attr]
    writable: Unit,
    #[result]
    result: Tensor,
}

impl ToTensor {
    /// Any op between the two might write to the buffer.
    fn fold_round_trip(self, ir: &mut Ir) -> Option<Value> {
        let inverse = self.buffer(ir).defined_by::<ToBuffer>(ir)?;
        let tensor = inverse.tensor(ir);
        (inverse.next(ir) == Some(*self) && tensor.ty(ir) == self.result(ir).ty(ir))
            .then_some(tensor)
    }
}

/// A buffer with the contents of a tensor. For one that [`ToTensor`] gives it may be that op's buffer,
/// if that is `restrict` and `writable`, or if the function writes to neither while this one is in use.
#[op(
    dialect = Bufferization,
    format = "$tensor (`read_only` $read_only^)? attr-dict
              `:` custom<BothTypes>(type($tensor), type($buffer))",
    verify = |op: ToBuffer, ir| verify_match(op.tensor(ir).ty(ir), op.buffer(ir).ty(ir)),
    fold = ToBuffer::fold_round_trip,
)]
pub struct ToBuffer {
    #[operand]
    tensor: Tensor,
    /// Nothing writes to the buffer.
    #[attr]
    read_only: Unit,
    #[result]
    buffer: AnyMemRef,
}

impl ToBuffer {
    fn fold_round_trip(self, ir: &mut Ir) -> Option<Value> {
        self.original(ir).filter(|buffer| buffer.ty(ir) == self.buffer(ir).ty(ir))
    }

    /// The buffer that its tensor is made from, perhaps through a cast, if that can take its place.
    fn original(self, ir: &Ir) -> Option<Value> {
        let tensor = self.tensor(ir);
        let start = tensor.cast_source(ir).unwrap_or(tensor).defined_by::<ToTensor>(ir)?;
        self.can_share(start, ir).then(|| start.buffer(ir))
    }

    /// Whether the buffer of `start` keeps its contents from there to the last use of this one.
    fn can_share(self, start: ToTensor, ir: &Ir) -> bool {
        let original = root_of(start.buffer(ir), ir);
        let is_in_function =
            |op: Op| op.parent_op(ir).is_some_and(|it| it.implements::<dyn FunctionLike>(ir));
        let is_argument = original.defining_op(ir).is_none()
            && is_in_function(*start)
            && original.parent_block(ir).is_some_and(|it| it.is_entry(ir));
        // What is allocated is no argument and no other allocation.
        let is_distinct = is_argument || is_heap(original, ir);
        let keeps_contents = |op: Op| {
            let (changed, changes_more) = changed_by(op, ir);
            let is_apart = |buffer| {
                let root = root_of(buffer, ir);
                is_distinct && root != original && is_heap(root, ir)
            };
            !changes_more && changed.into_iter().all(is_apart)
        };
        let is_given_up = start.restrict(ir)
            && start.writable(ir)
            && [start.buffer(ir), start.result(ir), self.tensor(ir)]
                .iter()
                .all(|it| it.single_use(ir).is_some());

        let (mut views, mut uses_left, mut budget) = (Vec::<Value>::new(), None, HORIZON);
        for outer in std::iter::successors(start.next(ir), |op| op.next(ir)) {
            for op in outer.walk(ir) {
                if budget == 0 || !keeps_contents(op) {
                    return false;
                } else if op == outer && op == *self && is_given_up {
                    return true;
                }
                budget -= 1;
                let uses = op.operands(ir).iter().filter(|it| views.contains(*it)).count();
                if uses == 0 && op != *self {
                    continue;
                }
                let leaves_function = op.has_trait::<ReturnLike>(ir) && is_in_function(op);
                if !leaves_function && hands_on(op, ir) {
                    return false;
                }
                let new = op.results(ir).iter().filter(|it| may_hold_address(it.ty(ir)));
                let more: usize = new.clone().map(|it| it.uses(ir).count()).sum();
                uses_left = Some(uses_left.unwrap_or(0) + more - uses);
                views.extend(new);
            }
            if uses_left == Some(0) {
                return true;
            }
        }
        false
    }
}

/// How many ops are searched for a write, which keeps the search linear.
const HORIZON: usize = 1024;

/// Whether a buffer that `op` takes may live on other than in its results.
fn hands_on(op: Op, ir: &Ir) -> bool {
    let mut arguments = op.regions(ir).iter().flat_map(|it| it.arguments(ir));
    op.has_trait::<Terminator>(ir)
        || arguments.any(|it| may_hold_address(it.ty(ir)))
        || stored_by(op, ir).iter().any(|it| may_hold_address(it.ty(ir)))
}

/// Two buffers of one tensor must stay apart if either may be written.
#[model]
impl MemoryEffects for ToBuffer {
    fn effects(&self, ir: &Ir) -> Option<Effects> {
        let new = Effect { kind: EffectKind::Allocate, on: Some(self.buffer(ir)) };
        Some((!self.read_only(ir)).then_some(new).into_iter().collect())
    }
}

/// Whether the buffer is an allocation is known only after bufferization.
#[model]
impl Execute for ToBuffer {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let buffer = buffer_with(machine.get(self.tensor(ir))?, self.buffer(ir).ty(ir))?;
        machine.lend(self.buffer(ir), buffer)
    }
}

/// A new run-time buffer of the type `ty`, with these contents.
pub(super) fn buffer_with(contents: Elements, ty: Type) -> Result<Elements> {
    let buffer = memref::new_buffer(ty, contents.sizes(), &[])?;
    buffer.copy_from(&contents).map(|()| buffer)
}

rules! {
    canonicalize = Bufferization;

    dim_of_to_tensor: tensor::Dim(ToTensor(buffer), dim) => memref::Dim(buffer, dim);
    dim_of_to_buffer: memref::Dim(ToBuffer(tensor), dim) => tensor::Dim(tensor, dim);
    load_from_tensor: memref::Load(buffer @ ToBuffer(tensor) { read_only }, indices)
        if read_only || buffer.single_use(ir).is_some() => tensor::Extract(tensor, &indices);
}

#[pattern(canonicalize = Bufferization)]
fn cast_round_trip(op: ToBuffer, rw: &mut Rewriter<'_>) -> Option<()> {
    let ty = op.buffer(rw).ty(rw);
    let buffer = op.original(rw).filter(|buffer| buffer.ty(rw).refines(ty))?;
    let cast = memref::Cast::create(rw, buffer, ty);
    rw.replace(op, cast);
    Some(())
}

#[model]
impl RenamedOps for Bufferization {
    fn formerly(&self, name: &str) -> Option<&'static OpDef> {
        (name == "bufferization.to_memref").then_some(ToBuffer::DEF)
    }
}

fn verify_match(tensor: Type, buffer: Type) -> Result {
    ensure!(tensor.rank() == buffer.rank(), "cannot change the rank between {tensor} and {buffer}");
    ensure!(
        tensor.shape() == buffer.shape(),
        "cannot change the shape between {tensor} and {buffer}"
    );
    ensure!(
        tensor.element_or_self() == buffer.element_or_self(),
        "cannot change the element type between {tensor} and {buffer}"
    );
    Ok(())
}

/// `from to into`; or, as MLIR 19 writes it, the buffer's type alone.
struct BothTypes;

impl BothTypes {
    fn parse(p: &mut OpParser, from: TypeField, into: TypeField) -> Result {
        let first = p.ty()?;
        let [source, target] = match p.eat("to") {
            true => [first, p.ty()?],
            false if !first.is_memref() => return Err(p.expected("`to`")),
            false if p.def() == ToBuffer::DEF => [tensor_of(first)?, first],
            false => [first, tensor_of(first)?],
        };
        p.set_type(from, source);
        p.set_type(into, target);
        Ok(())
    }

    fn print(p: &mut OpPrinter, from: TypeField, into: TypeField) {
        let (op, ir) = (p.op(), p.ir());
        p.types_of(from.values(op, ir));
        p.text(" to ");
        p.types_of(into.values(op, ir));
    }
}

/// The tensor with the shape and the elements of `buffer`.
pub(crate) fn tensor_of(buffer: Type) -> Result<Type> {
    let element = buffer.element_or_self();
    match buffer.shape() {
        Some(shape) => RankedTensorType::try_new(shape, element).map(Type::from),
        None => UnrankedTensorType::try_new(element).map(Type::from),
    }
}
