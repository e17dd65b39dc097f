//! Atomic updates, and fences.

use ir_core::prelude::*;

use crate::AtomicOrdering::{AcqRel, NotAtomic, Release, Unordered};
use crate::{
    Access, AtomicOrdering, FloatLike, Llvm, PointerType, Scalar, ScalarOrVector, StructType,
};

/// How an [`AtomicRmw`] combines the old value with its operand.
#[attribute(integer = I64)]
pub enum AtomicBinOp {
    /// The operand.
    Xchg = 0,
    /// The sum.
    Add = 1,
    /// The difference.
    Sub = 2,
    /// Bitwise and.
    #[case(name = "_and")]
    And = 3,
    /// The complement of bitwise and.
    Nand = 4,
    /// Bitwise or.
    #[case(name = "_or")]
    Or = 5,
    /// Bitwise exclusive or.
    #[case(name = "_xor")]
    Xor = 6,
    /// The greater signed integer.
    Max = 7,
    /// The lesser signed integer.
    Min = 8,
    /// The greater unsigned integer.
    Umax = 9,
    /// The lesser unsigned integer.
    Umin = 10,
    /// The sum of floats.
    Fadd = 11,
    /// The difference of floats.
    Fsub = 12,
    /// The greater float that is a number.
    Fmax = 13,
    /// The lesser float that is a number.
    Fmin = 14,
    /// One more, or zero if the old value is not below the operand.
    UincWrap = 15,
    /// One less, or the operand if the old value is zero or above it.
    UdecWrap = 16,
    /// The difference, or the old value if that would be negative.
    UsubCond = 17,
    /// The difference, or zero if that would be negative.
    UsubSat = 18,
    /// The greater float, or NaN if either is.
    Fmaximum = 19,
    /// The lesser float, or NaN if either is.
    Fminimum = 20,
}

/// Changes the value at an address in one step, and gives the old one.
#[op(
    family = Access,
    name = "atomicrmw",
    format = "(`volatile` $is_volatile^)? $bin_op $address `,` $value (`syncscope` `(` $syncscope^ `)`)? \
              $ordering attr-dict `:` qualified(type($address)) `,` type($value)",
    verify = AtomicRmw::check,
)]
pub struct AtomicRmw {
    #[attr]
    bin_op: AtomicBinOp,
    #[operand]
    address: PointerType,
    #[operand]
    value: ScalarOrVector,
    #[attr]
    ordering: AtomicOrdering,
    #[result(same_type = value)]
    result: ScalarOrVector,
}

impl AtomicRmw {
    fn check(self, ir: &Ir) -> Result {
        use AtomicBinOp::{Fadd, Fmax, Fmaximum, Fmin, Fminimum, Fsub, Xchg};
        let ty = self.value_type(ir);
        match self.bin_op(ir) {
            Fadd | Fsub | Fmax | Fmin | Fmaximum | Fminimum => {
                ensure!(ty.is::<FloatLike>(), "combines floats, found {ty}");
            }
            Xchg => check_atomic_type(ty)?,
            _ => {
                ensure!(ty.is_integer(), "combines integers, found {ty}");
                check_atomic_type(ty)?;
            }
        }
        check_ordering(self.ordering(ir), &[NotAtomic, Unordered])
    }
}

/// Stores `value` if the address holds `expected`, in one step. It gives the old value, and whether
/// it stored.
#[op(
    family = Access,
    name = "cmpxchg",
    format = "(`weak` $weak^)? (`volatile` $is_volatile^)? $address `,` $expected `,` $value \
              (`syncscope` `(` $syncscope^ `)`)? $success_ordering $failure_ordering attr-dict \
              `:` qualified(type($address)) `,` type($value)",
    verify = |op, ir| {
        check_atomic_type(op.value_type(ir))?;
        check_ordering(op.success_ordering(ir), &[NotAtomic, Unordered])?;
        check_ordering(op.failure_ordering(ir), &[NotAtomic, Unordered, Release, AcqRel])
    },
)]
pub struct CmpXchg {
    #[operand]
    address: PointerType,
    #[operand(same_type = value)]
    expected: Or<SignlessInteger, PointerType>,
    #[operand]
    value: Or<SignlessInteger, PointerType>,
    #[attr]
    success_ordering: AtomicOrdering,
    #[attr]
    failure_ordering: AtomicOrdering,
    /// Whether it may fail although the values are equal.
    #[attr]
    weak: Unit,
    #[result(ty = StructType::literal(&[value, Type::i1()]))]
    result: StructType,
}

/// Orders the accesses before it with those after it.
#[op(
    dialect = Llvm,
    format = "(`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict",
    verify = |op, ir| check_ordering(op.ordering(ir), &[NotAtomic, Unordered, AtomicOrdering::Monotonic]),
)]
pub struct Fence {
    #[attr]
    ordering: AtomicOrdering,
    #[attr]
    syncscope: Option<StringAttr>,
}

pub(crate) fn check_ordering(ordering: AtomicOrdering, refused: &[AtomicOrdering]) -> Result {
    ensure!(
        !refused.contains(&ordering),
        "cannot have the ordering `{}`",
        crate::syntax::keyword(ordering)
    );
    Ok(())
}

pub(crate) fn check_atomic_type(ty: Type) -> Result {
    let has_whole_size = ty.bit_width().is_none_or(|width| width >= 8 && width.is_power_of_two());
    ensure!(ty.is::<Scalar>() && has_whole_size, "cannot access {ty} atomically");
    Ok(())
}
