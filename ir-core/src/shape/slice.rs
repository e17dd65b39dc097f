//! Offsets, sizes and strides, which pick a part of a tensor or memref.

use ir_macros::{family, interface, model};

use crate::data::diagnostic::Result;
use crate::data::types::DYNAMIC;
use crate::ensure;
use crate::ir::op::{AttrField, Family, Mixed, MixedField, OperandField};
use crate::ir::storage::{Ir, Op, Value};
use crate::shape::Extent;

/// A part of a tensor or memref: in each dimension, `size` elements from `offset` on, `stride` apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slice {
    /// The index of the first element.
    pub offsets: Vec<Mixed>,
    /// The number of elements in each dimension.
    pub sizes: Vec<Mixed>,
    /// The step in each dimension.
    pub strides: Vec<Mixed>,
}

impl Slice {
    /// The slice with no gaps between its elements.
    pub fn dense(offsets: Vec<Mixed>, sizes: Vec<Mixed>) -> Self {
        Self { offsets, strides: vec![Mixed::index(1); sizes.len()], sizes }
    }

    /// The dense slice that starts at the first element.
    pub fn leading(sizes: Vec<Mixed>) -> Self {
        Self::dense(vec![Mixed::index(0); sizes.len()], sizes)
    }

    /// The sizes, with [`DYNAMIC`] in the place of each value.
    pub fn shape(&self) -> Vec<i64> {
        self.sizes.iter().map(|size| size.to_static()).collect()
    }

    /// The offsets, sizes and strides, each [split](Mixed::split) as an op's fields hold them.
    pub fn split(&self) -> [(Vec<i64>, Vec<Value>); 3] {
        self.lists().map(Mixed::split)
    }

    fn lists(&self) -> [&[Mixed]; 3] {
        [&self.offsets, &self.sizes, &self.strides]
    }

    /// Whether both are known to pick the same elements.
    pub fn is_same(&self, ir: &Ir, other: &Self) -> bool {
        let is_same = |(a, b): (&[Mixed], &[Mixed])| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, &b)| a.is_same(ir, b))
        };
        self.lists().into_iter().zip(other.lists()).all(is_same)
    }

    /// Whether every offset is known to be zero and every stride to be one.
    pub fn is_leading(&self, ir: &Ir) -> bool {
        let all_are =
            |list: &[Mixed], number| list.iter().all(|it| it.constant_int(ir) == Some(number));
        all_are(&self.offsets, 0) && all_are(&self.strides, 1)
    }

    /// Whether it is known to be all of `whole`, in the same order.
    pub fn covers(&self, ir: &Ir, whole: Value) -> bool {
        let is_full = |(dim, &size)| whole.has_size(ir, dim, size);
        whole.ty(ir).rank() == Some(self.sizes.len())
            && self.is_leading(ir)
            && self.sizes.iter().enumerate().all(is_full)
    }

    /// Whether no constant in it takes it outside `shape`.
    pub fn fits(&self, shape: &[i64]) -> bool {
        let [offsets, sizes, strides] = self.split().map(|list| list.0);
        check_bounds([&offsets, &sizes, &strides], shape).is_ok()
    }

    /// Whether it is known to lie within `shape`.
    pub fn is_within(&self, shape: &[i64]) -> bool {
        let is_natural = |list: &&[Mixed]| list.iter().all(|it| it.to_static() >= 0);
        !shape.contains(&DYNAMIC) && self.lists().iter().all(is_natural) && self.fits(shape)
    }

    /// Puts the integer in the place of each value that is a valid constant, and tells whether
    /// there was one.
    pub fn inline_constants(&mut self, ir: &Ir) -> bool {
        Mixed::inline_constants(ir, &mut self.offsets, 0)
            | Mixed::inline_constants(ir, &mut self.sizes, 0)
            | Mixed::inline_constants(ir, &mut self.strides, i64::MIN)
    }
}

/// For each size of `full`, whether `reduced` leaves it out; `None` unless `reduced` is `full` less
/// some sizes of one. Where there is a choice, the earlier dimension stays.
pub fn dropped_dims(full: &[i64], reduced: &[i64]) -> Option<Vec<bool>> {
    let mut kept = reduced.iter().peekable();
    let is_dropped = |size: &i64| match kept.next_if(|kept| *kept == size) {
        Some(_) => Some(false),
        None => (*size == 1).then_some(true),
    };
    let dropped = full.iter().map(is_dropped).collect::<Option<_>>()?;
    kept.next().is_none().then_some(dropped)
}

/// The entries of `list` for the dimensions that are not [`dropped`](dropped_dims).
pub fn without_dropped<T: Copy>(list: &[T], dropped: &[bool]) -> Vec<T> {
    list.iter().zip(dropped).filter(|it| !it.1).map(|it| *it.0).collect()
}

