//! Lowers structured control flow to branches.
//!
//! An op splits its block, which moves the ops that follow it. So the ops of a block go from last to
//! first, and each op moves once. An op goes before those in it, so each block moves once as well.
//!
//! A counted loop tests at its end, so that an iteration takes one branch:
//!
//! ```text
//!   cf.cond_br %lower < %upper, ^body(%lower, %init), ^end(%init)
//! ^body(%i, %carried):
//!   ..
//!   cf.cond_br %i + %step < %upper, ^body(%i + %step, %yielded), ^end(%yielded)
//! ^end(%result):
//! ```

use dialect_arith::{AddI, Arith, CmpI, CmpIPredicate, Constant, IndexCast, IntegerOverflowFlags};
use dialect_cf::{Branch, Cf, CondBranch, Switch};
use dialect_scf::{
    ExecuteRegion, For, Forall, If, IndexSwitch, Parallel, ParallelLoop, While, Yield,
};
use ir_core::prelude::*;
use ir_core::{LoopBounds, stack};

/// Turns the ops of the scf dialect into branches. Those in a region that must have one block stay.
#[pass(creates(Arith, Cf), unsupported = "allow-pattern-rollback=true")]
pub struct ConvertScfToCf;

impl Pass for ConvertScfToCf {
    fn run(&self, root: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        state.preserve_all_unless(root.for_each_scope(ir, &to_branches)?);
        Ok(())
    }
}

/// Lowers the ops in `scope`, and tells whether there were any.
pub(crate) fn to_branches(scope: Op, ir: &mut Ir) -> Result<bool> {
    let (mut pending, mut changed) = (Vec::from_iter(nested(scope, ir)), false);
    while let Some(mut op) = pending.pop() {
        if op.has_trait::<IsolatedFromAbove>(ir) {
            continue;
        }
        let may_split = may_split_block(op, ir);
        if may_split && op.is::<ParallelLoop>(ir) {
            op = sequential(op, &mut Rewriter::before(ir, op))?.op();
        }
        pending.extend(nested(op, ir));
        changed |= may_split && lower(op, &mut Rewriter::before(ir, op))?;
    }
    Ok(changed)
}

/// The ops directly in `op` that have regions.
fn nested(op: Op, ir: &Ir) -> impl Iterator<Item = Op> {
    op.regions(ir).iter().flat_map(|region| region.ops(ir)).filter(|it| !it.regions(ir).is_empty())
}

fn may_split_block(op: Op, ir: &Ir) -> bool {
    let Some((parent, region)) = op.parent_op(ir).zip(op.parent_region(ir)) else { return false };
    let fields = parent.def(ir).decl().regions;
    let field = fields.get(region.index(ir)).or(fields.last());
    op.next(ir).is_some()
        && field.is_none_or(|it| !it.single_block && !it.graph && it.terminator.is_none())
}

fn lower(op: Op, rw: &mut Rewriter) -> Result<bool> {
    let results = if let Some(op) = op.cast(rw) {
        lower_for(op, rw)
    } else if let Some(op) = op.cast(rw) {
        lower_while(op, rw)
    } else if let Some(op) = op.cast(rw) {
        lower_if(op, rw)
    } else if let Some(op) = op.cast(rw) {
        lower_switch(op, rw)?
    } else if let Some(op) = op.cast(rw) {
        lower_execute_region(op, rw)
    } else {
        return Ok(false);
    };
    rw.replace(op, results);
    Ok(true)
}

/// The gap that an op leaves between two blocks.
struct Gap {
    /// The block that comes next. It starts with the op, which is yet to be replaced.
    end: Block,
    region: Region,
}

impl Gap {
    /// Splits the block before `op`, and leaves the rewriter at the end of the first half.
    fn open(op: impl AsOp, rw: &mut Rewriter) -> Self {
        let (head, end) = (rw.block(), rw.split_block(InsertPoint::Before(op.op())));
        rw.set_point(InsertPoint::End(head));
        Self { end, region: end.parent_region(rw).expect("a block is in a region") }
    }

    /// Moves the blocks of `region` into the gap, and returns the first.
    fn adopt(&self, region: Region, rw: &mut Rewriter) -> Block {
        rw.move_blocks(region, self.region, Some(self.end)).unwrap_or(self.end)
    }

