//! Integers of any width up to 128, each in the next size of register with zeros above it.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, I128};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use dialect_llvm::ICmpPredicate;

use super::{Register, Translator};
use crate::layout::Number;
use crate::runtime::library::Fault;

impl Translator<'_> {
    /// Clears the bits above the width of `number`.
    pub(super) fn wrap(&mut self, x: Register, number: Number) -> Register {
        if number.fills_register() { x } else { self.masked_by(x, number.all_ones()) }
    }

    pub(super) fn masked_by(&mut self, x: Register, mask: u128) -> Register {
        let mask = self.like(x, mask);
        self.ins().band(x, mask)
    }

    pub(super) fn shift_left(&mut self, x: Register, amount: u32) -> Register {
        let amount = self.word(amount.into());
        self.ins().ishl(x, amount)
    }

    pub(super) fn shift_right(&mut self, x: Register, amount: u32) -> Register {
        let amount = self.word(amount.into());
        self.ins().ushr(x, amount)
    }

    /// Copies the sign of a `width`-bit integer into the rest of its register.
    fn signed(&mut self, x: Register, width: u32) -> Register {
        let unused = self.type_of(x).lane_bits() - width;
        if unused == 0 {
            return x;
        }
        let (top, amount) = (self.shift_left(x, unused), self.word(unused.into()));
        self.ins().sshr(top, amount)
    }

    /// Truncates a register, or extends it with zeros.
    pub(super) fn resize(&mut self, x: Register, to: clif::Type) -> Register {
        match to.bits().cmp(&self.type_of(x).bits()) {
            std::cmp::Ordering::Less => self.ins().ireduce(to, x),
            std::cmp::Ordering::Equal => x,
            std::cmp::Ordering::Greater => self.ins().uextend(to, x),
        }
    }

    /// Truncates a `width`-bit integer, or extends it with its sign, to fill a register.
    pub(super) fn resize_signed(&mut self, x: Register, width: u32, to: clif::Type) -> Register {
        let x = self.signed(x, width);
        if to.bits() > self.type_of(x).bits() {
            self.ins().sextend(to, x)
        } else {
            self.resize(x, to)
        }
    }

    pub(super) fn compare_with(
        &mut self,
        condition: IntCC,
        x: Register,
        constant: u128,
    ) -> Register {
        let constant = self.like(x, constant);
        self.ins().icmp(condition, x, constant)
    }

    /// `select`. Cranelift would turn one on 128 bits into a minimum, for which it has no instruction.
    pub(super) fn choose(&mut self, condition: Register, yes: Register, no: Register) -> Register {
        if self.type_of(yes) != I128 {
            return self.ins().select(condition, yes, no);
        }
        let (yes, no) = (self.ins().isplit(yes), self.ins().isplit(no));
        let (low, high) =
            (self.choose(condition, yes.0, no.0), self.choose(condition, yes.1, no.1));
        self.ins().iconcat(low, high)
    }

    pub(super) fn is_negative(&mut self, x: Register, number: Number) -> Register {
        self.compare_with(IntCC::UnsignedGreaterThanOrEqual, x, number.sign_bit())
    }

    pub(super) fn compare_integers(
        &mut self,
        predicate: ICmpPredicate,
        number: Number,
        x: Register,
        y: Register,
    ) -> Register {
        let condition = match predicate {
            ICmpPredicate::Eq => IntCC::Equal,
            ICmpPredicate::Ne => IntCC::NotEqual,
            ICmpPredicate::Slt => IntCC::SignedLessThan,
            ICmpPredicate::Sle => IntCC::SignedLessThanOrEqual,
            ICmpPredicate::Sgt => IntCC::SignedGreaterThan,
            ICmpPredicate::Sge => IntCC::SignedGreaterThanOrEqual,
            ICmpPredicate::Ult => IntCC::UnsignedLessThan,
            ICmpPredicate::Ule => IntCC::UnsignedLessThanOrEqual,
            ICmpPredicate::Ugt => IntCC::UnsignedGreaterThan,
            ICmpPredicate::Uge => IntCC::UnsignedGreaterThanOrEqual,
        };
        let is_signed = condition.unsigned() != condition;
        let [x, y] = [x, y].map(|it| if is_signed { self.signed(it, number.width()) } else { it });
        self.ins().icmp(condition, x, y)
    }

    pub(super) fn three_way(
        &mut self,
        is_signed: bool,
        number: Number,
        to: Number,
        operands: &[Register],
    ) -> Register {
        let less = if is_signed { ICmpPredicate::Slt } else { ICmpPredicate::Ult };
        let [above, below] = [(1, 0), (0, 1)].map(|(x, y)| {
            let holds = self.compare_integers(less, number, operands[x], operands[y]);
            self.resize(holds, to.register())
        });
        let difference = self.ins().isub(above, below);
        self.wrap(difference, to)
    }

    /// The op `name` of the llvm dialect, if it is one on integers.
    pub(super) fn integer(
        &mut self,
        name: &str,
        number: Number,
        operands: &[Register],
    ) -> Option<Register> {
        let (width, ty) = (number.width(), number.register());
        let (x, y) = (operands[0], operands[1 % operands.len()]);
        let amount = |this: &mut Self| if ty == I128 { this.resize(y, I64) } else { y };
        let result = match name.trim_start_matches("intr.") {
            "and" => return Some(self.ins().band(x, y)),
            "or" => return Some(self.ins().bor(x, y)),
            "xor" => return Some(self.ins().bxor(x, y)),
            "add" => self.ins().iadd(x, y),
            "sub" => self.ins().isub(x, y),
            "mul" => self.ins().imul(x, y),
            "udiv" | "urem" | "sdiv" | "srem" => self.divide(name, number, x, y),
            "shl" => {
                let amount = amount(self);
                self.ins().ishl(x, amount)
            }
            "lshr" => {
                let amount = amount(self);
                self.ins().ushr(x, amount)
            }
            "ashr" => {
                let (x, amount) = (self.signed(x, width), amount(self));
                self.ins().sshr(x, amount)
            }
            kind @ ("smin" | "smax" | "umin" | "umax") => self.extreme(kind, number, x, y),
            "abs" => {
                let x = self.signed(x, width);
                self.ins().iabs(x)
            }
            "ctpop" => self.ins().popcnt(x),
            "ctlz" => {
                let (count, unused) =
                    (self.ins().clz(x), self.bits(ty, (ty.bits() - width).into()));
                self.ins().isub(count, unused)
            }
            "cttz" => {
                let above = self.bits(ty, !number.all_ones());
                let x = self.ins().bor(x, above);
                self.ins().ctz(x)
            }
            kind @ ("bitreverse" | "bswap") => {
                let reversed = match kind {
                    "bitreverse" => self.ins().bitrev(x),
                    _ if width % 16 == 0 => self.ins().bswap(x),
                    _ => return None,
                };
                self.shift_right(reversed, ty.bits() - width)
            }
            kind @ ("fshl" | "fshr") => self.funnel(kind == "fshl", number, operands)?,
            kind => self.saturating(kind.strip_suffix(".sat")?, number, x, y)?,
        };
        Some(self.wrap(result, number))
    }

    fn extreme(&mut self, kind: &str, number: Number, x: Register, y: Register) -> Register {
        let is_simd = self.type_of(x).is_vector();
        let predicate = match kind {
            "smin" if is_simd => return self.ins().smin(x, y),
            "smax" if is_simd => return self.ins().smax(x, y),
            "umin" if is_simd => return self.ins().umin(x, y),
            "umax" if is_simd => return self.ins().umax(x, y),
            "smin" => ICmpPredicate::Slt,
            "smax" => ICmpPredicate::Sgt,
            "umin" => ICmpPredicate::Ult,
            _ => ICmpPredicate::Ugt,
        };
        let is_first = self.compare_integers(predicate, number, x, y);
        self.choose(is_first, x, y)
    }

    fn divide(&mut self, name: &str, number: Number, x: Register, y: Register) -> Register {
        if self.program.is_guarded {
            let is_zero = self.compare_with(IntCC::Equal, y, 0);
            self.fault_if(is_zero, Fault::DivisionByZero);
            if name == "sdiv" {
                let is_least = self.compare_with(IntCC::Equal, x, number.sign_bit());
                let is_minus_one = self.compare_with(IntCC::Equal, y, number.all_ones());
                let overflows = self.ins().band(is_least, is_minus_one);
                self.fault_if(overflows, Fault::DivisionOverflow);
            }
        }
        let [x, y] = [x, y]
            .map(|it| if name.starts_with('s') { self.signed(it, number.width()) } else { it });
        let routine = match (name, number.register()) {
            ("udiv", I128) => "__udivti3",
            ("urem", I128) => "__umodti3",
            ("sdiv", I128) => "__divti3",
            (_, I128) => "__modti3",
            ("udiv", _) => return self.ins().udiv(x, y),
            ("urem", _) => return self.ins().urem(x, y),
            ("sdiv", _) => return self.ins().sdiv(x, y),
            _ => return self.ins().srem(x, y),
        };
        self.support(routine, &[x, y], &[I128])[0]
    }

    fn funnel(&mut self, is_left: bool, number: Number, operands: &[Register]) -> Option<Register> {
        let &[high, low, amount] = operands else { return None };
        let width = self.like(amount, number.width().into());
        let amount = self.divide("urem", number, amount, width);
        let rest = self.ins().isub(width, amount);
        let (up, down, unshifted) =
            if is_left { (amount, rest, high) } else { (rest, amount, low) };
        let (high, low) = (
            self.integer("shl", number, &[high, up])?,
            self.integer("lshr", number, &[low, down])?,
        );
        let (both, is_shifted) =
            (self.ins().bor(high, low), self.compare_with(IntCC::NotEqual, amount, 0));
        Some(self.choose(is_shifted, both, unshifted))
    }

    /// The wrapped result of `kind`, such as `sadd` or `umul`, and whether it has overflowed.
    pub(super) fn with_overflow(
        &mut self,
        kind: &str,
        number: Number,
        x: Register,
        y: Register,
    ) -> Option<[Register; 2]> {
        let (is_signed, name) = (kind.starts_with('s'), kind.get(1..)?);
        let result = self.integer(name, number, &[x, y])?;
        let overflows = match (name, is_signed) {
            ("add", false) => self.ins().icmp(IntCC::UnsignedLessThan, result, x),
            ("sub", false) => self.ins().icmp(IntCC::UnsignedLessThan, x, y),
            ("add" | "sub", true) => {
                let changed = self.ins().bxor(x, result);
                let other = self.ins().bxor(y, if name == "add" { result } else { x });
                let both = self.ins().band(changed, other);
                self.is_negative(both, number)
            }
            ("mul", _) if number.width() <= 64 => {
                let [x, y, result] = [x, y, result].map(|it| match is_signed {
                    true => self.resize_signed(it, number.width(), I128),
                    false => self.resize(it, I128),
                });
                let exact = self.ins().imul(x, y);
                self.ins().icmp(IntCC::NotEqual, exact, result)
            }
            ("shl", _) => {
                let back =
                    self.integer(if is_signed { "ashr" } else { "lshr" }, number, &[result, y])?;
                self.ins().icmp(IntCC::NotEqual, back, x)
            }
            _ => return None,
        };
        Some([result, overflows])
    }

    fn saturating(
        &mut self,
        kind: &str,
        number: Number,
        x: Register,
        y: Register,
    ) -> Option<Register> {
        let [result, overflows] = self.with_overflow(kind, number, x, y)?;
        let bound = match kind {
            "usub" => self.like(x, 0),
            "uadd" | "ushl" => self.like(x, number.all_ones()),
            _ => {
                let (least, most) =
                    (self.like(x, number.sign_bit()), self.like(x, number.sign_bit() - 1));
                let is_negative = self.is_negative(x, number);
                self.choose(is_negative, least, most)
            }
        };
        Some(self.choose(overflows, bound, result))
    }
}
