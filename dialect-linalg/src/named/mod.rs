//! Ops whose name implies their loops and their body. Each gives both as constants of [`Named`].

mod body;
mod contraction;
mod convolution;
mod fill;
mod loops;
mod pointwise;
mod pooling;
mod scalar;

use ir_core::prelude::*;

pub use self::contraction::*;
pub use self::convolution::*;
pub use self::fill::*;
use self::loops::{Loops, einsum};
pub use self::pointwise::*;
pub use self::pooling::*;
use self::scalar::Scalars;
use crate::structured::{looped_shape, verify_arguments, verify_operands};
use crate::syntax::{self, ArrowResults};
use crate::{IndexingMaps, IteratorType, IteratorTypes, LoopNest, Structured};

/// MLIR caches the maps of a named op in this attribute, and its generic form shows that. It is
/// written here for the sake of that text, and never read.
pub(crate) const MEMOIZED_MAPS: &str = "linalg.memoized_indexing_maps";

/// The attribute of those ops whose maps can be chosen.
const MAPS: &str = "indexing_maps";

#[family(
    family = LoopNest,
    custom_syntax,
    on_build = Named::complete,
    verify_signature = Named::verify_nest,
    verify = |op, ir| verify_arguments(&op, ir),
)]
pub(crate) struct Named {
    #[constant]
    loops: crate::named::Loops,
    /// Builds the ops that give the new element of the output.
    #[constant]
    compute: fn(&mut crate::named::Scalars) -> Result<Value>,
    #[operand(read)]
    inputs: Vec<AnyType>,
    #[operand(read, write)]
    outputs: Vec<crate::TensorOrMemRef>,
    #[result(in_place_of = outputs)]
    result_tensors: Vec<RankedTensor>,
    #[region(single_block, terminator = crate::Yield)]
    region: Region,
}

/// Slides a window over its first input. `S` is the [`Steps`](crate::Steps) of the window's rank.
#[family(family = Named, compute = crate::named::scalar::multiply_add)]
pub(crate) struct Windowed<S> {
    /// How far the window moves from one output element to the next.
    #[attr(default = <S>::ONES)]
    strides: Option<S>,
    /// How far apart the window's elements are.
    #[attr(default = <S>::ONES)]
    dilations: Option<S>,
}

#[model]
impl Structured for Named {
    fn input_count(&self, ir: &Ir) -> usize {
        Named::inputs(*self, ir).len()
    }

    fn indexing_maps(&self, ir: &Ir) -> IndexingMaps {
        self.chosen_maps(ir).map_or_else(|| self.implied_maps(ir), |maps| maps.iter().collect())
    }

    fn iterator_types(&self, ir: &Ir) -> IteratorTypes {
        let output = match self.loops(ir) {
            Loops::Fixed(einsum) => einsum.maps().last().copied(),
            Loops::Chosen => self.indexing_maps(ir).pop(),
            Loops::Identity | Loops::Pointwise(_) => {
                Some(AffineMap::identity(self.output_rank(ir)))
            }
        };
        output.map(IteratorType::writing_to).unwrap_or_default()
    }
}

fn takes_maps(def: &ir_core::OpDef) -> bool {
    def.decl().attrs.iter().any(|attr| attr.name == MAPS)
}

impl Named {
    pub(crate) fn of(member: impl AsOp) -> Self {
        Self(member.op())
    }

    fn output_rank(self, ir: &Ir) -> usize {
        self.operands(ir).last().map_or(0, |output| looped_shape(output.ty(ir)).len())
    }

    fn chosen_maps(self, ir: &Ir) -> Option<List<AffineMap>> {
        self.inherent_attr(ir, MAPS)?.cast::<Array<AffineMap>>()
    }

    fn implied_maps(self, ir: &Ir) -> IndexingMaps {
        match self.loops(ir) {
            loops @ (Loops::Identity | Loops::Pointwise(_)) => {
                let rank = self.output_rank(ir);
                let map = |ty| match (loops, looped_shape(ty)) {
                    (Loops::Pointwise(_), []) => AffineMap::new(rank, 0, &[]),
                    _ => AffineMap::identity(rank),
                };
                self.operand_types(ir).map(map).collect()
            }
            Loops::Fixed(einsum) => einsum.strided_maps(*self, ir),
            Loops::Chosen => IndexingMaps::new(),
        }
    }

    fn verify_output_count(self, ir: &Ir) -> Result {
        let count = self.outputs(ir).len();
        ensure!(count == 1, "takes one output, found {count}");
        Ok(())
    }

    fn verify_input_count(self, count: usize, ir: &Ir) -> Result {
        let found = self.inputs(ir).len();
        ensure!(found == count, "takes {count} inputs, found {found}");
        Ok(())
    }

    fn verify_nest(self, ir: &Ir) -> Result {
        self.verify_output_count(ir)?;
        if let &Loops::Pointwise(count) = self.loops(ir) {
            self.verify_input_count(count, ir)?;
        }
        verify_operands(&self, ir)
    }

    /// Adds what the custom form and the builder leave out.
    fn complete(self, ir: &mut Ir) -> Result {
        let name = if takes_maps(self.def(ir)) { MAPS } else { MEMOIZED_MAPS };
        let stores_maps = name == MAPS || matches!(self.loops(ir), Loops::Fixed(_));
        if stores_maps && self.chosen_maps(ir).is_none() {
            self.set_attr(ir, name, List::<AffineMap>::new(self.implied_maps(ir)));
        }
        self.verify_output_count(ir)?;
        self.build_body(ir)
    }
}

impl OpSyntax for Named {
    fn parse(p: &mut OpParser) -> Result {
        if takes_maps(p.def()) && p.eat(MAPS) {
            p.expect("=")?;
            p.attr_of::<Array<AffineMap>>().map(|maps| p.set_named_attr(MAPS, maps))?;
        }
        syntax::parse_operands(p, Self::INPUTS, Self::OUTPUTS)?;
        p.attr_dict()?;
        p.on_creation(|op, ir| Self(op).complete(ir));
        ArrowResults::parse(p, Self::RESULT_TENSORS)
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        let is_special = |maps: &List<AffineMap>| maps.iter().ne(self.implied_maps(ir));
        if let Some(maps) = self.chosen_maps(ir).filter(is_special) {
            p.text(" indexing_maps = ");
            p.attr(maps);
        }
        // These two are spelled only where they are inherent; elsewhere they are the user's.
        let [maps, kind] = [MAPS, "kind"].map(|it| self.inherent_attr(ir, it).map_or("", |_| it));
        p.attr_dict(&[MEMOIZED_MAPS, maps, kind]);
        syntax::print_operands(p, Self::INPUTS, Self::OUTPUTS);
        ArrowResults::print(p, Self::RESULT_TENSORS);
    }
}
