//! Adding elements around a tensor.

use dialect_arith::add_indices;
use ir_core::Extent;
use ir_core::eval::Indices;
use ir_core::prelude::*;

use crate::cast::merge_shape;
use crate::create::{check_element_body, run_at, yielded};
use crate::{Cast, Yield};

/// Gives `source` with elements added before and after it in each dimension. The region computes
/// each of them from its indices in the result.
#[op(
    dialect = crate::TensorDialect,
    format = "$source (`nofold` $nofold^)? `low` `[` $low `]` `high` `[` $high `]` \
              $region attr-dict `:` type($source) `to` type($result)",
    traits(NoMemoryEffect),
    verify = Pad::verify_result,
    verify_regions = |op, ir| check_element_body(op.region(ir), op.result_type(ir), ir),
    speculatable = |op, ir| {
        op.source_type(ir).has_static_shape() && op.padding(ir).concat().iter().all(|it| it.to_static() >= 0)
    },
    canonicalize(Pad::bypass_idle, Pad::make_static, Pad::merge),
)]
pub struct Pad {
    #[operand(read)]
    source: RankedTensor,
    #[operand(indices_of = source)]
    low: Vec<Mixed>,
    #[operand(indices_of = source)]
    high: Vec<Mixed>,
    /// Whether it stays even if it adds nothing.
    #[attr]
    nofold: Unit,
    #[result(alloc, same_rank = source, same_element = source, print_as = "padded")]
    result: RankedTensor,
    #[region(single_block, terminator = Yield)]
    region: Region,
}

impl Pad {
    /// How many elements come before `source` in each dimension, and how many after.
    pub fn padding(self, ir: &Ir) -> [Vec<Mixed>; 2] {
        [self.low(ir), self.high(ir)]
    }

    /// The one value that it adds, if that is a constant or comes from outside. A constant may be
    /// defined in the region.
    pub fn padding_value(self, ir: &Ir) -> Option<Value> {
        let region = self.region(ir);
        yielded(region, ir)
            .filter(|&value| value.constant(ir).is_some() || !region.defines(ir, value))
    }

    /// All that the source's shape and the static padding say about the shape of the result.
    pub fn infer_shape(source: &[i64], low: &[i64], high: &[i64]) -> Vec<i64> {
        let sum = |((&size, &low), &high)| (Extent(size) + Extent(low) + Extent(high)).0;
        source.iter().zip(low).zip(high).map(sum).collect()
    }

    /// The same, unless a size overflows.
    fn checked_shape(source: &[i64], low: &[i64], high: &[i64]) -> Option<Vec<i64>> {
        let shape = Self::infer_shape(source, low, high);
        let is_open = |dim: usize| [source[dim], low[dim], high[dim]].contains(&DYNAMIC);
        (0..shape.len()).all(|dim| shape[dim] != DYNAMIC || is_open(dim)).then_some(shape)
    }

    fn verify_result(self, ir: &Ir) -> Result {
        let (source, low, high) =
            (self.source_type(ir).shape(), self.static_low(ir), self.static_high(ir));
        let Some(shape) = Self::checked_shape(source, low, high) else {
            bail!("pads a dimension to a size that is out of range");
        };
        for (dim, (wanted, &found)) in
            shape.into_iter().zip(self.result_type(ir).shape()).enumerate()
        {
            let (wanted, found) = (Extent(wanted), Extent(found));
            ensure!(
                found.refines(wanted),
                "`result` must have size {wanted} in dimension {dim}, found {found}"
            );
        }
        Ok(())
    }

    fn bypass_idle(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let (source, ty) = (self.source(rw), self.result(rw).ty(rw));
        let keeps_shape = source.ty(rw) == ty && ty.has_static_shape();
        let is_zero = |&amount: &i64| amount == 0 || (amount == DYNAMIC && keeps_shape);
        let adds_nothing = self.static_low(rw).iter().chain(self.static_high(rw)).all(is_zero);
        (adds_nothing && !self.nofold(rw) && source.ty(rw).can_cast_to(ty))
            .then(|| rw.replace_casting(self, source, Cast::create))?
    }

    /// Takes up constant operands, and what a cast of the source forgets.
    fn make_static(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let ([mut low, mut high], earlier) = (self.padding(rw), self.source(rw).more_static(rw));
        let has_constants =
            Mixed::inline_constants(rw, &mut low, 0) | Mixed::inline_constants(rw, &mut high, 0);
        let source = earlier.or(has_constants.then(|| self.source(rw)))?;
        self.update(rw, source, [low, high])
    }

    /// Two pads with one value are one.
    fn merge(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let earlier = self.source(rw).defined_by::<Self>(rw).filter(|&it| it != self)?;
        let [inner, outer] =
            [earlier, self].map(|pad| pad.padding_value(rw).filter(|_| !pad.nofold(rw)));
        let (inner, outer) = (inner?, outer?);
        if inner != outer && inner.constant(rw)? != outer.constant(rw)? {
            return None;
        }
        let (inner, outer) = (earlier.padding(rw), self.padding(rw));
        let pairs = |side: usize| inner[side].iter().copied().zip(outer[side].iter().copied());
        // No sum is created before it is known that the type allows them all.
        let known = |it: Mixed| Extent(it.constant_int(rw).unwrap_or(DYNAMIC));
        let [low, high] =
            [0, 1].map(|side| Vec::from_iter(pairs(side).map(|(a, b)| (known(a) + known(b)).0)));
        let is_valid = |(a, b)| {
            [a, b]
                .iter()
                .all(|it: &Mixed| it.constant_int(rw).is_none_or(|it| (0..1 << 62).contains(&it)))
        };
        let shape = Self::checked_shape(earlier.source_type(rw).shape(), &low, &high)?;
        if !pairs(0).chain(pairs(1)).all(is_valid)
            || merge_shape(self.result_type(rw), &shape).is_none()
        {
            return None;
        }
        let padding = [0, 1].map(|side| pairs(side).map(|(a, b)| add_indices(rw, a, b)).collect());
        self.update(rw, earlier.source(rw), padding)
    }

    /// Sets the operands, and makes the result as static as they allow, unless they contradict it.
    fn update(self, rw: &mut Rewriter<'_>, source: Value, padding: [Vec<Mixed>; 2]) -> Option<()> {
        let [low, high] = padding.each_ref().map(|it| Mixed::split(it).0);
        let shape = Self::checked_shape(source.ty(rw).shape()?, &low, &high)?;
        let ty = merge_shape(self.result_type(rw), &shape)?;
        self.set_source(rw, source);
        self.set_low(rw, &padding[0]);
        self.set_high(rw, &padding[1]);
        rw.retype(self.result(rw), ty, Cast::create);
        Some(())
    }
}

#[model]
impl Execute for Pad {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let source: Elements = machine.get(self.source(ir))?;
        let (low, high) = (machine.get_mixed(&self.low(ir))?, machine.get_mixed(&self.high(ir))?);
        ensure!(
            low.iter().chain(&high).all(|&amount| amount >= 0),
            "has a negative amount in low {low:?} high {high:?}"
        );
        let sizes = Self::infer_shape(source.sizes(), &low, &high);
        let padded = Elements::from_fn(source.element(), &sizes, |index| {
            let inner: Indices = index.iter().zip(&low).map(|(index, low)| index - low).collect();
            match inner.iter().zip(source.sizes()).all(|(index, &size)| (0..size).contains(index)) {
                true => source.get(&inner),
                false => run_at(machine, self.region(ir), index),
            }
        })?;
        machine.set(self.result(ir), padded)
    }
}
