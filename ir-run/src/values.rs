//! The Rust values that cross into machine code and back, and the IR types that each stands for.

use std::any::type_name;
use std::borrow::Cow;

use ir_core::{DYNAMIC, Error, FloatFormat, FloatType, MemRefType, Result, Type, ensure};

use crate::runtime::memref::{Strided, word};
use crate::runtime::{Access, Call, Region, Word};

/// What a global's descriptor has in place of an allocation.
const NOT_ALLOCATED: usize = 0xdead_beef;

/// Arguments on their way in.
#[derive(Default)]
pub struct Passing {
    pub(crate) words: Vec<Word>,
    pub(crate) lent: Vec<Region>,
    /// The ranked descriptors that unranked ones point to.
    descriptors: Vec<Vec<i64>>,
}

/// Values on their way out.
pub struct Taking<'a, 'call> {
    call: &'a Call<'call>,
    words: std::slice::Iter<'a, Word>,
    allocations: Vec<usize>,
}

impl<'a, 'call> Taking<'a, 'call> {
    pub(crate) fn new(call: &'a Call<'call>, words: &'a [Word]) -> Self {
        Self { call, words: words.iter(), allocations: Vec::new() }
    }

    pub(crate) fn call(&self) -> &'a Call<'call> {
        self.call
    }

    pub(crate) fn word(&mut self) -> Word {
        self.words.next().copied().unwrap_or_default()
    }

    pub(crate) fn memref(&mut self, ty: Type) -> Result<Strided> {
        let memref = if let Some(rank) = ty.rank() {
            Strided::from_fields(&(0..3 + 2 * rank).map(|_| self.word() as i64).collect::<Vec<_>>())
        } else {
            let (rank, address) = (self.word() as usize, self.word() as usize);
            self.allocations.push(address);
            Strided::read(self.call, rank, address)?
        };
        self.allocations.push(memref.allocated);
        Ok(memref)
    }

    /// Frees the buffers that were taken, which the function has given up.
    pub(crate) fn release(mut self) {
        self.allocations.sort_unstable();
        self.allocations.dedup();
        self.allocations.retain(|&address| address != NOT_ALLOCATED && !self.call.is_lent(address));
        self.allocations.iter().for_each(|&address| self.call.release(address));
    }
}

/// The traits' methods, which are no part of the public API.
pub(crate) mod sealed {
    use super::{Passing, Result, Taking, Type, Word};

    pub trait Number: Copy {
        fn is(ty: Type) -> bool;
        fn to_word(self) -> Word;
        fn from_word(word: Word) -> Self;
    }

    pub trait Pass {
        fn accepts(ty: Type) -> bool;
        fn pass(self, ty: Type, passing: &mut Passing) -> Result;
    }

    pub trait Take: Sized {
        fn accepts(ty: Type) -> bool;
        fn take(ty: Type, taking: &mut Taking<'_, '_>) -> Result<Self>;
    }

    pub trait PassAll {
        fn check(what: &str, types: &[Type]) -> Result;
        fn pass_all(self, types: &[Type], passing: &mut Passing) -> Result;
    }

    pub trait TakeAll: Sized {
        fn check(what: &str, types: &[Type]) -> Result;
        fn take_all(types: &[Type], taking: &mut Taking<'_, '_>) -> Result<Self>;
    }
}

use sealed::{Number, Pass, PassAll, Take, TakeAll};

/// A Rust integer or float. It stands for the IR type of its width, whatever the sign, and 64 bits for
/// `index` too. A `u16` also holds the bits of an `f16` or a `bf16`, and a `u8` an `i1` in a buffer.
pub trait Scalar: Number {}

/// What a function is called with: a [`Scalar`], a `bool`, a [`View`], a [`ViewMut`], a slice, a
/// reference to an [`Array`], or a tuple of up to twelve of these.
pub trait Arguments: PassAll {}
impl<T: PassAll> Arguments for T {}

/// What a function returns, or a host function takes: a [`Scalar`], a `bool`, an [`Array`], or a tuple
/// of up to twelve of these.
pub trait Outputs: TakeAll {}
impl<T: TakeAll> Outputs for T {}

fn is_float(ty: Type, format: FloatFormat) -> bool {
    ty.cast::<FloatType>().is_some_and(|ty| ty.format() == format)
}

