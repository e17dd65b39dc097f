//! The casts that join converted and unconverted values while a conversion is under way.
//!
//! Every op keeps the operand types that it was verified with, until its own pattern runs:
//!
//! ```mlir
//! %0 = arith.addf %a, %b : f32                        // converted from f16
//! %1 = unrealized_conversion_cast %0 : f32 to f16     // a source cast, for the uses that are left
//! %2 = arith.negf %1 : f16
//! ```
//!
//! The pattern for `arith.negf` asks what `%1` became, and is given `%0`. Where the definition has not
//! been converted, it is given a target cast instead. Casts that are still used at the end stand at
//! the true border between old and new types, and are materialized.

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

    /// Takes over the source casts that a plain [`Rewriter`] has made.
    pub fn adopt(&mut self, casts: &[Cast]) {
        self.casts.extend(casts);
        self.directions.extend(casts.iter().map(|cast| (cast.op(), Direction::Source)));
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
        // A cast that an earlier conversion left is as good as one of ours.
        if let Some(source) = value.defined_by::<Cast>(ir)
            && source.results(ir) == [value]
            && source.operand_types(ir).eq(types.iter().copied())
        {
            return source.operands(ir).to_vec();
        }
        if types.is_empty() {
            return Vec::new();
        }
        let known = self.targets.get(&value).copied();
        let known = known.filter(|it| !it.is_erased(ir) && it.inputs(ir) == [value]);
        let cast = known.unwrap_or_else(|| {
            let (point, location) = (InsertPoint::after_definition(ir, value), value.location(ir));
            self.cast(&mut Rewriter::new(ir, point, location), Direction::Target, &[value], types)
        });
        debug_assert!(cast.result_types(ir).eq(types.iter().copied()), "a type converts one way");
        self.targets.insert(value, cast);
        cast.outputs(ir).to_vec()
    }

    /// Removes the casts or materializes them, and returns those that remain. The `earlier` ones, which
    /// were there before, are only reconciled.
    pub fn resolve(
        mut self,
        mut earlier: Vec<Cast>,
        types: &TypeConverter,
        ir: &mut Ir,
    ) -> Vec<Cast> {
        earlier.extend(&self.casts);
        reconcile_casts(&earlier, ir);
        self.casts.retain(|&cast| {
            if cast.is_erased(ir) {
                return false;
            }
            let builders = match self.directions[&cast.op()] {
                Direction::Source => &types.sources,
                Direction::Target => &types.targets,
            };
            if builders.is_empty() {
                return true;
            }
            let (inputs, wanted) =
                (cast.inputs(ir).to_vec(), Vec::from_iter(cast.result_types(ir)));
            let rw = &mut Rewriter::before(ir, cast);
            let values = builders.iter().rev().find_map(|build| {
                let values = build(rw, &inputs, &wanted)?;
                values.iter().map(|value| value.ty(rw)).eq(wanted.iter().copied()).then_some(values)
            });
            let Some(values) = values else { return true };
            rw.replace(cast, values);
            false
        });
        self.casts
    }
}
