//! The casts that join converted and unconverted values while a conversion is under way.

use rustc_hash::FxHashMap;

use super::TypeConverter;
use crate::data::types::Type;
use crate::ir::builtin::UnrealizedConversionCast as Cast;
use crate::ir::op::AsOp;
use crate::ir::storage::{InsertPoint, Ir, Op, Rewriter, Value};
use crate::transforms::reconcile_casts;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    /// From converted values back to the old type.
    Source,
    /// From a value of an old type to the converted types.
    Target,
}

#[derive(Default)]
pub(super) struct Glue {
    /// In the order in which they were made.
    casts: Vec<Cast>,
    directions: FxHashMap<Op, Direction>,
    targets: FxHashMap<Value, Cast>,
}

impl Glue {
    pub fn contains(&self, op: Op) -> bool {
        self.directions.contains_key(&op)
    }

    fn cast(
        &mut self,
        rw: &mut Rewriter<'_>,
        direction: Direction,
        inputs: &[Value],
        types: &[Type],
    ) -> Cast {
        let cast = rw.create(Cast::build(inputs, types));
        self.casts.push(cast);
        self.directions.insert(cast.op(), direction);
        cast
    }

    /// Makes the uses of `old` use `values`, through a cast at the rewriter if their types differ.
    pub fn replace(&mut self, rw: &mut Rewriter<'_>, old: Value, values: &[Value]) {
        let ty = old.ty(rw);
        let new = match *values {
            _ if !old.is_used(rw) => return,
            [value] if value.ty(rw) == ty => value,
            _ => self.cast(rw, Direction::Source, values, &[ty]).outputs(rw)[0],
        };
        rw.replace_uses(old, new);
    }

    /// The values of `types` that stand for `value`.
    pub fn converted(&mut self, ir: &mut Ir, value: Value, types: &[Type]) -> Vec<Value> {
        let source =
            value.defining_op(ir).filter(|op| self.directions.get(op) == Some(&Direction::Source));
        if let Some(source) = source.filter(|it| it.operand_types(ir).eq(types.iter().copied())) {
            return source.operands(ir).to_vec();
        }
        if types.is_empty() {
            return Vec::new();
        }
        let known = self.targets.get(&value).copied();
        let cast =
            known.filter(|it| !it.is_erased(ir) && it.inputs(ir) == [value]).unwrap_or_else(|| {
                let (point, location) =
                    (InsertPoint::after_definition(ir, value), value.location(ir));
                self.cast(
                    &mut Rewriter::new(ir, point, location),
                    Direction::Target,
                    &[value],
                    types,
                )
            });
        self.targets.insert(value, cast);
        cast.outputs(ir).to_vec()
    }

    /// Removes the casts or materializes them, and returns those that remain.
    pub fn resolve(mut self, types: &TypeConverter, ir: &mut Ir) -> Vec<Cast> {
        self.casts.retain(|cast| !cast.is_erased(ir));
        reconcile_casts(&self.casts, ir);
        self.casts.retain(|&cast| {
            if cast.is_erased(ir) {
                return false;
            }
            let builders = match self.directions[&cast.op()] {
                Direction::Source => &types.sources,
                Direction::Target => &types.targets,
            };
            let (inputs, wanted) =
                (cast.inputs(ir).to_vec(), Vec::from_iter(cast.result_types(ir)));
            let rw = &mut Rewriter::before(ir, cast);
            let values = builders.iter().rev().find_map(|build| {
                let values = build(rw, &inputs, &wanted)?;
                values.iter().map(|value| value.ty(rw)).eq(wanted.iter().copied()).then_some(values)
            });
            values.map(|values| rw.replace(cast, values)).is_none()
        });
        self.casts
    }
}
