//! `scf.for`.

use dialect_arith::{AddI, Constant, MaxSI, MaxUI, MulI, RemUI, SubI};
use ir_core::prelude::*;
use ir_core::{Coarsened, LoopBounds, directives::ParenTypes};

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

    /// The furthest that whole strides lead from the lower bound without passing the upper one.
    fn last_multiple(self, rw: &mut Rewriter, stride: Value) -> Value {
        let (lower, upper) = (self.lower_bound(rw), self.upper_bound(rw));
        let top = match self.unsigned_cmp(rw) {
            true => MaxUI::build(lower, upper).value(rw),
            false => MaxSI::build(lower, upper).value(rw),
        };
        let excess = RemUI::build(SubI::build(top, lower).folded_value(rw), stride).value(rw);
        SubI::build(top, excess).value(rw)
    }
}

/// `start + step * trips`.
fn advance(rw: &mut Rewriter, start: Value, step: Value, trips: u64) -> Value {
    if trips == 0 {
        return start;
    }
    let trips = Constant::int(step.ty(rw), trips as i64).value(rw);
    AddI::build(start, MulI::build(step, trips).folded_value(rw)).folded_value(rw)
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
    fn is_unsigned(&self, ir: &Ir) -> bool {
        self.unsigned_cmp(ir)
    }

    fn bounds(&self, ir: &Ir) -> Vec<LoopBounds> {
        vec![LoopBounds {
            variable: self.induction_var(ir),
            lower: self.lower_bound(ir).into(),
            upper: self.upper_bound(ir).into(),
            step: self.step(ir).into(),
        }]
    }

    fn iteration_count(&self, ir: &Ir) -> Option<u64> {
        self.trip_count(ir)?.try_into().ok()
    }

    fn variables_at(&self, rw: &mut Rewriter<'_>, iteration: u64) -> Option<Vec<Mixed>> {
        Some(vec![advance(rw, self.lower_bound(rw), self.step(rw), iteration).into()])
    }

    fn coarsen(&self, rw: &mut Rewriter<'_>, factor: u64) -> Option<Coarsened> {
        let (step, count) = (self.step(rw), self.iteration_count(rw));
        let ty = step.ty(rw);
        let stride = step.constant_int(rw)?.checked_mul(factor.try_into().ok()?)?;
        if stride <= 0 || Int::new(ty.int_width()?, stride).to_i64() != Some(stride) {
            return None;
        }
        let stride = Constant::int(ty, stride).value(rw);
        let rest = count.is_none_or(|count| count % factor != 0).then(|| {
            let middle = match count {
                Some(count) => advance(rw, self.lower_bound(rw), stride, count / factor),
                None => self.last_multiple(rw, stride),
            };
            let rest = rw.continue_loop(*self);
            self.set_upper_bound(rw, middle);
            Self::LOWER_BOUND.set(rest, rw, &[middle]);
            rest
        });
        self.set_step(rw, stride);
        let (variable, start) = (self.induction_var(rw), InsertPoint::start(rw, self.body(rw)));
        let variables = (1..factor).map(|trips| advance(&mut rw.at(start), variable, step, trips));
        Some(Coarsened { variables: variables.collect(), rest })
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
