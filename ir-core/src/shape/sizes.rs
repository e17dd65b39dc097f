//! The sizes that tensors and memrefs have at run time.

use ir_macros::{family, interface, model};
use rustc_hash::FxHashSet;

use crate::data::constraint::{Index, TypeConstraint};
use crate::data::diagnostic::{Error, Result};
use crate::data::types::{DYNAMIC, Type};
use crate::eval::{Elements, Indices};
use crate::ir::op::def::{Relation, Storage};
use crate::ir::op::{Folded, Mixed, ResultField};
use crate::ir::storage::{Definition, Ir, Rewriter, Value};
use crate::ir::traits::NoMemoryEffect;
use crate::{bail, ensure};

/// How many updates one fold looks back through. A longer chain is left to a pattern, which can serve
/// all ops that measure it in one walk.
const LONGEST_CHAIN: usize = 16;

/// An op that is given the sizes of its tensor or memref results. One whose field is declared
/// `dynamic_sizes_of` the result needs no model.
#[interface]
pub trait ResultSizes {
    /// The size of the dynamic dimension `dim` of `result`, if that needs no new op.
    fn result_size(&self, ir: &Ir, result: Value, dim: usize) -> Option<Mixed>;
}

/// An op whose one result is the size of a dimension of a tensor or memref.
#[interface]
pub trait DimLike {
    /// The tensor or memref, and the dimension if that is constant: its two operands, unless this is
    /// overridden.
    fn measured(&self, ir: &Ir) -> Option<(Value, usize)> {
        let &[source, dim] = self.op().operands(ir) else { return None };
        Some((source, dim.constant_int(ir)?.try_into().ok()?))
    }

    /// The folder of such an op, whose first operand is the tensor or memref: a size that is known,
    /// or the same question about an earlier value of the same shape.
    fn fold_size(&self, ir: &mut Ir) -> Option<Folded> {
        if let Some(size) = self.measured(ir).and_then(|(source, dim)| source.known_size(ir, dim)) {
            return Some(size.into());
        }
        let source = *self.op().operands(ir).first()?;
        let before_updates = || {
            let (steps, first) = updated(source, ir).take(LONGEST_CHAIN + 1).enumerate().last()?;
            (steps < LONGEST_CHAIN).then_some(first)
        };
        let found = source.cast_source(ir).or_else(before_updates);
        let found = found.filter(|it| it.ty(ir).rank() != Some(0))?;
        self.op().set_operand(ir, 0, found);
        Some(Folded::InPlace)
    }
}

/// Gives the size of one dimension of a tensor or memref that meets `T`. The dimension must exist.
#[family(
    format = "attr-dict $source `,` $index `:` type($source)",
    traits(NoMemoryEffect),
    speculatable = |op, ir| op.measured(ir).is_some_and(|(it, dim)| Some(dim) < it.ty(ir).rank()),
    evaluate = |source: Elements, index: i64| {
        let size = usize::try_from(index).ok().and_then(|dim| source.sizes().get(dim).copied());
        size.ok_or_else(|| Error::new(format!("asks for dimension {index} of the sizes {:?}", source.sizes())))
    },
    fold = |op, ir| op.fold_size(ir),
    canonicalize(Dimension::measure_before_updates),
)]
pub struct Dimension<T> {
    #[operand(shape_only)]
    source: T,
    #[operand]
    index: Index,
    #[result(exact, print_as = "dim")]
    result: Index,
}

#[model]
impl DimLike for Dimension {}

impl Dimension {
    /// Has all ops like this that measure some update of one tensor measure that tensor.
    fn measure_before_updates(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let mut seen = FxHashSet::default();
        let first = updated(self.source(rw), rw).take_while(|&it| seen.insert(it)).last()?;
        // In a graph region the chain may be a ring.
        if first.destination(rw).is_some() {
            return None;
        }
        let (mut worklist, mut seen) = (vec![first], FxHashSet::default());
        while let Some(tensor) = worklist.pop() {
            for user in tensor.users(rw).collect::<Vec<_>>() {
                if let Some(dim) = user.cast::<Self>(rw) {
                    if tensor != first {
                        dim.set_source(rw, first);
                    }
                } else if seen.insert((user, tensor)) {
                    let results = user.results(rw).iter();
                    worklist.extend(results.filter(|it| it.destination(rw) == Some(tensor)));
                }
            }
        }
        Some(())
    }
}

/// The tensors of which `tensor` is an update, from the latest to the first.
fn updated(tensor: Value, ir: &Ir) -> impl Iterator<Item = Value> {
    std::iter::successors(tensor.destination(ir), |it| it.destination(ir))
}

