//! What a pass is, and what `#[pass]` declares about it.

use linkme::distributed_slice;

use super::PassState;
use crate::data::diagnostic::Result;
use crate::ir::context::{Context, DialectDef};
use crate::ir::op::OpDef;
use crate::ir::storage::{Ir, Op};

/// Every linked pass, in no particular order.
#[distributed_slice]
pub static IR_CORE_PASSES: [&'static PassDef];

/// A transformation of one op that is isolated from above. Its struct has `#[pass]`.
#[diagnostic::on_unimplemented(
    message = "the pass `{Self}` does not say what it does",
    note = "write `impl Pass for {Self}` with a `run` method"
)]
pub trait Pass: DeclaredPass + Send + Sync {
    /// Prepares what all runs in `context` share, in fields marked `#[option(skip)]`. The pass
    /// manager calls it once the dialects of all its passes are loaded.
    fn initialize(&mut self, _context: &Context) -> Result {
        Ok(())
    }

    /// Transforms what is in `op`, and may change the attributes of `op`. Other threads may be
    /// running this pass on the ops beside it.
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result;
}

/// What `#[pass]` implements.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not declared as a pass",
    note = "put `#[pass]` on the struct"
)]
pub trait DeclaredPass: 'static {
    /// The description of the pass.
    fn def(&self) -> &'static PassDef;

    /// Sets the option at this index of [`PassDef::options`] from its text.
    fn set_option(&mut self, index: usize, text: &str) -> Result;
}

/// The description of a pass. Only `#[pass]` makes one, so it may gain fields.
pub struct PassDef {
    /// Its name in a pipeline, and its flag.
    pub name: &'static str,
    /// The first paragraph of its doc comment.
    pub summary: &'static str,
    /// The one kind of op that it runs on, if it does not run on any.
    pub anchor: Option<&'static OpDef>,
    /// The dialects that are loaded before it runs.
    pub creates: &'static [&'static DialectDef],
    /// Its options.
    pub options: &'static [OptionDef],
    /// Makes the pass, with its default options.
    pub create: fn() -> Box<dyn Pass>,
}

/// The description of an option of a pass. Only `#[pass]` makes one, so it may gain fields.
pub struct OptionDef {
    /// Its name in a pipeline.
    pub name: &'static str,
    /// The first paragraph of its doc comment.
    pub summary: &'static str,
    /// [`OptionValue::describe`](super::OptionValue::describe).
    pub describe: fn() -> String,
}

impl PassDef {
    /// The linked passes, by name.
    pub fn linked() -> Vec<&'static Self> {
        let mut passes = IR_CORE_PASSES.to_vec();
        passes.sort_by_key(|pass| pass.name);
        passes
    }
}
