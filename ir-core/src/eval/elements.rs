//! The elements of a tensor, vector or buffer at run time.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::memory::{Bytes, Memory, Owner};
use super::meter::{METER, Purpose};
use super::{Data, Datum};
use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;
use crate::data::types::{FloatType, Type, VectorType};
use crate::number::{Float, FloatFormat, Int};

use crate::{bail, ensure};

/// One number for each dimension.
pub type Indices = SmallVec<[i64; 4]>;

/// All indices into something of these sizes, in row-major order.
pub fn indices(sizes: &[i64]) -> impl Iterator<Item = Indices> + use<> {
    let sizes = Indices::from_slice(sizes);
    let first = sizes.iter().all(|&size| size > 0).then(|| smallvec![0; sizes.len()]);
    std::iter::successors(first, move |index: &Indices| {
        let dim = (0..sizes.len()).rfind(|&dim| index[dim] + 1 < sizes[dim])?;
        let mut next = Indices::from_slice(index);
        next[dim] += 1;
        next[dim + 1..].fill(0);
        Some(next)
    })
}

/// The elements of a tensor, vector or buffer, read and written as `T`s. A clone shares them.
///
/// An element that is not set is poison. `Elements<Datum>` hands it on as it is. An op that takes
/// numbers reads it as zero, and the next thing that it writes or returns is poison.
pub struct Elements<T = Datum> {
    pub(super) layout: Rc<Layout>,
    pub(super) is_writable: bool,
    element: PhantomData<fn() -> T>,
}

#[derive(Clone)]
pub(super) struct Layout {
    pub memory: Rc<Memory>,
    element: Element,
    /// In bytes. The offset and the strides count elements from here.
    base: i64,
    offset: i64,
    sizes: Indices,
    strides: Indices,
}

/// How elements are stored: as LLVM lays them out, so that a buffer of bytes can be viewed as any.
#[derive(Clone, Copy)]
struct Element {
    ty: Type,
    encoding: Encoding,
    size: usize,
}

#[derive(Clone, Copy)]
enum Encoding {
    Int(u32),
    Float(FloatFormat),
    Vector(VectorType),
    Object,
}

impl Element {
    fn of(ty: Type) -> Self {
        let bytes = |bits: u32| (bits.div_ceil(8) as usize).next_power_of_two();
        let (encoding, size) = if let Some(width) = ty.int_width() {
            (Encoding::Int(width), bytes(width))
        } else if let Some(format) = ty.cast::<FloatType>().map(FloatType::format) {
            (Encoding::Float(format), bytes(format.width()))
        } else if let Some(vector) = ty.cast::<VectorType>() {
            let lanes = count(&padded(vector.shape())).unwrap_or(usize::MAX);
            (Encoding::Vector(vector), lanes.saturating_mul(Self::of(vector.element()).size))
        } else {
            (Encoding::Object, 8)
        };
        Self { ty, encoding, size }
    }
}

/// The sizes of a vector in memory, where each row has a power of two of lanes.
fn padded(shape: &[i64]) -> Indices {
    let mut sizes = Indices::from_slice(shape);
    if let Some(last) = sizes.last_mut() {
        *last = (*last as u64).next_power_of_two() as i64;
    }
    sizes
}

fn count(sizes: &[i64]) -> Option<usize> {
    let times = |count: usize, &size: &i64| count.checked_mul(size.try_into().ok()?);
    if sizes.contains(&0) { Some(0) } else { sizes.iter().try_fold(1, times) }
}

pub(super) fn row_major(sizes: &[i64]) -> Indices {
    let mut strides: Indices = smallvec![1; sizes.len()];
    for dim in (1..sizes.len()).rev() {
        strides[dim - 1] = strides[dim].wrapping_mul(sizes[dim]);
    }
    strides
}

fn check_sizes(sizes: &[i64]) -> Result {
    ensure!(sizes.iter().all(|&size| size >= 0), "has a negative size in {sizes:?}");
    Ok(())
}

