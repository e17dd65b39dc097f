//! Structured ops whose loops are implied, and whose body is the user's.

use dialect_arith::FastMathFlags;
use ir_core::prelude::*;

use crate::shape::{all_dims_but, same_shapes, verify_dropped_dims};
use crate::structured::looped_shape;
use crate::{IndexingMaps, IteratorType, IteratorTypes, Linalg, Structured, TensorOrMemRef};
use crate::{Yield, build_body, syntax, verify_structured};

/// Computes each element of `init` from the elements at the same position.
#[op(
    dialect = Linalg,
    custom_syntax,
    hook(structured),
    verify = Map::verify_shapes,
    names = |op, ir, names| syntax::name_elements(&op, ir, names, "init"),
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
    fn verify_shapes(self, ir: &Ir) -> Result {
        same_shapes("operands", self.operands(ir), ir)?;
        verify_structured(&self, ir)
    }
}

impl OpSyntax for Map {
    fn parse(p: &mut OpParser) -> Result {
        let is_short =
            parse_short_body(p, |elements| elements.split_last().map(|it| it.1.to_vec()))?;
        syntax::parse_operands(p)?;
        p.attr_dict()?;
        if is_short { Ok(()) } else { parse_long_body(p, Self::MAPPER) }
    }

    fn print(self, p: &mut OpPrinter) {
        let (body, count) = (self.body(p.ir()), self.input_count(p.ir()));
        let is_short = print_short_body(p, body, &body.arguments(p.ir())[..count]);
        syntax::print_operands(&self, p);
        p.attr_dict(&[]);
        if !is_short {
            print_long_body(p, self.mapper(p.ir()));
        }
    }
}

/// Combines the elements of `inputs` along `dimensions` into `inits`.
#[op(
    dialect = Linalg,
    custom_syntax,
    equal_segments,
    hook(structured),
    verify = Reduce::verify_shapes,
    names = |op, ir, names| syntax::name_elements(&op, ir, names, "init"),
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

    /// A short body's op takes the partial result first.
    fn short_operands(elements: &[Value]) -> Option<Vec<Value>> {
        let &[input, init] = elements else { return None };
        Some(vec![init, input])
    }
}

impl OpSyntax for Reduce {
    fn parse(p: &mut OpParser) -> Result {
        let is_short = parse_short_body(p, Self::short_operands)?;
        syntax::parse_operands(p)?;
        let [inputs, inits] = [Self::INPUTS, Self::INITS].map(|it| p.operands_of(it).len());
        ensure!(inputs == inits, "`linalg.reduce` has {inputs} inputs, but {inits} inits");
        syntax::parse_dims(p, "dimensions", Self::DIMENSIONS)?;
        if is_short { Ok(()) } else { parse_long_body(p, Self::COMBINER) }
    }

    fn print(self, p: &mut OpPrinter) {
        let (ir, body) = (p.ir(), self.body(p.ir()));
        let operands = Self::short_operands(body.arguments(ir));
        let is_short = operands.is_some_and(|operands| print_short_body(p, body, &operands));
        syntax::print_operands(&self, p);
        syntax::print_dims(p, "dimensions", self.dimensions(ir));
        if !is_short {
            print_long_body(p, self.combiner(ir));
        }
    }
}

/// Takes `{ arith.addf {attributes} }` if it is next: a body of one op, on the elements that
/// `operands` picks.
fn parse_short_body(
    p: &mut OpParser,
    operands: fn(&[Value]) -> Option<Vec<Value>>,
) -> Result<bool> {
    if !p.eat("{") {
        return Ok(false);
    }
    let (start, name) = (p.position(), p.keyword()?);
    let def = p.locate(start, p.context().op_def(name))?;
    let attrs = if p.peek("{") { p.attr_entries()? } else { Vec::new() };
    p.expect("}")?;
    p.on_creation(move |op, ir| {
        build_body(op, &mut Rewriter::before(ir, op), |rw, elements| {
            let (Some(operands), Some(output)) = (operands(elements), elements.last()) else {
                bail!("needs a full body for {} operands", elements.len());
            };
            let state = OpState::new(def).operands(operands).results([output.ty(rw)]);
            Ok([rw.value(attrs.iter().fold(state, |state, it| state.attr(it.name, it.value)))])
        })
    });
    Ok(true)
}

/// Writes the short form if `body` only yields what one op makes of `operands`.
fn print_short_body(p: &mut OpPrinter, body: Block, operands: &[Value]) -> bool {
    let ir = p.ir();
    let (Some(op), Some(end)) = (body.first_op(ir), body.last_op(ir)) else { return false };
    let is_short = op.next(ir) == Some(end)
        && !operands.is_empty()
        && op.operands(ir) == operands
        && op.results(ir) == end.operands(ir)
        && op.regions(ir).is_empty();
    if is_short {
        p.text(" { ");
        p.text(op.name(ir));
        let is_default =
            |it: &NamedAttr| it.value.cast::<FastMathFlags>() == Some(FastMathFlags::NONE);
        let mut attrs = op.attrs(ir).filter(|it| !is_default(it)).peekable();
        if attrs.peek().is_some() {
            p.text(" ");
            p.attr_entries(attrs);
        }
        p.text(" }");
    }
    is_short
}

fn parse_long_body(p: &mut OpParser, field: RegionField) -> Result {
    if p.peek("(") {
        let arguments = p.list("(", ")", OpParser::argument_with_attrs)?;
        p.set_entry_arguments(arguments);
    }
    p.region(field)
}

fn print_long_body(p: &mut OpPrinter, region: Region) {
    p.indent();
    p.newline();
    p.text("(");
    p.commas(region.arguments(p.ir()), |p, &argument| p.argument(argument, &[]));
    p.text(") ");
    p.region(region);
    p.dedent();
}
