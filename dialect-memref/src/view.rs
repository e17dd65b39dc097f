//! Views that give a buffer a whole new shape or layout.

use ir_core::prelude::*;

use crate::constraints::check_same_space;
use crate::{RowMajor, StridedMemRef};

/// Gives a view of the allocation behind `source`, whose own offset, sizes and strides do not count.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets) \
              `` `,` `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes) \
              `` `,` `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides) \
              attr-dict `:` type($source) `to` type($result)",
    traits(Pure),
    verify = ReinterpretCast::verify_result,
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
#[op(dialect = crate::MemRefDialect, custom_syntax, traits(Pure), verify = Transpose::verify_result)]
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
}
