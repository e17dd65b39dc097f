//! How a value is split into registers, and the ops that only rearrange those.

use std::rc::Rc;

use cranelift_codegen::ir::immediates::{Ieee16, Ieee32, Ieee64};
use cranelift_codegen::ir::{self as clif, InstBuilder, InstructionData, Opcode, types};
use dialect_llvm::{AddressOf, Constant, ExtractValue, InsertValue};
use ir_core::{ArrayAttr, Attr, FlatSymbolRef, Op, Result, Value, stack};
use smallvec::SmallVec;

use super::{Register, Translator, typed};
use crate::data::{Numbers, resolve};
use crate::layout::{Lanes, Layout, Number, Shape};

pub(super) type Registers = SmallVec<[Register; 4]>;

/// The registers of one value.
#[derive(Clone, Default)]
pub(super) enum Parts {
    /// What an op with no result gives.
    #[default]
    Nothing,
    One(Register),
    /// A vector, as a register for each lane or for each SIMD chunk. It changes form when an op needs
    /// the other, and Cranelift merges repeated changes.
    Vector(Rc<Vec<Register>>),
    Members(Rc<Vec<Parts>>),
}

impl Parts {
    /// A scalar or a vector, from its lanes or its chunks.
    pub fn of(registers: impl IntoIterator<Item = Register>) -> Self {
        let registers = Registers::from_iter(registers);
        if let [only] = registers[..] {
            Self::One(only)
        } else {
            Self::Vector(Rc::new(registers.into_vec()))
        }
    }

    pub fn aggregate(members: impl IntoIterator<Item = Self>) -> Self {
        Self::Members(Rc::new(members.into_iter().collect()))
    }

    /// The lanes or the chunks of a scalar or a vector.
    pub fn registers(&self) -> &[Register] {
        match self {
            Self::One(only) => std::slice::from_ref(only),
            Self::Vector(registers) => registers,
            Self::Nothing | Self::Members(_) => &[],
        }
    }

    pub fn members(&self) -> &[Self] {
        if let Self::Members(members) = self { members } else { &[] }
    }

    /// A value of `layout`, from its scalars and vectors, which `leaf` makes given their offsets.
    pub fn build(layout: &Layout, start: u64, leaf: &mut impl FnMut(u64, Lanes) -> Self) -> Self {
        match layout.shape {
            Shape::Lanes(lanes) => leaf(start, lanes),
            _ => stack::grow(|| {
                Self::aggregate(layout.members().map(|(at, it)| Self::build(it, start + at, leaf)))
            }),
        }
    }

    /// A value of `layout`, from registers as [`Translator::flatten`] gives them.
    pub fn unflatten(layout: &Layout, registers: &mut impl Iterator<Item = Register>) -> Self {
        Self::build(layout, 0, &mut |_, lanes| Self::of(registers.take(lanes.registers().1)))
    }

    /// Visits its scalars and vectors in order, each with its offset from `start`.
    pub fn for_each_leaf(
        &self,
        layout: &Layout,
        start: u64,
        visit: &mut impl FnMut(u64, Lanes, &Self),
    ) {
        if let Shape::Lanes(lanes) = layout.shape {
            return visit(start, lanes, self);
        }
        for (member, (offset, layout)) in self.members().iter().zip(layout.members()) {
            stack::grow(|| member.for_each_leaf(layout, start + offset, visit));
        }
    }
}

