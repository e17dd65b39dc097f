//! The ops that join code on tensors with code on buffers.

use dialect_memref as memref;
use dialect_tensor as tensor;
use ir_core::OpDef;
use ir_core::hooks::RenamedOps;
use ir_core::prelude::*;

use crate::Bufferization;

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
/// which must then not be written while either is in use.
#[op(
    dialect = Bufferization,
    format = "$tensor (`read_only` $read_only^)? attr-dict
              `:` custom<BothTypes>(type($tensor), type($buffer))",
    traits(Pure),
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
        let buffer = self.tensor(ir).defined_by::<ToTensor>(ir)?.buffer(ir);
        (buffer.ty(ir) == self.buffer(ir).ty(ir)).then_some(buffer)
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
    cast_round_trip: ToBuffer(tensor) { buffer_type }
        if let Some(buffer) = buffer_behind(tensor, ir) && buffer.ty(ir).refines(buffer_type)
        => memref::Cast::create(rw, buffer, buffer_type);
}

/// The buffer that `tensor`, or what it is a cast of, is made from.
fn buffer_behind(tensor: Value, ir: &Ir) -> Option<Value> {
    Some(tensor.cast_source(ir).unwrap_or(tensor).defined_by::<ToTensor>(ir)?.buffer(ir))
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
