use ir_core::FloatFormat::{self, *};
use ir_core::{Float, Int, Rounding};

use super::Random;

fn read(format: FloatFormat, text: &str) -> Float {
    let digits = text.trim_start_matches('-');
    Float::from_literal(digits, digits != text, format).unwrap()
}

#[test]
fn decimals_are_rounded_once() {
    let just_above_a_tie = format!("2049.{}1", "0".repeat(100_000));
    let offset_exponent = format!("0.{}25e100001", "0".repeat(100_000));
    for (format, text, bits) in [
        (F32, "16777217.000000000000001", 0x4B80_0001),
        (F16, "2049.0", 0x6800),
        (F16, &just_above_a_tie, 0x6801),
        (F32, &offset_exponent, 0x4020_0000),
        (F80, "0.1", 0x3FFB_CCCC_CCCC_CCCC_CCCD),
        (F128, "0.1", 0x3FFB_9999_9999_9999_9999_9999_9999_999A),
        (F128, "1.0e99999999999999999999", 0x7FFF << 112),
        (F128, "1.0e-99999999999999999999", 0),
        (F8E4M3FN, "464.0", 0x7E),
        (F8E4M3FN, "465.0", 0x7F),
        (F8E4M3FNUZ, "-0.0", 0),
        (F4E2M1FN, "100.0", 0x7),
        (F8E8M0FNU, "3.0", 0x81),
        (F8E8M0FNU, "-0.0", 0),
    ] {
        assert_eq!(read(format, text).to_bits(), bits, "{text:.30} : {format}");
    }
}

#[test]
fn prints_the_digits_of_mlir() {
    for (format, text, printed) in [
        (F16, "0.1", "9.997550e-02"),
        (F32, "0.7", "0.699999988"),
        (F32, "1234567.0", "0x4996B438"),
        (F32, "0.00123456789", "0.00123456784"),
        (F32, "0.000123456789", "1.2345679E-4"),
        (F32, "123456.7", "123456.703"),
        (F64, "1.0e23", "9.9999999999999991E+22"),
        (F64, "-0.0", "-0.000000e+00"),
        (F80, "0x1", "3.645200e-4951"),
    ] {
        assert_eq!(read(format, text).to_string(), printed);
    }
}

#[test]
fn text_keeps_every_bit() {
    let mut random = Random(1);
    for &format in FloatFormat::ALL {
        for index in 0..if format.width() > 64 { 16 } else { 256 } {
            let value =
                Float::from_bits(format, if format.width() > 8 { random.next() } else { index });
            assert_eq!(read(format, &value.to_string()), value);
        }
    }
}

/// `f128` has more than twice the precision of `f32`, so rounding its results again gives the `f32` ones.
#[test]
fn software_arithmetic_agrees_with_the_hardware() {
    let mut random = Random(2);
    let mut values = vec![0.0, -0.0, 1.0, -1.0, 3.0, 0.1, -2.5, f32::MAX, f32::MIN_POSITIVE, 1e-45];
    values.extend([f32::INFINITY, f32::NEG_INFINITY, f32::NAN]);
    values.extend((0..20).map(|_| f32::from_bits(random.next() as u32)));
    let wide = |value: f32| Float::from(value).convert(F128, Rounding::NearestEven);
    for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
        let (x, y) = (wide(a), wide(b));
        let fused = Float::from(a).mul_add(b.into(), a.into());
        let ours = [x + y, x - y, x * y, x / y, x % y, x.sqrt(), fused].map(Float::to_f32);
        for (ours, theirs) in
            ours.into_iter().zip([a + b, a - b, a * b, a / b, a % b, a.sqrt(), a.mul_add(b, a)])
        {
            assert!(
                ours.to_bits() == theirs.to_bits() || ours.is_nan() && theirs.is_nan(),
                "{a}, {b}: {ours}, {theirs}"
            );
        }
        assert_eq!(x.compare(y), a.partial_cmp(&b));
    }
}

#[test]
fn rounding_modes() {
    use Rounding::*;
    let modes = [NearestEven, NearestAway, TowardZero, Up, Down];
    let integral =
        |value: f64| modes.map(|mode| Float::from(value).round_to_integral(mode).to_f64());
    assert_eq!(integral(2.5), [2.0, 3.0, 2.0, 3.0, 2.0]);
    assert_eq!(integral(-0.5), [0.0, -1.0, 0.0, 0.0, -1.0]);
    let narrowed = modes.map(|mode| Float::from(-1e9).convert(F16, mode).to_bits());
    assert_eq!(narrowed, [0xFC00, 0xFC00, 0xFBFF, 0xFBFF, 0xFC00]);
}

#[test]
fn conversions() {
    assert_eq!(
        Float::from_bits(F32, 0xFFA0_0000).convert(F16, Rounding::NearestEven).to_bits(),
        0xFF00
    );
    assert_eq!(Float::from(-128.9).to_signed(8), Some(Int::new(8, -128)));
    assert_eq!([Float::from(128.0).to_signed(8), Float::from(-1.0).to_unsigned(8)], [None, None]);
    assert_eq!(
        Float::from_unsigned(F32, &Int::all_ones(64), Rounding::NearestEven),
        Float::from(u64::MAX as f32)
    );
    assert!(F32.holds(BF16) && F32.holds(F8E8M0FNU) && !BF16.holds(F16) && !F16.holds(BF16));
}
