//! The ops that move lanes about or combine them.

use std::rc::Rc;

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, I128};
use dialect_llvm::ShuffleVector;
use dialect_llvm::intr::{MatrixMultiply, MatrixTranspose, VectorExtract, VectorInsert};
use ir_core::{Op, Result, ensure};

use super::call::plain;
use super::parts::Registers;
use super::{Parts, Register, Translator, typed, unsupported};
use crate::layout::{Lanes, Number};

/// The op with which a reduction of this kind combines two lanes.
fn combiner(kind: &str) -> Result<&str> {
    Ok(match kind {
        "add" | "mul" | "and" | "or" | "xor" | "smax" | "smin" | "umax" | "umin" | "fadd"
        | "fmul" => kind,
        "fmax" => "maxnum",
        "fmin" => "minnum",
        "fmaximum" => "maximum",
        "fminimum" => "minimum",
        _ => return Err(unsupported()),
    })
}

impl Translator<'_> {
    /// `extractelement` and `insertelement`. A position past the end gives poison, so any lane will do.
    pub(super) fn lane(&mut self, op: Op) -> Result<Parts> {
        let (vector, value, position) = match *op.operands(self.ir) {
            [vector, position] => (vector, None, position),
            [vector, value, position] => (vector, Some(self.scalar(value)), position),
            _ => return Err(unsupported()),
        };
        let (lanes, position) = (self.lanes_of(vector)?, self.scalar(position));
        let parts = self.take_or_clone(vector, op);
        let Some(position) = self.known(position) else {
            return Ok(self.in_memory(&parts, lanes, position, value));
        };
        let (position, per_register) =
            ((position as usize).min(lanes.count - 1), lanes.count / parts.registers().len());
        let (index, lane) = (position / per_register, (position % per_register) as u8);
        let old = parts.registers()[index];
        let new = match value {
            None if per_register == 1 => return Ok(Parts::One(old)),
            None => return Ok(Parts::One(self.ins().extractlane(old, lane))),
            Some(value) if per_register == 1 => value,
            Some(value) => self.ins().insertlane(old, value, lane),
        };
        let Parts::Vector(mut registers) = parts else { return Ok(Parts::One(new)) };
        Rc::make_mut(&mut registers)[index] = new;
        Ok(Parts::Vector(registers))
    }

    /// Reads or replaces a lane whose position is not known, by way of the stack.
    fn in_memory(
        &mut self,
        parts: &Parts,
        lanes: Lanes,
        position: Register,
        value: Option<Register>,
    ) -> Parts {
        let (ty, size) = (lanes.registers().0, lanes.number.size());
        let (registers, start) =
            (self.pack(parts, lanes), self.scratch((size * lanes.count as u64) as u32));
        let offsets = (0..).step_by(ty.bytes() as usize).take(registers.len());
        registers
            .iter()
            .zip(offsets.clone())
            .for_each(|(&it, at): (_, i32)| _ = self.ins().store(plain(), it, start, at));
        let (position, last) = (self.resize(position, I64), self.word(lanes.count as u64 - 1));
        let position = self.ins().umin(position, last);
        let offset = self.ins().imul_imm_u(position, size as i64);
        let address = self.ins().iadd(start, offset);
        let Some(value) = value else {
            return Parts::One(self.ins().load(lanes.number.register(), plain(), address, 0));
        };
        self.ins().store(plain(), value, address, 0);
        Parts::of(offsets.map(|at| self.ins().load(ty, plain(), start, at)))
    }

    /// The lanes of all operands, one after the other.
    fn all_lanes(&mut self, op: Op) -> Registers {
        op.operands(self.ir).iter().flat_map(|&operand| self.split_value(operand)).collect()
    }

    /// The result of `op`, if each of its lanes may depend on any lane of the operands.
    pub(super) fn across_lanes(&mut self, op: Op, name: &str) -> Result<Option<Parts>> {
        let ir = self.ir;
        let is_across = name == "shufflevector"
            || ["intr.vector.", "intr.matrix.", "intr.stepvector", "intr.get.active"]
                .iter()
                .any(|it| name.starts_with(it));
        if !is_across {
            return Ok(None);
        }
        let all = self.all_lanes(op);
        if name == "intr.vector.deinterleave2" {
            return Ok(Some(Parts::aggregate(
                [0, 1].map(|it| Parts::of(all[it..].iter().copied().step_by(2))),
            )));
        }
        let Lanes { number, count } = self.lanes_of(op.results(ir)[0])?;
        let picked = |source: &dyn Fn(usize) -> usize| {
            (0..count)
                .map(|lane| all.get(source(lane)).copied())
                .collect::<Option<Registers>>()
                .ok_or_else(unsupported)
        };
        Ok(Some(Parts::of(match name {
            "shufflevector" => {
                let mask = typed::<ShuffleVector>(op, ir)?.mask(ir);
                picked(&|lane| mask[lane].max(0) as usize)?
            }
            "intr.vector.interleave2" => picked(&|lane| lane / 2 + lane % 2 * count / 2)?,
            "intr.vector.extract" => {
                let start = typed::<VectorExtract>(op, ir)?.position(ir) as usize;
                picked(&|lane| start + lane)?
            }
            "intr.vector.insert" => {
                let start = typed::<VectorInsert>(op, ir)?.position(ir) as usize;
                let inserted = start..start + all.len() - count;
                picked(&|lane| if inserted.contains(&lane) { count + lane - start } else { lane })?
            }
            "intr.matrix.transpose" => {
                let rows = typed::<MatrixTranspose>(op, ir)?.rows(ir) as usize;
                picked(&|lane| lane / (count / rows) + lane % (count / rows) * rows)?
            }
            "intr.matrix.multiply" => self.matrix_product(typed(op, ir)?, number, &all)?,
            "intr.stepvector" => (0..count as u128)
                .map(|it| self.bits(number.register(), it & number.all_ones()))
                .collect(),
            "intr.get.active.lane.mask" => {
                let is_any = self.ins().icmp(IntCC::UnsignedLessThan, all[0], all[1]);
                let (left, zero) = (self.ins().isub(all[1], all[0]), self.like(all[0], 0));
                let left = self.choose(is_any, left, zero);
                let left = self.resize(left, I128);
                (0..count as u128)
                    .map(|lane| self.compare_with(IntCC::UnsignedGreaterThan, left, lane))
                    .collect()
            }
            _ => {
                let combine =
                    combiner(name.strip_prefix("intr.vector.reduce.").ok_or_else(unsupported)?)?;
                let result = all[1..]
                    .iter()
                    .try_fold(all[0], |sum, &it| self.arithmetic(combine, number, &[sum, it]))?;
                return Ok(Some(Parts::One(result)));
            }
        })))
    }

    /// MLIR's `vp.reduce`, which our dialect does not declare, so nothing has verified it.
    pub(super) fn masked_reduction(&mut self, op: Op, name: &str) -> Result<Parts> {
        let (&[start, input, mask, length], &[result]) =
            (op.operands(self.ir), op.results(self.ir))
        else {
            return Err(unsupported());
        };
        let Lanes { number, count } = self.lanes_of(input)?;
        let combine = combiner(name.trim_start_matches("intr.vp.reduce."))?;
        let (one, flags) = (Lanes::one(number), Lanes { number: Number::Int(1), count });
        for (value, wanted) in
            [(start, one), (result, one), (mask, flags), (length, Lanes::one(Number::Int(32)))]
        {
            ensure!(
                self.lanes_of(value)? == wanted,
                "has operands and a result that do not fit each other"
            );
        }
        let mut sum = self.scalar(start);
        for (index, (lane, is_set)) in
            (0..).zip(self.split_value(input).into_iter().zip(self.split_value(mask)))
        {
            let is_inside =
                self.compare_with(IntCC::UnsignedGreaterThan, self.scalar(length), index);
            let (counts, next) = (
                self.ins().band(is_set, is_inside),
                self.arithmetic(combine, number, &[sum, lane])?,
            );
            sum = self.choose(counts, next, sum);
        }
        Ok(Parts::One(sum))
    }

    /// `all` holds both matrices, column by column.
    fn matrix_product(
        &mut self,
        op: MatrixMultiply,
        number: Number,
        all: &[Register],
    ) -> Result<Registers> {
        let [rows, inner, columns] =
            [op.lhs_rows(self.ir), op.lhs_columns(self.ir), op.rhs_columns(self.ir)]
                .map(|it| it as usize);
        let (left, right) = all.split_at(rows * inner);
        let (multiply, add) =
            if number == number.as_int() { ("mul", "add") } else { ("fmul", "fadd") };
        let element = |lane: usize| {
            let term = |this: &mut Self, k: usize| {
                this.arithmetic(
                    multiply,
                    number,
                    &[left[k * rows + lane % rows], right[lane / rows * inner + k]],
                )
            };
            (1..inner).try_fold(term(self, 0)?, |sum, k| {
                let term = term(self, k)?;
                self.arithmetic(add, number, &[sum, term])
            })
        };
        (0..rows * columns).map(element).collect()
    }
}
