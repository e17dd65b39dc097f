//! What a pass is, and what `#[pass]` declares about it.

use std::fmt;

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

    /// The text of each of [`PassDef::options`], if it has one.
    fn option_texts(&self) -> Vec<Option<String>>;
}

/// The description of a pass. Only `#[pass]` makes one, so it may gain fields.
pub struct PassDef {
    /// Its name in a pipeline, and its flag.
    pub name: &'static str,
    /// Its name in IR dumps and statistics.
    pub title: &'static str,
    /// The first paragraph of its doc comment.
    pub summary: &'static str,
    /// The one kind of op that it runs on, if it does not run on any.
    pub anchor: Option<&'static OpDef>,
    /// The dialects that are loaded before it runs.
    pub creates: &'static [&'static DialectDef],
    /// Its options.
    pub options: &'static [OptionDef],
    /// The options that MLIR's pass of this name has and this one lacks, each with its default. A
    /// pipeline may give them that value, and no other.
    pub unsupported: &'static [(&'static str, &'static str)],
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

/// The pass as a step of a pipeline, with the value of each option: `name{a=1 b=false}`.
impl fmt::Display for dyn Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let def = self.def();
        let own = def.options.iter().map(|option| option.name).zip(self.option_texts());
        let unsupported = def.unsupported.iter().map(|&(name, default)| {
            (name, Some(default.to_owned()).filter(|text| !text.is_empty()))
        });
        let mut options: Vec<_> = own.chain(unsupported).collect();
        if options.is_empty() {
            return f.write_str(def.name);
        }
        options.sort();
        // As in MLIR, an option without a value leaves its space.
        let spell = |(name, text): (_, Option<_>)| text.map(|text| format!("{name}={text}"));
        let options: Vec<_> = options.into_iter().map(|it| spell(it).unwrap_or_default()).collect();
        write!(f, "{}{{{}}}", def.name, options.join(" "))
    }
}
