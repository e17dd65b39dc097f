//! `dense<..>`: every element of a statically shaped type.
//!
//! Elements that are all equal are always stored as one, so equal values are the same attribute, and a splat is
//! small whatever its shape.

use super::payload::{LEAST_BYTES, Payload};
use super::scalar::Encoding;
use super::{DenseBytes, Scalar};
use crate::data::attrs::{ArrayAttr, Attr, StringAttr};
use crate::data::diagnostic::{Error, Result};
use crate::data::param::{AttrDef, Param, Syntax};
use crate::data::types::{ComplexType, DYNAMIC, Type};
use crate::intern::Interner;
use crate::number::{Float, Int};
use crate::{bail, ensure};

static DEF: AttrDef = AttrDef::new(
    "builtin",
    "dense_elements",
    &[],
    Syntax::Custom {
        parse: &|p, _| DenseElementsAttr::parse(p, None).map(Attr::from),
        print: &|p, attr| DenseElementsAttr(attr).print(p),
    },
)
.with_type_param(0);

/// The elements of a tensor, vector or memref type, in row-major order: `dense<[1, 2]> : tensor<2xi8>`.
///
/// They are integers, floats or complex numbers of those; for any other element type they are strings. As an
/// attribute, a complex element is an array of its two parts.
///
/// Large elements are freed with the last context that uses them, and reading them after that panics; see
/// [`Context::owning`](crate::Context::owning) and [`Attr::persist`].
///
/// ```
/// use ir_core::Int;
/// use ir_core::{DenseElementsAttr, RankedTensorType, Type};
///
/// let ty = RankedTensorType::new(&[3], Type::i32());
/// let squares = DenseElementsAttr::from_scalars(ty, (1..4).map(|n| Int::new(32, n * n)))?;
/// assert_eq!(squares.to_string(), "dense<[1, 4, 9]> : tensor<3xi32>");
/// assert_eq!(squares.to_i64s(), Some(vec![1, 4, 9]));
/// # Ok::<(), ir_core::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DenseElementsAttr(Attr);

crate::__attr_handle!(DenseElementsAttr, DEF, "dense elements");

/// The elements, unless they are a [`Payload`].
#[derive(PartialEq, Eq, Hash)]
enum Small {
    Numbers(Box<[u8]>),
    Strings(Box<[StringAttr]>),
}

pub(super) enum Storage {
    Numbers(DenseBytes),
    Strings(&'static [StringAttr]),
}

/// How the elements of a numeric type are stored.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The type of a number: of the element, or of its parts.
    part: Type,
    pub encoding: Encoding,
    pub is_complex: bool,
}

impl Layout {
    pub fn of(shaped: Type) -> Option<Self> {
        let element = shaped.element_or_self();
        let part = element.cast::<ComplexType>().map_or(element, |complex| complex.element());
        Some(Self { part, encoding: Encoding::of(part)?, is_complex: part != element })
    }

    /// The bytes of one element.
    pub fn size(self) -> usize {
        self.encoding.size() << u8::from(self.is_complex)
    }

    fn encode(self, element: Attr, out: &mut Vec<u8>) -> Result {
        let mut number = |attr: Attr| {
            ensure!(
                attr.ty() == Some(self.part),
                "expected an element of type `{}`, but found `{attr}`",
                self.part
            );
            let encoded = encode::<Int>(attr, out).or_else(|| encode::<Float>(attr, out));
            encoded.ok_or_else(|| Error::new(format!("expected a number, but found `{attr}`")))
        };
        match element.cast::<ArrayAttr>().map(|parts| parts.elements()) {
            _ if !self.is_complex => number(element),
            Some(&[real, imaginary]) => number(real).and_then(|()| number(imaginary)),
            _ => bail!("expected the two parts of a complex number, but found `{element}`"),
        }
    }
}

fn encode<T: Scalar>(attr: Attr, out: &mut Vec<u8>) -> Option<()> {
    T::from_attr(attr).map(|number| number.encode(out))
}

