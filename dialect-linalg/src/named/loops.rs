//! The loops of a named op, and the indexing maps that follow from them.

use std::sync::OnceLock;

use ir_core::AffineOperator;
use ir_core::prelude::*;

use crate::IndexingMaps;

/// The maps of a named op that has no `indexing_maps` attribute.
pub(crate) enum Loops {
    /// Every operand has the identity over the output's dimensions.
    Identity,
    /// The same, but an operand of rank 0 is repeated. There are so many inputs.
    Pointwise(usize),
    /// They are the same for all ops of a kind, but for strides and dilations.
    Fixed(Einsum),
    /// There are none: the attribute is required.
    Chosen,
}

pub(crate) struct Einsum {
    text: &'static str,
    maps: OnceLock<IndexingMaps>,
}

/// The loops, outermost first, and the subscripts of each operand: `m n k: m k, k n -> m n`.
///
/// A loop that the output leaves out is a reduction, and `_` is an operand without subscripts. The
/// n-th subscript of the form `a+b` is a window, and takes the op's n-th stride and dilation.
pub(crate) const fn einsum(text: &'static str) -> Loops {
    Loops::Fixed(Einsum { text, maps: OnceLock::new() })
}

impl Einsum {
    /// The maps for strides and dilations of 1.
    pub(crate) fn maps(&self) -> &IndexingMaps {
        self.maps.get_or_init(|| {
            let (loops, operands) = self.text.split_once(':').expect("the loops come first");
            let loops: Vec<&str> = loops.split(' ').collect();
            let depth = |name| loops.iter().position(|&it| it == name).expect("it names a loop");
            let map = |operand: &'static str| {
                let subscripts = operand.split_whitespace().filter(|&it| it != "_");
                let sums = subscripts.map(|it| it.split('+').map(depth).map(AffineExpr::dim).sum());
                AffineMap::identity(loops.len()).with_results(sums)
            };
            operands.split("->").flat_map(|side| side.split(',')).map(map).collect()
        })
    }

    /// The maps of `op`, whose first input may have windows.
    pub(crate) fn strided_maps(&self, op: Op, ir: &Ir) -> IndexingMaps {
        let mut maps = IndexingMaps::from_slice(self.maps());
        if maps[0].is_projected_permutation() {
            return maps;
        }
        let steps = |name| {
            let given = op.inherent_attr(ir, name).and_then(Attr::cast::<DenseElementsAttr>);
            given.and_then(DenseElementsAttr::to_i64s).into_iter().flatten()
        };
        let (mut strides, mut dilations) = (steps("strides"), steps("dilations"));
        let scale = |&subscript: &AffineExpr| match subscript.operands_of(AffineOperator::Add) {
            Some((a, b)) => a * strides.next().unwrap_or(1) + b * dilations.next().unwrap_or(1),
            None => subscript,
        };
        maps[0] = maps[0].with_results(maps[0].results().iter().map(scale));
        maps
    }
}
