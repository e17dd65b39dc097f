//! `scf.parallel` and its reductions.

use ir_core::prelude::*;
use ir_core::{LoopBounds, RegionStyle, check_types};

use crate::canonicalize::parallel;
use crate::range::grid;
use crate::{Scf, block_of, terminator_of, types_of};

/// Runs its body for each point of a grid, in any order or at once.
///
/// Each result is one of `init_vals`, combined with what all iterations hand to `scf.reduce`.
#[op(
    dialect = Scf,
    custom_syntax,
    traits(RecursiveMemoryEffects, AutomaticAllocationScope),
    verify = Parallel::verify_loop,
    canonicalize(parallel::drop_trivial_dims, parallel::merge_nested),
)]
pub struct Parallel {
    #[operand(name = "lowerBound")]
    lower_bound: Vec<Index>,
    #[operand(name = "upperBound")]
    upper_bound: Vec<Index>,
    #[operand]
    step: Vec<Index>,
    #[operand(name = "initVals")]
    init_vals: Vec<AnyType>,
    #[result]
    results: Vec<AnyType>,
    #[region(single_block, implicit_terminator = Reduce)]
    region: Region,
}

/// Ends the body of an `scf.parallel`. Each operand has a region that combines two such values.
#[op(
    dialect = Scf,
    format = "(`(` $operands^ `:` type($operands) `)`)? \
              custom<Reductions>($reductions, ref($operands)) attr-dict",
    traits(Terminator, RecursiveMemoryEffects, HasParent<Parallel>),
    verify = Reduce::verify_reductions,
)]
pub struct Reduce {
    #[operand]
    operands: Vec<AnyType>,
    #[region(single_block, terminator = ReduceReturn)]
    reductions: Vec<Region>,
}

/// Ends a region of an `scf.reduce` with the combined value.
#[op(
    dialect = Scf,
    name = "reduce.return",
    format = "$result attr-dict `:` type($result)",
    traits(Pure, Terminator, HasParent<Reduce>),
)]
pub struct ReduceReturn {
    #[operand]
    result: AnyType,
}

impl Parallel {
    /// Creates a loop over `[lower, upper, step]`. `body` gets the induction variables and returns one
    /// value for each of `inits`; `combine` gets the position of such a value, and two of its kind.
    pub fn create(
        rw: &mut Rewriter,
        [lower, upper, step]: [&[Value]; 3],
        inits: &[Value],
        body: impl FnOnce(&mut Rewriter, &[Value]) -> Vec<Value>,
        mut combine: impl FnMut(&mut Rewriter, usize, Value, Value) -> Value,
    ) -> Self {
        let types = types_of(inits, rw);
        let op = rw.create(Self::build(lower, upper, step, inits, &types));
        rw.build_block(op.region(rw), &vec![Type::index(); step.len()], |rw, variables| {
            let values = body(rw, variables);
            let reduce = rw.create(Reduce::build(&values, types.len()));
            for (index, &ty) in types.iter().enumerate() {
                rw.build_block(reduce.reductions(rw)[index], &[ty, ty], |rw, pair| {
                    let combined = combine(rw, index, pair[0], pair[1]);
                    rw.create(ReduceReturn::build(combined));
                });
            }
        });
        op
    }

    /// The block that it repeats.
    pub fn body(self, ir: &Ir) -> Block {
        block_of(self.region(ir), ir)
    }

    /// The body's arguments.
    pub fn induction_vars(self, ir: &Ir) -> &[Value] {
        self.region(ir).arguments(ir)
    }

    /// The op that ends the body.
    pub fn terminator(self, ir: &Ir) -> Reduce {
        terminator_of(self.region(ir), ir)
    }

    fn verify_loop(self, ir: &Ir) -> Result {
        let rank = self.step(ir).len();
        ensure!(rank > 0, "needs at least one induction variable");
        let (lower, upper) = (self.lower_bound(ir).len(), self.upper_bound(ir).len());
        ensure!(
            lower == rank && upper == rank,
            "has {rank} steps, but {lower} lower and {upper} upper bounds"
        );
        let mut steps = self.step(ir).iter().filter_map(|step| step.constant_int(ir));
        if let Some(step) = steps.find(|&step| step <= 0) {
            bail!("needs positive steps, found {step}");
        }
        let indices = std::iter::repeat_n(Type::index(), rank);
        check_types("the body's arguments", self.body(ir).argument_types(ir), indices)?;
        let inits = self.init_vals(ir).iter().map(|init| init.ty(ir));
        check_types("`initVals`", inits, self.result_types(ir))?;
        check_types(
            "the reduced values",
            self.terminator(ir).operand_types(ir),
            self.result_types(ir),
        )
    }
}

