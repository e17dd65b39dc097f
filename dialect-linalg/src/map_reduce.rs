//! Structured ops whose loops are implied, and whose body is the user's.

use dialect_arith::FastMathFlags;
use ir_core::prelude::*;

use crate::shape::{all_dims_but, same_shapes, verify_dropped_dims};
use crate::structured::looped_shape;
use crate::syntax::{InsOuts, name_elements};
use crate::{IndexingMaps, IteratorType, IteratorTypes, LoopNest, Structured, TensorOrMemRef};
use crate::{Yield, build_body, verify_structured};

/// Computes each element of `init` from the elements at the same position.
#[op(
    family = LoopNest,
    format = r#"`` custom<ShortBody>($mapper, "Map::SHORT")
                `` custom<InsOuts>($inputs, type($inputs), $init, type($init)) attr-dict
                `` custom<LongBody>(ref($mapper), "Map::SHORT")"#,
    verify = Map::verify_shapes,
    names = |op, ir, names| name_elements(*op, ir, names, "init"),
)]
pub struct Map {
    #[operand(read)]
    inputs: Vec<TensorOrMemRef>,
    #[operand(read, write)]
    init: TensorOrMemRef,
    #[result(in_place_of = init, print_as = "mapped")]
    result: Vec<RankedTensor>,
    #[region(single_block, terminator = Yield)]
    mapper: Region,
}

#[model]
impl Structured for Map {
    fn input_count(&self, ir: &Ir) -> usize {
        Map::inputs(*self, ir).len()
    }

    fn indexing_maps(&self, ir: &Ir) -> IndexingMaps {
        IndexingMaps::from_elem(AffineMap::identity(self.loop_count(ir)), self.operands(ir).len())
    }

    fn iterator_types(&self, ir: &Ir) -> IteratorTypes {
        IteratorType::parallel_over(self.init_type(ir))
    }
}

impl Map {
    const SHORT: ShortOperands = |elements| Some(elements.split_last()?.1.to_vec());

    fn verify_shapes(self, ir: &Ir) -> Result {
        same_shapes("operands", self.operands(ir), ir)?;
        verify_structured(&self, ir)
    }
}

/// Combines the elements of `inputs` along `dimensions` into `inits`.
#[op(
    family = LoopNest,
    format = r#"`` custom<ShortBody>($combiner, "Reduce::SHORT")
                `` custom<InsOuts>($inputs, type($inputs), $inits, type($inits))
                `dimensions` `=` $dimensions ` ` attr-dict
                `` custom<LongBody>(ref($combiner), "Reduce::SHORT")"#,
    equal_segments,
    verify = Reduce::verify_shapes,
    names = |op, ir, names| name_elements(*op, ir, names, "init"),
)]
pub struct Reduce {
    #[operand(read)]
    inputs: Vec<TensorOrMemRef>,
    #[operand(read, write)]
    inits: Vec<TensorOrMemRef>,
    /// In ascending order.
    #[attr]
    dimensions: Vec<i64>,
    #[result(in_place_of = inits, print_as = "reduced")]
    reduced: Vec<RankedTensor>,
    #[region(single_block, terminator = Yield)]
    combiner: Region,
}

#[model]
impl Structured for Reduce {
    fn input_count(&self, ir: &Ir) -> usize {
        self.inits(ir).len()
    }

    fn indexing_maps(&self, ir: &Ir) -> IndexingMaps {
        let (rank, count) = (self.input_shape(ir).len(), self.input_count(ir));
        let maps = [AffineMap::identity(rank), all_dims_but(rank, self.dimensions(ir))];
        maps.into_iter().flat_map(|map| std::iter::repeat_n(map, count)).collect()
    }

    fn iterator_types(&self, ir: &Ir) -> IteratorTypes {
        IteratorType::writing_to(all_dims_but(self.input_shape(ir).len(), self.dimensions(ir)))
    }
}

impl Reduce {
    /// The partial result comes first.
    const SHORT: ShortOperands =
        |elements| (elements.len() == 2).then(|| vec![elements[1], elements[0]]);

