//! `scf.for`.

use ir_core::prelude::*;
use ir_core::{LoopBounds, directives::ParenTypes};

use crate::canonicalize::for_loop;
use crate::range::{always_ends, order, trip_count};
use crate::{Scf, Yield, block_of, terminator_of};

/// Runs its body for each value from `lower_bound` up to, but not including, `upper_bound`.
///
/// The carried values start as `init_args`, are replaced by what each iteration yields, and end up as
/// the results. Unless the body never runs, the step must be positive, and adding it must not overflow.
#[op(
    dialect = Scf,
    format = "(`unsigned` $unsigned_cmp^)? $induction_var `=` $lower_bound `to` $upper_bound `step` $step
              (`iter_args` `(` assign($iter_args, $init_args)^ `)` `->` custom<ParenTypes>(type($results)))?
              `` custom<UnlessIndex>(type($lower_bound)) $region attr-dict",
    traits(RecursiveMemoryEffects, AutomaticAllocationScope),
    canonicalize(for_loop::remove_if_trivial, for_loop::drop_idle_values, for_loop::absorb_casts),
)]
pub struct For {
    #[operand(name = "lowerBound")]
    lower_bound: Or<SignlessInteger, Index>,
    #[operand(name = "upperBound", same_type = lower_bound)]
    upper_bound: Or<SignlessInteger, Index>,
    #[operand(same_type = lower_bound)]
    step: Or<SignlessInteger, Index>,
    #[operand(name = "initArgs")]
    init_args: Vec<AnyType>,
    /// Whether the bounds are compared as unsigned numbers.
    #[attr(name = "unsignedCmp")]
    unsigned_cmp: Unit,
    #[result(same_type = init_args)]
    results: Vec<AnyType>,
    #[region(single_block, implicit_terminator = Yield)]
    region: Region,
    #[argument(same_type = lower_bound)]
    induction_var: Or<SignlessInteger, Index>,
    #[argument(same_type = init_args)]
    iter_args: Vec<AnyType>,
}

impl For {
    /// The number of operands before `init_args`.
    pub const CONTROL_OPERANDS: usize = 3;

    /// Creates a loop over `[lower, upper, step]`. `body` gets the induction variable and the carried
    /// values, and returns those of the next iteration.
    pub fn create(
        rw: &mut Rewriter,
        [lower, upper, step]: [Value; 3],
        inits: &[Value],
        body: impl FnOnce(&mut Rewriter, Value, &[Value]) -> Vec<Value>,
    ) -> Self {
        let op = Self::build(lower, upper, step, inits).create(rw);
        Yield::fill(rw, op.region(rw), |rw, all| body(rw, all[0], &all[1..]));
        op
    }

    /// The block that it repeats.
    pub fn body(self, ir: &Ir) -> Block {
        block_of(self.region(ir), ir)
    }

    /// The op that ends the body.
    pub fn terminator(self, ir: &Ir) -> Yield {
        terminator_of(self.region(ir), ir)
    }

    /// The carried values of the next iteration.
    pub fn yielded(self, ir: &Ir) -> &[Value] {
        self.terminator(ir).operands(ir)
    }

    /// How often the body runs, if that is known.
    pub fn trip_count(self, ir: &Ir) -> Option<u128> {
        let range = [self.lower_bound(ir), self.upper_bound(ir), self.step(ir)];
        trip_count(ir, range.map(Mixed::from), self.unsigned_cmp(ir))
    }
}

/// `: i32`, or nothing for `index`.
struct UnlessIndex;

impl UnlessIndex {
    fn parse(p: &mut OpParser, field: TypeField) -> Result {
        let ty = if p.eat(":") { p.ty()? } else { Type::index() };
        p.set_type(field, ty);
        Ok(())
    }

    fn print(p: &mut OpPrinter, field: TypeField) {
        let values = field.values(p.op(), p.ir());
        if !values[0].ty(p.ir()).is_index() {
            p.text("  : ");
            p.types_of(values);
        }
    }
}

#[model]
impl RegionBranch for For {
    fn edges(&self, ir: &Ir, from: Op) -> Vec<RegionEdge> {
        let skipped = if from == self.op() { Self::CONTROL_OPERANDS } else { 0 };
        let edges = [RegionEdge::enter(self.region(ir)).skip_inputs(1), RegionEdge::exit()];
        edges.map(|edge| edge.skip_operands(skipped)).into()
    }
}

#[model]
impl LoopLike for For {
    fn bounds(&self, ir: &Ir) -> Vec<LoopBounds> {
        vec![LoopBounds {
            variable: self.induction_var(ir),
            lower: self.lower_bound(ir).into(),
            upper: self.upper_bound(ir).into(),
            step: self.step(ir).into(),
        }]
    }
}

#[model]
impl Speculation for For {
    fn is_speculatable(&self, ir: &Ir) -> bool {
        always_ends(ir, &self.bounds(ir)[0], self.unsigned_cmp(ir))
    }
}

#[model]
impl Execute for For {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let [lower, upper, step] = [self.lower_bound(ir), self.upper_bound(ir), self.step(ir)];
        let [mut variable, upper, step]: [Int; 3] =
            [machine.get(lower)?, machine.get(upper)?, machine.get(step)?];
        let (body, is_less) = (self.region(ir), order(self.unsigned_cmp(ir)));
        let (is_positive, mut carried) =
            (is_less(&Int::zero(step.width()), &step), machine.take(self.init_args(ir)));
        while is_less(&variable, &upper) {
            ensure!(is_positive, "needs a positive step, found {step}");
            let next = &variable + &step;
            ensure!(is_less(&variable, &next), "overflows its induction variable");
            carried.insert(0, Datum::Int(std::mem::replace(&mut variable, next)));
            carried = machine.run(body, carried)?;
        }
        machine.set_results(carried)
    }
}
