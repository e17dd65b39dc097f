//! Atomic updates. All are sequentially consistent, which satisfies any ordering.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use dialect_llvm::{AtomicBinOp, AtomicRmw, CmpXchg};
use ir_core::{Op, Result, Value, ensure};

use super::call::plain;
use super::{Parts, Register, Translator, unsupported};
use crate::layout::Number;
use crate::runtime::Access;
use crate::runtime::library::Fault;

impl Translator<'_> {
    /// The address of an update, and what is there.
    fn cell(&mut self, address: Value, value: Value) -> Result<(Register, Number)> {
        let (address, lanes) = (self.scalar(address), self.lanes_of(value)?);
        ensure!(
            lanes.count == 1 && lanes.number.width() <= 64,
            "can update only scalars of up to 64 bits"
        );
        self.guard(address, lanes.number.size(), Access::Write);
        if self.program.is_guarded {
            let excess = self.ins().band_imm_u(address, lanes.number.size() as i64 - 1);
            self.fault_if(excess, Fault::Misaligned);
        }
        Ok((address, lanes.number))
    }

    pub(super) fn atomic(&mut self, op: Op) -> Result<Parts> {
        let ir = self.ir;
        if let Some(swap) = op.cast::<CmpXchg>(ir) {
            let (address, _) = self.cell(swap.address(ir), swap.value(ir))?;
            let (expected, value) = (self.scalar(swap.expected(ir)), self.scalar(swap.value(ir)));
            let found = self.ins().atomic_cas(plain(), address, expected, value);
            let is_swapped = self.ins().icmp(IntCC::Equal, found, expected);
            return Ok(Parts::aggregate([found, is_swapped].map(Parts::One)));
        }
        let Some(update) = op.cast::<AtomicRmw>(ir) else {
            self.ins().fence();
            return Ok(Parts::Nothing);
        };
        let (address, number) = self.cell(update.address(ir), update.value(ir))?;
        let first = self.ins().atomic_load(number.as_int().register(), plain(), address);
        let before = self.repeat(first, |this, expected| {
            let old = this.reinterpret(expected, number.register());
            let new =
                this.updated(update.bin_op(ir), number, old, this.scalar(update.value(ir)))?;
            let new = this.reinterpret(new, number.as_int().register());
            let found = this.ins().atomic_cas(plain(), address, expected, new);
            Ok((this.ins().icmp(IntCC::Equal, found, expected), found))
        })?;
        Ok(Parts::One(self.reinterpret(before, number.register())))
    }

    fn updated(
        &mut self,
        kind: AtomicBinOp,
        number: Number,
        old: Register,
        value: Register,
    ) -> Result<Register> {
        let name = match kind {
            AtomicBinOp::Xchg => return Ok(value),
            AtomicBinOp::Nand => {
                let both = self.ins().band(old, value);
                return Ok(self.ins().bnot(both));
            }
            AtomicBinOp::Add => "add",
            AtomicBinOp::Sub => "sub",
            AtomicBinOp::And => "and",
            AtomicBinOp::Or => "or",
            AtomicBinOp::Xor => "xor",
            AtomicBinOp::Max => "intr.smax",
            AtomicBinOp::Min => "intr.smin",
            AtomicBinOp::Umax => "intr.umax",
            AtomicBinOp::Umin => "intr.umin",
            AtomicBinOp::UsubSat => "intr.usub.sat",
            AtomicBinOp::Fadd => "fadd",
            AtomicBinOp::Fsub => "fsub",
            AtomicBinOp::Fmax => "intr.maxnum",
            AtomicBinOp::Fmin => "intr.minnum",
            AtomicBinOp::Fmaximum => "intr.maximum",
            AtomicBinOp::Fminimum => "intr.minimum",
            _ => return Err(unsupported()),
        };
        self.arithmetic(name, number, &[old, value])
    }
}
