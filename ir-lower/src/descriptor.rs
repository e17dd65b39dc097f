//! A memref as the values that describe it.
//!
//! Between functions and in memory a memref is MLIR's descriptor: the allocated and the aligned
//! pointer, the offset, the sizes and the strides. Within a function it is only those of these fields
//! that its type does not state, each as a value of its own.

use ir_core::UnrealizedConversionCast as Cast;
use ir_core::prelude::*;

use crate::build::{extract, insert, offset_pointer, poison};
use crate::types::{Layout, llvm_type, stated_words};
use crate::word::Word;

/// The fields of a ranked memref.
#[derive(Clone, Debug)]
pub struct Descriptor {
    /// The llvm type of its elements.
    pub element: Type,
    /// The pointer to free.
    pub allocated: Value,
    /// The pointer that `offset` counts from.
    pub aligned: Value,
    /// Where the first element is, in elements.
    pub offset: Word,
    /// The size of each dimension.
    pub sizes: Vec<Word>,
    /// The distance between neighbours in each dimension, in elements.
    pub strides: Vec<Word>,
}

impl Descriptor {
    /// The fields of `memref`, which is an operand as it was before the conversion. It declines if
    /// that is unranked or not strided.
    pub fn of(rw: &mut Converter<'_>, memref: Value) -> Option<Self> {
        let ty = memref.ty(rw);
        let ty = Self::check(rw, ty)?;
        Some(Self::from_values(ty, &rw.converted(memref)))
    }

    /// `ty` as a memref. It declines if that has no descriptor.
    pub fn check(rw: &mut Rewriter<'_>, ty: Type) -> Option<MemRefType> {
        let memref = ty.cast::<MemRefType>().filter(|&it| Layout::of(it).is_some());
        memref.or_else(|| rw.decline(format_args!("{ty} is no strided memref of llvm's types")))
    }

    /// The fields of a memref of type `ty` that was converted to `values`.
    pub fn from_values(ty: MemRefType, values: &[Value]) -> Self {
        let mut unstated = values[2..].iter().copied();
        let words = stated_words(ty).map(|word| match word {
            DYNAMIC => Word::Value(unstated.next().expect("a value for each dynamic field")),
            _ => Word::Known(word),
        });
        Self::from_words(ty, [values[0], values[1]], words)
    }

    /// The fields of a memref of type `ty`, from all of them in the order of the ABI.
    pub fn from_fields(ty: MemRefType, fields: &[Value]) -> Self {
        let words = stated_words(ty).zip(&fields[2..]);
        let words = words.map(|(word, &it)| if word == DYNAMIC { it.into() } else { word.into() });
        Self::from_words(ty, [fields[0], fields[1]], words)
    }

    fn from_words(
        ty: MemRefType,
        [allocated, aligned]: [Value; 2],
        mut words: impl Iterator<Item = Word>,
    ) -> Self {
        let offset = words.next().expect("the first word is the offset");
        let sizes = words.by_ref().take(ty.rank()).collect();
        let element = llvm_type(ty.element());
        Self { element, allocated, aligned, offset, sizes, strides: words.collect() }
    }

    /// Elements of the llvm type `element` that lie row by row from `aligned` on.
    pub fn contiguous(
        rw: &mut Rewriter<'_>,
        element: Type,
        allocated: Value,
        aligned: Value,
        sizes: Vec<Word>,
    ) -> Self {
        let mut strides = vec![Word::Known(1); sizes.len()];
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = strides[dim].times(rw, sizes[dim]);
        }
        Self { element, allocated, aligned, offset: Word::Known(0), sizes, strides }
    }

    /// Reads the struct of a memref of type `ty`.
    pub fn unpack(rw: &mut Rewriter<'_>, ty: MemRefType, packed: Value) -> Self {
        let pointers = [extract(rw, packed, &[0]), extract(rw, packed, &[1])];
        let words = stated_words(ty).zip(word_positions(ty.rank())).map(|(word, at)| match word {
            DYNAMIC => Word::Value(extract(rw, packed, &at)),
            _ => Word::Known(word),
        });
        Self::from_words(ty, pointers, words)
    }

    fn words(&self) -> impl Iterator<Item = Word> {
        [self.offset].into_iter().chain(self.sizes.iter().chain(&self.strides).copied())
    }

    /// What a memref of type `ty` with these fields is converted to.
    pub fn values(&self, rw: &mut Rewriter<'_>, ty: MemRefType) -> Vec<Value> {
        let unstated = self.words().zip(stated_words(ty)).filter(|&(_, stated)| stated == DYNAMIC);
        let words = unstated.map(|(word, _)| word.value(rw));
        [self.allocated, self.aligned].into_iter().chain(words).collect()
    }

    /// All fields, in the order in which a function takes them.
    pub fn fields(&self, rw: &mut Rewriter<'_>) -> Vec<Value> {
        let words = self.words().map(|word| word.value(rw));
        [self.allocated, self.aligned].into_iter().chain(words).collect()
    }

    /// The struct of a memref of type `ty` with these fields.
    pub fn pack(&self, rw: &mut Rewriter<'_>, ty: MemRefType) -> Value {
        let mut packed = poison(rw, llvm_type(*ty));
        packed = insert(rw, packed, self.allocated, &[0]);
        packed = insert(rw, packed, self.aligned, &[1]);
        for (word, position) in self.words().zip(word_positions(ty.rank())) {
            let field = word.value(rw);
            packed = insert(rw, packed, field, &position);
        }
        packed
    }

    /// Replaces `op`, whose one result is a ranked memref, with this. It declines if that type has no
    /// descriptor.
    pub fn replace(&self, rw: &mut Converter<'_>, op: impl AsOp) -> Option<()> {
        let ty = op.op().results(rw)[0].ty(rw);
        let ty = Self::check(rw, ty)?;
        let values = self.values(rw, ty);
        rw.replace_groups(op, &[values]);
        Some(())
    }

    /// How many elements from `aligned` the one at `indices` is. Indices that are left out are 0.
    pub fn element_offset(&self, rw: &mut Rewriter<'_>, indices: &[Word]) -> Word {
        indices.iter().zip(&self.strides).fold(self.offset, |sum, (index, &stride)| {
            let step = index.times(rw, stride);
            sum.plus(rw, step)
        })
    }

    /// The address of the element at `indices`. Indices that are left out are 0.
    pub fn element_address(&self, rw: &mut Rewriter<'_>, indices: &[Word]) -> Value {
        let offset = self.element_offset(rw, indices);
        offset_pointer(rw, self.aligned, self.element, offset)
    }

    /// The address of the element of `memref` at `indices`, all as they were before the conversion.
    pub fn address(rw: &mut Converter<'_>, memref: Value, indices: &[Value]) -> Option<Value> {
        let descriptor = Self::of(rw, memref)?;
        let indices = Word::all(rw, indices.iter().copied());
        Some(descriptor.element_address(rw, &indices))
    }
}

