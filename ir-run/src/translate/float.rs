//! Arithmetic on floats. An `f16` or a `bf16` is computed as an `f32`, which has so many more bits that
//! rounding a sum, a product, a quotient or a root twice gives what rounding once would.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::I8;
use dialect_llvm::FCmpPredicate;

use super::parts::Registers;
use super::{Register, Translator};
use crate::layout::Number;
use crate::runtime::library::maths_signature;

impl Translator<'_> {
    /// The op `name` of the llvm dialect, if it is one on floats.
    pub(super) fn float(
        &mut self,
        name: &str,
        number: Number,
        operands: &[Register],
    ) -> Option<Register> {
        let name = name.trim_start_matches("intr.");
        if number.is_half() {
            let wide: Registers = operands.iter().map(|&it| self.widen(it, number)).collect();
            let result = match (name, &wide[..]) {
                ("fma" | "fmuladd", &[x, y, z]) => self.fused_for_halves(x, y, z),
                _ => self.float(name, Number::F32, &wide)?,
            };
            return Some(self.narrow(result, number));
        }
        let (x, y) = (operands[0], operands[1 % operands.len()]);
        Some(match name {
            "fadd" => self.ins().fadd(x, y),
            "fsub" => self.ins().fsub(x, y),
            "fmul" => self.ins().fmul(x, y),
            "fdiv" => self.ins().fdiv(x, y),
            "fneg" => self.ins().fneg(x),
            "fabs" => self.ins().fabs(x),
            "sqrt" => self.ins().sqrt(x),
            "ceil" => self.ins().ceil(x),
            "floor" => self.ins().floor(x),
            "trunc" => self.ins().trunc(x),
            "roundeven" | "rint" | "nearbyint" => self.ins().nearest(x),
            "copysign" => self.ins().fcopysign(x, y),
            "fma" | "fmuladd" => self.ins().fma(x, y, operands[2]),
            "maximum" => self.ins().fmax(x, y),
            "minimum" => self.ins().fmin(x, y),
            "maxnum" | "minnum" => {
                let [x, y] = [(x, y), (y, x)].map(|(own, other)| {
                    let is_number = self.ins().fcmp(FloatCC::Equal, own, own);
                    self.choose(is_number, own, other)
                });
                if name == "maxnum" { self.ins().fmax(x, y) } else { self.ins().fmin(x, y) }
            }
            _ => {
                let name = if name == "frem" { "fmod" } else { name };
                let name = format!("{name}{}", if number == Number::F32 { "f" } else { "" });
                let abi =
                    maths_signature(&name).filter(|abi| abi.parameters.len() == operands.len())?;
                self.support(&name, operands, &abi.results)[0]
            }
        })
    }

    /// `x * y + z` for halves that are held as `f32`, in a form that can be rounded again.
    fn fused_for_halves(&mut self, x: Register, y: Register, z: Register) -> Register {
        let [x, y, z] = [x, y, z].map(|it| self.ins().fpromote(Number::F64.register(), it));
        // The product is exact, and Knuth's two-sum gives the error of the sum.
        let product = self.ins().fmul(x, y);
        let sum = self.ins().fadd(product, z);
        let taken = self.ins().fsub(sum, product);
        let kept = self.ins().fsub(sum, taken);
        let (first, second) = (self.ins().fsub(product, kept), self.ins().fsub(z, taken));
        let error = self.ins().fadd(first, second);
        let sum = self.round_to_odd(sum, error);
        self.demote_to_odd(sum)
    }

    /// `powi` or `ldexp`, with an `i32` as the exponent.
    pub(super) fn scale(
        &mut self,
        is_power: bool,
        number: Number,
        x: Register,
        exponent: Register,
    ) -> Register {
        let x = self.widen(x, number);
        let result = match (is_power, number) {
            (true, _) if self.known(exponent) == Some(2) => self.ins().fmul(x, x),
            (true, Number::F64) => self.support("__powidf2", &[x, exponent], &[self.type_of(x)])[0],
            (true, _) => self.support("__powisf2", &[x, exponent], &[self.type_of(x)])[0],
            (false, Number::F64) => self.support("ldexp", &[x, exponent], &[self.type_of(x)])[0],
            (false, _) => self.support("ldexpf", &[x, exponent], &[self.type_of(x)])[0],
        };
        self.narrow(result, number)
    }

    /// Not every target has the unordered comparisons, so each is the opposite of an ordered one.
    pub(super) fn compare_floats(
        &mut self,
        predicate: FCmpPredicate,
        number: Number,
        x: Register,
        y: Register,
    ) -> Register {
        use FCmpPredicate::*;
        let [x, y] = [x, y].map(|it| self.widen(it, number));
        let either = |this: &mut Self, conditions: [FloatCC; 2]| {
            let [first, second] = conditions.map(|it| this.ins().fcmp(it, x, y));
            this.ins().bor(first, second)
        };
        let ordered = match predicate {
            Oeq | Une => self.ins().fcmp(FloatCC::Equal, x, y),
            Ogt | Ule => self.ins().fcmp(FloatCC::GreaterThan, x, y),
            Oge | Ult => self.ins().fcmp(FloatCC::GreaterThanOrEqual, x, y),
            Olt | Uge => self.ins().fcmp(FloatCC::LessThan, x, y),
            Ole | Ugt => self.ins().fcmp(FloatCC::LessThanOrEqual, x, y),
            One | Ueq => either(self, [FloatCC::LessThan, FloatCC::GreaterThan]),
            Ord | Uno => either(self, [FloatCC::LessThan, FloatCC::GreaterThanOrEqual]),
            False | True => self.bits(self.type_of(x).as_truthy(), 0),
        };
        match predicate {
            Oeq | Ogt | Oge | Olt | Ole | One | Ord | False => ordered,
            _ if self.type_of(x).is_vector() => self.ins().bnot(ordered),
            _ => self.ins().bxor_imm_u(ordered, 1),
        }
    }

    /// `classes` has a bit for each of LLVM's classes of floats.
    pub(super) fn is_in_class(&mut self, x: Register, number: Number, classes: i32) -> Register {
        let normal: u128 = match number {
            Number::F16 => 1 << 10,
            Number::BF16 => 1 << 7,
            Number::F32 => 1 << 23,
            _ => 1 << 52,
        };
        let (sign, bits) = (number.sign_bit(), self.reinterpret(x, number.as_int().register()));
        let (infinity, quiet) = (sign - normal, sign - normal / 2);
        let mut result = self.bits(I8, 0);
        // Each class is a range of magnitudes. These are its bits for positive and for negative floats.
        let ranges = [
            (infinity + 1..quiet, [0, 0]),
            (quiet..sign, [1, 1]),
            (infinity..infinity + 1, [9, 2]),
            (normal..infinity, [8, 3]),
            (1..normal, [7, 4]),
            (0..1, [6, 5]),
        ];
        for (range, class) in ranges {
            for (sign, _) in
                [0, sign].into_iter().zip(class).filter(|(_, bit)| classes >> bit & 1 == 1)
            {
                let start = self.like(bits, sign + range.start);
                let offset = self.ins().isub(bits, start);
                let is_inside =
                    self.compare_with(IntCC::UnsignedLessThan, offset, range.end - range.start);
                result = self.ins().bor(result, is_inside);
            }
        }
        result
    }
}
