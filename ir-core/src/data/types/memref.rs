//! Memrefs: references to shaped memory.

use super::shaped::{parse_shape_and_element, print_opening, verify_sizes};
use crate::data::affine::AffineMap;
use crate::data::attrs::{
    Attr, AttrKind, DictionaryAttr, IntegerAttr, OpaqueAttr, StridedLayoutAttr, StringAttr,
};
use crate::data::diagnostic::Result;
use crate::data::param::{Param, ParamSyntax, Verify, builtin};
use crate::data::text::{Parser, Printer};
use crate::data::types::{ComplexType, ShapedType, Type};
use crate::{bail, ensure};

builtin! {
    /// `memref<4x?xf32>`, which may have a layout and a memory space: `memref<4xf32, strided<[2]>, 1>`.
    type MemRefType, RANKED, "memref", "a ranked memref"
}

builtin! {
    /// `memref<*xf32>`, which may have a memory space.
    type UnrankedMemRefType, UNRANKED, "unranked_memref", "an unranked memref"
}

const MEMORY_SPACE: usize = 2;
const LAYOUT: usize = 3;

/// The integer zero is the default space, and is stored as none.
fn space_param(space: Option<Attr>) -> Param<'static> {
    Param::optional::<Attr>(
        space.filter(|it| !it.cast::<IntegerAttr>().is_some_and(IntegerAttr::is_zero)),
    )
}

impl Type {
    /// The memory space of a memref, unless it is the default one.
    pub fn memory_space(self) -> Option<Attr> {
        self.is_memref().then(|| Attr::from_param(self.params()[MEMORY_SPACE]))?
    }
}

impl MemRefType {
    /// The memref with these sizes and elements, in row-major order and the default memory space.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) fails.
    #[track_caller]
    pub fn new(shape: &[i64], element: impl Into<Type>) -> Self {
        Self::try_new(shape, element).expect("invalid memref type")
    }

    /// Like [`new`](Self::new), if a memref can have these sizes and elements.
    pub fn try_new(shape: &[i64], element: impl Into<Type>) -> Result<Self> {
        Self::from_parts(shape, element.into(), None, None)
    }

    /// The memref with all of these, if they fit together. A layout is an affine map or a
    /// [`StridedLayoutAttr`]; an identity map is the same as none.
    pub fn from_parts(
        shape: &[i64],
        element: Type,
        layout: Option<Attr>,
        memory_space: Option<Attr>,
    ) -> Result<Self> {
        let is_default = |map: AffineMap| {
            map.is_identity() && map.dim_count() == shape.len() && map.symbol_count() == 0
        };
        let layout = Param::optional::<Attr>(
            layout.filter(|it| !it.cast::<AffineMap>().is_some_and(is_default)),
        );
        RANKED
            .checked(&[Param::Type(element), Param::Ints(shape), space_param(memory_space), layout])
            .map(Self)
    }

    /// The layout, unless it is the identity.
    #[inline]
    pub fn layout(self) -> Option<Attr> {
        Attr::from_param(self.params()[LAYOUT])
    }

    /// Whether there is no layout, so that the elements are in row-major order from offset zero.
    pub fn has_identity_layout(self) -> bool {
        self.layout()
            .is_none_or(|layout| layout.cast::<AffineMap>().is_some_and(AffineMap::is_identity))
    }

    /// The layout as a map from indices, and from a symbol for each dynamic offset or stride.
    pub fn layout_map(self) -> AffineMap {
        let map = |layout: Attr| {
            layout
                .cast::<AffineMap>()
                .or_else(|| Some(layout.cast::<StridedLayoutAttr>()?.to_map()))
        };
        self.layout().and_then(map).unwrap_or_else(|| AffineMap::identity(self.rank()))
    }

    /// The layout as strides and an offset, if it can be written so.
    pub fn strided_layout(self) -> Option<StridedLayoutAttr> {
        match self.layout() {
            Some(layout) if !self.has_identity_layout() => layout
                .cast::<StridedLayoutAttr>()
                .or_else(|| StridedLayoutAttr::from_map(layout.cast::<AffineMap>()?)),
            _ => Some(StridedLayoutAttr::row_major(self.shape())),
        }
    }

    /// The strides and the offset, each of which may be [`DYNAMIC`](crate::DYNAMIC), if the layout is strided.
    pub fn strides_and_offset(self) -> Option<(&'static [i64], i64)> {
        self.strided_layout().map(|layout| (layout.strides(), layout.offset()))
    }

    /// Whether the layout can be written as strides and an offset.
    pub fn is_strided(self) -> bool {
        self.strided_layout().is_some()
    }

    /// Whether neighbours in the last dimension, if there is one, are neighbours in memory.
    pub fn has_unit_last_stride(self) -> bool {
        self.strides_and_offset()
            .is_some_and(|(strides, _)| strides.last().is_none_or(|&last| last == 1))
    }

    /// How many of the last dimensions are known to cover memory without gaps, in row-major order.
    pub fn contiguous_trailing_dims(self) -> usize {
        if self.has_identity_layout() {
            return self.rank();
        }
        let Some((strides, _)) = self.strides_and_offset() else { return 0 };
        let mut expected = Some(1i64);
        let fits = |&(&size, &stride): &(&i64, &i64)| {
            let fits = size == 1 || expected == Some(stride);
            expected = expected.filter(|_| size >= 0).and_then(|count| count.checked_mul(size));
            fits
        };
        self.shape().iter().zip(strides).rev().take_while(fits).count()
    }

    /// Whether all elements are known to lie in row-major order without gaps, from any offset.
    pub fn is_contiguous(self) -> bool {
        self.is_strided() && self.contiguous_trailing_dims() == self.rank()
    }

