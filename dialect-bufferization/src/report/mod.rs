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
use ir_core::analysis::CallGraph;
use ir_core::prelude::*;

pub use self::explain::ExplainCopies;
pub use self::reason::CopyReason;
use self::usage::Usage;
use crate::buffers::footprint::Level;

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
    let graph = CallGraph::of(op, ir);
    let with_body =
        |op: Op| op.interface::<dyn FunctionLike>(ir).filter(|it| !it.is_declaration(ir));
    let mut usages: Vec<Option<Usage>> = graph.functions().iter().map(|_| None).collect();
    for index in graph.bottom_up() {
        let Some(function) = with_body(graph.functions()[index]) else { continue };
        let peak_of = |callee: Op| match graph.index(callee).map(|it| &usages[it]) {
            Some(Some(usage)) => Level { bytes: usage.peak(), unknown: usage.is_dynamic.into() },
            // Only a function in the same cycle of calls has a body and no usage yet.
            Some(None) if with_body(callee).is_some() => Level::UNKNOWN,
            _ => Level::default(),
        };
        usages[index] = Some(Usage::of(&*function, &peak_of, ir));
    }
    page::Page(&usages.into_iter().flatten().collect::<Vec<_>>()).to_string()
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut output = OutputFile::create(path)?;
    output.file().write_all(text.as_bytes())?;
    output.commit()
}
