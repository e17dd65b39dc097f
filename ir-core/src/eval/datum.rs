//! Run-time values, and the constants that stand for them.

use std::any::{Any, type_name};
use std::fmt;
use std::rc::Rc;

use super::Elements;
use super::memory::Bytes;
use crate::data::attrs::{Attr, DenseElementsAttr, DenseResourceAttr, Scalar, SparseElementsAttr};
use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;
use crate::data::types::{IntegerType, Signedness, Type};
use crate::ir::context::Context;
use crate::number::{Float, Int};

/// What a value of the program is at run time.
#[derive(Clone)]
#[non_exhaustive]
pub enum Datum {
    /// Poison, or what was never set, with where it comes from if that is known.
    Poison(Location),
    /// An integer or index.
    Int(Int),
    /// A float.
    Float(Float),
    /// A tensor or vector. Its elements never change.
    Shaped(Elements),
    /// A memref.
    Buffer(Elements),
    /// An [`Object`].
    Object(Rc<dyn AnyObject>),
}

/// A Rust type of your own that values of the program have at run time.
///
/// `impl Object for Matrix {}` is enough to take and return it in `evaluate`. A type that is really
/// a number or a tensor can implement [`Data`](super::Data) instead, and be stored as that.
pub trait Object: Clone + fmt::Debug + PartialEq + 'static {
    /// The constant of type `ty` that stands for it. Without one, ops that give it are not folded.
    fn to_attr(&self, _ty: Type) -> Option<Attr> {
        None
    }
}

/// A constant that nothing gives another meaning stands for itself.
impl Object for Attr {
    fn to_attr(&self, _: Type) -> Option<Attr> {
        Some(*self)
    }
}

