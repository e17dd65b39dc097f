use ir_core::{AffineExpr, AffineMap, Attr, Context};

use super::Random;

fn parse(text: &str) -> ir_core::Result<Attr> {
    Attr::parse(&Context::new().unwrap(), text)
}

fn map(text: &str) -> AffineMap {
    parse(&format!("affine_map<{text}>")).unwrap().cast::<AffineMap>().unwrap()
}

fn expr(text: &str) -> AffineExpr {
    map(&format!("(d0, d1)[s0, s1] -> ({text})")).results()[0]
}

#[test]
fn building_simplifies_as_mlir_does() {
    for (text, printed) in [
        ("d1 + d0", "d0 + d1"),
        ("2 + s0 + d0", "d0 + s0 + 2"),
        ("d0 * 3 - d0", "d0 * 2"),
        ("d0 - (d1 + s0)", "d0 - (d1 + s0)"),
        ("d0 - d0 floordiv 4 * 4", "d0 mod 4"),
        ("d0 - d0 floordiv s0 * s0", "d0 mod s0"),
        ("(d0 * 8 + d1) floordiv 4", "d0 * 2 + d1 floordiv 4"),
        ("(d0 * 8 + d1) mod 8 mod 2", "d1 mod 2"),
        ("-7 floordiv 2 + -7 ceildiv 2 + -7 mod 2", "-6"),
        ("3 floordiv 0", "3 floordiv 0"),
        ("9223372036854775807 + 1", "9223372036854775807 + 1"),
    ] {
        assert_eq!(expr(text).to_string(), printed);
    }
}

/// An expression and its value at `d0, d1, s0 = point`, which is computed apart.
fn random_expr(random: &mut Random, depth: usize, point: [i64; 3]) -> (AffineExpr, i64) {
    let constant = random.below(8) as i64 + 1;
    if depth == 0 {
        let leaves = [AffineExpr::dim(0), AffineExpr::dim(1), AffineExpr::symbol(0)];
        return leaves
            .into_iter()
            .zip(point)
            .nth(random.below(4))
            .unwrap_or((constant.into(), constant));
    }
    let ((a, x), (b, y)) =
        (random_expr(random, depth - 1, point), random_expr(random, depth - 1, point));
    match random.below(7) {
        0 => (a + b, x + y),
        1 => (a - b, x - y),
        2 => (a * (constant - 4), x * (constant - 4)),
        3 => (a % constant, x.rem_euclid(constant)),
        4 => (a.floor_div(constant), x.div_euclid(constant)),
        5 => (a.ceil_div(constant), -(-x).div_euclid(constant)),
        _ => (a * AffineExpr::symbol(0) + b, x * point[2] + y),
    }
}

#[test]
fn building_simplifying_and_text_keep_the_value() {
    let mut random = Random(3);
    for _ in 0..1000 {
        let point = [(); 3].map(|()| random.below(41) as i64 - 20);
        let (built, value) = random_expr(&mut random, 4, point);
        for form in [built, built.simplify(), expr(&built.to_string())] {
            assert_eq!(
                form.evaluate(&point[..2], &point[2..]),
                Some(value),
                "{built} as {form} at {point:?}"
            );
        }
    }
}

#[test]
fn simplify_combines_terms() {
    assert_eq!(expr("d0 + d1 * 2 + s0 - d0 - d1").simplify(), expr("d1 + s0"));
    assert_eq!(expr("(d0 * 2 + d1 * 2) floordiv 4").simplify(), expr("(d0 + d1) floordiv 2"));
    assert_eq!(expr("(d0 * s0 + s0) floordiv s0").simplify(), expr("d0 + 1"));
    let nested = (0..500).fold(AffineExpr::dim(0), |inner, _| inner * 3 % 7);
    assert_eq!(nested.simplify(), nested);
}

#[test]
fn linear_coefficients_are_strides() {
    let strides = expr("(d0 * s0 + d1) * 4 + s1 + 2").linear_coefficients(2);
    assert_eq!(strides, Some((vec![expr("s0 * 4"), expr("4")], expr("s1 + 2"))));
    assert_eq!(expr("d0 floordiv 2").linear_coefficients(2), None);
}

#[test]
fn maps_compose_and_invert() {
    let rotation = AffineMap::permutation(&[1, 2, 0]).unwrap();
    assert!(rotation.inverse_permutation().unwrap().compose(rotation).is_identity());
    assert_eq!([AffineMap::permutation(&[0, 0]), AffineMap::permutation(&[1])], [None, None]);
    let composed = map("(i)[a] -> (i * a)").compose(map("(i, j)[b] -> (j + b)"));
    assert_eq!(composed, map("(i, j)[a, b] -> ((j + b) * a)"));
    assert_eq!(composed.without_unused_dims().evaluate(&[1, 5, 2]), Some(vec![15]));
    assert_eq!(map("(i, j, k) -> (0, k)").minor_identity_broadcasts(), Some(vec![0]));
    assert_eq!(map("(i, j, k) -> (k, i)").inverse_with_zeros(), map("(k, i) -> (i, 0, k)"));
}

#[test]
fn sets_compare_with_zero() {
    let set = parse("affine_set<(i)[n] : (i <= n, i == 2)>")
        .unwrap()
        .cast::<ir_core::IntegerSet>()
        .unwrap();
    assert_eq!(set.to_string(), "(d0)[s0] : (-d0 + s0 >= 0, d0 - 2 == 0)");
    assert_eq!([set.contains(&[2, 2]), set.contains(&[2, 1])], [Some(true), Some(false)]);
}

#[test]
fn bad_maps_are_refused() {
    let nested =
        |depth| format!("(i) -> ({}i{})", "(".repeat(depth), " + 1) floordiv 2".repeat(depth));
    assert_eq!(map(&map(&nested(1000)).to_string()), map(&nested(1000)));
    for (text, message) in [
        ("(i, i) -> (i)", "declared twice"),
        ("(i) -> (j)", "no dimension or symbol"),
        ("(i) -> (i * i)", "not affine"),
        ("(i) -> (2 mod i)", "not affine"),
        ("(i) -> (9223372036854775808)", "64-bit"),
        (&nested(2000), "at most 1024"),
    ] {
        let error = parse(&format!("affine_map<{text}>")).unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
}