impl Reduce {
    fn verify_reductions(self, ir: &Ir) -> Result {
        let (count, regions) = (self.operands(ir).len(), self.reductions(ir));
        ensure!(count == regions.len(), "has {count} operands, but {} regions", regions.len());
        for (index, (ty, &region)) in self.operand_types(ir).zip(regions).enumerate() {
            let arguments = block_of(region, ir).argument_types(ir);
            check_types(
                format_args!("the arguments of region {index}"),
                arguments,
                [ty; 2].into_iter(),
            )?;
            let end = terminator_of::<ReduceReturn>(region, ir);
            let found = end.result_type(ir);
            if found != ty {
                return Err(end.error(ir, format_args!("must return {ty}, found {found}")));
            }
        }
        Ok(())
    }
}

/// The regions of an `scf.reduce`. With no operands it has none, and a `{` starts its attributes.
struct Reductions;

impl Reductions {
    fn parse(p: &mut OpParser, regions: RegionField, operands: OperandField) -> Result {
        if p.operands_of(operands).is_empty() {
            Ok(())
        } else {
            p.each_separated(|p| p.region(regions))
        }
    }

    fn print(p: &mut OpPrinter, regions: RegionField, _: OperandField) {
        p.commas(regions.regions(p.op(), p.ir()), |p, &region| p.region(region));
    }
}

impl OpSyntax for Parallel {
    fn parse(p: &mut OpParser) -> Result {
        let variables = p.induction_variables()?;
        for (before, field) in
            [("=", Self::LOWER_BOUND), ("to", Self::UPPER_BOUND), ("step", Self::STEP)]
        {
            p.expect(before)?;
            parse_paren_operands(p, field)?;
        }
        if p.eat("init") {
            parse_paren_operands(p, Self::INIT_VALS)?;
        }
        let types = p.optional_arrow_types()?;
        p.set_types(Self::INIT_VALS, &types);
        p.set_types(Self::RESULTS, &types);
        p.set_entry_arguments(variables);
        p.region(Self::REGION)?;
        p.attr_dict()
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        let lists =
            [self.induction_vars(ir), self.lower_bound(ir), self.upper_bound(ir), self.step(ir)];
        for (before, values) in [" ", " = ", " to ", " step "].into_iter().zip(lists) {
            p.text(before);
            p.paren_values(values);
        }
        if !self.init_vals(ir).is_empty() {
            p.text(" init ");
            p.paren_values(self.init_vals(ir));
            p.text(" -> ");
            p.result_types(self.result_types(ir));
        }
        p.text(" ");
        p.region_with(self.region(ir), RegionStyle::FULL.entry_arguments(false));
        p.attr_dict(&[]);
    }
}

fn parse_paren_operands(p: &mut OpParser, field: OperandField) -> Result {
    p.expect("(")?;
    p.operands(field)?;
    p.expect(")")
}

#[model]
impl RegionBranch for Parallel {
    fn edges(&self, ir: &Ir, from: Op) -> Vec<RegionEdge> {
        edges_without_values(self.op(), ir, from)
    }
}

/// The edges of a parallel loop, whose results come from all iterations and so along no one edge.
pub(crate) fn edges_without_values(op: Op, ir: &Ir, from: Op) -> Vec<RegionEdge> {
    let body = op.regions(ir)[0];
    let edges = [
        RegionEdge::enter(body).skip_inputs(body.arguments(ir).len()),
        RegionEdge::exit().skip_inputs(op.results(ir).len()),
    ];
    edges.map(|edge| edge.skip_operands(from.operands(ir).len())).into()
}

#[model]
impl LoopLike for Parallel {
    fn bounds(&self, ir: &Ir) -> Vec<LoopBounds> {
        let lists = [self.lower_bound(ir), self.upper_bound(ir), self.step(ir)];
        grid(self.induction_vars(ir), lists.map(|list| list.iter().map(|&it| it.into()).collect()))
    }

    fn is_parallel(&self, _: &Ir) -> bool {
        true
    }
}
