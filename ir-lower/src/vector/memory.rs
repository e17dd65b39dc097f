//! Loads, stores and transfers. Each row of the vector is one access, under one mask.

use dialect_llvm::{self as llvm, GetElementPtr, intr};
use dialect_vector::{
    CompressStore, ExpandLoad, Gather, Load, MaskedLoad, MaskedStore, Scatter, Store, Transfer,
    TransferRead, TypeCast,
};
use ir_core::eval::indices;
use ir_core::prelude::*;

use super::check_types;
use super::combine::convert;
use super::mask::{Masking, UNBOUNDED, all_of, below, or_full, select, unmasked};
use super::rows::{Rows, assemble, counting, from_lanes, position, splat, split, width};
use crate::build::poison;
use crate::descriptor::Descriptor;
use crate::types::llvm_type;
use crate::word::Word;

rules! {
    conversion = pub(super) rules;

    lower_load: op @ Load => load(op, rw)?;
    lower_store: op @ Store => store(op, rw)?;
    lower_masked_load: op @ MaskedLoad => masked_load(op, rw)?;
    lower_masked_store: op @ MaskedStore => masked_store(op, rw)?;
    lower_expand_load: op @ ExpandLoad => expand_load(op, rw)?;
    lower_compress_store: op @ CompressStore => compress_store(op, rw)?;
    lower_gather: op @ Gather => unmasked(*op, rw)?;
    lower_scatter: op @ Scatter => scatter(op, rw)?;
    lower_transfer: op @ Transfer => unmasked(*op, rw)?;
}

/// Where the elements of a vector are in a buffer.
struct Block {
    base: Descriptor,
    ty: VectorType,
    /// Where the first is, in elements of the buffer.
    start: Word,
    /// The distance between neighbours in each dimension. If the buffer's elements are vectors, the
    /// dimensions that those have are left out.
    strides: Vec<Word>,
    /// For a gather or scatter: how many strides of the last dimension each element is from `start`.
    offsets: Option<Rows>,
    holds_vectors: bool,
    alignment: i64,
    is_nontemporal: bool,
}

/// The address of a row, or of each of its lanes.
enum Address {
    Row(Value),
    Lanes(Value),
}

impl Block {
    /// A vector of type `ty` along the last dimensions of the memref that is the operand `base` of `op`.
    fn new(
        op: Op,
        rw: &mut Converter<'_>,
        base: Value,
        indices: Vec<Value>,
        ty: VectorType,
    ) -> Option<Self> {
        check_types(op, rw)?;
        let element = base.ty(rw).element_or_self();
        let (base, indices) = (Descriptor::of(rw, base)?, Word::all(rw, indices));
        let count = ty.rank() - element.rank().unwrap_or(0);
        let padded = [&vec![Word::Known(1); count][..], &base.strides].concat();
        let bytes = llvm_type(ty.element()).bit_width().unwrap_or(64).div_ceil(8);
        Some(Self {
            start: base.element_offset(rw, &indices),
            strides: padded[padded.len() - count..].to_vec(),
            offsets: None,
            holds_vectors: element.is_vector(),
            alignment: bytes.next_power_of_two().min(8).into(),
            is_nontemporal: false,
            base,
            ty,
        })
    }

    fn hinted(mut self, alignment: Option<i64>, nontemporal: bool) -> Self {
        // An alignment is that of the first row alone, unless it is one of each element.
        if self.ty.rank() <= 1 || self.offsets.is_some() {
            self.alignment = alignment.map_or(self.alignment, |it| it.min(1 << 30));
        }
        Self { is_nontemporal: nontemporal, ..self }
    }

    fn indexed(self, rw: &mut Converter<'_>, offsets: Value) -> Self {
        let mut strides = vec![Word::Known(0); self.strides.len() - 1];
        strides.extend(self.strides.last());
        Self { offsets: Some(Rows::of(rw, offsets)), strides, ..self }
    }