    fn input_shape(self, ir: &Ir) -> &'static [i64] {
        self.operand_types(ir).next().map_or(&[], looped_shape)
    }

    fn verify_shapes(self, ir: &Ir) -> Result {
        let Some(init) = self.inits(ir).first() else { bail!("needs at least one input") };
        same_shapes("inputs", self.inputs(ir), ir)?;
        same_shapes("inits", self.inits(ir), ir)?;
        let dims = self.dimensions(ir);
        ensure!(dims.is_sorted(), "`dimensions` must ascend, found {dims:?}");
        verify_dropped_dims(self.input_shape(ir), dims, "inits", init.ty(ir))?;
        verify_structured(&self, ir)
    }
}

/// Picks, from the elements that a short body gets, the operands of its op.
type ShortOperands = fn(&[Value]) -> Option<Vec<Value>>;

/// ` { arith.addf {attributes} }`, for a body that only yields what one op gives; or else nothing.
struct ShortBody;

impl ShortBody {
    fn parse(p: &mut OpParser, _: RegionField, operands: ShortOperands) -> Result {
        if !p.eat("{") {
            return Ok(());
        }
        let (start, name) = (p.position(), p.keyword()?);
        let def = p.locate(start, p.context().op_def(name))?;
        let attrs = if p.peek("{") { p.attr_entries()? } else { Vec::new() };
        p.on_creation(move |op, ir| {
            build_body(op, &mut Rewriter::before(ir, op), |rw, elements| {
                let (Some(operands), Some(output)) = (operands(elements), elements.last()) else {
                    bail!("needs a full body for {} operands", elements.len());
                };
                let state = OpState::new(def).operands(operands).results([output.ty(rw)]);
                Ok([rw.value(attrs.iter().fold(state, |state, it| state.attr(it.name, it.value)))])
            })
        });
        p.expect("}")
    }

    fn print(p: &mut OpPrinter, field: RegionField, operands: ShortOperands) {
        let Some(op) = Self::only_op(p, field, operands) else { return };
        let ir = p.ir();
        write!(p, " {{ {}", op.name(ir));
        let is_default =
            |it: &NamedAttr| it.value.cast::<FastMathFlags>() == Some(FastMathFlags::NONE);
        let mut attrs = op.attrs(ir).filter(|it| !is_default(it)).peekable();
        if attrs.peek().is_some() {
            p.text(" ");
            p.attr_entries(attrs);
        }
        p.text(" }");
    }

    fn only_op(p: &OpPrinter, field: RegionField, operands: ShortOperands) -> Option<Op> {
        let (ir, body) = (p.ir(), field.single(p.op(), p.ir()));
        let (op, end) = (body.ops(ir).next()?, body.terminator(ir)?);
        let is_short = op.next(ir) == Some(end)
            && operands(body.arguments(ir))
                .is_some_and(|it| !it.is_empty() && it == op.operands(ir))
            && op.results(ir) == end.operands(ir)
            && op.regions(ir).is_empty()
            && end.discardable_attrs(ir).is_empty();
        is_short.then_some(op)
    }
}

/// `(%in: f32, %init: f32) { .. }` on a line of its own, for a body that is no [`ShortBody`].
struct LongBody;

impl LongBody {
    fn parse(p: &mut OpParser, field: RegionField, _: ShortOperands) -> Result {
        if !p.peek("(") {
            return if p.peek("{") { p.region(field) } else { Ok(()) };
        }
        let arguments = p.list("(", ")", OpParser::argument_with_attrs)?;
        p.set_entry_arguments(arguments);
        p.region(field)
    }

    fn print(p: &mut OpPrinter, field: RegionField, operands: ShortOperands) {
        if ShortBody::only_op(p, field, operands).is_none() {
            let region = field.single(p.op(), p.ir());
            p.indent();
            p.newline();
            p.text("(");
            p.commas(region.arguments(p.ir()), |p, &argument| p.argument(argument, &[]));
            p.text(") ");
            p.region(region);
            p.dedent();
        }
    }
}
