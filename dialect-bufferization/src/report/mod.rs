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
use rustc_hash::FxHashMap;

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
    let all = op.walk(ir).filter_map(|op| op.interface::<dyn FunctionLike>(ir));
    let functions: Vec<_> = all.filter(|it| !it.is_declaration(ir)).collect();
    let indices: FxHashMap<Op, usize> = functions.iter().map(|it| it.op()).zip(0..).collect();
    let callee = |op: Op| indices.get(&op.interface::<dyn CallLike>(ir)?.resolve(ir)?).copied();
    let callees: Vec<Vec<usize>> =
        functions.iter().map(|it| it.op().walk(ir).filter_map(callee).collect()).collect();
    let mut usages: Vec<Option<Usage>> = functions.iter().map(|_| None).collect();
    for index in crate::call_graph::rounds(&callees).into_iter().flatten().flat_map(|it| it.members)
    {
        // Only a function in the same cycle of calls has no usage yet.
        let peak_of = |callee: Op| match indices.get(&callee).map(|&it| &usages[it]) {
            Some(Some(usage)) => Level { bytes: usage.peak(), unknown: usage.is_dynamic.into() },
            Some(None) => Level::UNKNOWN,
            None => Level::default(),
        };
        usages[index] = Some(Usage::of(&*functions[index], &peak_of, ir));
    }
    page::Page(&usages.into_iter().flatten().collect::<Vec<_>>()).to_string()
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut output = OutputFile::create(path)?;
    output.file().write_all(text.as_bytes())?;
    output.commit()
}
