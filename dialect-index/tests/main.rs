//! Holds the folders against Rust's own integers of 32 and 64 bits.

use dialect_index::{And, Or, *};
use ir_core::prelude::*;

const EDGES: [i64; 14] = [
    0,
    1,
    -1,
    2,
    -7,
    31,
    32,
    63,
    i32::MAX as i64,
    i32::MIN as i64,
    1 << 31,
    (1 << 32) + 3,
    i64::MAX,
    i64::MIN,
];

/// Calls `check` with each pair of edge values, and with the constant that the op folds to.
fn fold_pairs<B: BuildOp>(
    build: impl Fn(Value, Value) -> B,
    check: impl Fn(i64, i64, Option<i64>),
) {
    let mut ir =
        Ir::parse(&Context::new().unwrap(), "index.sizeof", "test", ParseOptions::default())
            .unwrap();
    let body = ir.root().cast::<Module>(&ir).unwrap().body(&ir);
    let mut rw = Rewriter::at_end(&mut ir, body);
    for (a, b) in EDGES.into_iter().flat_map(|a| EDGES.map(|b| (a, b))) {
        let [lhs, rhs] = [a, b].map(|value| rw.value(Constant::build(value)));
        check(a, b, rw.folded_value(build(lhs, rhs)).constant_int(&rw));
    }
}

/// `$result` is the op's result from the signed and the unsigned operands, in either width.
macro_rules! check {
    ($op:ident, |$a:pat_param, $b:pat_param, $u:pat_param, $v:pat_param| $result:expr) => {
        fold_pairs($op::build, |a, b, folded| {
            let ($a, $b, $u, $v) = (a as i32, b as i32, a as u32, b as u32);
            let narrow = $result.map(|it| it as i128 as i32);
            let ($a, $b, $u, $v) = (a, b, a as u64, b as u64);
            let wide = $result.map(|it| it as i128 as i64);
            assert_eq!(
                folded,
                wide.filter(|&it| Some(it as i32) == narrow),
                "{} {a}, {b}",
                stringify!($op)
            );
        })
    };
}

#[test]
fn arithmetic_folds_where_both_widths_agree() {
    let quotient = |a: i64, b: i64, round: fn(i128, i128) -> i128| {
        round(i128::from(a) * i128::from(b.signum()), i128::from(b).abs())
    };
    let (floor, ceil) = (|a: i128, b| a.div_euclid(b), |a: i128, b| -(-a).div_euclid(b));
    check!(Add, |a, b, _, _| Some(a.wrapping_add(b)));
    check!(Sub, |a, b, _, _| Some(a.wrapping_sub(b)));
    check!(Mul, |a, b, _, _| Some(a.wrapping_mul(b)));
    check!(DivS, |a, b, _, _| a.checked_div(b));
    check!(DivU, |_, _, u, v| u.checked_div(v));
    check!(CeilDivS, |a, b, _, _| a.checked_div(b).map(|_| quotient(a as _, b as _, ceil) as i64));
    check!(CeilDivU, |_, _, u, v| (v != 0).then(|| u.div_ceil(v)));
    check!(FloorDivS, |a, b, _, _| a
        .checked_div(b)
        .map(|_| quotient(a as _, b as _, floor) as i64));
    check!(RemS, |a, b, _, _| (b != 0).then(|| a.wrapping_rem(b)));
    check!(RemU, |_, _, u, v| u.checked_rem(v));
    check!(MaxS, |a, b, _, _| Some(a.max(b)));
    check!(MaxU, |_, _, u, v| Some(u.max(v)));
    check!(MinS, |a, b, _, _| Some(a.min(b)));
    check!(MinU, |_, _, u, v| Some(u.min(v)));
    check!(Shl, |a, _, _, v| (u128::from(v) < 64).then(|| a.checked_shl(v as _)).flatten());
    check!(ShrS, |a, _, _, v| (u128::from(v) < 64).then(|| a.checked_shr(v as _)).flatten());
    check!(ShrU, |_, _, u, v| (u128::from(v) < 64).then(|| u.checked_shr(v as _)).flatten());
    check!(And, |a, b, _, _| Some(a & b));
    check!(Or, |a, b, _, _| Some(a | b));
    check!(XOr, |a, b, _, _| Some(a ^ b));
}

#[test]
fn comparisons_fold_where_both_widths_agree() {
    use IndexCmpPredicate::*;
    for predicate in [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge] {
        let holds = |a: i64, b: i64| {
            let (u, v) = (a as u64, b as u64);
            [a == b, a != b, a < b, a <= b, a > b, a >= b, u < v, u <= v, u > v, u >= v]
                [predicate as usize]
        };
        fold_pairs(
            |a, b| Cmp::build(predicate, a, b),
            |a, b, folded| {
                let expected = Some(holds(a, b)).filter(|&wide| wide == holds(a << 32, b << 32));
                assert_eq!(folded.map(|bit| bit != 0), expected, "{predicate} {a}, {b}");
            },
        );
    }
}