    fn address(&mut self, rw: &mut Rewriter<'_>, outer: &[i64]) -> Address {
        let (element, (_, row)) = (self.base.element, split(self.ty));
        let start = outer.iter().zip(&self.strides).fold(self.start, |start, (&at, stride)| {
            let step = stride.times(rw, at);
            start.plus(rw, step)
        });
        let inner = outer.iter().skip(self.strides.len()).map(|&at| Word::Known(at));
        let path = Vec::from_iter([start].into_iter().chain(inner).map(|it| it.value(rw)));
        // The address of a row that is masked off may be outside the buffer, so it is not `inbounds`.
        let first = rw.value(GetElementPtr::at(self.base.aligned, element, path));
        let stride = self.strides.get(outer.len()).copied().unwrap_or(Word::Known(1));
        // LLVM packs the lanes of a vector bit by bit, but pads the elements of a buffer.
        let is_packed = element.bit_width().is_none_or(|bits| bits >= 8 && bits.is_power_of_two());
        let is_single = width(row) == 1 && !row.is_scalable();
        let mut steps = match &mut self.offsets {
            None if self.holds_vectors
                || (is_packed && (is_single || stride == Word::Known(1))) =>
            {
                return Address::Row(first);
            }
            None => counting(rw, row.with_element(Type::i64())),
            Some(offsets) => offsets.at(rw, outer),
        };
        if stride != Word::Known(1) {
            let stride = stride.value(rw);
            steps =
                llvm::Mul::build(convert(rw, steps, Type::i64()), splat(rw, stride, row)).value(rw);
        }
        Address::Lanes(rw.value(GetElementPtr::at(first, element, [steps])))
    }

    /// Reads the row at `outer`. With a mask, the row that comes with it gives the lanes that are off.
    fn read(
        &mut self,
        rw: &mut Rewriter<'_>,
        outer: &[i64],
        masked: Option<(Value, Value)>,
    ) -> Value {
        let ((_, row), alignment, is_nontemporal) =
            (split(self.ty), self.alignment, self.is_nontemporal);
        match (self.address(rw, outer), masked) {
            (Address::Row(at), None) => rw
                .value(llvm::Load::build(at, row).alignment(alignment).nontemporal(is_nontemporal)),
            (Address::Row(at), Some((mask, rest))) => {
                rw.value(intr::MaskedLoad::build(alignment as i32, at, mask, row).pass_thru(rest))
            }
            (Address::Lanes(at), _) => {
                let (mask, rest) = masked.unzip();
                let (mask, rest) =
                    (or_full(rw, mask, row), rest.unwrap_or_else(|| poison(rw, *row)));
                rw.value(intr::MaskedGather::build(alignment as i32, at, mask, row).pass_thru(rest))
            }
        }
    }

    /// Reads the vector. The operands `mask` and `pass_thru` may come with it.
    fn load(mut self, rw: &mut Converter<'_>, masked: Option<[Value; 2]>) -> Value {
        let mut masked = masked.map(|both| both.map(|it| Rows::of(rw, it)));
        assemble(rw, self.ty, |rw, outer| {
            let masked =
                masked.as_mut().map(|[mask, rest]| (mask.at(rw, outer), rest.at(rw, outer)));
            self.read(rw, outer, masked)
        })
    }

