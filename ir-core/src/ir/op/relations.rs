//! Checks an op's type relations.

use super::def::{Arity, Relation, Storage};
use super::field::{OperandField, Parts, ResultField, TypeField};
use super::infer::{FieldTypes, Types};
use crate::data::diagnostic::{Error, Result};
use crate::data::types::{DYNAMIC, ShapedType, Type, VectorType};
use crate::ir::storage::Ir;
use crate::{bail, ensure};

/// Whether values of the two types can have one shape at run time, or neither has a shape.
pub fn shapes_are_compatible(a: Type, b: Type) -> bool {
    let scalable = |ty: Type| {
        ty.cast::<VectorType>().filter(|vector| vector.is_scalable()).map(|v| v.scalable())
    };
    let fits = |(&a, &b): (&i64, &i64)| a == b || a == DYNAMIC || b == DYNAMIC;
    match (a.cast::<ShapedType>(), b.cast::<ShapedType>()) {
        (None, None) => true,
        (Some(x), Some(y)) => x.shape().zip(y.shape()).is_none_or(|(x, y)| {
            x.len() == y.len() && x.iter().zip(y).all(fits) && scalable(a) == scalable(b)
        }),
        _ => false,
    }
}

/// Checks the relations of an op whose fields meet their constraints.
pub(crate) fn check_relations(op: &Parts<'_>, ir: &Ir) -> Result {
    let def = op.def;
    let name = |field: TypeField| field.def(def).map_or("values", |field| field.name);
    let is_single = |field: TypeField| field.def(def).is_some_and(|f| f.arity == Arity::Single);
    let all = op.layout.has_computed_types.then(|| FieldTypes::of(op, ir));
    for relation in def.decl.relations {
        let (a, b, what, holds): (_, _, _, fn(Type, Type) -> bool) = match (*relation, &all) {
            (Relation::SameType(a, b), _) => (a, b, "the type of", |a, b| a == b),
            (Relation::SameShape(a, b), _) => (a, b, "the shape of", shapes_are_compatible),
            (Relation::SameElement(a, b), _) => (a, b, "the same element type as", |a, b| {
                a.element_or_self() == b.element_or_self()
            }),
            (Relation::ElementOf(a, b), _) => {
                (a, b, "the element type of", |a, b| a == b.element_or_self())
            }
            (Relation::Computed(to, _, compute), Some(all)) => {
                let prefix = |error: Error| error.prefixed(format_args!("`{}`: ", name(to)));
                let (wanted, found) = (compute(all).map_err(prefix)?, all.types(to));
                check_equal(name(to), &wanted.for_length(found.len()), found)?;
                continue;
            }
            (Relation::Computed(..), None) => continue,
            (Relation::SameRank(a, b), _) => {
                (a, b, "the rank of", |a, b| a.rank().zip(b.rank()).is_none_or(|(a, b)| a == b))
            }
            (Relation::IndicesOf(list, shaped), _) => {
                check_entries(op, ir, (list, shaped), "dimension", Type::rank)?;
                continue;
            }
            (Relation::DynamicSizesOf(list, shaped), _) => {
                let count = |ty: Type| Some(ty.dynamic_dim_count());
                check_entries(op, ir, (list, shaped), "dynamic dimension", count)?;
                continue;
            }
        };
        let (left, right) = (op.values(a), op.values(b));
        if let ([x], [y]) = (left, right)
            && holds(x.ty(ir), y.ty(ir))
        {
            continue;
        }
        let pairs = match (is_single(a), is_single(b)) {
            (true, _) => right.len(),
            (_, true) => left.len(),
            _ if left.len() == right.len() => left.len(),
            _ => bail!(
                "`{}` must have as many values as `{}`: {}, found {}",
                name(a),
                name(b),
                right.len(),
                left.len()
            ),
        };
        for index in 0..pairs {
            let [x, y] = [left, right].map(|values| values[index.min(values.len() - 1)].ty(ir));
            ensure!(holds(x, y), "`{}` must have {what} `{}` ({y}), found {x}", name(a), name(b));
        }
    }
    for (index, result) in def.decl.results.iter().enumerate() {
        if let Storage::InPlaceOf(dest) = result.storage {
            let types = |field| op.values(field).iter().map(|value| value.ty(ir));
            let wanted = types(dest.into()).filter(|ty| ty.is_tensor());
            let found = types(ResultField(index as u8).into());
            if !wanted.clone().eq(found.clone()) {
                check_equal(result.name, &wanted.collect::<Types>(), &found.collect::<Types>())?;
            }
        }
    }
    Ok(())
}

/// Checks that `list` has one entry for each `noun` of the type of `shaped`, as `count` counts them.
fn check_entries(
    op: &Parts<'_>,
    ir: &Ir,
    (list, shaped): (OperandField, TypeField),
    noun: &str,
    count: fn(Type) -> Option<usize>,
) -> Result {
    let field = &op.def.decl.operands[usize::from(list.0)];
    let found = op.statics(field).map_or(op.values(list.into()).len(), <[i64]>::len);
    for ty in op.values(shaped).iter().map(|value| value.ty(ir)) {
        ensure!(
            count(ty).is_none_or(|wanted| wanted == found),
            "`{}` needs one entry for each {noun} of {ty}, found {found}",
            field.name
        );
    }
    Ok(())
}

fn check_equal(name: &str, wanted: &[Type], found: &[Type]) -> Result {
    let list = |types: &[Type]| match types {
        [ty] => ty.to_string(),
        _ => format!("({})", types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")),
    };
    ensure!(wanted == found, "`{name}` must be {}, found {}", list(wanted), list(found));
    Ok(())
}
