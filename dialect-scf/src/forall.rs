//! `scf.forall`.

use std::rc::Rc;

use ir_core::eval::grid_points;
use ir_core::prelude::*;
use ir_core::{LoopBounds, directives::ParenTypes};

use crate::canonicalize::forall;
use crate::in_parallel::{Results, is_only_updated};
use crate::parallel::Body;
use crate::range::grid;
use crate::{InParallel, ParallelLoop, Scf, block_of, terminator_of};

/// Runs its body for each point of a grid, in any order or at once.
///
/// The shared tensors start as `outputs` and end up as the results. Iterations change them only in
/// `scf.forall.in_parallel`, and none sees those changes. Two that change the same element race.
#[op(
    family = ParallelLoop,
    format = "` ` `(` $induction_vars `)` custom<Range>(ref($induction_vars), $lower_bound, $upper_bound, $step)
              (`shared_outs` `(` assign($shared_outs, $outputs)^ `)` `->` custom<ParenTypes>(type($results)))?
              custom<Body>($region, ref($outputs)) attr-dict",
    verify = Forall::verify_loop,
    canonicalize(
        forall::inline_constant_range,
        forall::drop_idle_outputs,
        forall::drop_trivial_dims,
        forall::absorb_casts,
    ),
)]
pub struct Forall {
    #[operand(name = "dynamicLowerBound", statics = "staticLowerBound")]
    lower_bound: Vec<Mixed>,
    #[operand(name = "dynamicUpperBound", statics = "staticUpperBound")]
    upper_bound: Vec<Mixed>,
    #[operand(name = "dynamicStep", statics = "staticStep")]
    step: Vec<Mixed>,
    #[operand]
    outputs: Vec<RankedTensor>,
    /// For each induction variable, the part of a device that it is spread over.
    #[attr]
    mapping: Option<ArrayAttr>,
    #[result(same_type = outputs)]
    results: Vec<AnyType>,
    #[region(single_block, implicit_terminator = InParallel)]
    region: Region,
    #[argument]
    induction_vars: Vec<Index>,
    #[argument(same_type = outputs)]
    shared_outs: Vec<RankedTensor>,
}

const RANGE: [MixedField; 3] = [Forall::LOWER_BOUND, Forall::UPPER_BOUND, Forall::STEP];

impl Forall {
    /// Creates a loop over `[lower, upper, step]`. `body` gets the induction variables, the shared
    /// tensors, and the place for the ops that update them.
    pub fn create(
        rw: &mut Rewriter,
        [lower, upper, step]: [&[Mixed]; 3],
        outputs: &[Value],
        body: impl FnOnce(&mut Rewriter, &[Value], &[Value], InsertPoint),
    ) -> Self {
        let (op, rank) = (Self::build(lower, upper, step, outputs).create(rw), step.len());
        let types = [vec![Type::index(); rank], op.result_types(rw).collect()].concat();
        rw.build_block(op.region(rw), &types, |rw, arguments| {
            let end = rw.create(InParallel::build());
            let updates = rw.add_block(end.region(rw), &[]);
            rw.set_point(InsertPoint::Before(end.op()));
            body(rw, &arguments[..rank], &arguments[rank..], InsertPoint::End(updates));
        });
        op
    }

    /// The number of induction variables.
    pub fn rank(self, ir: &Ir) -> usize {
        self.induction_vars(ir).len()
    }

    /// The lower bounds, the upper bounds and the steps.
    pub fn range(self, ir: &Ir) -> [Vec<Mixed>; 3] {
        RANGE.map(|field| field.get(self.op(), ir))
    }

    /// Replaces the [`range`](Self::range), and leaves the body's arguments as they are.
    pub fn set_range(self, ir: &mut Ir, range: &[Vec<Mixed>; 3]) {
        RANGE.iter().zip(range).for_each(|(field, list)| field.set(self.op(), ir, list));
    }

    /// Whether all variables start at 0 and go up by 1.
    pub fn is_normalized(self, ir: &Ir) -> bool {
        let all_are =
            |list: &[Mixed], value| list.iter().all(|it| it.constant_int(ir) == Some(value));
        all_are(&self.lower_bound(ir), 0) && all_are(&self.step(ir), 1)
    }