    /// Writes the operand `value`, each row under the mask that `mask` gives for it.
    fn store(
        mut self,
        rw: &mut Converter<'_>,
        value: Value,
        mut mask: impl FnMut(&mut Rewriter<'_>, &[i64]) -> Option<Value>,
    ) -> Vec<Value> {
        let (mut value, alignment, is_nontemporal) =
            (Rows::of(rw, value), self.alignment, self.is_nontemporal);
        for outer in indices(split(self.ty).0) {
            let row = value.at(rw, &outer);
            match (self.address(rw, &outer), mask(rw, &outer)) {
                (Address::Row(at), None) => {
                    rw.create(
                        llvm::Store::build(row, at)
                            .alignment(alignment)
                            .nontemporal(is_nontemporal),
                    );
                }
                (Address::Row(at), Some(mask)) => {
                    rw.create(intr::MaskedStore::build(alignment as i32, row, at, mask));
                }
                (Address::Lanes(at), mask) => {
                    let mask = or_full(rw, mask, value.row);
                    rw.create(intr::MaskedScatter::build(alignment as i32, row, at, mask));
                }
            }
        }
        Vec::new()
    }
}

fn load(op: Load, rw: &mut Converter<'_>) -> Option<Value> {
    let (base, indices, ty) = (op.base(rw), op.indices(rw).to_vec(), op.result_type(rw));
    let (alignment, nontemporal) = (op.alignment(rw), op.nontemporal(rw));
    Some(Block::new(*op, rw, base, indices, ty)?.hinted(alignment, nontemporal).load(rw, None))
}

fn store(op: Store, rw: &mut Converter<'_>) -> Option<Vec<Value>> {
    let (base, indices, value) = (op.base(rw), op.indices(rw).to_vec(), op.value_to_store(rw));
    let (ty, alignment, nontemporal) =
        (op.value_to_store_type(rw), op.alignment(rw), op.nontemporal(rw));
    Some(Block::new(*op, rw, base, indices, ty)?.hinted(alignment, nontemporal).store(
        rw,
        value,
        |_, _| None,
    ))
}

fn masked_load(op: MaskedLoad, rw: &mut Converter<'_>) -> Option<Value> {
    let (base, indices, ty) = (op.base(rw), op.indices(rw).to_vec(), op.result_type(rw));
    let (alignment, masked) = (op.alignment(rw), [op.mask(rw), op.pass_thru(rw)]);
    Some(Block::new(*op, rw, base, indices, ty)?.hinted(alignment, false).load(rw, Some(masked)))
}

fn masked_store(op: MaskedStore, rw: &mut Converter<'_>) -> Option<Vec<Value>> {
    let (base, indices, ty) = (op.base(rw), op.indices(rw).to_vec(), op.value_to_store_type(rw));
    let (alignment, value, mask) = (op.alignment(rw), op.value_to_store(rw), op.mask(rw));
    let (block, mut mask) = (Block::new(*op, rw, base, indices, ty)?, Rows::of(rw, mask));
    Some(block.hinted(alignment, false).store(rw, value, |rw, outer| Some(mask.at(rw, outer))))
}

pub(super) fn gather(op: Gather, rw: &mut Converter<'_>, masking: Masking) -> Option<Value> {
    let (base, start, offsets, ty) =
        (op.base(rw), op.offsets(rw).to_vec(), op.indices(rw), op.result_type(rw));
    let alignment = op.alignment(rw);
    let mut block =
        Block::new(*op, rw, base, start, ty)?.indexed(rw, offsets).hinted(alignment, false);
    let [mut own, mut rest] = [op.mask(rw), op.pass_thru(rw)].map(|it| Rows::of(rw, it));
    let mut around = [masking.mask, masking.passthru].map(|it| it.map(|it| Rows::of(rw, it)));
    Some(assemble(rw, ty, |rw, outer| {
        let [mask, passthru] = around.each_mut().map(|it| it.as_mut().map(|it| it.at(rw, outer)));
        let (own, rest) = (own.at(rw, outer), rest.at(rw, outer));
        let rest = passthru.map_or(rest, |passthru| select(rw, mask, rest, passthru));
        let mask = all_of(rw, [Some(own), mask]);
        block.read(rw, outer, mask.zip(Some(rest)))
    }))
}

fn scatter(op: Scatter, rw: &mut Converter<'_>) -> Option<Vec<Value>> {
    let (base, start, offsets, ty) =
        (op.base(rw), op.offsets(rw).to_vec(), op.indices(rw), op.value_to_store_type(rw));
    let (alignment, value, mask) = (op.alignment(rw), op.value_to_store(rw), op.mask(rw));
    let (block, mut mask) =
        (Block::new(*op, rw, base, start, ty)?.indexed(rw, offsets), Rows::of(rw, mask));
    Some(block.hinted(alignment, false).store(rw, value, |rw, outer| Some(mask.at(rw, outer))))
}

/// The operands of an expanding load or a compressing store: an address, and its mask and vector as one
/// row each.
fn packed(op: Op, rw: &mut Converter<'_>) -> Option<[Value; 3]> {
    check_types(op, rw)?;
    let operands = op.operands(rw).to_vec();
    let [base, ref indices @ .., mask, vector] = operands[..] else { return None };
    let is_dense = base.ty(rw).cast::<MemRefType>()?.has_unit_last_stride();
    rw.require(is_dense, "the rows of its memref have gaps")?;
    let flat = VectorType::new(&[mask.ty(rw).element_count()?], Type::i1());
    let address = Descriptor::address(rw, base, indices)?;
    let [mask, vector] = [mask, vector].map(|it| Rows::of(rw, it).line(rw, 0, 1, flat));
    Some([address, mask, vector])
}

fn expand_load(op: ExpandLoad, rw: &mut Converter<'_>) -> Option<Value> {
    let (ty, [address, mask, rest]) = (op.result_type(rw), packed(*op, rw)?);
    let flat = rw.value(intr::ExpandLoad::build(address, mask, rest));
    Some(from_lanes(rw, ty, |_, at| Some((flat, at))))
}

fn compress_store(op: CompressStore, rw: &mut Converter<'_>) -> Option<Vec<Value>> {
    let [address, mask, value] = packed(*op, rw)?;
    rw.create(intr::CompressStore::build(value, address, mask));
    Some(Vec::new())
}

/// The mask of a transfer, which has the dimensions that are not repeated, in the order of the buffer's.
struct TransferMask<'a> {
    rows: Rows,
    /// For each dimension of the vector, that of the buffer.
    dims: &'a [Option<usize>],
}

