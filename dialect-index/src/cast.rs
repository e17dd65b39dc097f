//! Casts between `index` and integers of a fixed width.

use ir_core::eval::fold_only_if;
use ir_core::prelude::*;

use crate::{IndexDialect, low_half};

/// A cast of an integer to `index`, or back.
#[family(
    dialect = IndexDialect,
    format = "$input attr-dict `:` type($input) `to` type($output)",
    traits(Pure),
    verify = |op, ir| {
        let (from, to) = (op.input_type(ir), op.output_type(ir));
        ensure!(from.is_index() != to.is_index(), "needs `index` on just one side, found {from} and {to}");
        Ok(())
    },
)]
pub struct Cast {
    #[operand]
    input: Or<AnyInteger, Index>,
    #[result]
    output: Or<AnyInteger, Index>,
}

/// Casts an integer to `index` or back, reading it as signed.
#[op(family = Cast, name = "casts", evaluate = |input: Int, output| cast(input, output, Int::resize_signed))]
pub struct CastS;

/// Casts an integer to `index` or back, reading it as unsigned.
#[op(family = Cast, name = "castu", evaluate = |input: Int, output| cast(input, output, Int::resize_unsigned))]
pub struct CastU;

fn cast(input: Int, ty: Type, resize: fn(&Int, u32) -> Int) -> Result<Int> {
    let width = ty.int_width().unwrap_or_default();
    let resized = resize(&input, width);
    fold_only_if(ty.is_index() || resize(&low_half(&input), width) == resized)?;
    Ok(resized)
}
