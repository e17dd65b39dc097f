//! Buffers on the heap and on the stack.

use dialect_llvm as llvm;
use dialect_memref::{Alloc, Alloca, AllocaScope, Allocation, Dealloc, Realloc};
use ir_core::prelude::*;
use ir_core::{ConversionPattern, StridedLayoutAttr};

use super::copy::copy_run;
use super::layout::Layout;
use super::unranked::pointers;
use super::view::{in_space, result_type, source};
use crate::build::{offset_pointer, size_of};
use crate::convert::patterns;
use crate::descriptor::Descriptor;
use crate::external::call_external;
use crate::types::{llvm_type, pointer_to};
use crate::word::Word;

/// Which functions allocate and free.
#[derive(Clone, Copy, Default)]
pub(crate) struct Allocator {
    /// `aligned_alloc`, and not `malloc` with room to spare.
    pub is_aligned: bool,
    /// Those that a user defines, and not those of the C library.
    pub is_generic: bool,
}

pub(super) fn patterns(allocator: Allocator) -> Vec<ConversionPattern> {
    patterns![
        ConversionPattern::new("lower_alloc", move |op, rw| allocator.lower_alloc(op, rw)),
        ConversionPattern::new("lower_realloc", move |op, rw| allocator.lower_realloc(op, rw)),
        ConversionPattern::new("lower_dealloc", move |op, rw| allocator.lower_dealloc(op, rw)),
        lower_alloca,
        inline_alloca_scope,
    ]
}

/// What `malloc` aligns to, and the least that `aligned_alloc` is asked for.
const LEAST_ALIGNMENT: i64 = 16;

impl Allocator {
    fn lower_alloc(self, op: Alloc, rw: &mut Converter<'_>) -> Option<()> {
        let (ty, alignment) = (result_type(op, rw)?, op.alignment(rw));
        let (layout, count) = layout_of(*op, rw)?;
        let pointers = self.allocate(rw, ty, count, alignment)?;
        describe(ty, pointers, layout).replace(rw, op)
    }

    fn lower_realloc(self, op: Realloc, rw: &mut Converter<'_>) -> Option<()> {
        let (ty, alignment, old) = (result_type(op, rw)?, op.alignment(rw), source(op, rw)?);
        let size = ty.sizes_with(op.dynamic_result_size(rw).as_slice())[0];
        let size = Word::of(rw, size);
        let new =
            describe(ty, self.allocate(rw, ty, size, alignment)?, Layout::dense(rw, vec![size]));
        let kept = llvm::intr::SMin::build(size.value(rw), old.sizes[0].value(rw)).value(rw);
        copy_run(rw, [old.aligned, new.aligned], new.element, kept.into());
        self.free(rw, old.allocated);
        new.replace(rw, op)
    }

    fn lower_dealloc(self, op: Dealloc, rw: &mut Converter<'_>) -> Option<()> {
        let memref = op.memref(rw);
        let [allocated, _] = pointers(rw, memref)?;
        self.free(rw, allocated);
        rw.erase(op);
        Some(())
    }

    /// The allocated and the aligned pointer of room for `count` elements of `ty`.
    fn allocate(
        self,
        rw: &mut Rewriter<'_>,
        ty: MemRefType,
        count: Word,
        alignment: Option<i64>,
    ) -> Option<[Value; 2]> {
        let (pointer, alignment) =
            (pointer_to(*ty)?, alignment.max(vector_alignment(ty.element())));
        let bytes = size_of(rw, llvm_type(ty.element())).times(rw, count);
        let (names, arguments) = if self.is_aligned {
            let alignment = alignment.unwrap_or(0).max(LEAST_ALIGNMENT);
            let rounded = bytes.plus(rw, alignment - 1);
            let rounded = masked(rw, rounded, -alignment);
            (
                ["aligned_alloc", "_mlir_memref_to_llvm_aligned_alloc"],
                vec![alignment.into(), rounded],
            )
        } else {
            (["malloc", "_mlir_memref_to_llvm_alloc"], vec![bytes.plus(rw, alignment.unwrap_or(0))])
        };
        let arguments: Vec<Value> = arguments.into_iter().map(|it| it.value(rw)).collect();
        let allocated =
            call_external(rw, names[usize::from(self.is_generic)], &arguments, Some(llvm::ptr()))?;
        let allocated = in_space(rw, allocated, pointer);
        let Some(alignment) = alignment.filter(|_| !self.is_aligned) else {
            return Some([allocated; 2]);
        };
        // A step from the pointer, unlike a rounded integer, keeps what LLVM knows of its aliases.
        let address = Word::Value(rw.value(llvm::PtrToInt::build(allocated, Type::i64())));
        let negated = address.times(rw, -1);
        let step = masked(rw, negated, alignment - 1);
        Some([allocated, offset_pointer(rw, allocated, Type::i8(), step)])
    }