/// The number of elements of `ty`, saturating, if it can have an elements attribute.
pub(super) fn element_count(ty: Type) -> Result<usize> {
    let Some(shape) = ty.shape().filter(|shape| !shape.contains(&DYNAMIC)) else {
        bail!("elements need a tensor, vector or memref type with a static shape, but got `{ty}`");
    };
    Ok(shape
        .iter()
        .fold(1, |count: usize, &size| count.saturating_mul(size.try_into().unwrap_or(usize::MAX))))
}

/// Keeps one element of `size` items if all are equal, after checking that there is one or all of them.
fn compacted<T: PartialEq>(ty: Type, mut items: Vec<T>, size: usize) -> Result<Box<[T]>> {
    let count = element_count(ty)?;
    ensure!(
        items.len() == size || Some(items.len()) == count.checked_mul(size),
        "`{ty}` takes {count} elements or a single one, but got {}",
        items.len() as f64 / size as f64
    );
    if items.len() > size && items[size..] == items[..items.len() - size] {
        items.truncate(size);
    }
    Ok(items.into())
}

/// Making dense elements. Each function takes either all the elements, or a single one for a splat.
impl DenseElementsAttr {
    /// The attribute with these elements.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) fails.
    #[track_caller]
    pub fn new(ty: impl Into<Type>, elements: &[Attr]) -> Self {
        Self::try_new(ty, elements).expect("invalid dense elements")
    }

    /// The attribute with these elements, unless their number or type does not suit `ty`.
    pub fn try_new(ty: impl Into<Type>, elements: &[Attr]) -> Result<Self> {
        let ty = ty.into();
        let Some(layout) = Layout::of(ty) else {
            let strings =
                elements.iter().map(|element| element.cast::<StringAttr>()).collect::<Option<_>>();
            return Self::from_strings(
                ty,
                strings.ok_or_else(|| Error::new(format!("`{ty}` takes strings")))?,
            );
        };
        let mut bytes = Vec::new();
        elements.iter().try_for_each(|&element| layout.encode(element, &mut bytes))?;
        Self::from_bytes(ty, bytes)
    }

    /// The attribute whose every element is `element`.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) fails.
    #[track_caller]
    pub fn splat(ty: impl Into<Type>, element: impl Into<Attr>) -> Self {
        Self::new(ty, &[element.into()])
    }

    /// The attribute with these numbers, two for each complex element.
    pub fn from_scalars<T: Scalar>(
        ty: impl Into<Type>,
        numbers: impl IntoIterator<Item = T>,
    ) -> Result<Self> {
        let (ty, mut bytes) = (ty.into(), Vec::new());
        let encoding = Layout::of(ty).map(|layout| layout.encoding);
        for number in numbers {
            ensure!(
                encoding.is_some_and(|it| number.fits(it)),
                "a number's width or format does not suit `{ty}`"
            );
            number.encode(&mut bytes);
        }
        Self::from_bytes(ty, bytes)
    }

    /// The attribute with these integers, each wrapped to the element type.
    pub fn from_i64s(ty: impl Into<Type>, values: &[i64]) -> Result<Self> {
        let ty = ty.into();
        let width = Layout::of(ty).map_or(0, |layout| layout.encoding.width());
        Self::from_scalars(ty, values.iter().map(|&value| Int::new(width, value)))
    }

    /// The attribute with these floats, each rounded to the element type.
    pub fn from_f64s(ty: impl Into<Type>, values: &[f64]) -> Result<Self> {
        Self::from_floats(ty.into(), values.iter().map(|&value| value.into()))
    }

    /// As [`from_f64s`](Self::from_f64s).
    pub fn from_f32s(ty: impl Into<Type>, values: &[f32]) -> Result<Self> {
        Self::from_floats(ty.into(), values.iter().map(|&value| value.into()))
    }

    fn from_floats(ty: Type, values: impl Iterator<Item = Float>) -> Result<Self> {
        let Some(Encoding::Float(format)) = Layout::of(ty).map(|layout| layout.encoding) else {
            bail!("the elements of `{ty}` are not floats");
        };
        Self::from_scalars(ty, values.map(|value| value.convert(format, Default::default())))
    }

