//! Addresses, loads and stores.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::{I32, I64};
use dialect_llvm::{AtomicOrdering, GetElementPtr, Transfer};
use ir_core::{Op, Result};

use super::call::plain;
use super::parts::Registers;
use super::{Parts, Register, Translator, typed, unsupported};
use crate::layout::{Lanes, Number};
use crate::runtime::Access;

impl Translator<'_> {
    pub(super) fn element_address(&mut self, op: Op) -> Result<Parts> {
        let (ir, gep) = (self.ir, typed::<GetElementPtr>(op, self.ir)?);
        let (constant, scaled) = self.layouts.offsets(gep, ir)?;
        let count = self.lanes_of(gep.result(ir))?.count;
        let mut addresses: Registers =
            self.split_value(gep.base(ir)).into_iter().cycle().take(count).collect();
        for (index, stride) in scaled {
            let (width, indices) = (self.lanes_of(index)?.number.width(), self.split_value(index));
            for (address, &index) in addresses.iter_mut().zip(indices.iter().cycle()) {
                let index = self.resize_signed(index, width, I64);
                let offset = self.ins().imul_imm_s(index, stride);
                *address = self.ins().iadd(*address, offset);
            }
        }
        let add = |address| {
            if constant == 0 { address } else { self.ins().iadd_imm_s(address, constant) }
        };
        Ok(Parts::of(addresses.into_iter().map(add)))
    }

    /// `load` and `store`.
    pub(super) fn transfer(&mut self, op: Op) -> Result<Parts> {
        let (ir, transfer) = (self.ir, typed::<Transfer>(op, self.ir)?);
        // Cranelift neither moves nor merges accesses across a fence.
        let is_ordered =
            transfer.is_volatile(ir) || transfer.ordering(ir) != AtomicOrdering::NotAtomic;
        let fence = |this: &mut Self| is_ordered.then(|| this.ins().fence());
        fence(self);
        let result = if let [value, address] = *op.operands(ir) {
            let (layout, address) = (self.layout_of(value)?, self.scalar(address));
            self.guard(address, layout.stored_size(), Access::Write);
            let parts = self.values[value].clone();
            parts.for_each_leaf(&layout, 0, &mut |at, lanes, leaf| {
                self.store(leaf, lanes, address, at)
            });
            Parts::Nothing
        } else {
            let (layout, address) =
                (self.layout_of(op.results(ir)[0])?, self.scalar(op.operands(ir)[0]));
            self.guard(address, layout.stored_size(), Access::Read);
            Parts::build(&layout, 0, &mut |at, lanes| self.load(lanes, address, at))
        };
        fence(self);
        Ok(result)
    }

    fn load(&mut self, lanes: Lanes, address: Register, offset: u64) -> Parts {
        if !has_own_bytes(lanes) {
            let bytes = self.load(bytes_of(lanes), address, offset);
            let bytes = self.split(&bytes);
            return Parts::of(self.regroup(&bytes, Number::BYTE, lanes));
        }
        let (ty, count) = lanes.registers();
        Parts::of((0..count as i32).map(|index| {
            let loaded =
                self.ins().load(ty, plain(), address, offset as i32 + index * ty.bytes() as i32);
            self.wrap(loaded, lanes.number)
        }))
    }

    fn store(&mut self, parts: &Parts, lanes: Lanes, address: Register, offset: u64) {
        if !has_own_bytes(lanes) {
            let each = self.split(parts);
            let bytes = Parts::of(self.regroup(&each, lanes.number, bytes_of(lanes)));
            return self.store(&bytes, bytes_of(lanes), address, offset);
        }
        let mut offset = offset as i32;
        for register in self.pack(parts, lanes) {
            self.ins().store(plain(), register, address, offset);
            offset += self.type_of(register).bytes() as i32;
        }
    }

    /// `memcpy`, `memmove` and `memset`.
    pub(super) fn fill(&mut self, op: Op, name: &str) -> Result<Parts> {
        let [target, mut source, size] =
            [0, 1, 2].map(|index| self.scalar(op.operands(self.ir)[index]));
        let size = self.resize(size, I64);
        self.guard_range(target, size, Access::Write);
        if name == "intr.memset" {
            source = self.resize(source, I32);
            self.support("memset", &[target, source, size], &[]);
        } else {
            self.guard_range(source, size, Access::Read);
            self.support("memmove", &[target, source, size], &[]);
        }
        Ok(Parts::Nothing)
    }

    /// The masked loads and stores, lane by lane.
    pub(super) fn masked(&mut self, op: Op, name: &str) -> Result<Parts> {
        let (ir, kind) = (self.ir, name.trim_start_matches("intr.masked."));
        let (addresses, mask, data) = match (kind, op.operands(ir)) {
            ("load" | "gather" | "expandload", [addresses, mask, rest @ ..]) => {
                (addresses, mask, rest.first())
            }
            ("store" | "scatter" | "compressstore", [value, addresses, mask]) => {
                (addresses, mask, Some(value))
            }
            _ => return Err(unsupported()),
        };
        let result = op.results(ir).first();
        let Lanes { number, count } = self.lanes_of(*result.or(data).ok_or_else(unsupported)?)?;
        let (one, mask) = (Lanes::one(number), self.split_value(*mask));
        let mut addresses = self.split_value(*addresses);
        let mut data = match data {
            Some(&data) => self.split_value(data),
            None => Registers::from_elem(self.bits(number.register(), 0), count),
        };
        for lane in 0..count {
            let address = addresses[lane];
            if result.is_some() {
                data[lane] = self.only_if(mask[lane], &[data[lane]], |this| {
                    this.guard(address, one.stored_size(), Access::Read);
                    this.load(one, address, 0).registers().into()
                })[0];
            } else {
                self.only_if(mask[lane], &[], |this| {
                    this.guard(address, one.stored_size(), Access::Write);
                    this.store(&Parts::One(data[lane]), one, address, 0);
                    Vec::new()
                });
            }
            let step = match kind {
                "gather" | "scatter" => continue,
                "load" | "store" => self.word(1),
                _ => self.resize(mask[lane], I64),
            };
            let step = self.ins().imul_imm_u(step, number.size() as i64);
            addresses.push(self.ins().iadd(address, step));
        }
        Ok(Parts::of(data))
    }
}

/// Whether each of its registers is stored whole, in bytes of its own.
fn has_own_bytes(lanes: Lanes) -> bool {
    lanes.number.fills_register()
        || (lanes.count == 1 && lanes.stored_size() == lanes.number.size())
}

fn bytes_of(lanes: Lanes) -> Lanes {
    Lanes { number: Number::BYTE, count: lanes.stored_size() as usize }
}
