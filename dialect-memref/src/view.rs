//! Views that give a buffer a whole new shape or layout.

use ir_core::prelude::*;
use ir_core::{Extent, Sliced, check_shape_operand};

use crate::constraints::check_same_space;
use crate::{Cast, ExtractStridedMetadata, RowMajor, StridedMemRef, SubView};

/// Gives a view of the allocation behind `source`, whose own offset, sizes and strides do not count.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source `to` `offset` `` `:` `[` $offsets `]` `,` `sizes` `` `:` `[` $sizes `]` `,` \
              `strides` `` `:` `[` $strides `]` attr-dict `:` type($source) `to` type($result)",
    traits(NoMemoryEffect),
    verify = ReinterpretCast::verify_result,
    speculatable = |op, ir| op.dynamic_sizes(ir).iter().all(|size| size.is_valid_size(ir)),
    evaluate = |source: Elements, offsets, sizes, strides| source.with_layout(offsets[0], &sizes, &strides),
    fold = ReinterpretCast::fold_source,
    canonicalize(ReinterpretCast::bypass_round_trip, ReinterpretCast::make_static),
)]
pub struct ReinterpretCast {
    #[operand]
    source: AnyMemRef,
    #[family]
    layout: Sliced,
    #[result(view_of = source, same_element = source, print_as = "reinterpret_cast")]
    result: StridedMemRef,
}

#[model]
impl SliceLike for ReinterpretCast {}

#[model]
impl ResultSizes for ReinterpretCast {
    fn result_size(&self, ir: &Ir, _: Value, dim: usize) -> Option<Mixed> {
        self.sizes(ir).get(dim).copied()
    }
}

impl ReinterpretCast {
    /// Describes a view of the type `ty`. Its `layout` has one offset, and counts in elements.
    pub fn with_layout(source: Value, layout: &Slice, ty: MemRefType) -> ReinterpretCastBuilder {
        Self::build(source, &layout.offsets, &layout.sizes, &layout.strides, ty)
    }

    fn verify_result(self, ir: &Ir) -> Result {
        let result = self.result_type(ir);
        self.verify_lists(ir, [1, result.rank(), result.rank()])?;
        check_same_space(self.source(ir).ty(ir), *result)?;
        let (strides, offset) = result.strides_and_offset().unwrap_or_default();
        let declared = [("offset", &[offset][..]), ("size", result.shape()), ("stride", strides)];
        for (given, (noun, declared)) in self.static_slice(ir).into_iter().zip(declared) {
            for (&given, &declared) in given.iter().zip(declared) {
                let (given, has) = (Extent(given), Extent(declared));
                ensure!(given.refines(has), "is given the {noun} {given}, but {result} has {has}");
            }
        }
        Ok(())
    }

    /// Whether the type of `source` states all of the new layout.
    fn keeps_layout(self, ir: &Ir) -> bool {
        let (source, given) = (self.source_type(ir), self.static_slice(ir));
        let states = |ty: MemRefType| {
            ty.strides_and_offset()
                .is_some_and(|(strides, offset)| given == [&[offset], ty.shape(), strides])
        };
        self.operands(ir).len() == 1
            && source.can_cast_to(self.result_type(ir))
            && source.cast::<MemRefType>().is_some_and(states)
    }

    /// Any view of the same allocation will do as the source.
    fn fold_source(self, ir: &mut Ir) -> Option<Folded> {
        let view = self.source(ir).defining_op(ir).filter(|&view| view != *self)?;
        let starts_at_zero = |it: SubView| it.static_offsets(ir).iter().all(|&offset| offset == 0);
        let is_view =
            view.is::<Self>(ir) || view.is::<Cast>(ir) || view.cast(ir).is_some_and(starts_at_zero);
        is_view.then(|| self.set_source(ir, view.operands(ir)[0]))?;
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
        if !layout.inline_constants(rw) {
            return None;
        }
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
    evaluate = |source: Elements, shape: Vec<i64>| source.reshape(&shape),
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
    format = "$source custom<BareMap>($permutation) attr-dict `:` type($source) `to` type($result)",
    traits(Pure),
    verify = Transpose::verify_result,
    evaluate = |source: Elements, permutation| {
        let [sizes, strides] = [source.sizes(), source.strides()].map(|it| permutation.evaluate(it).unwrap_or_default());
        source.with_layout(source.offset(), &sizes, &strides)
    },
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
}

/// `(d0, d1) -> (d1, d0)`, with no `affine_map<..>` around it.
struct BareMap;

impl BareMap {
    fn parse(p: &mut OpParser, field: AttrField<AffineMap>) -> Result {
        AffineMap::parse(p).map(|map| p.set_attr(field, map))
    }

    fn print(p: &mut OpPrinter, field: AttrField<AffineMap>) {
        let map = field.value(p.op(), p.ir());
        write!(p, "{map}");
    }
}

/// Gives a view of the bytes of `source`, from `byte_shift` on, as elements of any type.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
    traits(NoMemoryEffect),
    verify = |op, ir| check_same_space(*op.source_type(ir), *op.result_type(ir)),
    speculatable = |op, ir| op.sizes(ir).iter().all(|size| size.is_valid_size(ir)),
    evaluate = |source: Elements, byte_shift: i64, sizes: Vec<i64>, result| {
        source.reinterpret::<Datum>(byte_shift, result.element_or_self(), &result.shape_with(&sizes))
    },
    fold = |op, ir| {
        op.source(ir).cast_source(ir).filter(|earlier| earlier.ty(ir).is::<RowMajor>())?;
        op.bypass_casts(ir, View::SOURCE)
    },
    canonicalize(View::inline_sizes),
)]
pub struct View {
    #[operand]
    source: RowMajor<Rank<MemRef<I8>, 1>>,
    #[operand]
    byte_shift: Index,
    #[operand(dynamic_sizes_of = result)]
    sizes: Vec<Index>,
    #[result(view_of = source, print_as = "view")]
    result: RowMajor,
}

impl View {
    fn inline_sizes(self, rw: &mut Rewriter<'_>) -> Option<()> {
        rw.inline_constant_sizes(self, Self::SIZES, Cast::create)
    }
}

rules! {
    canonicalize = crate::MemRefDialect;

    idle_transpose: Transpose(x) { permutation, result_type }
        if permutation.is_identity() && x.ty(ir) == *result_type => x;
    merge_transposes: Transpose(Transpose(x) { permutation: first }) { permutation }
        => Transpose(x, permutation.compose(first), _);
    idle_reinterpret_cast: op @ ReinterpretCast(x, ..) { result_type } if op.keeps_layout(ir)
        => Cast::create(rw, x, result_type);
    idle_view: View(x, 0, []) { result_type } if x.ty(ir) == *result_type => x;
}
