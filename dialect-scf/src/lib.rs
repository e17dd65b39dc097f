//! The `scf` dialect: conditions and loops whose bodies are regions.
//!
//! Beside its `build`, which leaves the regions empty, an op has a `create` that fills them.

mod canonicalize;
mod choice;
mod execute_region;
mod for_loop;
mod forall;
mod if_else;
mod in_parallel;
mod index_switch;
mod parallel;
mod range;
mod while_loop;

use ir_core::prelude::*;

pub use self::choice::*;
pub use self::execute_region::*;
pub use self::for_loop::*;
pub use self::forall::*;
pub use self::if_else::*;
pub use self::in_parallel::*;
pub use self::index_switch::*;
pub use self::parallel::*;
pub use self::while_loop::*;

/// Structured control flow.
#[dialect(
    name = "scf",
    trusted_syntax,
    requires(dialect_arith::Arith, dialect_cf::Cf, dialect_tensor::TensorDialect)
)]
pub struct Scf;

/// Ends a region, and hands values to the op around it.
#[op(
    dialect = Scf,
    format = "attr-dict ($results^ `:` type($results))?",
    traits(Pure, ReturnLike, HasParent<(ExecuteRegion, For, If, IndexSwitch, While)>),
)]
pub struct Yield {
    /// The values that it hands over.
    #[operand]
    results: Vec<AnyType>,
}

impl Yield {
    /// Gives `region` a block that yields what `fill` returns.
    fn fill(
        rw: &mut Rewriter,
        region: Region,
        fill: impl FnOnce(&mut Rewriter, &[Value]) -> Vec<Value>,
    ) {
        rw.build_body(region, |rw, arguments| Self::build(&fill(rw, arguments)).create(rw));
    }
}

/// The block of a region that is declared to have one.
fn block_of(region: Region, ir: &Ir) -> Block {
    region.entry(ir).expect("the region has a block")
}

/// The op that a region is declared to end in.
fn terminator_of<T: OpHandle>(region: Region, ir: &Ir) -> T {
    region.terminator(ir).and_then(|op| op.cast(ir)).expect("the region ends as it is declared to")
}

/// Runs a region, and makes what it yields the results of its op.
fn run_once(machine: &mut Machine<'_>, region: Region) -> Result {
    let results = machine.run(region, Vec::new())?;
    machine.set_results(results)
}

#[model]
impl Inlining for Scf {}

#[model]
impl MaterializeConstant for Scf {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        dialect_arith::Arith.materialize(rw, value, ty)
    }
}