/// Where the struct has the offset, each size and each stride.
fn word_positions(rank: usize) -> impl Iterator<Item = Vec<i64>> {
    let lists =
        [3, 4].into_iter().flat_map(move |list| (0..rank as i64).map(move |it| vec![list, it]));
    [vec![2]].into_iter().chain(lists)
}

/// The fields of an unranked memref.
#[derive(Clone, Copy, Debug)]
pub struct UnrankedDescriptor {
    /// The rank, an `i64`.
    pub rank: Value,
    /// The address of the struct of a ranked memref.
    pub ranked: Value,
}

impl UnrankedDescriptor {
    /// The fields of `memref`, which is an operand as it was before the conversion. It declines if
    /// that is no unranked memref.
    pub fn of(rw: &mut Converter<'_>, memref: Value) -> Option<Self> {
        let ty = memref.ty(rw);
        match rw.converted(memref)[..] {
            [rank, ranked] if ty.is::<UnrankedMemRefType>() => Some(Self { rank, ranked }),
            _ => rw.decline(format_args!("{ty} is no unranked memref")),
        }
    }

    /// Replaces `op`, whose one result is an unranked memref, with this.
    pub fn replace(self, rw: &mut Converter<'_>, op: impl AsOp) -> Option<()> {
        rw.replace_groups(op, &[[self.rank, self.ranked]]);
        Some(())
    }

    /// The size in bytes of what `ranked` points to.
    pub fn ranked_size(self, rw: &mut Rewriter<'_>) -> Word {
        Word::Value(self.rank).times(rw, 16).plus(rw, 24)
    }
}

/// The one value of type [`llvm_type`]`(ty)` for what a value of type `ty` was converted to.
pub(crate) fn pack(rw: &mut Rewriter<'_>, ty: Type, values: &[Value]) -> Value {
    match (values, ty.cast::<MemRefType>()) {
        (&[value], _) => value,
        (_, Some(ranked)) => Descriptor::from_values(ranked, values).pack(rw, ranked),
        _ => crate::build::aggregate(rw, llvm_type(ty), values),
    }
}

/// The inverse of [`pack`].
pub(crate) fn unpack(rw: &mut Rewriter<'_>, ty: Type, packed: Value) -> Vec<Value> {
    match ty.cast::<MemRefType>() {
        _ if !ty.is_memref() || packed.ty(rw) == ty => vec![packed],
        Some(ranked) => Descriptor::unpack(rw, ranked, packed).values(rw, ranked),
        None => vec![extract(rw, packed, &[0]), extract(rw, packed, &[1])],
    }
}

/// A cast between a memref and its struct, as users and MLIR's passes write it.
#[pattern]
pub(crate) fn lower_cast(op: Cast, rw: &mut Converter) -> Option<()> {
    let (&[input], &[output]) = (op.inputs(rw), op.outputs(rw)) else { return None };
    let (from, to) = (input.ty(rw), output.ty(rw));
    let is_struct_of =
        |memref: Type, it: Type| memref.is_memref() && memref != it && llvm_type(memref) == it;
    let values = if is_struct_of(from, to) {
        let fields = rw.converted(input);
        vec![pack(rw, from, &fields)]
    } else if is_struct_of(to, from) {
        unpack(rw, to, input)
    } else {
        return None;
    };
    rw.replace_groups(op, &[values]);
    Some(())
}
