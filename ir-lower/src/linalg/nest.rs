//! What the lowering knows of a structured op on buffers.

use dialect_linalg::{IteratorType, LoopRanges, Structured};
use ir_core::prelude::*;

pub(super) struct Nest {
    pub model: Box<dyn Structured>,
    pub operands: Vec<Operand>,
    /// The number of iterations of each loop, or `DYNAMIC`.
    pub ranges: LoopRanges,
    /// For each loop, whether it is parallel and its iterations are seen to write distinct elements.
    pub is_independent: Vec<bool>,
}

pub(super) struct Operand {
    pub value: Value,
    /// `None` for what is passed to the body whole.
    pub buffer: Option<MemRefType>,
    pub map: AffineMap,
    pub is_read: bool,
    pub is_output: bool,
}

impl Nest {
    pub fn on_buffers(op: Op, ir: &Ir) -> Option<Self> {
        if op.regions(ir).is_empty() || op.operand_types(ir).any(Type::is_tensor) {
            return None;
        }
        let model = op.interface::<dyn Structured>(ir)?;
        let operand = |(index, (&value, map)): (usize, (&Value, AffineMap))| Operand {
            value,
            buffer: value.ty(ir).cast::<MemRefType>(),
            map,
            is_read: model.reads(ir, index),
            is_output: index >= model.input_count(ir),
        };
        let operands = op.operands(ir).iter().zip(model.indexing_maps(ir)).enumerate();
        let operands: Vec<Operand> = operands.map(operand).collect();
        let is_independent = |(depth, kind): (usize, IteratorType)| {
            let mut outputs = operands.iter().filter(|it| it.is_output);
            kind == IteratorType::Parallel
                && outputs.all(|it| it.map.results().contains(&AffineExpr::dim(depth)))
        };
        let is_independent =
            model.iterator_types(ir).into_iter().enumerate().map(is_independent).collect();
        Some(Self { ranges: model.static_loop_ranges(ir), is_independent, operands, model })
    }

    /// The buffers whose elements are read or written.
    pub fn accessed(&self) -> impl Iterator<Item = &Operand> + Clone {
        self.operands.iter().filter(|it| it.is_accessed())
    }
}

impl Operand {
    pub fn is_accessed(&self) -> bool {
        self.buffer.is_some() && (self.is_read || self.is_output)
    }

    /// Whether the loop at `depth` moves it to other elements.
    pub fn follows(&self, depth: usize) -> bool {
        self.map.results().iter().any(|subscript| subscript.uses_dim(depth))
    }

    /// Whether the loop at `depth` moves it further than to the next element in memory.
    pub fn jumps_with(&self, depth: usize) -> bool {
        let (layout, rank) =
            (self.buffer.and_then(MemRefType::strides_and_offset), self.map.result_count());
        let jumps = |(dim, subscript): (usize, &AffineExpr)| {
            // Of strides that are unknown, the last is most likely 1.
            let stride = layout.map_or(DYNAMIC, |(strides, _)| strides[dim]);
            let is_dense = stride == 1 || stride == DYNAMIC && dim + 1 == rank;
            let factor =
                || subscript.linear_coefficients(self.map.dim_count())?.0[depth].as_constant();
            subscript.uses_dim(depth) && !(is_dense && factor() == Some(1))
        };
        self.map.results().iter().enumerate().any(jumps)
    }
}
