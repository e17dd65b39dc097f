//! The sizes, alignments and parts of the llvm dialect's types, as LLVM lays them out on 64-bit machines.

use std::rc::Rc;

use cranelift_codegen::ir::{self as clif, types};
use dialect_llvm::{ArrayType, GepIndex, GetElementPtr, PointerType, StructType};
use ir_core::{
    Error, FloatFormat, FloatType, Ir, Result, Type, Value, VectorType, bail, ensure, stack,
};
use rustc_hash::FxHashMap;

/// The most registers and stack slots that one value may be split into.
const MOST_PARTS: u64 = 1 << 15;

/// The size from which a type is refused. No address space is larger.
const MOST_BYTES: u64 = 1 << 48;

/// The width of a SIMD register.
const CHUNK_BITS: u64 = 128;

/// A scalar type. A pointer is a 64-bit integer.
///
/// An integer is held in the next size of register, and the bits above its width are always zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    Int(u32),
    F16,
    BF16,
    F32,
    F64,
}

impl Number {
    pub const BYTE: Self = Self::Int(8);
    pub const POINTER: Self = Self::Int(64);

    fn of(ty: Type) -> Result<Self> {
        if let Some(width) = ty.int_width() {
            ensure!(
                (1..=128).contains(&width),
                "has the type `{ty}`, and integers can have 1 to 128 bits"
            );
            return Ok(Self::Int(width));
        }
        Ok(match ty.cast::<FloatType>().map(FloatType::format) {
            Some(FloatFormat::F16) => Self::F16,
            Some(FloatFormat::BF16) => Self::BF16,
            Some(FloatFormat::F32) => Self::F32,
            Some(FloatFormat::F64) => Self::F64,
            None if ty.is::<PointerType>() => Self::POINTER,
            _ => bail!("has the type `{ty}`, which cannot be compiled"),
        })
    }

    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    pub fn register(self) -> clif::Type {
        match self {
            Self::Int(..=8) => types::I8,
            Self::Int(..=16) => types::I16,
            Self::Int(..=32) => types::I32,
            Self::Int(..=64) => types::I64,
            Self::Int(_) => types::I128,
            Self::F16 | Self::BF16 => types::F16,
            Self::F32 => types::F32,
            Self::F64 => types::F64,
        }
    }

    /// The distance between two in an array.
    pub fn size(self) -> u64 {
        self.register().bytes().into()
    }

    pub fn fills_register(self) -> bool {
        self.width() == self.register().bits()
    }

    /// The integer that has its bits.
    pub fn as_int(self) -> Self {
        Self::Int(self.width())
    }

    pub fn is_half(self) -> bool {
        matches!(self, Self::F16 | Self::BF16)
    }

    pub fn all_ones(self) -> u128 {
        u128::MAX >> (128 - self.width())
    }

    pub fn sign_bit(self) -> u128 {
        1 << (self.width() - 1)
    }
}

/// A scalar, or a vector, whose lanes are packed bit to bit in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lanes {
    pub number: Number,
    pub count: usize,
}

impl Lanes {
    pub fn one(number: Number) -> Self {
        Self { number, count: 1 }
    }

    fn bits(self) -> u64 {
        u64::from(self.number.width()) * self.count as u64
    }

    /// How many bytes a load or a store touches.
    pub fn stored_size(self) -> u64 {
        self.bits().div_ceil(8)
    }

    /// The type of the SIMD registers that hold it, if it fills a whole number of those.
    pub fn chunk(self) -> Option<clif::Type> {
        let Self { number, count } = self;
        let is_native = number.fills_register() && !number.is_half() && number.width() <= 64;
        if count == 1 || !is_native || !self.bits().is_multiple_of(CHUNK_BITS) {
            return None;
        }
        number.register().by(CHUNK_BITS as u32 / number.width())
    }

    /// The type and the number of its registers.
    pub fn registers(self) -> (clif::Type, usize) {
        let ty = self.chunk().unwrap_or(self.number.register());
        (ty, self.count / ty.lane_count() as usize)
    }
}

pub(crate) enum Shape {
    Lanes(Lanes),
    Array(Rc<Layout>, usize),
    /// Each field with its offset.
    Struct(Vec<(u64, Rc<Layout>)>),
}

pub(crate) struct Layout {
    pub shape: Shape,
    /// The distance between two in an array.
    pub size: u64,
    pub alignment: u64,
    /// How many scalars it has. An aggregate with none counts as one.
    pub scalars: u64,
    parts: u64,
}

impl Layout {
    /// How many fields or elements an aggregate has.
    pub fn member_count(&self) -> usize {
        match &self.shape {
            Shape::Lanes(_) => 0,
            Shape::Array(_, count) => *count,
            Shape::Struct(fields) => fields.len(),
        }
    }

    /// The offset and the layout of an aggregate's member, which it must have.
    pub fn member(&self, index: usize) -> (u64, &Rc<Layout>) {
        match &self.shape {
            Shape::Array(element, _) => (element.size * index as u64, element),
            Shape::Struct(fields) => (fields[index].0, &fields[index].1),
            Shape::Lanes(_) => {
                unreachable!("the verifier keeps positions out of scalars and vectors")
            }
        }
    }

    pub fn members(&self) -> impl Iterator<Item = (u64, &Rc<Layout>)> {
        (0..self.member_count()).map(|index| self.member(index))
    }

