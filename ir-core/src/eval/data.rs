//! The Rust types as which run-time values are taken and given.

use std::any::Any;
use std::rc::Rc;

use super::{Datum, Elements, Object};
use crate::data::diagnostic::{Error, Result};
use crate::data::types::{DYNAMIC, FloatType, MemRefType, Type};
use crate::number::{Float, Int, Rounding};
use crate::{bail, ensure};

/// A Rust type as which a run-time value can be taken and given.
///
/// | Rust type | Takes | Gives |
/// |---|---|---|
/// | [`Int`], [`Float`] | the number, of any width or format | itself |
/// | `i8` to `i128` | an integer whose signed value fits | it, wrapped to the type |
/// | `u8` to `u128`, `usize` | an integer whose unsigned value fits | it, wrapped to the type |
/// | `bool` | whether an integer is not zero | 0 or 1 |
/// | `f32`, `f64` | the nearest to any float | the nearest float of the type |
/// | [`Elements<T>`] | a tensor, vector or memref | it |
/// | `Vec<T>` | its elements, in row-major order | one of a static shape, or of rank 1 |
/// | an [`Object`] | itself | itself |
/// | [`Datum`] | anything, poison included | itself |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a run-time value",
    note = "use a number, `Int`, `Float`, `Elements<_>` or `Datum`, or write `impl Object for {Self} {{}}`"
)]
pub trait Data: Sized {
    /// `datum`, which is a value of type `ty`, if this can hold it.
    fn from_datum(datum: &Datum, ty: Type) -> Option<Self>;

    /// It as a value of type `ty`.
    fn into_datum(self, ty: Type) -> Result<Datum>;
}

impl Data for Datum {
    #[inline]
    fn from_datum(datum: &Datum, _: Type) -> Option<Self> {
        Some(datum.clone())
    }

    #[inline]
    fn into_datum(self, ty: Type) -> Result<Datum> {
        match self {
            Self::Shaped(view) | Self::Buffer(view) => view.into_datum(ty),
            // Poison of a static shape can have some of its elements replaced.
            Self::Poison(_) if ty.has_static_shape() && !ty.is_memref() => {
                Elements::splat(ty.element_or_self(), ty.shape().unwrap_or_default(), self)?
                    .into_datum(ty)
            }
            other => Ok(other),
        }
    }
}

impl Data for Int {
    #[inline]
    fn from_datum(datum: &Datum, _: Type) -> Option<Self> {
        if let Datum::Int(int) = datum { Some(int.clone()) } else { None }
    }

    #[inline]
    fn into_datum(self, ty: Type) -> Result<Datum> {
        let fits = ty.int_width().map_or(!ty.def().is_builtin(), |width| width == self.width());
        ensure!(fits, "gives an integer of {} bits as {ty}", self.width());
        Ok(Datum::Int(self))
    }
}

impl Data for Float {
    #[inline]
    fn from_datum(datum: &Datum, _: Type) -> Option<Self> {
        if let Datum::Float(float) = datum { Some(*float) } else { None }
    }

    #[inline]
    fn into_datum(self, ty: Type) -> Result<Datum> {
        let fits = ty
            .cast::<FloatType>()
            .map_or(!ty.def().is_builtin(), |it| it.format() == self.format());
        ensure!(fits, "gives an {} as {ty}", self.format().name());
        Ok(Datum::Float(self))
    }
}

