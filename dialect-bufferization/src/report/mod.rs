//! What bufferization tells of its work: the [`reason`] for each copy, which [`explain`] prints, and
//! `--memory-report`, for which [`usage`] measures each function and [`page`] and [`chart`] show that.

mod chart;
mod explain;
mod page;
mod reason;
mod usage;

use std::io::{self, Write};
use std::path::Path;

use ir_core::OutputFile;
use ir_core::prelude::*;

pub use self::explain::ExplainCopies;
pub use self::reason::CopyReason;
use self::usage::Usage;

/// Writes a page with each buffer's lifetime and size, the peak, and the copies with their reasons.
#[pass]
#[non_exhaustive]
pub struct MemoryReport {
    /// The HTML file to write.
    pub file: String,
}

impl Pass for MemoryReport {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        ensure!(!self.file.is_empty(), "name the file to write: `--memory-report=FILE.html`");
        state.preserve_all();
        replace(Path::new(&self.file), &memory_report(op, ir))
            .map_err(|error| Error::new(format!("cannot write `{}`: {error}", self.file)))
    }
}

/// The page that [`MemoryReport`] writes about the functions in `op`.
pub fn memory_report(op: Op, ir: &Ir) -> String {
    let functions = op.walk(ir).filter_map(|op| op.interface::<dyn FunctionLike>(ir));
    let usages = functions.filter(|it| !it.is_declaration(ir)).map(|it| Usage::of(&*it, ir));
    page::Page(&usages.collect::<Vec<_>>()).to_string()
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut output = OutputFile::create(path)?;
    output.file().write_all(text.as_bytes())?;
    output.commit()
}