    /// Visits its scalars and vectors in order, each with its offset from `start`.
    pub fn for_each_leaf(&self, start: u64, visit: &mut impl FnMut(u64, Lanes)) {
        match self.shape {
            Shape::Lanes(lanes) => visit(start, lanes),
            _ if self.size == 0 => {}
            _ => stack::grow(|| {
                self.members().for_each(|(at, it)| it.for_each_leaf(start + at, visit))
            }),
        }
    }

    /// Appends the types of the registers that a value is split into.
    pub fn push_registers(&self, types: &mut Vec<clif::Type>) {
        self.for_each_leaf(0, &mut |_, lanes| {
            let (ty, count) = lanes.registers();
            types.extend(std::iter::repeat_n(ty, count));
        });
    }

    /// How many bytes a load or a store touches.
    pub fn stored_size(&self) -> u64 {
        if let Shape::Lanes(lanes) = self.shape { lanes.stored_size() } else { self.size }
    }
}

/// Works out each type's layout once.
#[derive(Default)]
pub(crate) struct Layouts(FxHashMap<Type, Rc<Layout>>);

impl Layouts {
    /// The layout of a type in memory.
    pub fn of(&mut self, ty: Type) -> Result<Rc<Layout>> {
        if let Some(layout) = self.0.get(&ty) {
            return Ok(layout.clone());
        }
        let layout = Rc::new(stack::grow(|| self.compute(ty))?);
        self.0.insert(ty, layout.clone());
        Ok(layout)
    }

    /// The layout of a type whose values are held in registers.
    pub fn of_value(&mut self, ty: Type) -> Result<Rc<Layout>> {
        let layout = self.of(ty)?;
        ensure!(
            layout.parts <= MOST_PARTS,
            "has a value of type `{ty}`, which takes more than {MOST_PARTS} registers; keep it in memory"
        );
        Ok(layout)
    }

    /// The lanes of a scalar or a vector.
    pub fn lanes(&mut self, ty: Type) -> Result<Lanes> {
        let Shape::Lanes(lanes) = self.of_value(ty)?.shape else {
            bail!("cannot be compiled for the type `{ty}`")
        };
        Ok(lanes)
    }

    /// What `gep` adds to its base: a constant, and each dynamic index times its stride.
    pub fn offsets(&mut self, gep: GetElementPtr, ir: &Ir) -> Result<(i64, Vec<(Value, i64)>)> {
        let (mut layout, mut constant, mut scaled) =
            (self.of(gep.elem_type(ir))?, 0i64, Vec::new());
        for (depth, index) in gep.indices(ir).enumerate() {
            let stride = match (&layout.shape, index) {
                _ if depth == 0 => layout.size,
                (Shape::Lanes(lanes), _) => lanes.number.size(),
                (Shape::Struct(_), GepIndex::Constant(field)) => {
                    let (offset, inner) = layout.member(field as usize);
                    (constant, layout) = (constant.wrapping_add(offset as i64), inner.clone());
                    continue;
                }
                _ => {
                    layout = layout.member(0).1.clone();
                    layout.size
                }
            } as i64;
            match index {
                GepIndex::Constant(index) => {
                    constant = constant.wrapping_add(stride.wrapping_mul(index.into()))
                }
                GepIndex::Value(index) => scaled.push((index, stride)),
            }
        }
        Ok((constant, scaled))
    }

    fn compute(&mut self, ty: Type) -> Result<Layout> {
        let limited = |size: Option<u64>| {
            let size = size.filter(|&size| size < MOST_BYTES);
            size.ok_or_else(|| Error::new(format!("has the type `{ty}`, which no memory can hold")))
        };
        if let Some(array) = ty.cast::<ArrayType>() {
            let (element, count) = (self.of(array.element())?, array.count());
            return Ok(Layout {
                size: limited(element.size.checked_mul(count))?,
                alignment: element.alignment,
                scalars: element.scalars.saturating_mul(count).max(1),
                parts: element.parts.saturating_mul(count).max(1),
                shape: Shape::Array(element, count as usize),
            });
        }
        if let Some((types, is_packed)) =
            ty.cast::<StructType>().and_then(|it| Some((it.body()?, it.is_packed())))
        {
            let (mut fields, mut end, mut alignment) = (Vec::new(), 0u64, 1);
            for &ty in types {
                let field = self.of(ty)?;
                let own = if is_packed { 1 } else { field.alignment };
                let offset = end.next_multiple_of(own);
                (end, alignment) = (limited(Some(offset + field.size))?, alignment.max(own));
                fields.push((offset, field));
            }
            let sum = |of: fn(&Layout) -> u64| {
                fields.iter().map(|it| of(&it.1)).fold(0, u64::saturating_add).max(1)
            };
            let (size, scalars, parts) =
                (end.next_multiple_of(alignment), sum(|it| it.scalars), sum(|it| it.parts));
            return Ok(Layout { size, alignment, scalars, parts, shape: Shape::Struct(fields) });
        }
        let lanes = match ty.cast::<VectorType>() {
            Some(vector) => {
                ensure!(
                    !vector.is_scalable(),
                    "has the type `{ty}`, and scalable vectors cannot be compiled"
                );
                let count = limited(ty.element_count().map(i64::cast_unsigned))?;
                Lanes { number: Number::of(vector.element())?, count: count as usize }
            }
            None => Lanes::one(Number::of(ty)?),
        };
        let (size, parts) = (lanes.stored_size().next_power_of_two(), lanes.registers().1 as u64);
        Ok(Layout {
            size,
            alignment: size,
            scalars: lanes.count as u64,
            parts,
            shape: Shape::Lanes(lanes),
        })
    }
}