/// A kind of op that gives sizes: `Dim::sizes(rw, value)`.
pub trait Measure {
    /// Creates the op for dimension `dim` of `source`.
    fn measure(rw: &mut Rewriter<'_>, source: Value, dim: usize) -> Value;

    /// The size of dimension `dim`. An op is created only if that is not [known](Value::known_size).
    fn size(rw: &mut Rewriter<'_>, source: Value, dim: usize) -> Mixed {
        source.known_size(rw, dim).unwrap_or_else(|| Self::measure(rw, source, dim).into())
    }

    /// The size of each dimension.
    fn sizes(rw: &mut Rewriter<'_>, source: Value) -> Vec<Mixed> {
        (0..source.ty(rw).rank().unwrap_or(0)).map(|dim| Self::size(rw, source, dim)).collect()
    }

    /// The size of each dynamic dimension, as an allocation of the same type takes them.
    fn dynamic_sizes(rw: &mut Rewriter<'_>, source: Value) -> Vec<Value> {
        let dims = source.ty(rw).dynamic_dims();
        let size = |dim| {
            let known = source.known_size(rw, dim).and_then(Mixed::as_value);
            known.unwrap_or_else(|| Self::measure(rw, source, dim))
        };
        dims.map(size).collect()
    }
}

impl Value {
    /// The size of dimension `dim`, if the type or the defining op gives it.
    pub fn known_size(self, ir: &Ir, dim: usize) -> Option<Mixed> {
        let size = *self.ty(ir).shape()?.get(dim)?;
        if size != DYNAMIC {
            return Some(Mixed::index(size));
        }
        let op = self.defining_op(ir)?;
        let declared = op.def(ir).decl.relations.iter().find_map(|relation| match *relation {
            Relation::DynamicSizesOf(sizes, of) if of.values(op, ir) == [self] => Some(sizes),
            _ => None,
        });
        match declared {
            Some(sizes) => self.ty(ir).sizes_with(sizes.values(op, ir)).get(dim).copied(),
            None => op.interface::<dyn ResultSizes>(ir)?.result_size(ir, self, dim),
        }
    }

    /// Whether this index is known not to be negative: it is such a constant, or the size of something.
    pub fn is_valid_size(self, ir: &Ir) -> bool {
        self.constant_int(ir) >= Some(0)
            || self.defining_op(ir).is_some_and(|op| op.implements::<dyn DimLike>(ir))
    }

    /// Whether dimension `dim` is known to have this size.
    pub fn has_size(self, ir: &Ir, dim: usize, size: Mixed) -> bool {
        let measures_it = |size: Value| {
            let measured = size.defining_op(ir)?.interface::<dyn DimLike>(ir)?.measured(ir);
            Some(measured? == (self, dim))
        };
        self.known_size(ir, dim).is_some_and(|known| known.is_same(ir, size))
            || size.as_value().and_then(measures_it) == Some(true)
    }

    /// The tensor that this result is declared to be `in_place_of`, and whose sizes it has.
    pub fn destination(self, ir: &Ir) -> Option<Value> {
        let Definition::Result(op, _) = self.definition(ir) else { return None };
        (0..).zip(op.def(ir).decl.results).find_map(|(index, field)| {
            let Storage::InPlaceOf(dest) = field.storage else { return None };
            let position = ResultField(index).values(op, ir).iter().position(|&it| it == self)?;
            dest.values(op, ir).iter().copied().filter(|it| it.ty(ir).is_tensor()).nth(position)
        })
    }
}

/// A shaped type that meets `C` and may have a dimension: it has no rank, or one above zero.
pub struct NonZeroRank<C: ?Sized>(std::marker::PhantomData<C>);

impl<C: TypeConstraint + ?Sized> TypeConstraint for NonZeroRank<C> {
    type Handle = C::Handle;

    fn check(ty: Type) -> Option<C::Handle> {
        C::check(ty).filter(|_| ty.rank() != Some(0))
    }

    fn describe() -> String {
        format!("{}, not of rank 0", C::describe())
    }
}

/// Checks that there is one of `indices` for each dimension of `ty`.
pub fn check_indices(ty: Type, indices: &[Value]) -> Result {
    let (wanted, found) = (ty.rank().unwrap_or(0), indices.len());
    ensure!(wanted == found, "needs one index for each dimension of {ty}, found {found}");
    Ok(())
}

/// Checks that a list of sizes of the type `shape` has one for each dimension of `ty`, if that has a rank.
pub fn check_shape_operand(shape: Type, ty: Type) -> Result {
    let fits = |rank| shape.element_count() == Some(rank as i64);
    match ty.rank() {
        Some(rank) if !fits(rank) => {
            bail!("needs a `shape` of length {rank} for {ty}, found {shape}")
        }
        _ => Ok(()),
    }
}

impl Type {
    /// Its sizes, where `dynamic` has a value for each dynamic one.
    pub fn sizes_with(self, dynamic: &[Value]) -> Vec<Mixed> {
        Mixed::join(self.shape().unwrap_or_default(), dynamic)
    }

    /// Its sizes at run time, where `dynamic` has the number for each dynamic one.
    pub fn shape_with(self, dynamic: &[i64]) -> Indices {
        let mut dynamic = dynamic.iter();
        let size = |size| if size == &DYNAMIC { dynamic.next().unwrap_or(size) } else { size };
        self.shape().unwrap_or_default().iter().map(size).copied().collect()
    }
}
