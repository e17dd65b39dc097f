//! Views that give a buffer a whole new shape or layout.

use ir_core::prelude::*;
use ir_core::{Extent, SliceFields, check_dynamic_sizes, check_shape_operand};

use crate::constraints::check_same_space;
use crate::{Cast, ExtractStridedMetadata, RowMajor, StridedMemRef, SubView};

/// Gives a view of the allocation behind `source`, whose own offset, sizes and strides do not count.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets) \
              `` `,` `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes) \
              `` `,` `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides) \
              attr-dict `:` type($source) `to` type($result)",
    traits(Pure),
    verify = ReinterpretCast::verify_result,
    fold = ReinterpretCast::fold_source,
    canonicalize(ReinterpretCast::bypass_round_trip, ReinterpretCast::make_static),
)]
pub struct ReinterpretCast {
    #[operand]
    source: AnyMemRef,
    #[operand]
    offsets: Vec<Index>,
    #[operand]
    sizes: Vec<Index>,
    #[operand]
    strides: Vec<Index>,
    #[attr]
    static_offsets: Vec<i64>,
    #[attr]
    static_sizes: Vec<i64>,
    #[attr]
    static_strides: Vec<i64>,
    #[result(view_of = source, same_element = source, print_as = "reinterpret_cast")]
    result: StridedMemRef,
}

#[model]
impl SliceLike for ReinterpretCast {
    fn slice_fields(&self) -> SliceFields {
        SliceFields::starting_at(Self::OFFSETS, Self::STATIC_OFFSETS)
    }
}

#[model]
impl ResultSizes for ReinterpretCast {
    fn result_size(&self, ir: &Ir, _: Value, dim: usize) -> Option<Mixed> {
        self.slice(ir).sizes.get(dim).copied()
    }
}

impl ReinterpretCast {
    /// Describes a view of the type `ty`. Its `layout` has one offset, and counts in elements.
    pub fn with_layout(source: Value, layout: &Slice, ty: MemRefType) -> ReinterpretCastBuilder {
        let [offsets, sizes, strides] = layout.split();
        Self::build(source, &offsets.1, &sizes.1, &strides.1, &offsets.0, &sizes.0, &strides.0, ty)
    }

    fn verify_result(self, ir: &Ir) -> Result {
        let result = self.result_type(ir);
        self.verify_lists(ir, [1, result.rank(), result.rank()])?;
        check_same_space(self.source(ir).ty(ir), *result)?;
        let (strides, offset) = result.strides_and_offset().unwrap_or_default();
        let declared = [("offset", &[offset][..]), ("size", result.shape()), ("stride", strides)];
        for (given, (noun, declared)) in self.static_slice(ir).into_iter().zip(declared) {
            for (given, declared) in
                given.iter().zip(declared).map(|(&a, &b)| (Extent(a), Extent(b)))
            {
                ensure!(
                    given.refines(declared),
                    "is given the {noun} {given}, but {result} has {declared}"
                );
            }
        }
        Ok(())
    }

    /// Any view of the same allocation will do as the source.
    fn fold_source(self, ir: &mut Ir) -> Option<Folded> {
        let view = self.source(ir).defining_op(ir).filter(|&view| view != *self)?;
        let starts_at_zero = |it: SubView| it.static_offsets(ir).iter().all(|&offset| offset == 0);
        (view.is::<Self>(ir) || view.is::<Cast>(ir) || view.cast(ir).is_some_and(starts_at_zero))
            .then_some(())?;
        self.set_source(ir, view.operands(ir)[0]);
        Some(Folded::InPlace)
    }

    /// Putting together what was just taken apart gives the same view.
    fn bypass_round_trip(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let parts = self.source(rw).defined_by::<ExtractStridedMetadata>(rw)?;
        let whole = parts.source(rw);
        if whole.ty(rw).can_cast_to(self.result_type(rw))
            && self.slice(rw).is_same(rw, &parts.layout(rw))
        {
            return rw.replace_casting(self, whole, Cast::create);
        }
        self.set_source(rw, whole);
        Some(())
    }

    fn make_static(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let (mut layout, old) = (self.slice(rw), self.result_type(rw));
        layout.inline_constants(rw).then_some(())?;
        let [offsets, shape, strides] = layout.split().map(|list| list.0);
        let ty = old.with_shape(&shape).with_strides(&strides, *offsets.first()?);
        ty.can_cast_to(old).then(|| self.set_slice(rw, &layout))?;
        rw.retype(self.result(rw), ty, Cast::create);
        Some(())
    }
}

/// Gives a view of all of `source` whose sizes are the elements of `shape`.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
    verify = |op, ir| check_shape_operand(op.shape(ir).ty(ir), op.result(ir).ty(ir)),
)]
pub struct Reshape {
    #[operand]
    source: RowMajor<AnyMemRef>,
    #[operand(read)]
    shape: Rank<MemRef<Or<SignlessInteger, Index>>, 1>,
    #[result(view_of = source, same_element = source, print_as = "reshape")]
    result: RowMajor<AnyMemRef>,
}