    /// Like [`adopt`](Self::adopt), with a branch to the end in the place of each `scf.yield`.
    fn adopt_arm(&self, region: Region, rw: &mut Rewriter) -> Block {
        for exit in Vec::from_iter(region.exits(rw).filter(|exit| exit.is::<Yield>(rw))) {
            Branch::build(exit.operands(rw), self.end)
                .replace(&mut Rewriter::before(rw, exit), exit);
        }
        self.adopt(region, rw)
    }

    /// Gives the end an argument for each result of `op`.
    fn results(&self, op: impl AsOp, rw: &mut Rewriter) -> Vec<Value> {
        let (types, location) = (Vec::from_iter(op.op().result_types(rw)), rw.location());
        types.into_iter().map(|ty| self.end.add_argument(rw, ty, location)).collect()
    }
}

fn lower_for(op: For, rw: &mut Rewriter) -> Vec<Value> {
    let (lower, upper, step) = (op.lower_bound(rw), op.upper_bound(rw), op.step(rw));
    let (is_less, no_wrap) = match op.unsigned_cmp(rw) {
        true => (CmpIPredicate::Ult, IntegerOverflowFlags::NUW),
        false => (CmpIPredicate::Slt, IntegerOverflowFlags::NSW),
    };
    let (variable, inits) = (op.induction_var(rw), op.init_args(rw).to_vec());
    let (exit, yielded) = (op.terminator(rw), op.yielded(rw).to_vec());
    let always_runs = op.trip_count(rw).is_some_and(|count| count > 0);
    let gap = Gap::open(op, rw);
    let body = gap.adopt(op.region(rw), rw);
    let test = |rw: &mut Rewriter, value: Value, carried: &[Value]| {
        let goes_on = CmpI::build(is_less, value, upper).value(rw);
        let results = if always_runs { &[] } else { carried };
        rw.create(CondBranch::build(
            goes_on,
            &[&[value], carried].concat(),
            results,
            body,
            gap.end,
        ));
    };
    if always_runs {
        rw.create(Branch::build(&[&[lower], &inits[..]].concat(), body));
    } else {
        test(rw, lower, &inits);
    }
    rw.erase(exit);
    rw.set_point(InsertPoint::End(body));
    let next = AddI::build(variable, step).overflow_flags(no_wrap).value(rw);
    test(rw, next, &yielded);
    if always_runs { yielded } else { gap.results(op, rw) }
}

fn lower_while(op: While, rw: &mut Rewriter) -> Vec<Value> {
    let (test, exit, after) = (op.condition_op(rw), op.yield_op(rw), op.after_block(rw));
    let (condition, results) = (test.condition(rw), test.args(rw).to_vec());
    let gap = Gap::open(op, rw);
    let before = gap.adopt(op.before(rw), rw);
    rw.create(Branch::build(op.inits(rw), before));
    // The values of the condition dominate all that follows, so they need not be handed over.
    for (argument, &value) in after.arguments(rw).to_vec().into_iter().zip(&results) {
        rw.replace_uses(argument, value);
    }
    after.erase_arguments(rw, |_| true);
    let (mut target, mut next) = (before, exit.operands(rw).to_vec());
    if after.first_op(rw) != Some(exit.op()) {
        Branch::build(&std::mem::take(&mut next), before)
            .replace(&mut Rewriter::before(rw, exit), exit);
        target = gap.adopt(op.after(rw), rw);
    }
    let branch = CondBranch::build(condition, &next, &[], target, gap.end);
    branch.replace(&mut Rewriter::before(rw, test), test);
    results
}

fn lower_if(op: If, rw: &mut Rewriter) -> Vec<Value> {
    let only_yield = op.else_yield(rw).filter(|exit| exit.prev(rw).is_none());
    let gap = Gap::open(op, rw);
    let then = gap.adopt_arm(op.then_region(rw), rw);
    let (otherwise, values) = match only_yield {
        Some(exit) => (gap.end, exit.operands(rw).to_vec()),
        None => (gap.adopt_arm(op.else_region(rw), rw), Vec::new()),
    };
    rw.create(CondBranch::build(op.condition(rw), &[], &values, then, otherwise));
    gap.results(op, rw)
}

