//! `scf.parallel` and its reductions.

use ir_core::eval::grid_points;
use ir_core::prelude::*;
use ir_core::{LoopBounds, RegionStyle, check_types, directives::ResultTypes};

use crate::canonicalize::parallel;
use crate::range::{always_ends, grid};
use crate::{Scf, block_of, terminator_of};

/// A loop that runs its body for each point of a grid, in any order or at once.
#[family(dialect = Scf, traits(RecursiveMemoryEffects, AutomaticAllocationScope))]
pub struct ParallelLoop;

/// Runs its body for each point of a grid, in any order or at once.
///
/// Each result is one of `init_vals`, combined with what all iterations hand to `scf.reduce`.
#[op(
    family = ParallelLoop,
    format = "` ` `(` $induction_vars `)` `=` `(` $lower_bound `)` `to` ` ` `(` $upper_bound `)`
              `step` ` ` `(` $step `)` (`init` ` ` `(` $init_vals^ `)`)?
              (`->` custom<ResultTypes>(type($results))^)? custom<Body>($region, ref($step)) attr-dict",
    verify = Parallel::verify_loop,
    canonicalize(parallel::drop_trivial_dims, parallel::merge_nested),
)]
pub struct Parallel {
    #[operand(name = "lowerBound", same_type = step)]
    lower_bound: Vec<Index>,
    #[operand(name = "upperBound", same_type = step)]
    upper_bound: Vec<Index>,
    #[operand]
    step: Vec<Index>,
    #[operand(name = "initVals")]
    init_vals: Vec<AnyType>,
    #[result(same_type = init_vals)]
    results: Vec<AnyType>,
    #[region(single_block, implicit_terminator = Reduce)]
    region: Region,
    #[argument(same_type = step)]
    induction_vars: Vec<Index>,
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
        let op = Self::build(lower, upper, step, inits).create(rw);
        rw.build_body(op.region(rw), |rw, variables| {
            let reduce = Reduce::build(&body(rw, variables), inits.len()).create(rw);
            for (index, init) in inits.iter().enumerate() {
                rw.build_block(reduce.reductions(rw)[index], &[init.ty(rw); 2], |rw, pair| {
                    ReduceReturn::build(combine(rw, index, pair[0], pair[1])).create(rw)
                });
            }
        });
        op
    }

    /// The block that it repeats.
    pub fn body(self, ir: &Ir) -> Block {
        block_of(self.region(ir), ir)
    }

    /// The op that ends the body.
    pub fn terminator(self, ir: &Ir) -> Reduce {
        terminator_of(self.region(ir), ir)
    }

    fn verify_loop(self, ir: &Ir) -> Result {
        ensure!(!self.step(ir).is_empty(), "needs at least one induction variable");
        let mut steps = self.step(ir).iter().filter_map(|step| step.constant_int(ir));
        if let Some(step) = steps.find(|&step| step <= 0) {
            bail!("needs positive steps, found {step}");
        }
        let reduced = self.terminator(ir).operand_types(ir);
        check_types("the reduced values", reduced, self.result_types(ir))
    }
}

impl Reduce {
    fn verify_reductions(self, ir: &Ir) -> Result {
        let (count, regions) = (self.operands(ir).len(), self.reductions(ir));
        ensure!(count == regions.len(), "has {count} operands, but {} regions", regions.len());
        for (index, (ty, &region)) in self.operand_types(ir).zip(regions).enumerate() {
            let what = format_args!("the arguments of region {index}");
            check_types(what, block_of(region, ir).argument_types(ir), [ty; 2].into_iter())?;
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

/// A loop's region, whose implicit terminator is written out if a list of operands is not empty.
pub(crate) struct Body;

impl Body {
    pub fn parse(p: &mut OpParser, region: RegionField, _: OperandField) -> Result {
        p.region(region)
    }

    pub fn print(p: &mut OpPrinter, region: RegionField, list: OperandField) {
        let region = region.single(p.op(), p.ir());
        match list.values(p.op(), p.ir()) {
            [] => p.region(region),
            _ => p.region_with(region, RegionStyle::FULL.entry_arguments(false)),
        }
    }
}

#[model]
impl RegionBranch for ParallelLoop {
    /// The results come from all iterations, and so along no one edge.
    fn edges(&self, ir: &Ir, from: Op) -> Vec<RegionEdge> {
        let body = self.regions(ir)[0];
        let edges = [
            RegionEdge::enter(body).skip_inputs(body.arguments(ir).len()),
            RegionEdge::exit().skip_inputs(self.results(ir).len()),
        ];
        edges.map(|edge| edge.skip_operands(from.operands(ir).len())).into()
    }
}

#[model]
impl Speculation for ParallelLoop {
    fn is_speculatable(&self, ir: &Ir) -> bool {
        let ends =
            |it: Box<dyn LoopLike>| it.bounds(ir).iter().all(|it| always_ends(ir, it, false));
        self.interface::<dyn LoopLike>(ir).is_some_and(ends)
    }
}

#[model]
impl Speculation for Reduce {
    fn is_speculatable(&self, _: &Ir) -> bool {
        true
    }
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

#[model]
impl Execute for Parallel {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let range = [self.lower_bound(ir), self.upper_bound(ir), self.step(ir)];
        let [lower, upper, step] = range.map(|list| machine.get_all(list));
        let (reductions, mut totals) =
            (self.terminator(ir).reductions(ir), machine.take(self.init_vals(ir)));
        machine.in_parallel(grid_points(&lower?, &upper?, &step?)?, |machine, point| {
            let values = machine.run(self.region(ir), point)?;
            for ((total, value), &region) in
                std::mem::take(&mut totals).into_iter().zip(values).zip(reductions)
            {
                totals
                    .extend(machine.atomically(|machine| machine.run(region, vec![total, value]))?);
            }
            Ok(())
        })?;
        machine.set_results(totals)
    }
}
