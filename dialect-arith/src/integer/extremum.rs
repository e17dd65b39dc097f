//! The greater or lesser of two integers.

use std::cmp::{max_by, min_by};

use ir_core::prelude::*;

use crate::fold::{absorbing, fold_binary};
use crate::{Arith, IntegerLike};

integer_ops! {
    /// The greater of two signed integers.
    #[op(name = "maxsi", traits(Pure, Commutative, Idempotent, Elementwise), fold = |op, ir| {
        let greater = |a: &Int, b: &Int| Some(max_by(a, b, |a, b| a.cmp_signed(b)).clone());
        absorbing(op, ir, Int::is_signed_max).or_else(|| fold_binary(op, ir, Int::is_signed_min, greater))
    })]
    pub struct MaxSI;

    /// The greater of two unsigned integers.
    #[op(name = "maxui", traits(Pure, Commutative, Idempotent, Elementwise), fold = |op, ir| {
        let greater = |a: &Int, b: &Int| Some(max_by(a, b, |a, b| a.cmp_unsigned(b)).clone());
        absorbing(op, ir, Int::is_all_ones).or_else(|| fold_binary(op, ir, Int::is_zero, greater))
    })]
    pub struct MaxUI;

    /// The lesser of two signed integers.
    #[op(name = "minsi", traits(Pure, Commutative, Idempotent, Elementwise), fold = |op, ir| {
        let lesser = |a: &Int, b: &Int| Some(min_by(a, b, |a, b| a.cmp_signed(b)).clone());
        absorbing(op, ir, Int::is_signed_min).or_else(|| fold_binary(op, ir, Int::is_signed_max, lesser))
    })]
    pub struct MinSI;

    /// The lesser of two unsigned integers.
    #[op(name = "minui", traits(Pure, Commutative, Idempotent, Elementwise), fold = |op, ir| {
        let lesser = |a: &Int, b: &Int| Some(min_by(a, b, |a, b| a.cmp_unsigned(b)).clone());
        absorbing(op, ir, Int::is_zero).or_else(|| fold_binary(op, ir, Int::is_all_ones, lesser))
    })]
    pub struct MinUI;
}
