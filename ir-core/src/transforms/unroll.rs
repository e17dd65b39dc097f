//! Unrolls loops, which it knows only as [`LoopLike`] and [`RegionBranch`].

use crate::data::diagnostic::Result;
use crate::ir::control::{LoopLike, RegionBranch, RegionEdge};
use crate::ir::op::{AsOp, Mixed};
use crate::ir::storage::{Ir, Mapping, Op, Rewriter, Value};

/// The most ops that the copies of one loop's body may have.
const MOST_OPS: u64 = 1 << 20;

/// The one block of a loop whose results are what it carries, and which carries all that it hands on.
struct Body {
    ops: Vec<Op>,
    end: Op,
    variables: Vec<Value>,
    carried: Vec<Value>,
    /// Where the initial values start among the operands of the loop.
    first_init: usize,
    /// Where the next values start among the operands of `end`.
    first_yielded: usize,
}

impl Body {
    fn of(op: Op, ir: &Ir) -> Option<Self> {
        let &[region] = op.regions(ir) else { return None };
        let (block, branch) = (region.single_block(ir)?, op.interface::<dyn RegionBranch>(ir));
        let (end, arguments) = (block.terminator(ir)?, block.arguments(ir));
        // An op that is no region branch hands nothing on.
        let edge = |from: Op, target| match &branch {
            Some(branch) => branch.edges(ir, from).into_iter().find(|edge| edge.target == target),
            None => Some(RegionEdge {
                target,
                first_operand: from.operands(ir).len(),
                first_input: arguments.len(),
            }),
        };
        let (enter, repeat, exit) =
            (edge(op, Some(region))?, edge(end, Some(region))?, edge(end, None)?);
        let (variables, carried) = arguments.split_at_checked(enter.first_input)?;
        let fits = |values: &[Value]| values.iter().map(|it| it.ty(ir)).eq(op.result_types(ir));
        let ops: Vec<_> = block.ops(ir).take_while(|&it| it != end).collect();
        let is_plain =
            [carried, enter.operands(ir, op), repeat.operands(ir, end)].into_iter().all(fits)
                && repeat.first_operand == exit.first_operand
                && end.walk(ir).nth(1).is_none()
                && !ops.iter().any(|it| it.is_bound_to_parent(ir));
        is_plain.then(|| Self {
            ops,
            end,
            variables: variables.to_vec(),
            carried: carried.to_vec(),
            first_init: enter.first_operand,
            first_yielded: repeat.first_operand,
        })
    }

    fn yielded<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        &self.end.operands(ir)[self.first_yielded..]
    }

    /// Creates one iteration, and returns the values that it hands to the next.
    fn copy(&self, rw: &mut Rewriter<'_>, variables: &[Value], carried: &[Value]) -> Vec<Value> {
        let mut mapping = Mapping::new();
        mapping.insert_all(&self.variables, variables);
        mapping.insert_all(&self.carried, carried);
        self.ops.iter().for_each(|&op| _ = rw.clone_op(op, &mut mapping));
        self.yielded(rw).iter().map(|&value| mapping.value(value)).collect()
    }
}

fn check_size(op: Op, ir: &Ir, copies: u64) -> Result {
    if copies.saturating_mul(op.walk(ir).skip(1).count() as u64) > MOST_OPS {
        let why = format!("cannot be unrolled {copies} times: the limit is {MOST_OPS} ops");
        return Err(op.error(ir, why));
    }
    Ok(())
}

/// Each of these takes a [`LoopLike`] op with one block, whose results are the values that it carries. It
/// is an error if the copies of the body would have more than 2^20 ops.
impl Rewriter<'_> {
    /// Replaces a loop with a copy of its body for each iteration, if their
    /// [number](LoopLike::iteration_count) is known. Returns whether it did.
    pub fn unroll_fully(&mut self, op: impl AsOp) -> Result<bool> {
        let op = op.op();
        let Some(model) = op.interface::<dyn LoopLike>(self) else { return Ok(false) };
        let Some((count, body)) = model.iteration_count(self).zip(Body::of(op, self)) else {
            return Ok(false);
        };
        check_size(op, self, count)?;
        let rw = &mut Rewriter::before(self, op);
        let needed = if body.variables.iter().any(|it| it.is_used(rw)) { count } else { 0 };
        let at = |iteration| {
            let found =
                model.variables_at(rw, iteration).filter(|it| it.len() == body.variables.len())?;
            let value = |(found, variable): (Mixed, &Value)| match (found, variable.ty(rw)) {
                (Mixed::Value(value), _) => Some(value),
                (Mixed::Attr(attr), ty) => rw.constant_for(op, attr, ty),
            };
            found.into_iter().zip(&body.variables).map(value).collect::<Option<Vec<_>>>()
        };
        let Some(mut points) = (0..needed).map(at).collect::<Option<Vec<_>>>() else {
            return Ok(false);
        };
        points.resize(count as usize, Vec::new());
        let inits = op.operands(rw)[body.first_init..].to_vec();
        let results = points.iter().fold(inits, |carried, point| body.copy(rw, point, &carried));
        rw.replace(op, results);
        Ok(true)
    }

    /// Has each iteration of a loop do the work of `factor`. Returns the loop, followed by the one for
    /// the iterations that are left over if there is one; or nothing, if it [cannot](LoopLike::coarsen) be
    /// unrolled or `factor` is less than 2.
    pub fn unroll_by(&mut self, op: impl AsOp, factor: u64) -> Result<Vec<Op>> {
        let op = op.op();
        let (Some(model), Some(body), 2..) =
            (op.interface::<dyn LoopLike>(self), Body::of(op, self), factor)
        else {
            return Ok(Vec::new());
        };
        check_size(op, self, factor)?;
        let Some(coarsened) = model.coarsen(&mut Rewriter::before(self, op), factor) else {
            return Ok(Vec::new());
        };
        let rw = &mut Rewriter::before(self, body.end);
        let mut carried = body.yielded(rw).to_vec();
        for &variable in &coarsened.variables {
            carried = body.copy(rw, &[variable], &carried);
        }
        for (index, value) in (body.first_yielded..).zip(carried) {
            body.end.set_operand(rw, index, value);
        }
        for variable in coarsened.variables {
            if let Some(unused) = variable.defining_op(rw).filter(|it| it.is_dead(rw)) {
                rw.erase(unused);
            }
        }
        Ok(std::iter::once(op).chain(coarsened.rest).collect())
    }

    /// Creates a copy of a loop after it, which starts from its results and takes over their uses. The
    /// caller then divides the range between the two.
    ///
    /// # Panics
    /// If `op` is no such loop.
    pub fn continue_loop(&mut self, op: impl AsOp) -> Op {
        let op = op.op();
        let body = Body::of(op, self).expect("the loop's results are what it carries");
        let rest = Rewriter::after(self, op).clone_op(op, &mut Mapping::new());
        for (index, result) in op.results(self).to_vec().into_iter().enumerate() {
            self.replace_uses(result, rest.results(self)[index]);
            rest.set_operand(self, body.first_init + index, result);
        }
        rest
    }
}
