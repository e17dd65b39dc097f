//! Conversions between scalar types, and between vectors that have the same bits.
//!
//! Where a value must be rounded in two steps, the first rounds *to odd*: an inexact result gets a one
//! as its last bit. Then the second step cannot mistake it for a tie, and the value is rounded only once.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F16, F32, F64, I16, I32, I64, I128};
use cranelift_codegen::ir::{self as clif, Endianness, InstBuilder, MemFlagsData};
use ir_core::{Op, Result};

use super::parts::Registers;
use super::{Parts, Register, Translator, unsupported};
use crate::layout::{Lanes, Number};

/// The difference between the exponent biases of `f32` and `f16`, in an `f32`'s bits.
const REBIAS: u128 = (127 - 15) << 23;
const F32_INFINITY: u128 = 0x7f80_0000;

impl Translator<'_> {
    /// The same bits as another type.
    pub(super) fn reinterpret(&mut self, x: Register, to: clif::Type) -> Register {
        let order = MemFlagsData::new().with_endianness(Endianness::Little);
        if self.type_of(x) == to { x } else { self.ins().bitcast(to, order, x) }
    }

    fn add_constant(&mut self, x: Register, constant: u128) -> Register {
        let constant = self.like(x, constant);
        self.ins().iadd(x, constant)
    }

    fn with_bits(&mut self, x: Register, bits: u128) -> Register {
        let bits = self.like(x, bits);
        self.ins().bor(x, bits)
    }

    /// `yes` if `x` is above `bound`, and else `no`.
    fn if_above(&mut self, x: Register, bound: u128, yes: Register, no: Register) -> Register {
        let is_above = self.compare_with(IntCC::UnsignedGreaterThan, x, bound);
        self.choose(is_above, yes, no)
    }

    /// Makes an `f32` of a half, and leaves other floats as they are.
    pub(super) fn widen(&mut self, x: Register, number: Number) -> Register {
        if !number.is_half() {
            return x;
        }
        let bits = self.reinterpret(x, I16);
        let bits = self.resize(bits, I32);
        let top = self.shift_left(bits, 16);
        if number == Number::BF16 {
            return self.reinterpret(top, F32);
        }
        let (sign, magnitude) = (self.masked_by(top, 1 << 31), self.masked_by(bits, 0x7fff));
        let moved = self.shift_left(magnitude, 13);
        // Multiplying by a power of two mends the exponent, and makes subnormal numbers normal.
        let (small, factor) = (self.reinterpret(moved, F32), self.bits(F32, REBIAS + (127 << 23)));
        let finite = self.ins().fmul(small, factor);
        let (finite, special) =
            (self.reinterpret(finite, I32), self.with_bits(moved, F32_INFINITY));
        let unsigned = self.if_above(magnitude, 0x7bff, special, finite);
        let bits = self.ins().bor(unsigned, sign);
        self.reinterpret(bits, F32)
    }

    /// Drops the low `count` bits, rounding to the nearest and to even.
    fn round_off(&mut self, bits: Register, count: u32) -> Register {
        let kept = self.shift_right(bits, count);
        let (odd, nearly) =
            (self.masked_by(kept, 1), self.add_constant(bits, (1 << (count - 1)) - 1));
        let sum = self.ins().iadd(nearly, odd);
        self.shift_right(sum, count)
    }

    /// Rounds an `f32` to `number` if that is a half.
    pub(super) fn narrow(&mut self, x: Register, number: Number) -> Register {
        if !number.is_half() {
            return x;
        }
        let bits = self.reinterpret(x, I32);
        let (top, magnitude) = (self.shift_right(bits, 16), self.masked_by(bits, (1 << 31) - 1));
        let (rounded, nan) = if number == Number::BF16 {
            (self.round_off(magnitude, 16), self.with_bits(top, 0x40))
        } else {
            let rebiased = self.add_constant(magnitude, REBIAS.wrapping_neg());
            let normal = self.round_off(rebiased, 13);
            // The last bit of 0.5 is worth the smallest `f16`, so this sum rounds a subnormal one.
            let (half, absolute) =
                (self.bits(F32, 0.5f32.to_bits().into()), self.reinterpret(magnitude, F32));
            let sum = self.ins().fadd(absolute, half);
            let sum = self.reinterpret(sum, I32);
            let (subnormal, infinity) = (self.masked_by(sum, 0xffff), self.bits(I32, 0x7c00));
            let finite = self.if_above(magnitude, REBIAS + (1 << 23), normal, subnormal);
            let payload = self.shift_right(magnitude, 13);
            let payload = self.masked_by(payload, 0x3ff);
            (
                self.if_above(magnitude, 65536f32.to_bits().into(), infinity, finite),
                self.with_bits(payload, 0x7e00),
            )
        };
        let (unsigned, sign) =
            (self.if_above(magnitude, F32_INFINITY, nan, rounded), self.masked_by(top, 0x8000));
        let bits = self.ins().bor(unsigned, sign);
        let bits = self.resize(bits, I16);
        self.reinterpret(bits, F16)
    }

    /// Rounds `x + error` to odd, given that `x` is the float nearest to it. `error` is an `f64`.
    pub(super) fn round_to_odd(&mut self, x: Register, error: Register) -> Register {
        let (ty, zero) = (self.type_of(x), self.bits(F64, 0));
        let bits = self.reinterpret(x, ty.as_int());
        let is_negative = self.is_negative(bits, Number::Int(ty.bits()));
        let opposite = self.ins().fneg(error);
        let excess = self.choose(is_negative, opposite, error);
        let [is_too_large, is_too_small] =
            [FloatCC::LessThan, FloatCC::GreaterThan].map(|condition| {
                let holds = self.ins().fcmp(condition, excess, zero);
                self.resize(holds, ty.as_int())
            });
        let truncated = self.ins().isub(bits, is_too_large);
        let is_inexact = self.ins().bor(is_too_large, is_too_small);
        let odd = self.ins().bor(truncated, is_inexact);
        self.reinterpret(odd, ty)
    }

    pub(super) fn demote_to_odd(&mut self, x: Register) -> Register {
        let nearest = self.ins().fdemote(F32, x);
        let back = self.ins().fpromote(F64, nearest);
        let error = self.ins().fsub(x, back);
        self.round_to_odd(nearest, error)
    }

    fn convert_float(&mut self, x: Register, from: Number, to: Number) -> Register {
        let x = self.widen(x, from);
        let x = match (self.type_of(x), to) {
            (F32, Number::F64) => self.ins().fpromote(F64, x),
            (F64, Number::F32) => self.ins().fdemote(F32, x),
            (F64, Number::F16 | Number::BF16) => self.demote_to_odd(x),
            _ => x,
        };
        self.narrow(x, to)
    }

    fn integer_to_float(
        &mut self,
        x: Register,
        is_signed: bool,
        from: Number,
        to: Number,
    ) -> Register {
        if from.width() <= 32 || (from.width() <= 64 && !to.is_half()) {
            let wide = if to.is_half() { Number::F64 } else { to };
            let x = if is_signed {
                self.resize_signed(x, from.width(), I64)
            } else {
                self.resize(x, I64)
            };
            let float = match is_signed || from.width() < 64 {
                true => self.ins().fcvt_from_sint(wide.register(), x),
                false => self.ins().fcvt_from_uint(wide.register(), x),
            };
            return self.convert_float(float, wide, to);
        }
        // Keep the leading bits of the magnitude, rounded to odd, and scale their float.
        let x = if is_signed {
            self.resize_signed(x, from.width(), I128)
        } else {
            self.resize(x, I128)
        };
        let magnitude = if is_signed { self.ins().iabs(x) } else { x };
        let kept = if to == Number::F64 { 63 } else { 53 };
        let zeros = self.ins().clz(magnitude);
        let (zeros, most) = (self.resize(zeros, I64), self.word(128 - kept));
        let zeros = self.ins().umin(zeros, most);
        let shift = self.ins().isub(most, zeros);
        let leading = self.ins().ushr(magnitude, shift);
        let back = self.ins().ishl(leading, shift);
        let is_inexact = self.ins().icmp(IntCC::NotEqual, back, magnitude);
        let [leading, is_inexact] = [leading, is_inexact].map(|it| self.resize(it, I64));
        let odd = self.ins().bor(leading, is_inexact);
        let exponent = self.add_constant(shift, 1023);
        let factor = self.shift_left(exponent, 52);
        let (float, factor) = (self.ins().fcvt_from_sint(F64, odd), self.reinterpret(factor, F64));
        let mut float = self.ins().fmul(float, factor);
        if is_signed {
            let (is_negative, opposite) =
                (self.is_negative(x, Number::Int(128)), self.ins().fneg(float));
            float = self.choose(is_negative, opposite, float);
        }
        self.convert_float(float, Number::F64, to)
    }

    fn float_to_integer(
        &mut self,
        x: Register,
        is_signed: bool,
        from: Number,
        to: Number,
    ) -> Register {
        let whole = if to.width() <= 64 {
            let x = self.widen(x, from);
            match is_signed || to.width() < 64 {
                true => self.ins().fcvt_to_sint_sat(I64, x),
                false => self.ins().fcvt_to_uint_sat(I64, x),
            }
        } else {
            let x = self.convert_float(x, from, Number::F64);
            let (magnitude, base) = (self.ins().fabs(x), self.bits(F64, (1023 + 64) << 52));
            let quotient = self.ins().fdiv(magnitude, base);
            let high = self.ins().trunc(quotient);
            let multiple = self.ins().fmul(high, base);
            let low = self.ins().fsub(magnitude, multiple);
            let [low, high] = [low, high].map(|it| self.ins().fcvt_to_uint_sat(I64, it));
            let (magnitude, zero) = (self.ins().iconcat(low, high), self.bits(F64, 0));
            let (is_negative, opposite) =
                (self.ins().fcmp(FloatCC::LessThan, x, zero), self.ins().ineg(magnitude));
            self.choose(is_negative, opposite, magnitude)
        };
        self.resize(whole, to.register())
    }

    /// The cast `name` of the llvm dialect, on one lane.
    pub(super) fn cast(
        &mut self,
        name: &str,
        x: Register,
        from: Number,
        to: Number,
    ) -> Result<Register> {
        let result = match name {
            "trunc" | "zext" | "ptrtoint" | "inttoptr" => self.resize(x, to.register()),
            "sext" => self.resize_signed(x, from.width(), to.register()),
            "fpext" | "fptrunc" => self.convert_float(x, from, to),
            "sitofp" | "uitofp" => self.integer_to_float(x, name == "sitofp", from, to),
            "fptosi" | "fptoui" => self.float_to_integer(x, name == "fptosi", from, to),
            _ => return Err(unsupported()),
        };
        Ok(self.wrap(result, to))
    }

    pub(super) fn bitcast(&mut self, op: Op) -> Result<Parts> {
        let source = op.operands(self.ir)[0];
        let (from, to) = (self.lanes_of(source)?, self.lanes_of(op.results(self.ir)[0])?);
        if let (Some(_), Some(chunk)) = (from.chunk(), to.chunk()) {
            let chunks = self.pack(&self.values[source].clone(), from);
            return Ok(Parts::of(chunks.into_iter().map(|it| self.reinterpret(it, chunk))));
        }
        let lanes = self.split_value(source);
        Ok(Parts::of(self.regroup(&lanes, from.number, to)))
    }

    /// Cuts the bits of `lanes`, the first of which are lowest, into the lanes `to`. Zeros make up for
    /// bits that are missing.
    pub(super) fn regroup(&mut self, lanes: &[Register], from: Number, to: Lanes) -> Registers {
        let (old, new) = (from.width() as usize, to.number.width() as usize);
        let (ty, wide) =
            (to.number.as_int().register(), Number::Int(old.max(new) as u32).register());
        let lane = |index: usize| {
            let (start, mut joined) = (index * new, None);
            for (source, &lane) in
                (start / old..(start + new).div_ceil(old)).zip(lanes.iter().skip(start / old))
            {
                let bits = self.reinterpret(lane, from.as_int().register());
                let bits = self.resize(bits, wide);
                let piece = match (source * old).checked_sub(start) {
                    Some(0) => bits,
                    Some(above) => self.shift_left(bits, above as u32),
                    None => self.shift_right(bits, (start - source * old) as u32),
                };
                joined = Some(joined.map_or(piece, |low| self.ins().bor(low, piece)));
            }
            let joined = joined.unwrap_or_else(|| self.bits(wide, 0));
            let bits = self.resize(joined, ty);
            let bits = self.wrap(bits, to.number);
            self.reinterpret(bits, to.number.register())
        };
        (0..to.count).map(lane).collect()
    }
}