macro_rules! integers {
    ($($int:ty),*) => {$(
        impl Scalar for $int {}
        impl Number for $int {
            fn is(ty: Type) -> bool {
                let is_half = is_float(ty, FloatFormat::F16) || is_float(ty, FloatFormat::BF16);
                ty.int_width() == Some(Self::BITS) || (is_half && Self::BITS == 16 && Self::MIN == 0)
            }
            fn to_word(self) -> Word {
                self as Word
            }
            fn from_word(word: Word) -> Self {
                word as Self
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

macro_rules! floats {
    ($($float:ty: $format:ident),*) => {$(
        impl Scalar for $float {}
        impl Number for $float {
            fn is(ty: Type) -> bool {
                is_float(ty, FloatFormat::$format)
            }
            fn to_word(self) -> Word {
                self.to_bits().into()
            }
            fn from_word(word: Word) -> Self {
                Self::from_bits(word as _)
            }
        }
    )*};
}
floats!(f32: F32, f64: F64);

// It is no `Scalar`, since a program can store any byte into a slice.
impl Number for bool {
    fn is(ty: Type) -> bool {
        ty.int_width() == Some(1)
    }
    fn to_word(self) -> Word {
        self.into()
    }
    fn from_word(word: Word) -> Self {
        word & 1 == 1
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Pass for $number {
            fn accepts(ty: Type) -> bool {
                Self::is(ty)
            }
            fn pass(self, _: Type, passing: &mut Passing) -> Result {
                passing.words.push(self.to_word());
                Ok(())
            }
        }

        impl Take for $number {
            fn accepts(ty: Type) -> bool {
                Self::is(ty)
            }
            fn take(_: Type, taking: &mut Taking<'_, '_>) -> Result<Self> {
                Ok(Self::from_word(taking.word()))
            }
        }
    )*};
}
numbers!(bool, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f32, f64);

/// A slice with a shape, in row-major order, for a tensor or a memref that the function only reads.
#[derive(Clone, Copy, Debug)]
pub struct View<'a, T> {
    data: &'a [T],
    shape: &'a [usize],
}

impl<'a, T: Scalar> View<'a, T> {
    /// The call fails unless `shape` has as many elements as `data`.
    pub fn new(data: &'a [T], shape: &'a [usize]) -> Self {
        Self { data, shape }
    }
}

/// A slice with a shape, in row-major order, for a memref that the function writes to.
#[derive(Debug)]
pub struct ViewMut<'a, T> {
    data: &'a mut [T],
    shape: &'a [usize],
}

impl<'a, T: Scalar> ViewMut<'a, T> {
    /// The call fails unless `shape` has as many elements as `data`.
    pub fn new(data: &'a mut [T], shape: &'a [usize]) -> Self {
        Self { data, shape }
    }
}

/// The elements of a tensor or a memref that has come out of machine code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array<T> {
    /// The elements, in row-major order.
    pub data: Vec<T>,
    /// The size of each dimension.
    pub shape: Vec<usize>,
}

fn is_buffer_of<T: Scalar>(ty: Type) -> bool {
    let element = ty.element_or_self();
    ty.is_memref() && (T::is(element) || (bool::is(element) && size_of::<T>() == 1))
}

impl Passing {
    /// Passes the descriptor of `region`, which holds `count` elements. Without a `shape` it has that of
    /// `ty` if that is static, and otherwise one dimension.
    fn lend(&mut self, ty: Type, region: Region, count: usize, shape: Option<&[usize]>) -> Result {
        let sizes: Cow<'_, [i64]> = match (shape, ty.shape()) {
            (Some(shape), _) => shape.iter().map(|&size| size as i64).collect(),
            (None, Some(shape)) if ty.has_static_shape() => shape.into(),
            (None, _) => vec![count as i64].into(),
        };
        let (mut strides, mut product) = (vec![0; sizes.len()], Some(1i64));
        for (stride, &size) in strides.iter_mut().zip(sizes.iter()).rev() {
            *stride = product.unwrap_or_default();
            product = product.filter(|_| size >= 0).and_then(|it| it.checked_mul(size));
        }
        ensure!(
            product == Some(count as i64),
            "has {count} elements, so its shape is not {sizes:?}"
        );

        let start = region.start as i64;
        let fields = [&[start, start, 0], &*sizes, &strides].concat();
        self.lent.push(region);
        let Some(memref) = ty.cast::<MemRefType>() else {
            let address = fields.as_ptr().expose_provenance();
            self.words.extend([sizes.len() as Word, address as Word]);
            self.lent.push(Region::new(address, size_of_val(&*fields), Access::Read));
            self.descriptors.push(fields);
            return Ok(());
        };
        let fits = |wanted: &[i64], actual: &[i64]| {
            wanted.len() == actual.len()
                && wanted.iter().zip(actual).all(|(&a, &b)| a == DYNAMIC || a == b)
        };
        ensure!(fits(memref.shape(), &sizes), "has the shape {sizes:?}, which does not fit `{ty}`");
        let layout = memref.strides_and_offset();
        ensure!(
            memref.has_identity_layout()
                || layout.is_some_and(|(wanted, at)| fits(wanted, &strides) && fits(&[at], &[0])),
            "is in row-major order, which `{ty}` is not"
        );
        self.words.extend(fields.iter().map(|&field| field as Word));
        Ok(())
    }
}