/// An [`Object`] of any type.
pub trait AnyObject: Any + fmt::Debug {
    fn attr(&self, ty: Type) -> Option<Attr>;
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Object> AnyObject for T {
    fn attr(&self, ty: Type) -> Option<Attr> {
        self.to_attr(ty)
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl Datum {
    /// Poison that comes from the op that gives it.
    pub const POISON: Self = Self::Poison(Location::UNKNOWN);

    /// Where it comes from, if it or one of its elements is poison.
    pub fn poison_origin(&self) -> Option<Location> {
        match self {
            Self::Poison(origin) => Some(*origin),
            Self::Shaped(view) => view.poison_origin(),
            _ => None,
        }
    }

    /// Fails if it or one of its elements is poison. `action` is a verb such as "prints".
    pub fn check_defined(&self, action: &str) -> Result {
        let Some(origin) = self.poison_origin() else { return Ok(()) };
        let error = Error::new(format!("{action} a value that is poison or was never set"));
        Err(if origin.is_unknown() { error } else { error.note(origin, "it comes from here") })
    }

    /// The error for `what`, which is this and was asked for as a `T`.
    #[cold]
    pub(super) fn mismatch<T>(&self, what: &str) -> Error {
        match self {
            Self::Poison(_) if let Err(error) = self.check_defined(&format!("uses as {what}")) => {
                error
            }
            _ => Error::new(format!("cannot take {self:?} as `{}`, for {what}", type_name::<T>())),
        }
    }

    pub(super) fn of_number(attr: Attr) -> Option<Self> {
        Int::from_attr(attr).map(Self::Int).or_else(|| Float::from_attr(attr).map(Self::Float))
    }

    /// What the constant `attr` is at run time. Large elements are not copied.
    pub fn of_constant(attr: Attr, context: &Context) -> Result<Self> {
        let Some((ty, sizes)) = attr.ty().and_then(|ty| Some((ty, ty.shape()?))) else {
            return Ok(Self::of_number(attr).unwrap_or_else(|| Self::Object(Rc::new(attr))));
        };
        let element = ty.element_or_self();
        let shared = |bytes| Elements::of_constant(element, sizes, bytes);
        let each = |at: &dyn Fn(&[i64]) -> Option<Attr>| {
            let at = |index: &[i64]| {
                at(index).map_or(Ok(Self::POISON), |it| Self::of_constant(it, context))
            };
            Elements::from_fn(element, sizes, at)
        };
        Ok(Self::Shaped(if let Some(dense) = attr.cast::<DenseElementsAttr>() {
            // Elements whose bytes are no power of two are padded in memory.
            let is_packed = element.bit_width().is_some_and(|it| !it.div_ceil(8).is_power_of_two());
            match (dense.bytes().map(Bytes::Dense).and_then(shared), dense.splat_value()) {
                (Some(view), _) if !is_packed => view,
                (_, Some(only)) => {
                    Elements::splat(element, sizes, Self::of_constant(only, context)?)?
                }
                _ => each(&|index| dense.at(index))?,
            }
        } else if let Some(sparse) = attr.cast::<SparseElementsAttr>() {
            each(&|index| sparse.at(index))?
        } else if let Some(resource) = attr.cast::<DenseResourceAttr>() {
            let view = context.resources().blob(resource.name()).map(Bytes::Blob).and_then(shared);
            view.ok_or_else(|| Error::new(format!("needs the elements of {attr}")))?
        } else {
            return Ok(Self::Object(Rc::new(attr)));
        }))
    }

    /// The constant of type `ty` that stands for it, if there is one. A number of a type that has no
    /// builtin constants gives one of its own width or format.
    pub fn to_attr(&self, ty: Type) -> Option<Attr> {
        match self {
            Self::Int(int) => {
                let own = || IntegerType::new(int.width(), Signedness::Signless).into();
                int.clone().to_attr(if ty.int_width().is_some() { ty } else { own() })
            }
            Self::Float(float) => Some(crate::data::attrs::FloatAttr::new(*float).into()),
            Self::Shaped(view) if ty.shape() == Some(view.sizes()) => {
                dense(view, ty).map(Attr::from)
            }
            Self::Object(object) => object.attr(ty),
            _ => None,
        }
    }
}

fn dense(view: &Elements, ty: Type) -> Option<DenseElementsAttr> {
    fn all<T: super::Data>(view: &Elements) -> Option<Vec<T>> {
        let read = |index: super::Indices| T::from_datum(&view.load(&index).ok()?, view.element());
        view.distinct_indices().map(read).collect()
    }

    match view.element() {
        _ if let Some(bytes) = view.packed_bytes() => DenseElementsAttr::from_bytes(ty, bytes),
        element if element.int_width().is_some() => {
            DenseElementsAttr::from_scalars(ty, all::<Int>(view)?)
        }
        element if element.bit_width().is_some() => {
            DenseElementsAttr::from_scalars(ty, all::<Float>(view)?)
        }
        _ => DenseElementsAttr::try_new(ty, &all::<Attr>(view)?),
    }
    .ok()
}

/// Floats are equal if their bits are, poison equals poison, and buffers are compared by their elements.
impl PartialEq for Datum {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Poison(_), Self::Poison(_)) => true,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b,
            (Self::Shaped(a), Self::Shaped(b)) | (Self::Buffer(a), Self::Buffer(b)) => {
                let mut indices = if b.is_splat() { a } else { b }.distinct_indices();
                a.sizes() == b.sizes()
                    && indices.all(|index| a.load(&index).ok() == b.load(&index).ok())
            }
            (Self::Object(a), Self::Object(b)) => a.equals(&**b),
            _ => false,
        }
    }
}

impl fmt::Debug for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Poison(_) => f.write_str("poison"),
            Self::Int(int) if int.width() == 1 => write!(f, "{}", !int.is_zero()),
            Self::Int(int) => write!(f, "{int}"),
            Self::Float(float) => write!(f, "{:?}", float.to_f64()),
            Self::Shaped(view) | Self::Buffer(view) => view.fmt(f),
            Self::Object(object) => object.fmt(f),
        }
    }
}