    /// Takes over numbers that are laid out as [`bytes`](Self::bytes) describes.
    pub fn from_bytes(ty: impl Into<Type>, mut bytes: Vec<u8>) -> Result<Self> {
        let ty = ty.into();
        let Some(layout) = Layout::of(ty) else { bail!("the elements of `{ty}` are not numbers") };
        layout.encoding.clear_padding(&mut bytes);
        let bytes = compacted(ty, bytes, layout.size())?;
        if bytes.len() < LEAST_BYTES {
            return Ok(Self::intern(ty, Small::Numbers(bytes)));
        }
        Ok(Self(DEF.unchecked(&[Param::Type(ty), Param::data(Payload::intern(bytes.into()))])))
    }

    pub(super) fn from_strings(ty: Type, strings: Vec<StringAttr>) -> Result<Self> {
        Ok(Self::intern(ty, Small::Strings(compacted(ty, strings, 1)?)))
    }

    fn intern(ty: Type, storage: Small) -> Self {
        static STORAGE: Interner<Small> = Interner::new();
        Self(DEF.unchecked(&[Param::Type(ty), Param::data(STORAGE.intern(storage))]))
    }

    /// The same elements in a type with as many of them, or of any size for a splat. Nothing is copied.
    ///
    /// The element types must be equal, or numbers of one width, whose bits are then kept.
    pub fn reshape(self, ty: impl Into<Type>) -> Option<Self> {
        let ty = ty.into();
        let bits = |ty| Layout::of(ty).map(|layout| (layout.encoding.width(), layout.is_complex));
        let same_element =
            self.element_type() == ty.element_or_self() || bits(self.ty())? == bits(ty)?;
        let fits = element_count(ty).ok()? == self.len() || self.is_splat();
        (same_element && fits).then(|| Self(DEF.unchecked(&[Param::Type(ty), self.0.params()[1]])))
    }

    /// The attribute of type `ty` that has the elements at these row-major positions, if they exist and suit it.
    /// For a splat, the positions are not read.
    pub fn gather(
        self,
        ty: impl Into<Type>,
        positions: impl IntoIterator<Item = usize>,
    ) -> Option<Self> {
        let ty = Some(ty.into()).filter(|ty| ty.element_or_self() == self.element_type())?;
        let mut positions = positions.into_iter();
        match self.storage() {
            _ if self.is_splat() => self.reshape(ty),
            Storage::Strings(strings) => Self::from_strings(
                ty,
                positions.map(|at| strings.get(at).copied()).collect::<Option<_>>()?,
            )
            .ok(),
            Storage::Numbers(bytes) => {
                let (size, mut gathered) = (Layout::of(ty)?.size(), Vec::new());
                positions.try_for_each(|at| {
                    bytes.chunks_exact(size).nth(at).map(|it| gathered.extend(it))
                })?;
                Self::from_bytes(ty, gathered).ok()
            }
        }
    }
}

/// Reading dense elements. A splat may have more elements than can be visited: ask for it first.
impl DenseElementsAttr {
    /// The shaped type.
    pub fn ty(self) -> Type {
        self.0.params()[0].value::<Type>()
    }

    /// The type of an element.
    pub fn element_type(self) -> Type {
        self.ty().element_or_self()
    }

