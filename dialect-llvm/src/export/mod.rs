//! Writes a module of the dialect as the text of LLVM IR.
//!
//! The text is made first and written afterwards, so that an error leaves no partial output. Only the
//! bytes of large constants are not part of it: they are escaped straight into the output.

mod body;
mod call;
mod constant;
mod initializer;
mod instruction;
mod lines;
mod symbol;
mod text;
mod types;

use std::io;

use ir_core::prelude::*;

use self::body::Name;
use self::lines::Lines;
use self::text::{Quoted, Text};
use self::types::Types;
use crate::{Function, Global, GlobalCtors, GlobalDtors, Structors};

/// What [`LlvmIr::new`] adds to the program.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Gives each instruction the file, line and column of its op, for debuggers and profilers.
    pub line_info: bool,
}

/// A module as LLVM IR, ready to be written.
///
/// ```
/// use dialect_llvm::{ExportOptions, LlvmIr};
/// use ir_core::prelude::*;
///
/// let text = "llvm.func @twice(%x: i32) -> i32 {
///   %0 = llvm.add %x, %x overflow<nsw> : i32
///   llvm.return %0 : i32
/// }";
/// let ir = Ir::parse(&Context::new()?, text, "twice.mlir", ParseOptions::default())?;
/// let mut out = Vec::new();
/// LlvmIr::new(&ir, ExportOptions::default())?.write_to(&mut out)?;
/// assert!(String::from_utf8_lossy(&out).contains("%v1 = add nsw i32 %v0, %v0"));
/// # Ok::<(), Error>(())
/// ```
pub struct LlvmIr {
    parts: [Text; 4],
}

impl LlvmIr {
    /// Translates `ir`, which must verify. An op that LLVM IR cannot express is an error at that op.
    pub fn new(ir: &Ir, options: ExportOptions) -> Result<Self> {
        let root = ir.root();
        let Some(module) = root.cast::<Module>(ir) else {
            return Err(
                root.error(ir, "cannot be written as LLVM IR, since it is no `builtin.module`")
            );
        };
        let layout = root.attr(ir, "llvm.data_layout").and_then(Attr::cast::<String>);
        let mut exporter = Exporter {
            ir,
            out: Text::default(),
            types: Types::default(),
            names: SideTable::default(),
            lines: options.line_info.then(Lines::default),
            is_little_endian: !layout.is_some_and(|it| it.split('-').any(|part| part == "E")),
        };
        for op in module.body(ir).ops(ir) {
            exporter.top_level(op).map_err(|error| op.blame(ir, error))?;
        }
        let structors = || module.body(ir).ops(ir).filter_map(|op| op.cast::<Structors>(ir));
        exporter.structors("ctors", structors().filter(|op| op.is::<GlobalCtors>(ir)).collect())?;
        exporter.structors("dtors", structors().filter(|op| op.is::<GlobalDtors>(ir)).collect())?;

        let lines = exporter.lines.map(Lines::finish).unwrap_or_default();
        Ok(Self { parts: [header(root, ir), exporter.types.definitions, exporter.out, lines] })
    }

    /// Writes the text.
    pub fn write_to(&self, out: &mut dyn io::Write) -> io::Result<()> {
        self.parts.iter().try_for_each(|part| part.write_to(out))
    }
}

fn header(module: Op, ir: &Ir) -> Text {
    let mut out = Text::default();
    for (name, key) in [("llvm.data_layout", "datalayout"), ("llvm.target_triple", "triple")] {
        if let Some(value) = module.attr(ir, name).and_then(Attr::cast::<StringAttr>) {
            writeln!(out, "target {key} = {}", Quoted(value));
        }
    }
    let assembly = module.attr(ir, "llvm.module_asm").and_then(Attr::cast::<Array<StringAttr>>);
    assembly
        .unwrap_or_default()
        .iter()
        .for_each(|line| writeln!(out, "module asm {}", Quoted(line)));
    out
}

struct Exporter<'a> {
    ir: &'a Ir,
    out: Text,
    types: Types,
    names: SideTable<Value, Name>,
    lines: Option<Lines>,
    is_little_endian: bool,
}

impl Exporter<'_> {
    fn top_level(&mut self, op: Op) -> Result {
        let ir = self.ir;
        if let Some(function) = op.cast::<Function>(ir) {
            self.function(function)
        } else if let Some(global) = op.cast::<Global>(ir) {
            self.global(global)
        } else if op.is::<Structors>(ir) {
            Ok(())
        } else {
            Err(refusal(op, ir))
        }
    }
}

/// Why `op` has no counterpart where it stands.
fn refusal(op: Op, ir: &Ir) -> Error {
    let def = op.def(ir);
    let reason = match (def.name().starts_with("llvm."), def.is_registered()) {
        (true, true) => "it cannot stand here",
        (true, false) => "it is not among the ops of the `llvm` dialect that are defined",
        _ if op.is::<Module>(ir) => "modules cannot be nested there",
        _ => "it is not of the `llvm` dialect; lower it first, as `--lower-to-llvm` does",
    };
    op.error(ir, format_args!("cannot be written as LLVM IR: {reason}"))
}