impl TransferMask<'_> {
    fn row(&mut self, rw: &mut Rewriter<'_>, outer: &[i64], like: VectorType) -> Value {
        let [start, next] = [0, 1].map(|lane| {
            let index = self.dims.iter().zip(outer.iter().copied().chain([lane]));
            let mut index = Vec::from_iter(index.filter(|(dim, _)| dim.is_some()));
            index.sort_unstable();
            position(self.rows.shape, &Vec::from_iter(index.iter().map(|&(_, at)| at)))
        });
        self.rows.line(rw, start, next - start, like)
    }
}

pub(super) fn transfer(
    op: Transfer,
    rw: &mut Converter<'_>,
    masking: Masking,
) -> Option<Vec<Value>> {
    let (base, indices, ty) = op.block(rw);
    let (indices, element, (_, row)) = (indices.to_vec(), base.ty(rw).element_or_self(), split(ty));
    let dims = Vec::from_iter(op.permutation_map(rw).results().iter().map(|it| it.as_dim()));
    let is_alike = element.element_or_self() == ty.element()
        && element.shape().unwrap_or_default() == &ty.shape()[dims.len()..];
    rw.require(is_alike, format_args!("{ty} is not made of elements of type {element}"))?;
    let mut block = Block::new(*op, rw, base, indices.clone(), ty)?;
    block.strides =
        dims.iter().map(|dim| dim.map_or(Word::Known(0), |dim| block.base.strides[dim])).collect();
    let in_bounds = op.in_bounds(rw);
    let bounds =
        Vec::from_iter(dims.iter().zip(in_bounds.iter()).map(|(&dim, is_in_bounds)| match dim {
            Some(dim) if !is_in_bounds => {
                Word::of(rw, indices[dim]).times(rw, -1).plus(rw, block.base.sizes[dim])
            }
            _ => UNBOUNDED,
        }));
    let [mut own, mut around] = [op.mask(rw), masking.mask]
        .map(|it| it.map(|it| TransferMask { rows: Rows::of(rw, it), dims: &dims }));
    // The mask of the `vector.mask` alone, and that of all reasons to leave a lane out.
    let mut masks = |rw: &mut Rewriter<'_>, outer: &[i64]| {
        let [own, around] =
            [&mut own, &mut around].map(|it| it.as_mut().map(|it| it.row(rw, outer, row)));
        let inside = below(rw, &bounds, outer, row);
        (around, all_of(rw, [own, around, inside]))
    };
    let Some(read) = op.cast::<TransferRead>(rw) else {
        let value = op.operands(rw)[0];
        return Some(block.store(rw, value, |rw, outer| masks(rw, outer).1));
    };
    let padding = read.padding(rw);
    let (mut padding, mut passthru) =
        (Rows::of(rw, padding), masking.passthru.map(|it| Rows::of(rw, it)));
    Some(vec![assemble(rw, ty, |rw, outer| {
        let (around, mask) = masks(rw, outer);
        let masked = mask.map(|mask| {
            let inner = outer.get(dims.len()..).unwrap_or_default();
            let rest = padding.line(rw, position(padding.shape, inner), 1, row);
            let passthru = passthru.as_mut().map(|it| it.at(rw, outer));
            (mask, passthru.map_or(rest, |passthru| select(rw, around, rest, passthru)))
        });
        block.read(rw, outer, masked)
    })])
}

#[pattern]
pub(super) fn lower_type_cast(op: TypeCast, rw: &mut Converter) -> Option<()> {
    check_types(op, rw)?;
    let (source, ty) = (op.memref(rw), op.result_type(rw));
    let (source, sizes) =
        (Descriptor::of(rw, source)?, ty.shape().iter().map(|&it| it.into()).collect());
    Descriptor::contiguous(rw, llvm_type(ty.element()), source.allocated, source.aligned, sizes)
        .replace(rw, op)
}
