//! The body of a structured op, and the ops that stand only there.

use ir_core::check_types;
use ir_core::eval::unsupported;
use ir_core::prelude::*;
use smallvec::SmallVec;

use crate::execute::Counters;
use crate::structured::{Types, looped_element};
use crate::syntax::ColonTypes;
use crate::{Linalg, Structured};

/// Gives a structured op its body. `fill` gets an element of each operand, and returns an element
/// for each output.
pub fn build_body<R: AsRef<[Value]>>(
    op: impl AsOp,
    rw: &mut Rewriter,
    fill: impl FnOnce(&mut Rewriter, &[Value]) -> Result<R>,
) -> Result {
    let op = op.op();
    let Some(&region) = op.regions(rw).first() else { bail!("has no region for a body") };
    // The parser gives a region that the text leaves out an empty block.
    let block = region.entry(rw).unwrap_or_else(|| rw.add_block(region, &[]));
    ensure!(block.first_op(rw).is_none(), "has a body already");
    let (types, location): (Types, _) = (op.operand_types(rw).collect(), rw.location());
    let element = |ty| block.add_argument(rw, looped_element(ty), location);
    let elements: SmallVec<[Value; 8]> = types.into_iter().map(element).collect();
    let mut rw = rw.at(InsertPoint::End(block));
    let values = fill(&mut rw, &elements)?;
    rw.create(Yield::build(values.as_ref()));
    Ok(())
}

/// The structured op that `op` stands directly in.
fn nest_around(op: Op, ir: &Ir) -> Result<Box<dyn Structured>> {
    let parent = op.parent_op(ir);
    parent.and_then(|parent| parent.interface(ir)).ok_or_else(|| {
        let place = parent.map_or("no op".into(), |parent| format!("`{}`", parent.name(ir)));
        Error::new(format!("must stand directly in a structured op, but is in {place}"))
    })
}

/// Ends a body with the new element of each output.
#[op(
    dialect = Linalg,
    format = "($values^)? attr-dict `` custom<ColonTypes>(ref($values), type($values))",
    traits(Pure, ReturnLike),
    verify = Yield::verify_values,
)]
pub struct Yield {
    #[operand]
    values: Vec<AnyType>,
}

impl Yield {
    fn verify_values(self, ir: &Ir) -> Result {
        let outputs = nest_around(*self, ir)?.outputs(ir);
        let elements = outputs.iter().map(|output| looped_element(output.ty(ir)));
        check_types("the outputs' elements", self.operand_types(ir), elements)
    }
}

/// The counter of the loop at depth `dim` of the structured op around it.
#[op(
    dialect = Linalg,
    format = "$dim attr-dict `:` type($result)",
    traits(Pure, ir_core::traits::DependsOnParent),
    verify = Index::verify_depth,
    fold = Index::fold_single_iteration,
)]
pub struct Index {
    #[attr]
    dim: NonNegative<i64>,
    #[result(exact)]
    result: ir_core::Index,
}

impl Index {
    fn verify_depth(self, ir: &Ir) -> Result {
        let (depth, count) = (self.dim(ir), nest_around(*self, ir)?.loop_count(ir));
        ensure!(
            (depth as usize) < count,
            "`dim` must be below {count}, the number of loops, found {depth}"
        );
        Ok(())
    }

    fn fold_single_iteration(self, ir: &mut Ir) -> Option<Mixed> {
        let ranges = nest_around(*self, ir).ok()?.static_loop_ranges(ir);
        (*ranges.get(self.dim(ir) as usize)? == 1).then(|| Mixed::index(0))
    }
}

#[model]
impl Execute for Index {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        match machine.enclosing::<Counters>().and_then(|it| it.0.get(self.dim(ir) as usize)) {
            Some(counter) => machine.set(self.result(ir), counter.get()),
            None => Err(unsupported("the op around it is no `LoopNest`")),
        }
    }
}