/// The fields of a [`Slice`], written `[0, %i] [4, 4] [1, 1]`. An op with this group is [`SliceLike`].
#[family(format = "`[` $offsets `]` ` ` `[` $sizes `]` ` ` `[` $strides `]`")]
pub struct Sliced {
    /// The index of the first element.
    #[operand]
    offsets: Vec<Mixed>,
    /// The number of elements in each dimension.
    #[operand]
    sizes: Vec<Mixed>,
    /// The step in each dimension.
    #[operand]
    strides: Vec<Mixed>,
}

#[model]
impl SliceLike for Sliced {}

/// Where an op keeps a [`Slice`]: by default in its [`Sliced`] group.
#[derive(Clone, Copy, Default)]
pub struct SliceFields(Option<MixedField>);

impl SliceFields {
    /// For an op that declares the fields itself, as one from ODS does: the operands `offsets` and the
    /// attribute `static_offsets`, each of which is followed by its like for the sizes and the strides.
    pub fn starting_at(offsets: OperandField, static_offsets: AttrField<Vec<i64>>) -> Self {
        Self(Some(MixedField::new(offsets, static_offsets)))
    }

    fn of(self, op: Op, ir: &Ir) -> [MixedField; 3] {
        let first = self.0.unwrap_or_else(|| Sliced(op).key(ir, Sliced::OFFSETS));
        let (values, statics) = (first.values.0, first.statics.index() as u8);
        [0, 1, 2].map(|at| MixedField::new(OperandField(values + at), AttrField::new(statics + at)))
    }

    /// The constants of each list, if they are as [`SliceLike::verify_lists`] demands.
    fn checked(self, op: Op, ir: &Ir, lengths: [usize; 3]) -> Result<[&'static [i64]; 3]> {
        let (parts, mut lists) = (op.parts(ir), [&[][..]; 3]);
        for (at, field) in self.of(op, ir).into_iter().enumerate() {
            lists[at] = field.checked(&parts, lengths[at])?;
        }
        for (list, noun) in lists.into_iter().zip(["offset", "size"]) {
            for &number in list {
                ensure!(
                    number >= 0 || number == DYNAMIC,
                    "cannot have the negative {noun} {number}"
                );
            }
        }
        Ok(lists)
    }
}

/// An op with offsets, sizes and strides.
#[interface]
pub trait SliceLike {
    /// Where it keeps them. An op without a [`Sliced`] group must override this.
    fn slice_fields(&self) -> SliceFields {
        SliceFields::default()
    }

    /// The offsets, sizes and strides.
    fn slice(&self, ir: &Ir) -> Slice {
        let op = self.op();
        let [offsets, sizes, strides] = self.slice_fields().of(op, ir).map(|it| it.get(op, ir));
        Slice { offsets, sizes, strides }
    }

    /// The offsets, sizes and strides, with [`DYNAMIC`] in the place of each value.
    fn static_slice(&self, ir: &Ir) -> [&'static [i64]; 3] {
        self.slice_fields().of(self.op(), ir).map(|field| field.statics(self.op(), ir))
    }

    /// Replaces the offsets, sizes and strides. No type changes.
    fn set_slice(&self, ir: &mut Ir, slice: &Slice) {
        for (field, list) in self.slice_fields().of(self.op(), ir).into_iter().zip(slice.lists()) {
            field.set(self.op(), ir, list);
        }
    }

    /// Checks that there are this many offsets, sizes and strides, and that no offset or size is
    /// negative.
    fn verify_lists(&self, ir: &Ir, lengths: [usize; 3]) -> Result {
        self.slice_fields().checked(self.op(), ir, lengths).map(drop)
    }

    /// Checks that the slice can be a part of something of the shape `whole`.
    fn verify_within(&self, ir: &Ir, whole: &[i64]) -> Result {
        check_bounds(self.slice_fields().checked(self.op(), ir, [whole.len(); 3])?, whole)
    }
}

fn check_bounds([offsets, sizes, strides]: [&[i64]; 3], shape: &[i64]) -> Result {
    let dims = shape.iter().zip(offsets).zip(sizes.iter().zip(strides));
    for (dim, ((&limit, &first), (&size, &stride))) in dims.enumerate() {
        if limit == DYNAMIC || first == DYNAMIC {
            continue;
        }
        ensure!(first < limit, "starts at index {first} in dimension {dim}, whose size is {limit}");
        if let Some((size, stride)) = Extent(size).known().zip(Extent(stride).known()) {
            let last = i128::from(first) + (i128::from(size) - 1) * i128::from(stride);
            ensure!(
                last < limit.into(),
                "reaches index {last} in dimension {dim}, whose size is {limit}"
            );
        }
    }
    Ok(())
}