fn lower_switch(op: IndexSwitch, rw: &mut Rewriter) -> Result<Vec<Value>> {
    let (gap, regions) = (Gap::open(op, rw), op.case_regions(rw).to_vec());
    let cases: Vec<_> = regions.into_iter().map(|region| gap.adopt_arm(region, rw)).collect();
    let default = gap.adopt_arm(op.default_region(rw), rw);
    if cases.is_empty() {
        rw.create(Branch::build(&[], default));
    } else {
        let ty = VectorType::try_new(&[cases.len() as i64], Type::i64())?;
        let values = DenseElementsAttr::from_i64s(ty, op.cases(rw))?;
        let flag = IndexCast::build(op.arg(rw), Type::i64()).value(rw);
        let operands: Vec<&[Value]> = vec![&[]; cases.len()];
        rw.create(Switch::build(flag, &[], &operands, default, &cases).case_values(values));
    }
    Ok(gap.results(op, rw))
}

fn lower_execute_region(op: ExecuteRegion, rw: &mut Rewriter) -> Vec<Value> {
    let region = op.region(rw);
    if region.single_block(rw).is_some() && region.exits(rw).any(|exit| exit.is::<Yield>(rw)) {
        return inline_body(region, &[], rw);
    }
    let gap = Gap::open(op, rw);
    let entry = gap.adopt_arm(region, rw);
    rw.create(Branch::build(&[], entry));
    gap.results(op, rw)
}

/// Replaces a parallel loop with a nest of `scf.for`, in a region that runs once.
fn sequential(op: Op, rw: &mut Rewriter) -> Result<ExecuteRegion> {
    if op.is::<Forall>(rw) && !op.results(rw).is_empty() {
        return Err(
            op.error(rw, "shares tensors, so it cannot be lowered; run `--bufferize` first")
        );
    }
    let bounds = op.interface::<dyn LoopLike>(rw).map(|it| it.bounds(rw)).unwrap_or_default();
    let inits = op.cast::<Parallel>(rw).map_or(Vec::new(), |it| it.init_vals(rw).to_vec());
    let types: Vec<_> = op.result_types(rw).collect();
    let range =
        |it: &LoopBounds| [it.lower, it.upper, it.step].map(|it| Constant::materialize(rw, it));
    let ranges: Vec<_> = bounds.iter().map(range).collect();
    let new =
        ExecuteRegion::create(rw, &types, |rw| nest(op, &ranges, &mut Vec::new(), &inits, rw));
    rw.replace(op, Vec::from(new.results(rw)));
    Ok(new)
}

/// Creates the loops for the variables of `op` that follow `variables`, and returns the new `totals`.
fn nest(
    op: Op,
    ranges: &[[Value; 3]],
    variables: &mut Vec<Value>,
    totals: &[Value],
    rw: &mut Rewriter,
) -> Vec<Value> {
    if let Some(&range) = ranges.get(variables.len()) {
        let inner = For::create(rw, range, totals, |rw, variable, totals| {
            variables.push(variable);
            stack::grow(|| nest(op, ranges, variables, totals, rw))
        });
        return inner.results(rw).to_vec();
    }
    let end = inline_block(op.regions(rw)[0], variables, rw);
    let reduce = |(index, &total): (usize, &Value)| {
        inline_body(end.regions(rw)[index], &[total, end.operands(rw)[index]], rw)
    };
    let totals = totals.iter().enumerate().flat_map(reduce).collect();
    rw.erase(end);
    totals
}

/// Moves the ops of a region of one block to the rewriter's place, and returns the terminator.
fn inline_block(region: Region, arguments: &[Value], rw: &mut Rewriter) -> Op {
    let (block, point) = (region.entry(rw).expect("the region has a block"), rw.point());
    let end = block.last_op(rw).expect("the block has a terminator");
    rw.inline_block(block, point, arguments);
    end
}

/// Like [`inline_block`], but erases the terminator and returns its operands.
pub(crate) fn inline_body(region: Region, arguments: &[Value], rw: &mut Rewriter) -> Vec<Value> {
    let end = inline_block(region, arguments, rw);
    let values = end.operands(rw).to_vec();
    rw.erase(end);
    values
}
