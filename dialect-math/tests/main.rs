//! Holds the folders against the standard library.

use dialect_math as _;
use ir_core::FloatFormat;
use ir_core::eval::{Data, evaluate_constants};
use ir_core::prelude::*;

/// What `math.{name}` folds to for constants of type `ty`.
fn fold<T: Data>(name: &str, operands: &[String], ty: &str) -> Option<T> {
    let names: Vec<_> = (0..operands.len()).map(|index| format!("%v{index}")).collect();
    let constants = names
        .iter()
        .zip(operands)
        .map(|(name, it)| format!("{name} = arith.constant {it} : {ty}\n"));
    let text = format!("{}math.{name} {} : {ty}", constants.collect::<String>(), names.join(", "));
    let ir = Ir::parse(&Context::new().unwrap(), &text, "test", ParseOptions::default()).unwrap();
    let op = ir.root().walk(&ir).last()?;
    let constants = op.operands(&ir).iter().map(|it| it.constant_datum(&ir).unwrap());
    let results = evaluate_constants(op, &ir, &constants.collect::<Vec<_>>())?;
    T::from_datum(&results[0], op.results(&ir)[0].ty(&ir))
}

/// Checks the op in three formats; `tolerance` is in units of the last place.
fn check<const N: usize>(name: &str, tolerance: u128, expected: impl Fn([f64; N]) -> f64) {
    let values = [0.0, -0.0, 0.5, -0.5, 1.0, -1.5, 2.5, 0.001, 10.0, f64::INFINITY, -f64::INFINITY];
    for format in [FloatFormat::F16, FloatFormat::F32, FloatFormat::F64] {
        for index in 0..values.len().pow(N.min(2) as u32) {
            let at = |n: usize| values[(index + n * (index / values.len())) % values.len()];
            let operands: [Float; N] = std::array::from_fn(|n| Float::from_f64(format, at(n)));
            let expected = Float::from_f64(format, expected(operands.map(Float::to_f64)));
            let is_right =
                match fold::<Float>(name, &operands.map(|it| it.to_string()), format.name()) {
                    folded if expected.is_nan() => folded.is_none_or(Float::is_nan),
                    folded => folded
                        .is_some_and(|it| it.to_bits().abs_diff(expected.to_bits()) <= tolerance),
                };
            assert!(is_right, "{name} {operands:?} is {expected}");
        }
    }
}

macro_rules! check_unary {
    ($tolerance:literal: $($name:ident $function:ident),*) => {
        $(check(stringify!($name), $tolerance, |[x]| x.$function());)*
    };
}

#[test]
fn exact_functions() {
    check_unary!(0: absf abs, ceil ceil, floor floor, round round, roundeven round_ties_even, trunc trunc, sqrt sqrt);
    check("copysign", 0, |[a, b]| a.copysign(b));
    check("fma", 0, |[a, b, c]| a.mul_add(b, c));
}

#[test]
fn transcendental_functions() {
    check_unary!(2: acos acos, acosh acosh, asin asin, asinh asinh, atan atan, atanh atanh, cbrt cbrt, cos cos);
    check_unary!(2: cosh cosh, exp exp, exp2 exp2, expm1 exp_m1, log ln, log10 log10, log1p ln_1p, log2 log2);
    check_unary!(2: sin sin, sinh sinh, tan tan, tanh tanh);
    check("atan2", 2, |[y, x]| y.atan2(x));
    check("powf", 2, |[x, y]| x.powf(y));
    let at_one = |name| fold::<Float>(name, &["1.0".into()], "f32").map(Float::to_f32);
    assert_eq!([at_one("erf"), at_one("erfc")], [Some(0.842_700_8), Some(0.157_299_2)]);
}

/// Checks the integer ops against those of a Rust type.
macro_rules! check_integers {
    ($($int:ident)*) => {$(
        let fold = |name, operands: &[$int]| {
            let operands: Vec<_> = operands.iter().map($int::to_string).collect();
            crate::fold::<Int>(name, &operands, stringify!($int))?.to_i128()
        };
        for a in [0, 1, -1, 2, -3, 96, $int::MIN, $int::MAX] {
            assert_eq!(fold("absi", &[a]), Some(a.wrapping_abs().into()));
            let counts = [a.leading_zeros(), a.trailing_zeros(), a.count_ones()];
            assert_eq!(["ctlz", "cttz", "ctpop"].map(|name| fold(name, &[a])), counts.map(|it| Some(it.into())));
            for b in [0, 1, 2, 5, 127] {
                assert_eq!(fold("ipowi", &[a, b]), Some(a.wrapping_pow(b as u32).into()));
                let reciprocal = (a != 0).then(|| if a.unsigned_abs() == 1 { a.pow(b as u32 + 1) } else { 0 });
                assert_eq!(fold("ipowi", &[a, -b - 1]), reciprocal.map(i128::from));
            }
        }
    )*};
}

#[test]
fn integer_functions() {
    check_integers!(i8 i32 i64 i128);
}
