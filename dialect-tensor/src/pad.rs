//! Adding elements around a tensor.

use ir_core::prelude::*;
use ir_core::{Extent, MixedField};

use crate::cast::merge_shape;
use crate::create::{check_element_body, yielded};
use crate::{Cast, Yield};

/// Gives `source` with elements added before and after it in each dimension. The region computes
/// each of them from its indices in the result.
#[op(
    dialect = crate::TensorDialect,
    format = "$source (`nofold` $nofold^)? `low` `` custom<DynamicIndexList>($low, $static_low) \
              `high` `` custom<DynamicIndexList>($high, $static_high) \
              $region attr-dict `:` type($source) `to` type($result)",
    traits(Pure),
    verify = Pad::verify_result,
    verify_regions = |op, ir| check_element_body(op.region(ir), op.result_type(ir), ir),
    canonicalize(Pad::bypass_idle, Pad::make_static, Pad::merge),
)]
pub struct Pad {
    #[operand(read)]
    source: RankedTensor,
    #[operand]
    low: Vec<Index>,
    #[operand]
    high: Vec<Index>,
    #[attr]
    static_low: Vec<i64>,
    #[attr]
    static_high: Vec<i64>,
    /// Whether it stays even if it adds nothing.
    #[attr]
    nofold: Unit,
    #[result(alloc, print_as = "padded")]
    result: RankedTensor,
    #[region(single_block, terminator = Yield)]
    region: Region,
}

impl Pad {
    const PADDING: [MixedField; 2] = [
        MixedField::new(Self::LOW, Self::STATIC_LOW),
        MixedField::new(Self::HIGH, Self::STATIC_HIGH),
    ];

    /// How many elements come before `source` in each dimension, and how many after.
    pub fn padding(self, ir: &Ir) -> [Vec<Mixed>; 2] {
        Self::PADDING.map(|field| field.get(*self, ir))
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

    fn verify_result(self, ir: &Ir) -> Result {
        let (source, result) = (self.source_type(ir), self.result_type(ir));
        Self::PADDING.iter().try_for_each(|field| field.verify(*self, ir, source.rank()))?;
        ensure!(
            source.rank() == result.rank(),
            "`result` must have the rank of {source}, found {result}"
        );
        let shape = Self::infer_shape(source.shape(), self.static_low(ir), self.static_high(ir));
        let amounts = source.shape().iter().zip(self.static_low(ir)).zip(self.static_high(ir));
        for (((&size, &low), &high), &sum) in amounts.zip(&shape) {
            let is_known = ![size, low, high].contains(&DYNAMIC);
            ensure!(!is_known || sum != DYNAMIC, "pads a dimension to a size that is out of range");
        }
        for (dim, (wanted, &found)) in shape.into_iter().zip(result.shape()).enumerate() {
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
        (has_constants || earlier.is_some()).then_some(())?;
        self.update(rw, earlier.unwrap_or(self.source(rw)), [low, high])
    }

    /// Two pads with one value are one, where their amounts add up without another op.
    fn merge(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let earlier = self.source(rw).defined_by::<Self>(rw).filter(|&it| it != self)?;
        let [inner, outer] =
            [earlier, self].map(|pad| pad.padding_value(rw).filter(|_| !pad.nofold(rw)));
        let (inner, outer) = (inner?, outer?);
        (inner == outer || inner.constant(rw)? == outer.constant(rw)?).then_some(())?;
        let sum = |(&a, &b): (&Mixed, &Mixed)| match (a.to_static(), b.to_static()) {
            (0, _) => Some(b),
            (_, 0) => Some(a),
            (a @ 1.., b @ 1..) => a.checked_add(b).map(Mixed::index),
            _ => None,
        };
        let (inner, outer) = (earlier.padding(rw), self.padding(rw));
        let [low, high] =
            [0, 1].map(|side| inner[side].iter().zip(&outer[side]).map(sum).collect::<Option<_>>());
        self.update(rw, earlier.source(rw), [low?, high?])
    }

    /// Sets the operands, and makes the result as static as they allow, unless they contradict it.
    fn update(self, rw: &mut Rewriter<'_>, source: Value, padding: [Vec<Mixed>; 2]) -> Option<()> {
        let (old, [low, high]) =
            (self.result_type(rw), padding.each_ref().map(|it| Mixed::split(it).0));
        let inferred = Self::infer_shape(source.ty(rw).shape()?, &low, &high);
        let ty = merge_shape(old, &inferred)?;
        self.set_source(rw, source);
        Self::PADDING.iter().zip(&padding).for_each(|(field, list)| field.set(*self, rw, list));
        rw.retype(self.result(rw), ty, Cast::create);
        Some(())
    }
}