macro_rules! buffers {
    ($($buffer:ty: |$it:ident| ($data:expr, $pointer:ident, $access:ident, $shape:expr);)*) => {$(
        impl<T: Scalar> Pass for $buffer {
            fn accepts(ty: Type) -> bool {
                is_buffer_of::<T>(ty)
            }
            fn pass(self, ty: Type, passing: &mut Passing) -> Result {
                let $it = self;
                let (count, start) = ($data.len(), $data.$pointer().expose_provenance());
                let region = Region::new(start, count * size_of::<T>(), Access::$access);
                passing.lend(ty, region, count, $shape)
            }
        }
    )*};
}
buffers! {
    &[T]: |it| (it, as_ptr, Read, None);
    &mut [T]: |it| (it, as_mut_ptr, Write, None);
    View<'_, T>: |it| (it.data, as_ptr, Read, Some(it.shape));
    ViewMut<'_, T>: |it| (it.data, as_mut_ptr, Write, Some(it.shape));
    &Array<T>: |it| (it.data, as_ptr, Read, Some(&it.shape));
    &mut Array<T>: |it| (it.data, as_mut_ptr, Write, Some(&it.shape));
}

impl<T: Scalar> Take for Array<T> {
    fn accepts(ty: Type) -> bool {
        is_buffer_of::<T>(ty)
    }

    fn take(ty: Type, taking: &mut Taking<'_, '_>) -> Result<Self> {
        let memref = taking.memref(ty)?;
        let bytes = memref.to_bytes(taking.call, size_of::<T>())?;
        Ok(Self {
            data: bytes.chunks_exact(size_of::<T>()).map(|it| T::from_word(word(it))).collect(),
            shape: memref.sizes.iter().map(|&size| size as usize).collect(),
        })
    }
}

/// A Rust type's name, and whether it stands for a type of the IR.
type RustType = (&'static str, fn(Type) -> bool);

/// Checks Rust types against the IR's types of `what`.
fn check(what: &str, types: &[Type], given: &[RustType]) -> Result {
    let (count, plural) = (types.len(), if types.len() == 1 { "" } else { "s" });
    ensure!(count == given.len(), "has {count} {what}{plural}, and Rust has {}", given.len());
    for (index, (&ty, (name, accepts))) in types.iter().zip(given).enumerate() {
        ensure!(accepts(ty), "has `{ty}` as {what} {index}, and Rust has `{name}`");
    }
    Ok(())
}

fn numbered(index: usize) -> impl Fn(Error) -> Error {
    move |error| Error::new(format!("cannot take argument {index}: it {}", error.message))
}

impl<T: Pass> PassAll for T {
    fn check(what: &str, types: &[Type]) -> Result {
        <(T,) as PassAll>::check(what, types)
    }
    fn pass_all(self, types: &[Type], passing: &mut Passing) -> Result {
        (self,).pass_all(types, passing)
    }
}

impl<T: Take> TakeAll for T {
    fn check(what: &str, types: &[Type]) -> Result {
        <(T,) as TakeAll>::check(what, types)
    }
    fn take_all(types: &[Type], taking: &mut Taking<'_, '_>) -> Result<Self> {
        T::take(types[0], taking)
    }
}

/// Implements the lists for each prefix of the tuple.
macro_rules! tuples {
    ([$($done:ident $at:tt)*] $($next:ident $index:tt $($rest:tt)*)?) => {
        #[allow(unused_variables, reason = "the empty tuple")]
        impl<$($done: Pass),*> PassAll for ($($done,)*) {
            fn check(what: &str, types: &[Type]) -> Result {
                check(what, types, &[$((type_name::<$done>(), $done::accepts)),*])
            }
            fn pass_all(self, types: &[Type], passing: &mut Passing) -> Result {
                $(self.$at.pass(types[$at], passing).map_err(numbered($at))?;)*
                Ok(())
            }
        }

        #[allow(unused_variables, reason = "the empty tuple")]
        impl<$($done: Take),*> TakeAll for ($($done,)*) {
            fn check(what: &str, types: &[Type]) -> Result {
                check(what, types, &[$((type_name::<$done>(), $done::accepts)),*])
            }
            fn take_all(types: &[Type], taking: &mut Taking<'_, '_>) -> Result<Self> {
                Ok(($($done::take(types[$at], taking)?,)*))
            }
        }

        tuples!(@next [$($done $at)*] $($next $index $($rest)*)?);
    };
    (@next [$($done:tt)*]) => {};
    (@next [$($done:tt)*] $next:ident $index:tt $($rest:tt)*) => {
        tuples!([$($done)* $next $index] $($rest)*);
    };
}
tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
