use ir_core::{Int, LiteralError, MAX_DECIMAL_DIGITS};

/// Checks every operation against Rust's own integers, on both sides of the inline size.
macro_rules! agrees_with {
    ($test:ident, $signed:ty, $unsigned:ty) => {
        #[test]
        fn $test() {
            let (width, min, max) = (<$signed>::BITS, <$signed>::MIN, <$signed>::MAX);
            let int = |value: $signed| Int::from_i128(width, value as i128);
            let unsigned = |value: $unsigned| Int::from_u128(width, value as u128);
            let middle = 1 << (width / 2 - 1);
            let edges: [$signed; _] = [
                0,
                1,
                -1,
                2,
                3,
                -7,
                min,
                min + 1,
                max,
                max - 1,
                middle,
                -middle,
                -middle - 1,
                max / 3,
            ];
            for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
                let (x, y, u, v) = (&int(a), &int(b), a as $unsigned, b as $unsigned);
                assert_eq!(
                    [x + y, x - y, x * y],
                    [a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b)].map(int)
                );
                assert_eq!(
                    [x & y, x | y, x ^ y, !x, -x],
                    [a & b, a | b, a ^ b, !a, a.wrapping_neg()].map(int)
                );
                assert_eq!(x.div_signed(y), a.checked_div(b).map(int));
                assert_eq!(x.rem_signed(y), (b != 0).then(|| int(a.wrapping_rem(b))));
                assert_eq!(x.div_unsigned(y), u.checked_div(v).map(unsigned));
                assert_eq!(x.rem_unsigned(y), u.checked_rem(v).map(unsigned));
                assert_eq!(x.ceil_div_unsigned(y), (v != 0).then(|| unsigned(u.div_ceil(v))));
                assert_eq!(x.mul_high_unsigned(y), unsigned(u.carrying_mul(v, 0).1));
                assert_eq!((x.cmp_signed(y), x.cmp_unsigned(y)), (a.cmp(&b), u.cmp(&v)));
                if b > 0 {
                    assert_eq!(x.floor_div_signed(y), Some(int(a.div_euclid(b))));
                }
                let by = (v % width as $unsigned) as u32;
                assert_eq!(
                    [x.shift_left(by), x.shift_right_signed(by)],
                    [a << by, a >> by].map(int)
                );
                assert_eq!(x.shift_right_unsigned(by), unsigned(u >> by));
                assert_eq!(
                    [x.leading_zeros(), x.trailing_zeros(), x.count_ones()],
                    [a.leading_zeros(), a.trailing_zeros(), a.count_ones()]
                );
                assert_eq!([x.is_signed_min(), x.is_signed_max()], [a == min, a == max]);
                assert_eq!(
                    [x.to_string(), x.display_unsigned().to_string()],
                    [a.to_string(), u.to_string()]
                );
            }
        }
    };
}

agrees_with!(agrees_with_i8, i8, u8);
agrees_with!(agrees_with_i64, i64, u64);
agrees_with!(agrees_with_i128, i128, u128);

#[test]
fn literals_must_fit() {
    let read = |text, negative, signed| Int::from_literal(text, negative, 8, signed).ok()?.to_i64();
    assert_eq!([read("255", false, false), read("128", true, true)], [Some(-1), Some(-128)]);
    assert_eq!(
        [read("256", false, false), read("128", false, true), read("129", true, false)],
        [None; 3]
    );
    assert_eq!(read("0x0000000000000000000000007F", false, true), Some(127));
}

#[test]
fn huge_integers_are_written_in_hexadecimal() {
    let too_long = "9".repeat(MAX_DECIMAL_DIGITS + 1);
    assert_eq!(
        Int::from_literal(&too_long, false, Int::MAX_WIDTH, false),
        Err(LiteralError::TooLong)
    );
    let huge = Int::signed_max(100_000);
    assert_eq!(Int::from_literal(&huge.to_string(), false, 100_000, true), Ok(huge));
    assert_eq!((&Int::all_ones(Int::MAX_WIDTH) * &Int::new(Int::MAX_WIDTH, 5)).to_string(), "-5");
}