impl Translator<'_> {
    /// The register of a scalar.
    pub(super) fn scalar(&self, value: Value) -> Register {
        self.values[value].registers()[0]
    }

    /// The parts of an operand that `op` is about to change. They are moved if nothing else needs them,
    /// so that a chain of insertions takes linear time.
    pub(super) fn take_or_clone(&mut self, value: Value, op: Op) -> Parts {
        let is_last = value.single_use(self.ir).is_some()
            && value.parent_block(self.ir) == op.parent_block(self.ir);
        if is_last { std::mem::take(&mut self.values[value]) } else { self.values[value].clone() }
    }

    /// A register for each lane.
    pub(super) fn split(&mut self, parts: &Parts) -> Registers {
        let mut lanes = Registers::new();
        for &register in parts.registers() {
            match self.type_of(register).lane_count() {
                1 => lanes.push(register),
                count => lanes
                    .extend((0..count as u8).map(|lane| self.ins().extractlane(register, lane))),
            }
        }
        lanes
    }

    pub(super) fn split_value(&mut self, value: Value) -> Registers {
        self.split(&self.values[value].clone())
    }

    /// The registers that `lanes` asks for: chunks if there can be some.
    pub(super) fn pack(&mut self, parts: &Parts, lanes: Lanes) -> Registers {
        match (lanes.chunk(), parts.registers()) {
            (Some(ty), each) if each.len() == lanes.count => {
                each.chunks(ty.lane_count() as usize).map(|it| self.chunk(ty, it)).collect()
            }
            (_, registers) => registers.into(),
        }
    }

    fn chunk(&mut self, ty: clif::Type, lanes: &[Register]) -> Register {
        let source = |(index, &lane): (u8, &Register)| match self.definition(lane)? {
            InstructionData::BinaryImm8 { opcode: Opcode::Extractlane, arg, imm }
                if imm == index =>
            {
                Some(arg)
            }
            _ => None,
        };
        let mut sources = (0..).zip(lanes).map(source);
        if let Some(Some(whole)) = sources.next()
            && sources.all(|it| it == Some(whole))
        {
            return whole;
        }
        let splat = self.ins().splat(ty, lanes[0]);
        let others = (0..).zip(lanes).filter(|&(_, &lane)| lane != lanes[0]);
        others
            .fold(splat, |chunk, (index, &lane): (u8, _)| self.ins().insertlane(chunk, lane, index))
    }

    fn definition(&self, register: Register) -> Option<InstructionData> {
        Some(self.dfg().insts[self.dfg().value_def(register).inst()?])
    }

    /// The bits of an integer of up to 64 bits, if it is a constant.
    pub(super) fn known(&self, register: Register) -> Option<u64> {
        match self.definition(register)? {
            InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => Some(imm.bits() as u64),
            _ => None,
        }
    }

    /// The registers of `values` as they are passed to a block or a function.
    pub(super) fn flatten(&mut self, values: &[Value]) -> Result<Vec<Register>> {
        let mut registers = Vec::new();
        for &value in values {
            let (layout, parts) = (self.layout_of(value)?, self.values[value].clone());
            parts.for_each_leaf(&layout, 0, &mut |_, lanes, leaf| {
                registers.extend(self.pack(leaf, lanes))
            });
        }
        Ok(registers)
    }

    /// The constant that has these bits.
    pub(super) fn bits(&mut self, ty: clif::Type, bits: u128) -> Register {
        match ty {
            types::F16 => self.ins().f16const(Ieee16::with_bits(bits as u16)),
            types::F32 => self.ins().f32const(Ieee32::with_bits(bits as u32)),
            types::F64 => self.ins().f64const(Ieee64::with_bits(bits as u64)),
            types::I128 => {
                let (low, high) = (self.bits(types::I64, bits), self.bits(types::I64, bits >> 64));
                self.ins().iconcat(low, high)
            }
            _ if ty.is_vector() => {
                let bits = self.cursor.func.dfg.constants.insert(bits.to_le_bytes()[..].into());
                self.ins().vconst(ty, bits)
            }
            _ => self.ins().iconst(ty, (bits as u64 & u64::MAX >> (64 - ty.bits())) as i64),
        }
    }

    /// A constant of the type that `other` has.
    pub(super) fn like(&mut self, other: Register, bits: u128) -> Register {
        self.bits(self.type_of(other), bits)
    }

    pub(super) fn word(&mut self, value: u64) -> Register {
        self.bits(Number::POINTER.register(), value.into())
    }

    pub(super) fn constant(&mut self, op: Op) -> Result<Parts> {
        let (ir, layout) = (self.ir, self.layout_of(op.results(self.ir)[0])?);
        if let Some(address) = op.cast::<AddressOf>(ir) {
            return self.address_of(resolve(op, address.global_name(ir), ir)?).map(Parts::One);
        }
        match op.cast::<Constant>(ir) {
            Some(constant) => self.attribute(op, constant.value(ir), &layout),
            None => Ok(self.zero(&layout)),
        }
    }

    fn zero(&mut self, layout: &Layout) -> Parts {
        match &layout.shape {
            Shape::Lanes(lanes) => {
                let zero = self.bits(lanes.number.register(), 0);
                Parts::of(std::iter::repeat_n(zero, lanes.count))
            }
            Shape::Array(_, 0) => Parts::aggregate([]),
            Shape::Array(element, count) => {
                Parts::aggregate(vec![stack::grow(|| self.zero(element)); *count])
            }
            Shape::Struct(fields) => {
                stack::grow(|| Parts::aggregate(fields.iter().map(|it| self.zero(&it.1))))
            }
        }
    }

    fn attribute(&mut self, op: Op, value: Attr, layout: &Layout) -> Result<Parts> {
        if let Some(members) = value.cast::<ArrayAttr>() {
            let members = members.iter().zip(layout.members());
            let members =
                members.map(|(value, (_, it))| stack::grow(|| self.attribute(op, value, it)));
            return Ok(Parts::aggregate(members.collect::<Result<Vec<_>>>()?));
        }
        if let Some(name) = value.cast::<FlatSymbolRef>() {
            return self.address_of(resolve(op, name, self.ir)?).map(Parts::One);
        }
        let Some(numbers) = Numbers::of(value, self.ir)? else { return Ok(self.zero(layout)) };
        let mut positions = 0..;
        Ok(Parts::build(layout, 0, &mut |_, lanes| {
            let (ty, count) = lanes.registers();
            Parts::of((0..count).map(|_| {
                let shifts = (0..ty.lane_count()).map(|lane| lane * lanes.number.width());
                let bits = shifts
                    .zip(&mut positions)
                    .map(|(shift, at)| numbers.get(at, lanes.number) << shift);
                self.bits(ty, bits.sum())
            }))
        }))
    }

    /// `extractvalue` and `insertvalue`.
    pub(super) fn member(&mut self, op: Op) -> Result<Parts> {
        let ir = self.ir;
        if let Some(extract) = op.cast::<ExtractValue>(ir) {
            let container = &self.values[extract.container(ir)];
            return Ok(extract
                .position(ir)
                .iter()
                .fold(container, |it, &at| &it.members()[at as usize])
                .clone());
        }
        let insert: InsertValue = typed(op, ir)?;
        let mut container = self.take_or_clone(insert.container(ir), op);
        let member = insert.position(ir).iter().fold(&mut container, |parts, &index| match parts {
            Parts::Members(members) => &mut Rc::make_mut(members)[index as usize],
            _ => unreachable!("the verifier keeps positions out of scalars and vectors"),
        });
        *member = self.values[insert.value(ir)].clone();
        Ok(container)
    }
}
