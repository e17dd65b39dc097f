//! What is known of a named op, and the maps, body and text that follow from it.

use std::sync::OnceLock;

use ir_core::OpDef;
use ir_core::prelude::*;

use super::scalar::Scalars;
use crate::structured::looped_shape;
use crate::{IndexingMaps, IteratorType, IteratorTypes, Structured};
use crate::{build_body, syntax, verify_structured};

/// MLIR caches the maps of a named op in this attribute, and its generic form shows that. It is
/// written here for the sake of that text, and never read.
pub(crate) const MEMOIZED_MAPS: &str = "linalg.memoized_indexing_maps";

/// The attribute of those ops whose maps can be chosen.
const MAPS: &str = "indexing_maps";

// All named ops have these fields.
const OUTPUTS: OperandField = OperandField(1);
const RESULTS: ResultField = ResultField(0);

/// The maps of a named op that has no `indexing_maps` attribute.
pub(crate) enum Indexing {
    /// Every operand has the identity over the output's dimensions.
    Identity,
    /// The same, but an operand of rank 0 is repeated.
    Pointwise,
    /// For each operand, for each dimension, one loop or the two loops of a window.
    Fixed { loop_count: usize, operands: &'static [&'static [&'static [u8]]] },
    /// There are none: the attribute is required.
    Chosen,
}

/// `[0, 1, ..]`, to name the loops with.
pub(crate) const fn depths<const N: usize>() -> [u8; N] {
    let (mut depths, mut depth) = ([0; N], 0);
    while depth < N {
        depths[depth] = depth as u8;
        depth += 1;
    }
    depths
}

/// Computes the new element of the output.
type Body = fn(&mut Scalars) -> Result<Value>;

pub(crate) struct Recipe {
    indexing: Indexing,
    body: Body,
    /// The fixed maps for strides and dilations of 1.
    plain_maps: OnceLock<IndexingMaps>,
}

pub(crate) trait Named: Structured {
    const RECIPE: &'static Recipe;
}

pub(crate) fn complete<T: Named>(op: T, ir: &mut Ir) -> Result {
    T::RECIPE.complete(op.op(), ir)
}

pub(crate) fn verify(nest: &dyn Structured, ir: &Ir) -> Result {
    let count = nest.outputs(ir).len();
    ensure!(count == 1, "takes one output, found {count}");
    verify_structured(nest, ir)
}

fn chosen_maps(op: Op, ir: &Ir) -> Option<List<AffineMap>> {
    op.inherent_attr(ir, MAPS)?.cast::<Array<AffineMap>>()
}

fn takes_maps(def: &OpDef) -> bool {
    def.decl().attrs.iter().any(|attr| attr.name == MAPS)
}

/// The strides or dilations; those that are not given are 1.
fn steps(op: Op, ir: &Ir, name: &str) -> [i64; 3] {
    let given = op.inherent_attr(ir, name).and_then(Attr::cast::<DenseElementsAttr>);
    let mut given = given.and_then(DenseElementsAttr::to_i64s).into_iter().flatten();
    std::array::from_fn(|_| given.next().unwrap_or(1))
}

fn fixed_maps(
    loop_count: usize,
    operands: &[&[&[u8]]],
    [strides, dilations]: [[i64; 3]; 2],
) -> IndexingMaps {
    let map = |subscripts: &&[&[u8]]| {
        let mut steps = strides.into_iter().zip(dilations);
        let subscript = |loops: &&[u8]| {
            let counter = |index: usize| AffineExpr::dim(loops[index].into());
            match (loops.len() == 2).then(|| steps.next()).flatten() {
                Some((stride, dilation)) => counter(0) * stride + counter(1) * dilation,
                None => counter(0),
            }
        };
        AffineMap::new(loop_count, 0, &subscripts.iter().map(subscript).collect::<Vec<_>>())
    };
    operands.iter().map(map).collect()
}

fn output_type(op: Op, ir: &Ir) -> Type {
    op.operands(ir).last().map_or_else(Type::none, |output| output.ty(ir))
}

impl Recipe {
    pub(crate) const fn new(indexing: Indexing, body: Body) -> Self {
        Self { indexing, body, plain_maps: OnceLock::new() }
    }

    pub(crate) fn indexing_maps(&self, op: Op, ir: &Ir) -> IndexingMaps {
        chosen_maps(op, ir).map_or_else(|| self.implied_maps(op, ir), |maps| maps.iter().collect())
    }

    pub(crate) fn implied_maps(&self, op: Op, ir: &Ir) -> IndexingMaps {
        const ONES: [[i64; 3]; 2] = [[1; 3]; 2];
        match self.indexing {
            Indexing::Identity | Indexing::Pointwise => {
                let rank = looped_shape(output_type(op, ir)).len();
                let identity = AffineMap::identity(rank);
                let map = |ty| match (&self.indexing, looped_shape(ty)) {
                    (Indexing::Pointwise, []) => AffineMap::new(rank, 0, &[]),
                    _ => identity,
                };
                op.operand_types(ir).map(map).collect()
            }
            Indexing::Fixed { loop_count, operands } => {
                let maps = |steps| fixed_maps(loop_count, operands, steps);
                match ["strides", "dilations"].map(|name| steps(op, ir, name)) {
                    ONES => self.plain_maps.get_or_init(|| maps(ONES)).clone(),
                    steps => maps(steps),
                }
            }
            Indexing::Chosen => IndexingMaps::new(),
        }
    }

    pub(crate) fn iterator_types(&self, op: Op, ir: &Ir) -> IteratorTypes {
        match self.indexing {
            Indexing::Identity | Indexing::Pointwise => {
                IteratorType::parallel_over(output_type(op, ir))
            }
            Indexing::Fixed { loop_count, operands } => {
                let output = operands.last().copied().unwrap_or_default();
                let kind = |depth| match output.contains(&&[depth][..]) {
                    true => IteratorType::Parallel,
                    false => IteratorType::Reduction,
                };
                (0..loop_count as u8).map(kind).collect()
            }
            Indexing::Chosen => {
                let output = self.indexing_maps(op, ir).pop();
                output.map(IteratorType::writing_to).unwrap_or_default()
            }
        }
    }

    /// Adds what the custom form and the builder leave out.
    fn complete(&self, op: Op, ir: &mut Ir) -> Result {
        let name = match self.indexing {
            _ if takes_maps(op.def(ir)) => Some(MAPS),
            Indexing::Fixed { .. } => Some(MEMOIZED_MAPS),
            _ => None,
        };
        if let Some(name) = name.filter(|_| chosen_maps(op, ir).is_none()) {
            op.set_attr(ir, name, List::<AffineMap>::new(self.implied_maps(op, ir)));
        }
        let count = OUTPUTS.values(op, ir).len();
        ensure!(count == 1, "takes one output, found {count}");
        let mut rw = Rewriter::new(ir, InsertPoint::Before(op), Location::UNKNOWN);
        build_body(op, &mut rw, |rw, elements| {
            let mut scalars = Scalars::new(rw, op, elements);
            let value = (self.body)(&mut scalars)?;
            let (found, expected) = (value.ty(scalars.rw), scalars.output().ty(scalars.rw));
            ensure!(found == expected, "computes {found}, but the output's element is {expected}");
            Ok([value])
        })
    }

    pub(crate) fn parse(&'static self, p: &mut OpParser) -> Result {
        if takes_maps(p.def()) && p.eat(MAPS) {
            p.expect("=")?;
            let maps = p.attr_of::<Array<AffineMap>>()?;
            p.set_named_attr(MAPS, maps);
        }
        syntax::parse_operands(p)?;
        p.attr_dict()?;
        p.on_creation(|op, ir| self.complete(op, ir));
        syntax::ArrowResults::parse(p, RESULTS)
    }

    pub(crate) fn print(&self, nest: &dyn Structured, p: &mut OpPrinter) {
        let (op, ir) = (nest.op(), p.ir());
        let is_special = |maps: &List<AffineMap>| maps.iter().ne(self.implied_maps(op, ir));
        if let Some(maps) = chosen_maps(op, ir).filter(is_special) {
            p.text(" indexing_maps = ");
            p.attr(maps);
        }
        // These two are spelled only where they are inherent; elsewhere they are the user's.
        let mut spelled = smallvec::SmallVec::<[&str; 3]>::from_slice(&[MEMOIZED_MAPS]);
        spelled
            .extend([MAPS, "kind"].into_iter().filter(|name| op.inherent_attr(ir, name).is_some()));
        p.attr_dict(&spelled);
        syntax::print_operands(nest, p);
        syntax::ArrowResults::print(p, RESULTS);
    }
}