/// Gives a view whose dimensions are those of `source` in another order.
#[op(
    dialect = crate::MemRefDialect,
    custom_syntax, traits(Pure),
    verify = Transpose::verify_result,
    fold = Transpose::fold_chain,
)]
pub struct Transpose {
    #[operand(name = "in")]
    source: StridedMemRef,
    #[attr]
    permutation: AffineMap,
    #[result(view_of = source, print_as = "transpose")]
    result: StridedMemRef,
}

impl Transpose {
    /// The type of the view, if `source` is strided and `permutation` permutes its dimensions.
    pub fn infer_type(source: MemRefType, permutation: AffineMap) -> Option<MemRefType> {
        let fits = permutation.is_permutation() && permutation.dim_count() == source.rank();
        let (order, (strides, offset)) =
            (permutation.result_dims().filter(|_| fits)?, source.strides_and_offset()?);
        let permute = |list: &[i64]| order.iter().map(|&dim| list[dim]).collect::<Vec<_>>();
        Some(source.with_shape(&permute(source.shape())).with_strides(&permute(strides), offset))
    }

    fn verify_result(self, ir: &Ir) -> Result {
        let (source, map, result) =
            (self.source_type(ir), self.permutation(ir), self.result_type(ir));
        let Some(wanted) = Self::infer_type(source, map) else {
            bail!("`permutation` must permute {} dimensions, found {map}", source.rank())
        };
        let found = result.with_layout(result.strided_layout().map(Attr::from));
        ensure!(found == wanted, "`result` must be {wanted}, found {result}");
        Ok(())
    }

    fn fold_chain(self, ir: &mut Ir) -> Option<Folded> {
        let (source, permutation) = (self.source(ir), self.permutation(ir));
        if permutation.is_identity() && self.source_type(ir) == self.result_type(ir) {
            return Some(source.into());
        }
        let earlier = source.defined_by::<Self>(ir).filter(|&it| it != self)?;
        self.set_permutation(ir, permutation.compose(earlier.permutation(ir)));
        self.set_source(ir, earlier.source(ir));
        Some(Folded::InPlace)
    }
}

impl OpSyntax for Transpose {
    fn parse(p: &mut OpParser) -> Result {
        p.operands(Self::SOURCE)?;
        let permutation = AffineMap::parse(p)?;
        p.set_attr(Self::PERMUTATION, permutation);
        p.attr_dict()?;
        let source = p.colon_type()?;
        p.expect("to")?;
        let result = p.ty()?;
        p.set_type(Self::SOURCE, source);
        p.set_type(Self::RESULT, result);
        Ok(())
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(" ");
        p.value(self.source(ir));
        write!(p, " {}", self.permutation(ir));
        p.attr_dict(&["permutation"]);
        p.text(" : ");
        p.ty(self.source(ir).ty(ir));
        p.text(" to ");
        p.ty(self.result(ir).ty(ir));
    }
}

/// Gives a view of the bytes of `source`, from `byte_shift` on, as elements of any type.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
    traits(Pure),
    verify = View::verify_result,
    fold = View::fold_source,
    canonicalize(View::inline_sizes),
)]
pub struct View {
    #[operand]
    source: RowMajor<Rank<MemRef<I8>, 1>>,
    #[operand]
    byte_shift: Index,
    /// One for each dynamic dimension.
    #[operand]
    sizes: Vec<Index>,
    #[result(view_of = source, print_as = "view")]
    result: RowMajor,
}

#[model]
impl ResultSizes for View {
    fn result_size(&self, ir: &Ir, result: Value, dim: usize) -> Option<Mixed> {
        result.ty(ir).sizes_with(self.sizes(ir)).get(dim).copied()
    }
}

impl View {
    fn verify_result(self, ir: &Ir) -> Result {
        let result = self.result(ir).ty(ir);
        check_same_space(self.source(ir).ty(ir), result)?;
        check_dynamic_sizes(result, self.sizes(ir))
    }

    fn fold_source(self, ir: &mut Ir) -> Option<Folded> {
        let (source, ty) = (self.source(ir), self.result(ir).ty(ir));
        if source.ty(ir) == ty
            && ty.has_static_shape()
            && self.byte_shift(ir).constant_int(ir) == Some(0)
        {
            return Some(source.into());
        }
        source.cast_source(ir).filter(|earlier| earlier.ty(ir).is::<RowMajor>())?;
        self.bypass_casts(ir, Self::SOURCE)
    }

    fn inline_sizes(self, rw: &mut Rewriter<'_>) -> Option<()> {
        rw.inline_constant_sizes(self, Self::SIZES, Cast::create)
    }
}
