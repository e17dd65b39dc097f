//! The arithmetic that is written out by hand, against Rust's and `ir_core`'s own.

use fastrand::Rng;
use ir_core::{Float, FloatFormat, Int, Rounding};

use crate::compile;

const HALVES: [FloatFormat; 2] = [FloatFormat::F16, FloatFormat::BF16];

#[test]
fn halves_widen_exactly_and_round_once() {
    for format in HALVES {
        let engine = compile(&format!(
            "func.func @widen(%x: {format}) -> f64 {{ %y = arith.extf %x : {format} to f64 return %y : f64 }}
             func.func @narrow(%x: f64) -> {format} {{ %y = arith.truncf %x : f64 to {format} return %y : {format} }}"
        ));
        let (widen, narrow) =
            (engine.function("widen").unwrap(), engine.function("narrow").unwrap());
        let value = |bits: u16| Float::from_bits(format, bits.into()).to_f64();
        let edges = [0, 1, 0x3ff, 0x400, 0x7bff, 0x7c00, 0x7f7f, 0x7f80, 0x8000, 0xfbff];
        for bits in (0..u16::MAX).step_by(37).chain(edges) {
            let wide: f64 = widen.call(bits).unwrap();
            assert!(
                wide.to_bits() == value(bits).to_bits() || (wide.is_nan() && value(bits).is_nan()),
                "{bits:#x}"
            );
            // Rounding to `f32` first would make a tie of a number that is only next to one.
            let next = if value(bits + 1).is_finite() {
                value(bits + 1)
            } else {
                2.0 * wide - value(bits.wrapping_sub(1))
            };
            let tie = wide.midpoint(next);
            for x in
                [wide, tie.next_down(), tie, tie.next_up()].into_iter().filter(|it| !it.is_nan())
            {
                let rounded: u16 = narrow.call(x).unwrap();
                assert_eq!(
                    u128::from(rounded),
                    Float::from_f64(format, x).to_bits(),
                    "{x:e} to {format}"
                );
            }
        }
        assert!(value(narrow.call(f64::NAN).unwrap()).is_nan());
    }
}

#[test]
fn wide_integers_round_once() {
    let engine = compile(
        "func.func @convert(%x: i128) -> (bf16, f32, f64, f32) {
           %a = arith.sitofp %x : i128 to bf16
           %b = arith.sitofp %x : i128 to f32
           %c = arith.sitofp %x : i128 to f64
           %d = arith.uitofp %x : i128 to f32
           return %a, %b, %c, %d : bf16, f32, f64, f32
         }",
    );
    for precision in [8, 24, 53] {
        for x in (precision..127)
            .flat_map(|top| [-1, 0, 1].map(|it| (1i128 << top | 1 << (top - precision)) + it))
        {
            for x in [x, -x] {
                let half = Float::from_signed(
                    FloatFormat::BF16,
                    &Int::from_i128(128, x),
                    Rounding::default(),
                );
                let found: (u16, f32, f64, f32) =
                    engine.function("convert").unwrap().call(x).unwrap();
                assert_eq!(
                    found,
                    (half.to_bits() as u16, x as f32, x as f64, x as u128 as f32),
                    "{x}"
                );
            }
        }
    }
}

/// Each intrinsic on 24 bits, which Rust computes in the top of 32.
#[test]
fn intrinsics_keep_to_an_odd_width() {
    type Reference<T = i32> = fn(i32, i32) -> T;
    let plain: [(&str, Reference); 6] = [
        ("sadd.sat", i32::saturating_add),
        ("ssub.sat", i32::saturating_sub),
        ("uadd.sat", |x, y| (x as u32).saturating_add(y as u32) as i32),
        ("usub.sat", |x, y| (x as u32).saturating_sub(y as u32) as i32),
        ("smin", i32::min),
        ("umax", |x, y| (x as u32).max(y as u32) as i32),
    ];
    let flags: [(&str, Reference<bool>); 6] = [
        ("sadd", |x, y| x.overflowing_add(y).1),
        ("ssub", |x, y| x.overflowing_sub(y).1),
        ("smul", |x, y| x.overflowing_mul(y >> 8).1),
        ("uadd", |x, y| (x as u32).overflowing_add(y as u32).1),
        ("usub", |x, y| (x as u32).overflowing_sub(y as u32).1),
        ("umul", |x, y| (x as u32).overflowing_mul(y as u32 >> 8).1),
    ];
    let others: [(&str, Reference); 3] = [
        ("llvm.intr.bitreverse(%a) : (i24) -> i24", |x, _| x.reverse_bits() << 8),
        ("llvm.intr.scmp(%a, %b) : (i24, i24) -> i24", |x, y| (x.cmp(&y) as i32) << 8),
        ("llvm.intr.fshl(%a, %b, %b) : (i24, i24, i24) -> i24", |x, y| {
            let both = u64::from(x as u32) << 32 | u64::from(y as u32) << 8;
            (both << ((y as u32 >> 8) % 24) >> 32) as i32
        }),
    ];
    let check = |body: &str, reference: &dyn Fn(i32, i32) -> i32| {
        let engine = compile(&format!(
            "llvm.func @f(%x: i32, %y: i32) -> i32 {{
               %a = llvm.trunc %x : i32 to i24
               %b = llvm.trunc %y : i32 to i24
               {body}
               %z = llvm.sext %r : i24 to i32
               llvm.return %z : i32
             }}"
        ));
        let mut rng = Rng::with_seed(0);
        for _ in 0..200 {
            let [x, y] = [(); 2].map(|()| rng.i32(..) >> rng.u32(8..32));
            let [x, y] =
                [x, y].map(|it| if rng.u8(..4) == 0 { (it << 8 ^ i32::MIN) >> 8 } else { it });
            let found: i32 = engine.function("f").unwrap().call((x, y)).unwrap();
            assert_eq!(found, reference(x << 8, y << 8) >> 8, "{body} on {x} and {y}");
        }
    };
    for (name, reference) in plain {
        check(&format!("%r = llvm.intr.{name}(%a, %b) : (i24, i24) -> i24"), &reference);
    }
    for (op, reference) in others {
        check(&format!("%r = {op}"), &reference);
    }
    for (name, overflows) in flags {
        let body = format!(
            "%p = \"llvm.intr.{name}.with.overflow\"(%a, %b) : (i24, i24) -> !llvm.struct<(i24, i1)>
             %o = llvm.extractvalue %p[1] : !llvm.struct<(i24, i1)>
             %r = llvm.zext %o : i1 to i24"
        );
        check(&body, &|x, y| i32::from(overflows(x, y)) << 8);
    }
}

#[test]
fn floats_fall_into_their_classes() {
    let floats = [
        f32::from_bits(0x7f80_0001),
        f32::NAN,
        f32::NEG_INFINITY,
        -1.0,
        -1e-40,
        -0.0,
        0.0,
        1e-40,
        f32::MAX,
        f32::INFINITY,
    ];
    for class in 0..floats.len() {
        let engine = compile(&format!(
            "llvm.func @f(%x: f32) -> i1 {{
               %is = \"llvm.intr.is.fpclass\"(%x) <{{bit = {} : i32}}> : (f32) -> i1
               llvm.return %is : i1
             }}",
            1 << class
        ));
        for (own, x) in floats.into_iter().enumerate() {
            assert_eq!(engine.function("f").unwrap().call(x), Ok(own == class), "{x}");
        }
    }
}