    fn free(self, rw: &mut Rewriter<'_>, allocated: Value) {
        let name = if self.is_generic { "_mlir_memref_to_llvm_free" } else { "free" };
        let allocated = in_space(rw, allocated, llvm::ptr());
        call_external(rw, name, &[allocated], None);
    }
}

fn masked(rw: &mut Rewriter<'_>, word: Word, mask: i64) -> Word {
    match word {
        Word::Known(number) => Word::Known(number & mask),
        Word::Value(value) => llvm::And::build(value, Word::Known(mask).value(rw)).value(rw).into(),
    }
}

/// What LLVM takes the address of such an element to be a multiple of, if `malloc` does not see to that.
fn vector_alignment(element: Type) -> Option<i64> {
    let lanes = *element.cast::<VectorType>()?.shape().last()?;
    let bits = llvm_type(element.element_or_self()).bit_width().unwrap_or(64);
    let bytes = lanes.cast_unsigned().checked_mul(bits.into())?.div_ceil(8);
    bytes.checked_next_power_of_two()?.try_into().ok().filter(|&it| it > LEAST_ALIGNMENT)
}

fn describe(ty: MemRefType, [allocated, aligned]: [Value; 2], layout: Layout<Word>) -> Descriptor {
    let Layout { offset, sizes, strides } = layout;
    Descriptor { element: llvm_type(ty.element()), allocated, aligned, offset, sizes, strides }
}

/// The layout of the buffer that an [`Allocation`] gives, and enough elements to hold it.
fn layout_of(op: Op, rw: &mut Converter<'_>) -> Option<(Layout<Word>, Word)> {
    let op = op.cast::<Allocation>(rw)?;
    let (ty, symbols) = (op.memref_type(rw), op.symbol_operands(rw).to_vec());
    let sizes = ty.sizes_with(op.dynamic_sizes(rw));
    if ty.has_identity_layout() {
        let sizes = Word::all(rw, sizes);
        let count = Word::product(rw, &sizes);
        return Some((Layout::dense(rw, sizes), count));
    }
    let is_listed = symbols.is_empty() || ty.layout().is_some_and(Attr::is::<StridedLayoutAttr>);
    rw.require(is_listed, "a layout with symbols must be written `strided<..>`")?;
    // The symbols stand for the dynamic offset, and then for the dynamic strides.
    let (strides, offset) = ty.strides_and_offset()?;
    let mut words = Word::all(rw, Mixed::join(&[&[offset], strides].concat(), &symbols));
    let (offset, sizes, strides) = (words.remove(0), Word::all(rw, sizes), words);
    let count = sizes.iter().zip(&strides).fold(offset.plus(rw, 1), |count, (size, &stride)| {
        let is_backwards = matches!(stride, Word::Known(..0));
        if is_backwards { count } else { size.times(rw, stride).plus(rw, count) }
    });
    Some((Layout { offset, sizes, strides }, count))
}

#[pattern]
fn lower_alloca(op: Alloca, rw: &mut Converter) -> Option<()> {
    let (ty, alignment) = (result_type(op, rw)?, op.alignment(rw));
    let (pointer, (layout, count)) = (pointer_to(*ty)?, layout_of(*op, rw)?);
    let alloca = llvm::Alloca::build(count.value(rw), llvm_type(ty.element()), pointer);
    let address = rw.value(alloca.alignment(alignment.max(vector_alignment(ty.element()))));
    describe(ty, [address; 2], layout).replace(rw, op)
}

/// It changes no type, so that it can run before the loops in the scope become blocks.
#[pattern]
pub(crate) fn inline_alloca_scope(op: AllocaScope, rw: &mut Rewriter) -> Option<()> {
    let (top, body) = (rw.value(llvm::intr::StackSave::build(llvm::ptr())), op.body_region(rw));
    Rewriter::after(rw, op).create(llvm::intr::StackRestore::build(top));
    rw.replace_with_region(op, body, &[]);
    Some(())
}
