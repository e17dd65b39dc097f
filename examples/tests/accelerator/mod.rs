//! A dialect whose ops are values on tensors, and have effects once they are on buffers.

use ir_core::prelude::*;

#[dialect]
struct Npu;

#[attribute(dialect = Npu)]
enum Space {
    Sram,
}

#[op(dialect = Npu, traits(Pure))]
struct Load {
    #[operand(read)]
    source: Shaped<F32>,
    #[result(alloc, same_shape = source)]
    local: Shaped<F32>,
}

#[model]
impl Bufferizable for Load {
    fn memory_space(&self, _: &Ir) -> Option<Attr> {
        Some(Space::Sram.into())
    }
}

#[op(dialect = Npu, traits(Pure))]
struct Add {
    #[operand(read)]
    a: Shaped<F32>,
    #[operand(read, same_type = a)]
    b: Shaped<F32>,
    #[result(alloc, same_type = b)]
    sum: Shaped<F32>,
}

#[op(dialect = Npu, traits(Pure))]
struct Halve {
    #[operand(read, write)]
    data: Shaped<F32>,
    #[result(in_place_of = data)]
    halved: Option<Tensor<F32>>,
}

#[op(dialect = Npu, traits(Pure))]
struct Max {
    #[operand(read)]
    data: Shaped<F32>,
    #[result]
    max: F32,
}
