//! Casts between `index` and integers of a fixed width.

use ir_core::prelude::*;

use crate::{IndexDialect, constant, low_half};

/// Declares casts that extend as `resize` does.
macro_rules! cast_ops {
    ($($(#[doc = $doc:literal])* #[op(name = $text:literal, resize = $resize:path)] pub struct $name:ident;)*) => {$(
        $(#[doc = $doc])*
        #[op(
            dialect = IndexDialect,
            name = $text,
            format = "$input attr-dict `:` type($input) `to` type($output)",
            traits(Pure),
            verify = |op, ir| verify_one_index(op.input_type(ir), op.output_type(ir)),
            fold = |op, ir| fold_cast(ir, op.input(ir), op.output_type(ir), $resize),
        )]
        pub struct $name {
            #[operand]
            input: Or<AnyInteger, Index>,
            #[result]
            output: Or<AnyInteger, Index>,
        }
    )*};
}

cast_ops! {
    /// Casts an integer to `index` or back, reading it as signed.
    #[op(name = "casts", resize = Int::resize_signed)]
    pub struct CastS;

    /// Casts an integer to `index` or back, reading it as unsigned.
    #[op(name = "castu", resize = Int::resize_unsigned)]
    pub struct CastU;
}

fn verify_one_index(from: Type, to: Type) -> Result {
    ensure!(
        from.is_index() != to.is_index(),
        "needs `index` on just one side, found {from} and {to}"
    );
    Ok(())
}

fn fold_cast(ir: &Ir, input: Value, ty: Type, resize: fn(&Int, u32) -> Int) -> Option<Attr> {
    let (value, width) = (constant(ir, input)?, ty.int_width()?);
    let resized = resize(&value, width);
    (ty.is_index() || resize(&low_half(&value), width) == resized).then(|| resized.to_attr(ty))?
}
