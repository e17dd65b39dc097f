//! Allocating and freeing buffers.

use ir_core::Extent;
use ir_core::prelude::*;
use ir_core::traits::AllocatesOnStack;

use crate::constraints::check_same_space;
use crate::{Alignment, Cast, RowMajor, Store};

/// Gives a new buffer, none of whose elements is set.
#[family(
    dialect = crate::MemRefDialect,
    format = "`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? attr-dict `:` type($memref)",
    verify = Allocation::verify_symbols,
    evaluate = |dynamic_sizes: Vec<i64>, symbol_operands: Vec<i64>, memref| {
        new_buffer(memref, &memref.shape_with(&dynamic_sizes), &symbol_operands)
    },
    canonicalize(Allocation::inline_sizes, Allocation::erase_unread),
)]
pub struct Allocation {
    #[operand(name = "dynamicSizes", dynamic_sizes_of = memref)]
    dynamic_sizes: Vec<Index>,
    /// One for each symbol of the layout.
    #[operand(name = "symbolOperands")]
    symbol_operands: Vec<Index>,
    #[attr]
    alignment: Option<crate::Alignment>,
    #[result(alloc)]
    memref: MemRef,
}

impl Allocation {
    fn verify_symbols(self, ir: &Ir) -> Result {
        let (ty, found) = (self.memref_type(ir), self.symbol_operands(ir).len());
        let wanted = if ty.has_identity_layout() { 0 } else { ty.layout_map().symbol_count() };
        ensure!(
            wanted == found,
            "needs one operand for each symbol in the layout of {ty}, found {found}"
        );
        Ok(())
    }

    fn inline_sizes(self, rw: &mut Rewriter<'_>) -> Option<()> {
        rw.inline_constant_sizes(self, self.key(rw, Self::DYNAMIC_SIZES), Cast::create)
    }

    fn erase_unread(self, rw: &mut Rewriter<'_>) -> Option<()> {
        erase_writers(self.memref(rw), rw).map(|()| rw.erase(self))
    }
}

/// Run-time memory for a buffer of the type `ty`, none of whose elements is set. What neither the type
/// nor the `symbols` of its layout decide is as in row-major order.
pub fn new_buffer(ty: Type, sizes: &[i64], symbols: &[i64]) -> Result<Elements> {
    let with_layout = ty.cast::<MemRefType>().filter(|it| !it.has_identity_layout());
    let Some((ty, (strides, offset))) =
        with_layout.and_then(|it| Some((it, it.strides_and_offset()?)))
    else {
        return Elements::new(ty.element_or_self(), sizes);
    };
    let position = |dim: Option<usize>| {
        let index = (0..sizes.len()).map(|at| i64::from(Some(at) == dim));
        let (map, inputs) = (ty.layout_map(), Vec::from_iter(index.chain(symbols.iter().copied())));
        if inputs.len() == map.input_count() { map.evaluate(&inputs)?.pop() } else { None }
    };
    let offset = Extent(offset).known().or(position(None)).unwrap_or(0);
    // How many elements the dimensions so far reach over.
    let (mut strides, mut span) = (strides.to_vec(), 1i64);
    for (dim, (stride, &size)) in strides.iter_mut().zip(sizes).enumerate().rev() {
        let given = || position(Some(dim))?.checked_sub(offset);
        *stride = Extent(*stride).known().or_else(given).unwrap_or(span);
        span = span.saturating_add((size.max(1) - 1).saturating_mul((*stride).max(0)));
    }
    let length = if sizes.contains(&0) { 0 } else { span.saturating_add(offset.max(0)) };
    Elements::new(ty.element(), &[length])?.with_layout(offset, sizes, &strides)
}

/// Allocates a buffer on the heap, where it stays until a [`Dealloc`].
#[op(family = Allocation, names = |op, ir, names| names.set(op.memref(ir), "alloc"))]
pub struct Alloc;

/// Allocates a buffer on the stack, until the nearest [`AutomaticAllocationScope`] ends.
#[op(
    family = Allocation,
    traits(AllocatesOnStack),
    verify = |op, ir| {
        let is_scope = |op: Op| op.has_trait::<AutomaticAllocationScope>(ir) || !op.def(ir).is_registered();
        ensure!(op.ancestors(ir).any(is_scope), "must be in a function or another allocation scope");
        Ok(())
    },
    names = |op, ir, names| names.set(op.memref(ir), "alloca"),
)]
pub struct Alloca;

/// Moves the elements of `source` that fit into a buffer of another length, and frees `source`.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source (`(` $dynamic_result_size^ `)`)? attr-dict `:` type($source) `to` type($result)",
    verify = |op, ir| check_same_space(*op.source_type(ir), *op.result_type(ir)),
    evaluate = |source: Elements, dynamic_result_size: Option<i64>, result| {
        let new = <Elements>::new(source.element(), &result.shape_with(dynamic_result_size.as_slice()))?;
        let kept = |buffer: &Elements| buffer.slice(&[0], source.sizes().min(new.sizes()), &[1]);
        kept(&new)?.copy_from(&kept(&source)?)?;
        Ok(new)
    },
    canonicalize(Realloc::free_unread),
)]
pub struct Realloc {
    #[operand(read, free)]
    source: RowMajor<Rank<MemRef, 1>>,
    #[operand(name = "dynamicResultSize", dynamic_sizes_of = result)]
    dynamic_result_size: Option<Index>,
    #[attr]
    alignment: Option<Alignment>,
    #[result(alloc, same_element = source)]
    result: RowMajor<Rank<MemRef, 1>>,
}

impl Realloc {
    fn free_unread(self, rw: &mut Rewriter<'_>) -> Option<()> {
        erase_writers(self.result(rw), rw)?;
        Dealloc::build(self.source(rw)).create(rw);
        rw.erase(self);
        Some(())
    }
}

/// Frees a buffer that an [`Alloc`] or a [`Realloc`] gave.
#[op(
    dialect = crate::MemRefDialect,
    format = "$memref attr-dict `:` type($memref)",
    evaluate = || (),
    fold = |op, ir| op.bypass_casts(ir, Dealloc::MEMREF),
)]
pub struct Dealloc {
    #[operand(free)]
    memref: AnyMemRef,
}

/// Erases the users of a new buffer, if all they do is store into it and free it.
fn erase_writers(buffer: Value, rw: &mut Rewriter<'_>) -> Option<()> {
    let is_writer = |op: Op| {
        op.is::<Dealloc>(rw) || op.cast::<Store>(rw).is_some_and(|it| it.value(rw) != buffer)
    };
    let users: Vec<Op> =
        buffer.users(rw).map(|op| is_writer(op).then_some(op)).collect::<Option<_>>()?;
    users.into_iter().for_each(|op| rw.erase(op));
    Some(())
}
