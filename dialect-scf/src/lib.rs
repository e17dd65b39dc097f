//! The `scf` dialect: conditions and loops whose bodies are regions.
//!
//! Beside its `build`, which leaves the regions empty, an op has a `create` that fills them.

mod canonicalize;
mod execute_region;
mod for_loop;
mod forall;
mod if_else;
mod index_switch;
mod parallel;
mod range;
mod while_loop;

use ir_core::prelude::*;

pub use self::execute_region::*;
pub use self::for_loop::*;
pub use self::forall::*;
pub use self::if_else::*;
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
    /// Adds a block to `region` that yields what `fill` returns.
    fn fill(
        rw: &mut Rewriter,
        region: Region,
        types: &[Type],
        fill: impl FnOnce(&mut Rewriter, &[Value]) -> Vec<Value>,
    ) {
        rw.build_block(region, types, |rw, arguments| {
            let values = fill(rw, arguments);
            rw.create(Self::build(&values));
        });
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

fn types_of(values: &[Value], ir: &Ir) -> Vec<Type> {
    values.iter().map(|value| value.ty(ir)).collect()
}

#[model]
impl Inlining for Scf {}