    /// The block that it repeats.
    pub fn body(self, ir: &Ir) -> Block {
        block_of(self.region(ir), ir)
    }

    /// The position of `value` among the [`shared_outs`](Self::shared_outs), outputs and results.
    pub fn shared_position(self, ir: &Ir, value: Value) -> Option<usize> {
        match value.definition(ir) {
            Definition::Argument(block, index) if block == self.body(ir) => {
                index.checked_sub(self.rank(ir))
            }
            _ => None,
        }
    }

    /// The op that ends the body.
    pub fn terminator(self, ir: &Ir) -> InParallel {
        terminator_of(self.region(ir), ir)
    }

    fn verify_loop(self, ir: &Ir) -> Result {
        let rank = self.rank(ir);
        RANGE.iter().try_for_each(|field| field.verify(self.op(), ir, rank))?;
        self.mapping(ir).filter(|it| !it.is_empty()).map_or(Ok(()), |it| verify_mapping(it, rank))
    }
}

/// The attributes belong to a device's dialect, which need not be linked.
fn verify_mapping(mapping: ArrayAttr, rank: usize) -> Result {
    let mut count = 0;
    for entry in mapping.iter() {
        let text = entry.to_string();
        ensure!(
            text.starts_with('#'),
            "`mapping` takes attributes of a device's dialect, found {text}"
        );
        count += usize::from(!text.starts_with("#gpu.mask<"));
    }
    ensure!(count == rank, "has {rank} induction variables, but `mapping` is for {count}");
    Ok(())
}

/// `= (1) to (%n) step (2)`, or `in (%n)` for a loop that is [normalized](Forall::is_normalized).
struct Range;

impl Range {
    fn parse(
        p: &mut OpParser,
        variables: ArgumentField,
        lower: MixedField,
        upper: MixedField,
        step: MixedField,
    ) -> Result {
        let list = |p: &mut OpParser, before, field| {
            [before, "("].into_iter().try_for_each(|token| p.expect(token))?;
            p.mixed_list(field).and_then(|()| p.expect(")"))
        };
        if p.peek("=") {
            return [("=", lower), ("to", upper), ("step", step)]
                .iter()
                .try_for_each(|it| list(p, it.0, it.1));
        }
        let rank = p.arguments_of(variables).len();
        p.set_attr(lower.statics, &vec![0; rank]);
        p.set_attr(step.statics, &vec![1; rank]);
        list(p, "in", upper)
    }

    fn print(
        p: &mut OpPrinter,
        _: ArgumentField,
        lower: MixedField,
        upper: MixedField,
        step: MixedField,
    ) {
        let is_short = p.op().cast::<Forall>(p.ir()).is_some_and(|op| op.is_normalized(p.ir()));
        let (short, long) = ([("in", upper)], [("=", lower), (" to", upper), (" step", step)]);
        for &(before, field) in if is_short { &short[..] } else { &long } {
            write!(p, "{before} (");
            p.mixed_list(field);
            p.text(")");
        }
    }
}

#[model]
impl LoopLike for Forall {
    fn bounds(&self, ir: &Ir) -> Vec<LoopBounds> {
        grid(self.induction_vars(ir), self.range(ir))
    }

    fn is_parallel(&self, _: &Ir) -> bool {
        true
    }
}

#[model]
impl Execute for Forall {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let [lower, upper, step] = self.range(ir).map(|list| machine.get_mixed(&list));
        let (points, outputs) =
            (grid_points(&lower?, &upper?, &step?)?, machine.take(self.outputs(ir)));
        // The body reads the tensors as they were, so only those that it reads need a copy.
        let kept = |(&shared, output): (&Value, &Datum)| match is_only_updated(shared, ir) {
            true => Datum::POISON,
            false => output.clone(),
        };
        let initial: Vec<_> = self.shared_outs(ir).iter().zip(&outputs).map(kept).collect();
        let iteration = |machine: &mut Machine<'_>, mut arguments: Vec<Datum>| {
            arguments.extend_from_slice(&initial);
            machine.run(self.region(ir), arguments).map(drop)
        };
        let results = machine.update_shared(outputs, |machine, results| {
            let scope = Rc::new(Results(*self, results.to_vec()));
            machine.within(scope, |machine| machine.in_parallel(points, iteration))
        })?;
        machine.set_results(results)
    }
}