macro_rules! integers {
    ($($name:ty)*: $wide:ty, $read:ident, $make:ident) => {$(
        impl Data for $name {
            #[inline]
            fn from_datum(datum: &Datum, _: Type) -> Option<Self> {
                if let Datum::Int(int) = datum { int.$read()?.try_into().ok() } else { None }
            }

            #[inline]
            fn into_datum(self, ty: Type) -> Result<Datum> {
                Int::$make(ty.int_width().unwrap_or(Self::BITS), self as $wide).into_datum(ty)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64: i64, to_i64, new);
integers!(u8 u16 u32 u64 usize: u64, to_u64, from_u64);
integers!(i128: i128, to_i128, from_i128);
integers!(u128: u128, to_u128, from_u128);

impl Data for bool {
    #[inline]
    fn from_datum(datum: &Datum, _: Type) -> Option<Self> {
        if let Datum::Int(int) = datum { Some(!int.is_zero()) } else { None }
    }

    #[inline]
    fn into_datum(self, ty: Type) -> Result<Datum> {
        Int::new(ty.int_width().unwrap_or(1), self.into()).into_datum(ty)
    }
}

macro_rules! floats {
    ($($name:ty: $read:ident),*) => {$(
        impl Data for $name {
            #[inline]
            fn from_datum(datum: &Datum, ty: Type) -> Option<Self> {
                Float::from_datum(datum, ty).map(Float::$read)
            }

            #[inline]
            fn into_datum(self, ty: Type) -> Result<Datum> {
                let float = Float::from(self);
                let format = ty.cast::<FloatType>().map_or(float.format(), FloatType::format);
                float.convert(format, Rounding::NearestEven).into_datum(ty)
            }
        }
    )*};
}

floats!(f32: to_f32, f64: to_f64);

impl<T: Data> Data for Elements<T> {
    #[inline]
    fn from_datum(datum: &Datum, _: Type) -> Option<Self> {
        if let Datum::Shaped(view) | Datum::Buffer(view) = datum {
            Some(view.typed())
        } else {
            None
        }
    }

    /// It fails unless the view has all sizes, strides and offsets that `ty` states.
    fn into_datum(self, ty: Type) -> Result<Datum> {
        let fits = |stated: i64, found: i64| stated == DYNAMIC || stated == found;
        let (sizes, mut view) = (self.sizes(), self.typed());
        let has_shape = ty.shape().is_none_or(|shape| {
            shape.len() == sizes.len() && shape.iter().zip(sizes).all(|(&a, &b)| fits(a, b))
        });
        let has_element = !ty.is_shaped() || ty.element_or_self() == self.element();
        ensure!(has_shape && has_element, "gives {sizes:?} elements of {} as {ty}", self.element());
        if let Some((stated, offset)) =
            ty.cast::<MemRefType>().and_then(MemRefType::strides_and_offset)
        {
            let mut dims = stated.iter().zip(self.strides()).zip(sizes);
            let has_strides =
                dims.all(|((&stated, &found), &size)| size == 1 || fits(stated, found));
            ensure!(
                sizes.contains(&0) || (has_strides && fits(offset, self.offset())),
                "gives a buffer with the strides {:?} and the offset {} as {ty}",
                self.strides(),
                self.offset()
            );
        }
        view.is_writable = ty.is_memref();
        Ok(if ty.is_memref() { Datum::Buffer(view) } else { Datum::Shaped(view) })
    }
}

impl<T: Data> Data for Vec<T> {
    fn from_datum(datum: &Datum, ty: Type) -> Option<Self> {
        Elements::from_datum(datum, ty)?.to_vec().ok()
    }

    fn into_datum(self, ty: Type) -> Result<Datum> {
        let length = [self.len() as i64];
        let sizes = if ty.has_static_shape() { ty.shape().unwrap_or_default() } else { &length };
        Elements::from_values(ty.element_or_self(), sizes, self)?.into_datum(ty)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Object> Data for T {
    fn from_datum(datum: &Datum, _: Type) -> Option<Self> {
        let Datum::Object(object) = datum else { return None };
        (&**object as &dyn Any).downcast_ref().cloned()
    }

    fn into_datum(self, _: Type) -> Result<Datum> {
        Ok(Datum::Object(Rc::new(self)))
    }
}

/// Any number of run-time values, such as the results of a variadic field.
#[derive(Clone, Debug, PartialEq)]
pub struct Each<T = Datum>(pub Vec<T>);

/// The arguments or results of a function or an op: `()`, one [`Data`], [`Each`], or a tuple of those.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of run-time values",
    note = "use a number, `Int`, `Float`, `Elements<_>`, an `Object`, a tuple of those, or `Each`"
)]
pub trait DataList: Sized {
    /// Takes its members from `values`, each of which has its type.
    fn take(values: &mut dyn Iterator<Item = (&Datum, Type)>) -> Result<Self>;

    /// Adds its members to `out`, as values of the next `types`.
    fn give(self, types: &mut dyn Iterator<Item = Type>, out: &mut Vec<Datum>) -> Result;
}

#[diagnostic::do_not_recommend]
impl<T: Data> DataList for T {
    fn take(values: &mut dyn Iterator<Item = (&Datum, Type)>) -> Result<Self> {
        let (datum, ty) = values.next().ok_or_else(|| Error::new("has too few values"))?;
        T::from_datum(datum, ty).ok_or_else(|| datum.mismatch::<T>("a value"))
    }

    #[inline]
    fn give(self, types: &mut dyn Iterator<Item = Type>, out: &mut Vec<Datum>) -> Result {
        let Some(ty) = types.next() else { bail!("is given too many values") };
        out.push(self.into_datum(ty)?);
        Ok(())
    }
}

impl<T: Data> DataList for Each<T> {
    fn take(values: &mut dyn Iterator<Item = (&Datum, Type)>) -> Result<Self> {
        values.map(|value| T::take(&mut std::iter::once(value))).collect::<Result<_>>().map(Self)
    }

    fn give(self, types: &mut dyn Iterator<Item = Type>, out: &mut Vec<Datum>) -> Result {
        self.0.into_iter().try_for_each(|value| value.give(types, out))
    }
}

macro_rules! tuples {
    ($($($name:ident $index:tt)*;)*) => {$(
        #[allow(unused_variables, clippy::unused_unit)]
        impl<$($name: DataList),*> DataList for ($($name,)*) {
            fn take(values: &mut dyn Iterator<Item = (&Datum, Type)>) -> Result<Self> {
                Ok(($($name::take(values)?,)*))
            }

            fn give(self, types: &mut dyn Iterator<Item = Type>, out: &mut Vec<Datum>) -> Result {
                $(self.$index.give(types, out)?;)*
                Ok(())
            }
        }
    )*};
}

tuples! {
    ;
    A 0 B 1;
    A 0 B 1 C 2;
    A 0 B 1 C 2 D 3;
    A 0 B 1 C 2 D 3 E 4;
    A 0 B 1 C 2 D 3 E 4 F 5;
}

/// `list` as values of `types`.
pub(super) fn to_data(list: impl DataList, types: &[Type]) -> Result<Vec<Datum>> {
    let mut data = Vec::new();
    list.give(&mut types.iter().copied(), &mut data)?;
    ensure!(data.len() == types.len(), "needs {} values, but is given {}", types.len(), data.len());
    Ok(data)
}

/// `data`, which are values of `types`, as a `T`.
pub(super) fn from_data<T: DataList>(data: &[Datum], types: &[Type]) -> Result<T> {
    let mut values = data.iter().zip(types.iter().copied());
    let list = T::take(&mut values)?;
    ensure!(values.next().is_none(), "has {} values, but fewer are taken", data.len());
    Ok(list)
}