    /// The same memref with another layout, or none.
    ///
    /// # Panics
    /// If the layout is for another rank.
    #[must_use]
    #[track_caller]
    pub fn with_layout(self, layout: Option<Attr>) -> Self {
        Self::from_parts(self.shape(), self.element(), layout, self.memory_space())
            .expect("invalid memref layout")
    }

    /// The same memref with the layout `strided<strides, offset: offset>`.
    ///
    /// # Panics
    /// Unless there is one stride for each dimension.
    #[must_use]
    #[track_caller]
    pub fn with_strides(self, strides: &[i64], offset: i64) -> Self {
        self.with_layout(Some(StridedLayoutAttr::new(strides, offset).into()))
    }

    /// The same memref with every stride and the offset dynamic. Any strided one can be cast to it.
    #[must_use]
    pub fn with_dynamic_layout(self) -> Self {
        self.with_layout(Some(StridedLayoutAttr::dynamic(self.rank()).into()))
    }

    /// The same memref in another memory space.
    ///
    /// # Panics
    /// If the attribute cannot be a memory space.
    #[must_use]
    #[track_caller]
    pub fn with_memory_space(self, memory_space: Option<Attr>) -> Self {
        Self::from_parts(self.shape(), self.element(), self.layout(), memory_space)
            .expect("invalid memory space")
    }

    /// The same memref with other sizes. The layout is kept only if the rank stays the same.
    ///
    /// # Panics
    /// If a size is negative.
    #[must_use]
    #[track_caller]
    pub fn with_shape(self, shape: &[i64]) -> Self {
        let layout = self.layout().filter(|_| shape.len() == self.rank());
        Self::from_parts(shape, self.element(), layout, self.memory_space())
            .expect("invalid memref shape")
    }
}

impl UnrankedMemRefType {
    /// The memref of these elements in any shape.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) fails.
    #[track_caller]
    pub fn new(element: impl Into<Type>, memory_space: Option<Attr>) -> Self {
        Self::try_new(element, memory_space).expect("invalid memref type")
    }

    /// The memref of these elements in any shape, if a memref can have them and that memory space.
    pub fn try_new(element: impl Into<Type>, memory_space: Option<Attr>) -> Result<Self> {
        UNRANKED
            .checked(&[Param::Type(element.into()), Param::Absent, space_param(memory_space)])
            .map(Self)
    }
}

fn verify_element_and_space(memref: Type) -> Result {
    let element = memref.element_or_self();
    let is_number = element.is_int_or_index_or_float() || element.is::<ComplexType>();
    ensure!(
        is_number || element.is_vector() || element.is_memref() || element.is_foreign(),
        "a memref cannot hold `{element}`"
    );
    let Some(space) =
        memref.memory_space().filter(|it| it.def().is_builtin() && !it.is::<OpaqueAttr>())
    else {
        return Ok(());
    };
    ensure!(
        space.is::<IntegerAttr>() || space.is::<StringAttr>() || space.is::<DictionaryAttr>(),
        "a memory space is an integer, a string, a dictionary or a dialect's attribute, but not `{space}`"
    );
    Ok(())
}

/// The rank that `attr` is a layout for, if it is a layout.
fn layout_rank(attr: Attr) -> Option<usize> {
    let strides = attr.cast::<StridedLayoutAttr>().map(|layout| layout.strides().len());
    strides.or_else(|| attr.cast::<AffineMap>().map(AffineMap::dim_count))
}

impl Verify for MemRefType {
    fn verify(self) -> Result {
        verify_sizes(self.shape())?;
        verify_element_and_space(self.0)?;
        let (Some(layout), rank) = (self.layout(), self.rank()) else { return Ok(()) };
        match layout_rank(layout) {
            Some(other) if other == rank => Ok(()),
            Some(other) => bail!("the layout is for rank {other}, but the memref has rank {rank}"),
            None => bail!("a layout is an affine map or `strided<..>`, but not `{layout}`"),
        }
    }
}

impl Verify for UnrankedMemRefType {
    fn verify(self) -> Result {
        verify_element_and_space(self.0)
    }
}

/// Reads a memref, with or without a rank.
pub(crate) fn parse_memref(p: &mut Parser<'_>) -> Result<Type> {
    p.angled("memref", |p| {
        let (shape, element) = parse_shape_and_element(p)?;
        let (mut layout, mut space) = (None, None);
        while p.eat(",") {
            let (start, attr) = (p.position(), p.attr()?);
            let problem = match layout_rank(attr) {
                _ if space.is_some() => "the memory space must come last",
                Some(_) if shape.is_none() => "a memref without a rank cannot have a layout",
                rank => {
                    *(if rank.is_some() { &mut layout } else { &mut space }) = Some(attr);
                    continue;
                }
            };
            return Err(p.error_at(start, problem));
        }
        match shape {
            Some(shape) => MemRefType::from_parts(&shape, element, layout, space).map(Type::from),
            None => UnrankedMemRefType::try_new(element, space).map(Type::from),
        }
    })
}

fn print_memref(p: &mut Printer, ty: ShapedType, layout: Option<Attr>) {
    print_opening(p, "memref", ty);
    for attr in layout.into_iter().chain(ty.memory_space()) {
        p.text(", ");
        p.attr_without_default_type(attr);
    }
    p.text(">");
}

impl ParamSyntax for MemRefType {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.ty_of::<Self>()
    }

    fn print(self, p: &mut Printer) {
        print_memref(p, self.into(), self.layout().filter(|_| !self.has_identity_layout()));
    }
}

impl ParamSyntax for UnrankedMemRefType {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.ty_of::<Self>()
    }

    fn print(self, p: &mut Printer) {
        print_memref(p, self.into(), None);
    }
}
