//! Each float folder, on edge values in every format that `f64` can check.

use std::fmt::Write;

use dialect_arith::{CmpF, CmpI};
use ir_core::FloatFormat::{self, F8E3M4, F8E4M3FNUZ, F8E5M2, F16, F32, F64};
use ir_core::prelude::*;

use crate::reference::{self, Bits};
use crate::{canonicalize, fold_each, parse};

fn formats() -> impl Iterator<Item = FloatFormat> {
    FloatFormat::ALL.iter().copied().filter(|format| format.has_sign() && format.width() <= 64)
}

fn edges(format: FloatFormat) -> Vec<Float> {
    let (one, largest) = (Float::one(format).to_bits(), Float::largest(format).to_bits());
    let finite = [0, 1, one - 1, one, one + 1, one + (one >> 2), largest]
        .map(|it| Float::from_bits(format, it));
    let positive = finite.into_iter().chain(Float::infinity(format));
    positive.clone().chain(positive.step_by(2).map(|it| -it)).chain(Float::nan(format)).collect()
}

/// Rounds by searching the format's values for the two neighbours. `None` beyond the range of a
/// format that has no infinity.
fn nearest(format: FloatFormat, exact: f64) -> Option<f64> {
    let value = |bits| Float::from_bits(format, bits).to_f64();
    let (mut below, mut above) = (0, Float::largest(format).to_bits());
    let magnitude = match exact.abs() {
        _ if format == F64 => return Some(exact),
        nan if nan.is_nan() => return format.has_nan().then_some(nan),
        large if large > value(above) => {
            let overflows = large - value(above) >= (value(above) - value(above - 1)) / 2.0;
            format.has_infinity().then_some(if overflows { f64::INFINITY } else { value(above) })?
        }
        within => {
            while above - below > 1 {
                let middle = below.midpoint(above);
                *if value(middle) <= within { &mut below } else { &mut above } = middle;
            }
            let tie = value(below).midpoint(value(above));
            value(if within < tie || (within == tie && below % 2 == 0) { below } else { above })
        }
    };
    let has_negative_zero = (-Float::zero(format)).is_negative();
    Some(if magnitude != 0.0 || has_negative_zero { magnitude.copysign(exact) } else { 0.0 })
}

fn assert_same(folded: Option<Vec<Attr>>, expected: f64, what: impl std::fmt::Debug) {
    let folded = folded.map(|results| results[0].uniform::<Float>().unwrap().to_f64());
    let is_same =
        |it: f64| it.to_bits() == expected.to_bits() || (it.is_nan() && expected.is_nan());
    assert!(folded.is_some_and(is_same), "{what:?}: {folded:?}, not {expected}");
}

/// Folds `arith.{op} a, b` for all pairs of edge values.
fn fold_pairs(
    op: &str,
    format: FloatFormat,
) -> impl Iterator<Item = ([f64; 2], Option<Vec<Attr>>)> + use<> {
    let (values, mut text, mut pairs) = (edges(format), String::new(), Vec::new());
    for (i, a) in values.iter().enumerate() {
        writeln!(text, "%v{i} = arith.constant {:#x} : {format}", a.to_bits()).unwrap();
        for (j, b) in values.iter().enumerate() {
            writeln!(text, "arith.{op} %v{i}, %v{j} : {format}").unwrap();
            pairs.push([a.to_f64(), b.to_f64()]);
        }
    }
    pairs.into_iter().zip(fold_each(&text))
}

/// `f64` has more than twice the precision of the narrower formats, so rounding twice does no harm.
#[test]
fn arithmetic_is_correctly_rounded() {
    fn greater(a: f64, b: f64) -> f64 {
        if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::max_by(a, b, f64::total_cmp) }
    }
    fn greater_number(a: f64, b: f64) -> f64 {
        if a.is_nan() || b.is_nan() { a.max(b) } else { greater(a, b) }
    }
    type Exact = fn(f64, f64) -> f64;
    let ops: [(&str, Exact); _] = [
        ("addf", |a, b| a + b),
        ("subf", |a, b| a - b),
        ("mulf", |a, b| a * b),
        ("divf", |a, b| a / b),
        ("remf", |a, b| a % b),
        ("maximumf", greater),
        ("minimumf", |a, b| -greater(-a, -b)),
        ("maxnumf", greater_number),
        ("minnumf", |a, b| -greater_number(-a, -b)),
    ];
    for (format, (op, exact)) in formats().flat_map(|format| ops.map(|op| (format, op))) {
        for ([a, b], folded) in fold_pairs(op, format) {
            match nearest(format, exact(a, b)) {
                Some(expected) => assert_same(folded, expected, (op, format, a, b)),
                None if b == 0.0 && !format.has_nan() => assert_eq!(folded, None),
                None => {}
            }
        }
    }
}

const PREDICATES: [&str; 16] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule",
    "une", "uno", "true",
];

fn compare(predicate: &str, a: f64, b: f64) -> bool {
    let unordered = a.is_nan() || b.is_nan();
    match &predicate[1..] {
        _ if predicate.len() > 3 => predicate == "true",
        _ if unordered => predicate.starts_with('u'),
        "eq" => a == b,
        "gt" => a > b,
        "ge" => a >= b,
        "lt" => a < b,
        "le" => a <= b,
        "ne" => a != b,
        _ => predicate == "ord",
    }
}

