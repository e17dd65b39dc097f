//! Adding elements around a tensor.

use ir_core::prelude::*;

use crate::Yield;
use crate::create::{check_element_body, yielded};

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
        for (dim, (wanted, &found)) in shape.into_iter().zip(result.shape()).enumerate() {
            let (wanted, found) = (Extent(wanted), Extent(found));
            ensure!(
                found.refines(wanted),
                "`result` must have size {wanted} in dimension {dim}, found {found}"
            );
        }
        Ok(())
    }
}
