//! The IR that is printed around passes, and where it goes: into the log, or into a tree of files.

use std::fmt::Write as _;
use std::io::Write;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{PassDef, PassManager};
use crate::data::diagnostic::{Error, Result};
use crate::data::text::PrintOptions;
use crate::ir::storage::{Ir, Op};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    Before,
    After,
    Failed,
}

/// A part of the log.
pub(super) struct Entry {
    text: String,
    /// For a file of the tree: its pass, and a folder for each op from the root down to the pass's.
    file: Option<(&'static str, Vec<String>)>,
}

impl From<String> for Entry {
    fn from(text: String) -> Self {
        Self { text, file: None }
    }
}

impl PassManager {
    pub(super) fn dump(&self, moment: Moment, pass: &PassDef, op: Op, ir: &Ir) -> Entry {
        let when = if moment == Moment::Before { "Before" } else { "After" };
        let failed = if moment == Moment::Failed { " Failed" } else { "" };
        let mut text = format!("// -----// IR Dump {when} {}{failed} ({})", pass.title, pass.name);
        if self.print_whole_ir {
            let symbol =
                op.symbol_name(ir).map(|name| format!(": @{}", name.as_str().escape_debug()));
            let _ = write!(text, " ('{}' operation{})", op.name(ir), symbol.unwrap_or_default());
        }
        let (shown, mut options) =
            (if self.print_whole_ir { ir.root() } else { op }, self.print_options);
        // Only valid ops have a custom form, and a pass may run on IR that was not verified.
        options.generic |= ir.context().capture(|| shown.verify(ir)).0.is_err();
        let _ = write!(text, " //----- //\n{}\n\n", shown.printed(ir, options).into_string());
        let file = self.print_folder.as_ref().map(|_| {
            let outward = std::iter::once(op).chain(op.ancestors(ir));
            let mut folders: Vec<_> = outward.map(|op| folder_name(op, ir)).collect();
            folders.reverse();
            (pass.name, folders)
        });
        Entry { text, file }
    }
}

/// A text that changes whenever anything in `op` does.
pub(super) fn fingerprint(op: Op, ir: &Ir) -> String {
    let options = PrintOptions { generic: true, debug_info: true, ..PrintOptions::local() };
    op.printed(ir, options).into_string()
}

/// `func_func_main`: one component of a path, whatever the names hold.
fn folder_name(op: Op, ir: &Ir) -> String {
    let symbol = op.symbol_name(ir).map_or("no-symbol-name", |name| name.as_str());
    let name = format!("{}_{symbol}", op.name(ir).replace('.', "_"));
    name.replace(|c: char| c.is_control() || "/\\:".contains(c), "_")
}

/// Writes entries out, in the order of the ops.
pub(super) struct Log<'a> {
    stream: &'a mut dyn Write,
    root: &'a Path,
    /// The number of the last file in each folder. A file's name starts with those of all its
    /// folders, so that the names sort in the order of the passes.
    numbers: FxHashMap<PathBuf, u32>,
}

impl<'a> Log<'a> {
    pub fn new(stream: &'a mut dyn Write, root: Option<&'a Path>) -> Self {
        Self { stream, root: root.unwrap_or(Path::new("")), numbers: FxHashMap::default() }
    }

    pub fn write(&mut self, Entry { text, file }: Entry) -> Result {
        let Some((pass, folders)) = file else {
            return Ok(self.stream.write_all(text.as_bytes())?);
        };
        let (mut path, mut name) = (self.root.to_owned(), String::new());
        for (index, folder) in folders.iter().enumerate() {
            path.push(folder);
            let step = u32::from(index + 1 == folders.len());
            let number = self.numbers.entry(path.clone()).and_modify(|it| *it += step).or_default();
            let _ = write!(name, "{number}_");
        }
        let file = path.join(format!("{name}{pass}.mlir"));
        let written = std::fs::create_dir_all(path).and_then(|()| std::fs::write(&file, text));
        written.map_err(|cause| Error::new(format!("cannot write `{}`: {cause}", file.display())))
    }
}