impl Layout {
    fn dense(memory: Rc<Memory>, element: Element, sizes: &[i64]) -> Self {
        Self { memory, element, base: 0, offset: 0, sizes: sizes.into(), strides: row_major(sizes) }
    }

    #[inline]
    fn locate(&self, index: &[i64], is_write: bool) -> Result<Range<usize>> {
        let fits = |(index, &size): (&i64, &i64)| (0..size).contains(index);
        if index.len() != self.sizes.len() || !index.iter().zip(&self.sizes).all(fits) {
            let verb = if is_write { "writes" } else { "reads" };
            bail!("{verb} out of bounds: index {index:?}, where the sizes are {:?}", self.sizes);
        }
        let steps =
            index.iter().zip(&self.strides).map(|(index, stride)| index.wrapping_mul(*stride));
        let position = steps.fold(self.offset, i64::wrapping_add);
        let start = self.base.saturating_add(position.saturating_mul(self.element.size as i64));
        self.memory.access(start, self.element.size, is_write)
    }

    /// The lanes of the vector that is stored at `start`.
    fn lanes(&self, vector: VectorType, start: usize) -> Elements {
        let dense = Self::dense(
            self.memory.clone(),
            Element::of(vector.element()),
            &padded(vector.shape()),
        );
        Elements::of(Self { base: start as i64, sizes: vector.shape().into(), ..dense }, true)
    }
}

impl<T> Clone for Elements<T> {
    fn clone(&self) -> Self {
        self.typed()
    }
}

/// Shape and layout.
impl<T> Elements<T> {
    fn of(layout: Layout, is_writable: bool) -> Self {
        Self { layout: Rc::new(layout), is_writable, element: PhantomData }
    }

    /// New elements, none of which is set.
    pub fn new(element: impl Into<Type>, sizes: &[i64]) -> Result<Self> {
        check_sizes(sizes)?;
        let element = Element::of(element.into());
        let memory = Memory::unset(count(sizes).and_then(|count| count.checked_mul(element.size)))?;
        Ok(Self::of(Layout::dense(Rc::new(memory), element, sizes), true))
    }

    /// The elements of a constant, if `bytes` has all of them or one, laid out as in memory.
    pub(super) fn of_constant(element: Type, sizes: &[i64], bytes: Bytes) -> Option<Self> {
        let (element, memory) = (Element::of(element), Rc::new(Memory::new(bytes)));
        let mut layout = Layout::dense(memory, element, sizes);
        match element.encoding {
            Encoding::Vector(_) | Encoding::Object => return None,
            _ if layout.memory.len() == element.size => layout.strides.fill(0),
            _ if Some(layout.memory.len()) == count(sizes)?.checked_mul(element.size) => {}
            _ => return None,
        }
        Some(Self::of(layout, false))
    }

    /// The same elements, read and written as `U`s.
    pub fn typed<U>(&self) -> Elements<U> {
        Elements {
            layout: self.layout.clone(),
            is_writable: self.is_writable,
            element: PhantomData,
        }
    }

    /// The type of an element.
    pub fn element(&self) -> Type {
        self.layout.element.ty
    }

    /// The size of each dimension.
    pub fn sizes(&self) -> &[i64] {
        &self.layout.sizes
    }

    /// How many elements apart the neighbours in each dimension are.
    pub fn strides(&self) -> &[i64] {
        &self.layout.strides
    }

    /// How many elements lie before the first.
    pub fn offset(&self) -> i64 {
        self.layout.offset
    }

    /// A number that stands for the address from which the [`offset`](Self::offset) counts.
    pub fn address(&self) -> i64 {
        ((self.layout.memory.serial.get() << 32) as i64).wrapping_add(self.layout.base)
    }

    /// Whether both are views of one allocation, so that a write to one may show in the other.
    pub fn shares_memory_with<U>(&self, other: &Elements<U>) -> bool {
        Rc::ptr_eq(&self.layout.memory, &other.layout.memory)
    }