    /// The sizes of the dimensions.
    pub fn shape(self) -> &'static [i64] {
        self.ty().shape().unwrap_or_default()
    }

    /// The number of elements, or `usize::MAX` if there are more.
    pub fn len(self) -> usize {
        element_count(self.ty()).unwrap_or_default()
    }

    /// Whether there is no element.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether one value stands for all elements.
    pub fn is_splat(self) -> bool {
        self.stored_len() == 1
    }

    /// The value of every element, if they are all equal.
    pub fn splat_value(self) -> Option<Attr> {
        self.is_splat().then(|| self.stored(0))
    }

    /// The element at a row-major position.
    pub fn get(self, position: usize) -> Option<Attr> {
        (position < self.len()).then(|| self.stored(if self.is_splat() { 0 } else { position }))
    }

    /// The element with these indices.
    pub fn at(self, indices: &[i64]) -> Option<Attr> {
        let shape = Some(self.shape()).filter(|shape| in_bounds(indices, shape))?;
        let position =
            || indices.iter().zip(shape).fold(0, |outer, (index, size)| outer * size + index);
        self.splat_value().or_else(|| self.get(position() as usize))
    }

    /// All elements.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Attr> {
        let splat = self.splat_value();
        (0..self.len()).map(move |position| splat.unwrap_or_else(|| self.stored(position)))
    }

    /// All elements, if they are `T`s. Unlike [`iter`](Self::iter), this interns nothing.
    pub fn scalars<T: Scalar>(self) -> Option<impl ExactSizeIterator<Item = T>> {
        Some((0..self.len()).map(self.reader()?))
    }

    /// The signed values of all elements, if they are integers that fit.
    pub fn to_i64s(self) -> Option<Vec<i64>> {
        self.scalars::<Int>()?.map(|int| int.to_i64()).collect()
    }

    /// The nearest `f64` to each element, if they are floats.
    pub fn to_f64s(self) -> Option<Vec<f64>> {
        Some(self.scalars()?.map(Float::to_f64).collect())
    }

    /// The nearest `f32` to each element, if they are floats.
    pub fn to_f32s(self) -> Option<Vec<f32>> {
        Some(self.scalars()?.map(Float::to_f32).collect())
    }

    /// The stored numbers, only one element for a splat: each little-endian, padded with zeros to whole bytes.
    /// Nothing is copied; for many reads, ask once and keep the result.
    pub fn bytes(self) -> Option<DenseBytes> {
        if let Storage::Numbers(bytes) = self.storage() { Some(bytes) } else { None }
    }

    /// A function from a valid position to the element there, if the elements are `T`s.
    pub(super) fn reader<T: Scalar>(self) -> Option<impl Fn(usize) -> T> {
        let (layout, bytes) =
            (Layout::of(self.ty()).filter(|layout| !layout.is_complex)?, self.bytes()?);
        let (decode, size) = (T::decoder(layout.encoding)?, layout.size());
        let stride = if bytes.len() == size { 0 } else { size };
        Some(move |position: usize| decode(&bytes[position * stride..][..size]))
    }

    pub(super) fn storage(self) -> Storage {
        match self.0.params()[1].as_data() {
            Some(Small::Numbers(bytes)) => Storage::Numbers(DenseBytes::from(&**bytes)),
            Some(Small::Strings(strings)) => Storage::Strings(strings),
            None => Storage::Numbers(self.payload().expect("dense elements have storage").bytes()),
        }
    }

    pub(super) fn payload(self) -> Option<&'static Payload> {
        self.0.params()[1].as_data()
    }

    pub(super) fn layout(self) -> Layout {
        Layout::of(self.ty()).expect("numbers are stored only for numeric types")
    }

    pub(super) fn stored_len(self) -> usize {
        match self.storage() {
            Storage::Numbers(bytes) => bytes.len() / self.layout().size(),
            Storage::Strings(strings) => strings.len(),
        }
    }

    fn stored(self, position: usize) -> Attr {
        match self.storage() {
            Storage::Strings(strings) => strings[position].into(),
            Storage::Numbers(bytes) => {
                let layout = self.layout();
                let (first, second) = bytes[position * layout.size()..][..layout.size()]
                    .split_at(layout.encoding.size());
                let number = |bytes| layout.encoding.attr(layout.part, bytes);
                if layout.is_complex {
                    ArrayAttr::new(&[number(first), number(second)]).into()
                } else {
                    number(first)
                }
            }
        }
    }
}

pub(super) fn in_bounds(indices: &[i64], shape: &[i64]) -> bool {
    indices.len() == shape.len()
        && indices.iter().zip(shape).all(|(index, &size)| (0..size).contains(index))
}
