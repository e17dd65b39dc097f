//! Turns an op that has the trait [`Elementwise`] into a nest that applies it to scalars.

use dialect_arith::Constant;
use dialect_tensor::{Dim, Empty};
use ir_core::descriptor::ValueDef;
use ir_core::prelude::*;

use crate::{Generic, IteratorType, build_body};

impl Generic {
    /// Creates a nest that visits all operands, which have one shape, position by position.
    pub(crate) fn pointwise(
        rw: &mut Rewriter<'_>,
        inputs: &[Value],
        outputs: &[Value],
        body: impl FnOnce(&mut Rewriter<'_>, &[Value]) -> Vec<Value>,
    ) -> Result<Self> {
        let rank = outputs.first().and_then(|output| output.ty(rw).rank()).unwrap_or(0);
        let maps = vec![AffineMap::identity(rank); inputs.len() + outputs.len()];
        let loops = vec![IteratorType::Parallel; rank];
        let op = rw.create(Self::build(inputs, outputs, List::new(maps), List::new(loops)));
        build_body(op, rw, |rw, elements| Ok(body(rw, elements)))?;
        Ok(op)
    }

    /// Whether `op` is an [`Elementwise`] op without effects on ranked tensors, which also takes scalars.
    pub fn can_replace(op: Op, ir: &Ir) -> bool {
        let decl = op.def(ir).decl();
        let takes_scalars = |field: &ValueDef, values: &[Value]| {
            let mut tensors = values.iter().map(|it| it.ty(ir)).filter(|ty| ty.is_tensor());
            tensors.all(|ty| ty.rank().is_some() && (field.accepts)(ty.element_or_self()))
        };
        op.result_types(ir).next().is_some_and(Type::is_tensor)
            && op.has_trait::<Elementwise>(ir)
            && op.regions(ir).is_empty()
            && op.is_effect_free(ir)
            && (0..)
                .zip(decl.operands)
                .all(|(at, it)| takes_scalars(it, OperandField(at).values(op, ir)))
            && (0..)
                .zip(decl.results)
                .all(|(at, it)| takes_scalars(it, ResultField(at).values(op, ir)))
    }

    /// Replaces an op that it [can replace](Self::can_replace) with a nest that writes to empty tensors.
    pub fn replace_elementwise(rw: &mut Rewriter<'_>, op: Op) -> Result {
        // Measuring a result would keep its op from being fused away.
        replace_elementwise(rw, op, |rw, tensor, dim| {
            Ok(Dim::size(rw, tensor.destination(rw).unwrap_or(tensor), dim))
        })
    }
}

/// `measure` gives the size of a tensor in one dimension.
pub(crate) fn replace_elementwise(
    rw: &mut Rewriter<'_>,
    op: Op,
    measure: impl Fn(&mut Rewriter<'_>, Value, usize) -> Result<Mixed>,
) -> Result {
    let operands = op.operands(rw).to_vec();
    let inputs: Vec<Value> = operands.iter().copied().filter(|it| it.ty(rw).is_tensor()).collect();
    let types: Vec<Type> = op.result_types(rw).collect();
    let mut shaped = inputs.iter().map(|input| input.ty(rw)).chain(types.iter().copied());
    ensure!(shaped.all(|ty| ty.rank().is_some()), "it works on tensors of unknown rank");
    ensure!(
        !inputs.is_empty() && !types.is_empty() && op.regions(rw).is_empty(),
        "it needs a model"
    );
    let mut outputs = Vec::new();
    for &ty in &types {
        let sizes = ty.dynamic_dims().map(|dim| {
            let size = measure(rw, inputs[0], dim)?;
            Ok(Constant::materialize(rw, size))
        });
        let sizes = sizes.collect::<Result<Vec<_>>>()?;
        outputs.push(rw.value(Empty::build(&sizes, ty)));
    }
    let scalar = OpState::like(op, rw).results(types.iter().map(|ty| ty.element_or_self()));
    let new = Generic::pointwise(rw, &inputs, &outputs, |rw, elements| {
        let mut elements = elements.iter().copied();
        let element = |&operand: &Value| {
            operand.ty(rw).is_tensor().then(|| elements.next()).flatten().unwrap_or(operand)
        };
        let scalar = scalar.operands(operands.iter().map(element));
        rw.create(scalar).results(rw).to_vec()
    })?;
    rw.replace(op, Vec::from(new.results(rw)));
    Ok(())
}
