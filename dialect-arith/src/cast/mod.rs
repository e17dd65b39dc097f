//! Casts, which change the type of each element and keep the shape.

mod bitcast;
mod float;
mod integer;

use dialect_ub::Strict;
use ir_core::prelude::*;

pub use self::bitcast::*;
pub use self::float::*;
pub use self::integer::*;

/// A signless integer, or a vector or tensor of such.
type FixedWidthLike = Like<SignlessInteger>;

/// `E`, or a vector, tensor or memref of such.
type LikeOrMemRef<E> = Or<Like<E>, MemRef<E>>;

/// An op that gives each element of its operand another type.
#[family(
    family = Strict,
    dialect = crate::Arith,
    format = "$input attr-dict `:` type($input) `to` type($out)",
    traits(Pure),
    verify = |op, ir| check_shape(op.input_type(ir), op.out_type(ir)),
)]
pub struct Cast<From, To> {
    #[operand(name = "in")]
    input: From,
    #[result]
    out: To,
}

/// Stricter than [`Elementwise`]: a tensor's dynamic sizes stay dynamic, and its encoding stays.
fn check_shape(from: Type, to: Type) -> Result {
    let fits = match from.is_tensor() {
        true => from.with_element(to.element_or_self()) == to,
        false => from.is_shaped() == to.is_shaped(),
    };
    ensure!(fits, "can change only the element type, but casts {from} to {to}");
    Ok(())
}

/// The bits in an element of `ty`. As in the interpreter, `index` has 64.
fn width(ty: Type) -> u32 {
    let element = ty.element_or_self();
    element.int_width().or(element.bit_width()).unwrap_or_default()
}

fn check_widens(from: Type, to: Type) -> Result {
    ensure!(width(to) > width(from), "must give a type wider than {from}, found {to}");
    Ok(())
}

fn check_narrows(from: Type, to: Type) -> Result {
    ensure!(width(to) < width(from), "must give a type narrower than {from}, found {to}");
    Ok(())
}
