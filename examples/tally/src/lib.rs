//! Tally, a language of whole and real numbers in which no type is written. `docs/language.md` builds
//! it step by step.

mod dialect;
mod infer;
mod lower;
mod parser;

use ir_core::prelude::*;
use ir_core::{PassManager, Pipeline};
// It brings `--apply-lowerings`, which the self-test runs.
use ir_run as _;

pub use self::dialect::Tally;

/// The program in `text`, with its types inferred and its arithmetic simplified.
pub fn compile(file: &str, text: &str) -> Result<Ir> {
    let mut ir = parser::parse(&Context::new()?, file, text)?;
    let passes = Pipeline::parse("builtin.module(symbol-dce,infer-types,canonicalize)")?;
    PassManager::new(passes).run(&mut ir)?;
    Ok(ir)
}