#[test]
fn comparisons_follow_ieee() {
    for (format, predicate) in
        [F8E4M3FNUZ, F16, F64].into_iter().flat_map(|it| PREDICATES.map(|p| (it, p)))
    {
        for ([a, b], folded) in fold_pairs(&format!("cmpf {predicate},"), format) {
            assert_eq!(
                folded,
                Some(vec![Attr::of::<bool>(compare(predicate, a, b))]),
                "{predicate} {a} {b}"
            );
        }
    }
}

fn fold_cast(
    op: &str,
    constant: String,
    from: impl std::fmt::Display,
    to: impl std::fmt::Display,
) -> Option<Vec<Attr>> {
    let (op, mode) = op.split_once(' ').unwrap_or((op, ""));
    fold_each(&format!(
        "%v = arith.constant {constant} : {from}\narith.{op} %v {mode} : {from} to {to}"
    ))
    .remove(0)
}

#[test]
fn casts_fold_where_they_have_one_result() {
    for (format, number) in
        formats().flat_map(|format| edges(format).into_iter().map(move |it| (format, it)))
    {
        let (value, cast) = (number.to_f64(), |op, to: &str| {
            fold_cast(op, format!("{:#x}", number.to_bits()), format, to)
        });
        assert_same(cast("extf", "f128"), value, number);
        assert_same(
            fold_each(&format!("%v = arith.constant {number:?}\narith.negf %v : {format}"))
                .remove(0),
            nearest(format, -value).unwrap(),
            number,
        );
        for (op, range) in [("fptosi", -128.0..=127.0), ("fptoui", 0.0..=255.0)] {
            let expected =
                range.contains(&value.trunc()).then(|| vec![Attr::of::<i8>(value as i64 as i8)]);
            assert_eq!(cast(op, "i8"), expected, "{op} {number:?}");
        }
        if format.width() > 16 {
            let narrowed = nearest(F16, value).unwrap();
            assert_same(cast("truncf to_nearest_even", "f16"), narrowed, number);
            assert_eq!(
                cast("truncf", "f16").is_some(),
                narrowed == value || value.is_nan(),
                "{number:?}"
            );
        }
    }
    for (format, integer) in
        formats().flat_map(|it| [0, 1, -3, 19, 2049, 65520, i32::MIN, -1].map(|n| (it, n)))
    {
        for (op, exact) in [("sitofp", f64::from(integer)), ("uitofp", f64::from(integer as u32))] {
            let folded = fold_cast(op, integer.to_string(), "i32", format);
            match nearest(format, exact) {
                Some(expected) => assert_same(folded, expected, (op, format, integer)),
                None => assert_eq!(folded, None),
            }
        }
    }
}

#[test]
fn comparing_a_converted_integer_keeps_the_answer() {
    let bounds =
        [-40.0, -32.0, -8.0, -2.5, -0.5, -0.0, 0.5, 3.0, 7.0, 8.0, 28.0, 32.0, 64.0, f64::INFINITY];
    for (format, op) in
        [F8E5M2, F8E3M4, F32].into_iter().flat_map(|it| [(it, "sitofp"), (it, "uitofp")])
    {
        let read = |n| if op == "sitofp" { (n << 26 >> 26, n) } else { (n, n) };
        let inputs: Vec<_> = (0..64)
            .map(read)
            .map(|(value, n)| (nearest(format, value.into()).unwrap(), Bits::wrap(6, n)))
            .collect();
        for (predicate, bound) in
            PREDICATES.into_iter().flat_map(|it| bounds.map(|bound| (it, bound)))
        {
            let bound = Float::from_f64(format, bound);
            let mut ir = parse(&format!(
                "%i = \"test.input\"() : () -> i6
                 %f = arith.{op} %i : i6 to {format}
                 %b = arith.constant {bound:?}
                 %c = arith.cmpf {predicate}, %f, %b : {format}
                 \"test.output\"(%c) : (i1) -> ()"
            ));
            canonicalize(&mut ir);
            let answer = ir.root().walk(&ir).last().unwrap().operands(&ir)[0];
            if answer.defined_by::<CmpF>(&ir).is_some() {
                assert_ne!(format, F32, "only a bound among rounded integers stays: {ir}");
                continue;
            }
            for (converted, bits) in &inputs {
                let found = answer.constant_of::<bool>(&ir).unwrap_or_else(|| {
                    let comparison = answer.defined_by::<CmpI>(&ir).unwrap();
                    let rhs =
                        Bits::of(&comparison.rhs(&ir).constant(&ir).unwrap().uniform().unwrap());
                    let name = comparison.predicate(&ir).to_string();
                    reference::binary(&name, bits, &rhs).unwrap()[0].unsigned.bit(0)
                });
                assert_eq!(
                    found,
                    compare(predicate, *converted, bound.to_f64()),
                    "{predicate} {bound:?} {bits:?}\n{ir}"
                );
            }
        }
    }
}
