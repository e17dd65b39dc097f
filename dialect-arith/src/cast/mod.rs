//! Casts, which change the type of each element and keep the shape.

/// Declares casts that have no attribute.
macro_rules! cast_ops {
    ($(
        $(#[doc = $doc:literal])*
        #[op($($args:tt)*)]
        pub struct $name:ident($from:ty => $to:ty);
    )*) => {$(
        $(#[doc = $doc])*
        #[op(
            dialect = Arith,
            format = "$input attr-dict `:` type($input) `to` type($out)",
            traits(Pure, Elementwise, KeepsShape),
            $($args)*
        )]
        pub struct $name {
            #[operand(name = "in")]
            input: $from,
            #[result]
            out: $to,
        }
    )*};
}

mod bitcast;
mod float;
mod integer;

use ir_core::prelude::*;

pub use self::bitcast::*;
pub use self::float::*;
pub use self::integer::*;

/// A signless integer, or a vector or tensor of such.
type FixedWidthLike = Like<SignlessInteger>;

/// `E`, or a vector, tensor or memref of such.
type LikeOrMemRef<E> = Or<Like<E>, MemRef<E>>;

/// Stricter than [`Elementwise`]: a tensor's dynamic sizes stay dynamic, and its encoding stays.
struct KeepsShape;

impl OpTrait for KeepsShape {
    fn verify(op: Op, ir: &Ir) -> Result {
        let (from, to) = cast_types(op, ir);
        let fits = match from.is_tensor() {
            true => from.with_element(to.element_or_self()) == to,
            false => from.is_shaped() == to.is_shaped(),
        };
        ensure!(fits, "can change only the element type, but casts {from} to {to}");
        Ok(())
    }
}

fn cast_types(op: Op, ir: &Ir) -> (Type, Type) {
    (op.operands(ir)[0].ty(ir), op.results(ir)[0].ty(ir))
}

/// The bits in an element of `ty`; none for `index`, whose width the target decides.
fn element_width(ty: Type) -> Option<u32> {
    ty.element_or_self().bit_width()
}

fn verify_widens(op: impl AsOp, ir: &Ir) -> Result {
    let (from, to) = cast_types(op.op(), ir);
    ensure!(
        element_width(to) > element_width(from),
        "must give a type wider than {from}, found {to}"
    );
    Ok(())
}

fn verify_narrows(op: impl AsOp, ir: &Ir) -> Result {
    let (from, to) = cast_types(op.op(), ir);
    let narrows = element_width(to) < element_width(from);
    ensure!(narrows, "must give a type narrower than {from}, found {to}");
    Ok(())
}