    /// All its indices, in row-major order.
    pub fn indices(&self) -> impl Iterator<Item = Indices> + use<T> {
        indices(self.sizes())
    }

    /// Whether one stored element stands for all.
    pub fn is_splat(&self) -> bool {
        let repeats = |(&size, &stride): (&i64, &i64)| size == 1 || (size > 1 && stride == 0);
        self.sizes().iter().zip(self.strides()).all(repeats)
    }

    /// Whether its elements follow each other in row-major order, with no gap.
    pub fn is_contiguous(&self) -> bool {
        let mut dims = self.sizes().iter().zip(self.strides()).zip(row_major(self.sizes()));
        self.sizes().contains(&0)
            || dims.all(|((&size, &stride), dense)| size == 1 || stride == dense)
    }

    /// Whether some of its elements, which are as large as those of `other`, share bytes with one of
    /// those that has another index.
    pub fn overlaps<U>(&self, other: &Elements<U>) -> Result<bool> {
        if !Rc::ptr_eq(&self.layout.memory, &other.layout.memory) {
            return Ok(false);
        }
        let mut own = BTreeMap::new();
        for index in self.indices() {
            own.insert(self.layout.locate(&index, false)?.start, index);
        }
        for index in other.indices() {
            let Range { start, end } = other.layout.locate(&index, false)?;
            let mut near = own.range((start + 1).saturating_sub(end - start)..end);
            if near.any(|found| found != (&start, &index)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Another view of the same memory. Each access is checked against the bounds of that.
    pub fn with_layout(&self, offset: i64, sizes: &[i64], strides: &[i64]) -> Result<Self> {
        check_sizes(sizes)?;
        ensure!(
            sizes.len() == strides.len(),
            "has the sizes {sizes:?}, but the strides {strides:?}"
        );
        let layout = Layout {
            offset,
            sizes: sizes.into(),
            strides: strides.into(),
            ..(*self.layout).clone()
        };
        Ok(Self::of(layout, self.is_writable))
    }

    /// In each dimension, `size` of its elements from `offset` on, `stride` apart.
    pub fn slice(&self, offsets: &[i64], sizes: &[i64], strides: &[i64]) -> Result<Self> {
        let (mut first, mut steps) = (self.offset(), Indices::new());
        let dims =
            self.sizes().iter().zip(self.strides()).zip(offsets.iter().zip(sizes).zip(strides));
        for ((&limit, &old), ((&offset, &size), &stride)) in dims {
            let last = i128::from(offset) + (i128::from(size) - 1) * i128::from(stride);
            ensure!(
                sizes.contains(&0)
                    || [offset.into(), last].iter().all(|it| (0..limit.into()).contains(it)),
                "is out of bounds: {offsets:?} {sizes:?} {strides:?} is no slice of the sizes {:?}",
                self.sizes()
            );
            first = first.wrapping_add(offset.wrapping_mul(old));
            steps.push(old.wrapping_mul(stride));
        }
        self.with_layout(first, sizes, &steps)
    }

    /// The same elements without the dimensions that are `dropped`, whose sizes must be one.
    pub fn without_dims(&self, dropped: &[bool]) -> Result<Self> {
        let [sizes, strides] = [self.sizes(), self.strides()].map(|list| {
            Indices::from_iter(list.iter().zip(dropped).filter(|it| !it.1).map(|it| *it.0))
        });
        self.with_layout(self.offset(), &sizes, &strides)
    }

    /// Its memory as dense elements of another type, from `bytes` after its first element on.
    pub fn reinterpret<U>(
        &self,
        bytes: i64,
        element: impl Into<Type>,
        sizes: &[i64],
    ) -> Result<Elements<U>> {
        check_sizes(sizes)?;
        let Layout { memory, element: old, base, offset, .. } = &*self.layout;
        let base =
            base.saturating_add(offset.saturating_mul(old.size as i64)).saturating_add(bytes);
        let dense = Layout::dense(memory.clone(), Element::of(element.into()), sizes);
        Ok(Elements::of(Layout { base, ..dense }, self.is_writable))
    }

    /// The same elements in row-major order, with other sizes. A tensor's are copied if need be; a
    /// buffer must be contiguous.
    pub fn reshape(&self, sizes: &[i64]) -> Result<Self> {
        ensure!(
            count(sizes) == count(self.sizes()),
            "cannot give the sizes {sizes:?} to {:?}",
            self.sizes()
        );
        if self.is_contiguous() {
            return self.with_layout(self.offset(), sizes, &row_major(sizes));
        }
        ensure!(self.layout.memory.owner.get() == Owner::Value, "needs a contiguous buffer");
        match self.is_splat() {
            true => self.with_layout(self.offset(), sizes, &Indices::from_elem(0, sizes.len())),
            false => self.copy()?.reshape(sizes),
        }
    }

    /// New elements that equal these.
    pub fn copy(&self) -> Result<Self> {
        let copy = Self::new(self.element(), self.sizes())?;
        copy.copy_from(self).map(|()| copy)
    }

    /// Sets each element to that of `source`, whether that is set or not.
    pub fn copy_from<U>(&self, source: &Elements<U>) -> Result {
        let (to, from) = (self.sizes(), source.sizes());
        ensure!(to == from, "copies elements of the sizes {from:?} to ones of {to:?}");
        self.indices().try_for_each(|index| self.store(&index, &source.load(&index)?))
    }

    /// These elements if nothing else can see them, and else a copy; either way writable.
    pub(super) fn into_writable(self) -> Result<Self> {
        let Layout { memory, .. } = &*self.layout;
        let is_alone = Rc::strong_count(&self.layout) == 1 && Rc::strong_count(memory) == 1;
        match is_alone && memory.is_own() && self.is_contiguous() {
            true => Ok(Self { is_writable: true, ..self }),
            false => self.copy(),
        }
    }

    #[inline]
    pub(super) fn load(&self, index: &[i64]) -> Result<Datum> {
        let (range, memory) = (self.layout.locate(index, false)?, &self.layout.memory);
        Ok(match self.layout.element.encoding {
            Encoding::Int(width) => {
                memory.number(range, |bytes| Datum::Int(Int::from_le_bytes(width, bytes)))
            }
            Encoding::Float(format) => memory.number(range, |bytes| {
                let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
                Datum::Float(Float::from_bits(format, bits))
            }),
            Encoding::Vector(vector) => {
                self.layout.lanes(vector, range.start).copy()?.into_datum(*vector)?
            }
            Encoding::Object => memory.object(range),
        })
    }

    #[inline]
    pub(super) fn store(&self, index: &[i64], datum: &Datum) -> Result {
        ensure!(self.is_writable, "writes an operand that is not declared `write` or `overwrite`");
        let range = self.layout.locate(index, true)?;
        match (self.layout.element.encoding, datum) {
            (Encoding::Vector(vector), Datum::Shaped(lanes)) => {
                self.layout.lanes(vector, range.start).copy_from(lanes)
            }
            (Encoding::Object, Datum::Int(_) | Datum::Float(_)) => {
                self.layout.memory.store_object(range, datum)
            }
            _ => self.layout.memory.store(range, datum),
        }
    }
}

/// Elements.
impl<T: Data> Elements<T> {
    /// Elements that are all `value`. They take the room of one, and cannot be written.
    pub fn splat(element: impl Into<Type>, sizes: &[i64], value: T) -> Result<Self> {
        let one = Self::from_values(element, &[], [value])?;
        Ok(Self {
            is_writable: false,
            ..one.with_layout(0, sizes, &Indices::from_elem(0, sizes.len()))?
        })
    }

    /// New elements, each of which is what `value` gives for its index.
    pub fn from_fn(
        element: impl Into<Type>,
        sizes: &[i64],
        mut value: impl FnMut(&[i64]) -> Result<T>,
    ) -> Result<Self> {
        let view = Self::new(element, sizes)?;
        view.indices().try_for_each(|index| view.set(&index, value(&index)?))?;
        Ok(view)
    }

    /// New elements, given in row-major order.
    pub fn from_values(
        element: impl Into<Type>,
        sizes: &[i64],
        values: impl IntoIterator<Item = T>,
    ) -> Result<Self> {
        let mut values = values.into_iter();
        let wrong =
            || Error::new(format!("needs one value for each element of the sizes {sizes:?}"));
        let view = Self::from_fn(element, sizes, |_| values.next().ok_or_else(wrong))?;
        values.next().map_or(Ok(view), |_| Err(wrong()))
    }

    /// The element at `index`. It is an error if there is none.
    #[inline]
    pub fn get(&self, index: &[i64]) -> Result<T> {
        let (datum, element) = (self.load(index)?, self.layout.element);
        if let Some(value) = T::from_datum(&datum, element.ty) {
            return Ok(value);
        }
        let zero = match (&datum, element.encoding) {
            (Datum::Poison(_), Encoding::Float(format)) => Some(Datum::Float(Float::zero(format))),
            (Datum::Poison(_), Encoding::Int(width)) => Some(Datum::Int(Int::zero(width))),
            _ => None,
        };
        let is_in_op = METER.with(|meter| meter.purpose.get() != Purpose::None);
        match zero.and_then(|zero| T::from_datum(&zero, element.ty)) {
            Some(zero) if is_in_op => {
                METER.with(|meter| meter.taint.set(datum.poison_origin()));
                Ok(zero)
            }
            _ => Err(datum.mismatch::<T>("an element")),
        }
    }

    /// Sets the element at `index`. It is an error if there is none.
    #[inline]
    pub fn set(&self, index: &[i64], value: T) -> Result {
        match METER.with(|meter| meter.taint.take()) {
            Some(origin) => self.store(index, &Datum::Poison(origin)),
            None => self.store(index, &value.into_datum(self.element())?),
        }
    }

    /// Sets every element to `value`.
    pub fn fill(&self, value: T) -> Result {
        self.copy_from(&Self::splat(self.element(), self.sizes(), value)?)
    }

    /// All elements, in row-major order.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.indices().map(|index| self.get(&index)).collect()
    }
}

impl Elements {
    /// The indices of the stored elements: only the first, for a splat.
    pub(super) fn distinct_indices(&self) -> impl Iterator<Item = Indices> + use<> {
        self.indices().take(if self.is_splat() { 1 } else { usize::MAX })
    }

    /// Its numbers as dense elements store them, if an op has made and set them in just that way.
    pub(super) fn packed_bytes(&self) -> Option<Vec<u8>> {
        let Layout { memory, element, base, offset, .. } = &*self.layout;
        let bits = element.ty.int_width().or(element.ty.bit_width())?;
        let is_whole = (*base, *offset) == (0, 0)
            && count(self.sizes())?.checked_mul(element.size) == Some(memory.len());
        let is_packed = bits.div_ceil(8) as usize == element.size;
        if is_whole && is_packed && self.is_contiguous() { memory.own_numbers() } else { None }
    }

    pub(super) fn poison_origin(&self) -> Option<Location> {
        self.distinct_indices().find_map(|index| self.load(&index).ok()?.poison_origin())
    }
}

/// `[[1, 2], [3, 4]]`, cut short after some elements.
impl<T> fmt::Debug for Elements<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_ELEMENTS: usize = 64;
        let rank = self.sizes().len();
        f.write_str(&"[".repeat(rank))?;
        for (position, index) in self.indices().enumerate().take(MOST_ELEMENTS + 1) {
            if position > 0 {
                let rows = index.iter().rev().take_while(|&&it| it == 0).count();
                write!(f, "{}, {}", "]".repeat(rows), "[".repeat(rows))?;
            }
            match self.load(&index) {
                Ok(datum) if position < MOST_ELEMENTS => write!(f, "{datum:?}")?,
                _ => f.write_str("..")?,
            }
        }
        f.write_str(&"]".repeat(rank))
    }
}
