//! Ops without operands.

use ir_core::eval::fold_only_if;
use ir_core::prelude::*;

use crate::IndexDialect;

/// A known `index`.
#[op(
    dialect = IndexDialect,
    format = "attr-dict $value",
    traits(ConstantLike),
    names = |op, ir, names| names.set(op.result(ir), format_args!("idx{}", op.value(ir))),
)]
pub struct Constant {
    #[attr]
    value: Index,
    #[result]
    result: Index,
}

/// `true` or `false`, as a comparison folds to.
#[op(
    dialect = IndexDialect,
    name = "bool.constant",
    format = "attr-dict $value",
    traits(ConstantLike),
    names = |op, ir, names| names.set(op.result(ir), op.value(ir)),
)]
pub struct BoolConstant {
    #[attr]
    value: bool,
    #[result]
    result: I1,
}

/// The number of bits that an `index` has on the target.
#[op(dialect = IndexDialect, name = "sizeof", format = "attr-dict", traits(Pure), evaluate = || {
    fold_only_if(false).map(|()| 64)
})]
pub struct SizeOf {
    #[result]
    result: Index,
}

#[model]
impl MaterializeConstant for IndexDialect {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        match value.cast::<bool>() {
            _ if value.ty() != Some(ty) => None,
            Some(value) => Some(rw.value(BoolConstant::build(value))),
            None => Some(rw.value(Constant::build(value.cast::<Index>()?))),
        }
    }
}
