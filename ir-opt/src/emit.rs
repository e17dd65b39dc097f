//! `--emit`, which writes the result in another language than MLIR.

use clap::{Args, ValueEnum};
use ir_core::{Ir, Result};

use crate::bytecode::Encoded;

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    /// The text that clang, llc and lli read
    LlvmIr,
}

#[derive(Args)]
#[command(next_help_heading = "Writing LLVM IR")]
pub(crate) struct EmitFlags {
    /// Write the result, which must be in the llvm dialect, in this language
    #[arg(long, value_name = "LANGUAGE", conflicts_with_all = ["interpret", "emit_bytecode"])]
    emit: Option<Language>,
    /// Give each instruction the file, line and column of its op
    #[arg(long, requires = "emit")]
    emit_line_info: bool,
}

impl EmitFlags {
    /// `ir` in the language that was asked for, if any was.
    pub fn encode(&self, ir: &Ir) -> Result<Option<Encoded>> {
        self.emit.map(|Language::LlvmIr| llvm_ir(ir, self.emit_line_info)).transpose()
    }
}

#[cfg(feature = "llvm")]
fn llvm_ir(ir: &Ir, line_info: bool) -> Result<Encoded> {
    let mut options = dialect_llvm::ExportOptions::default();
    options.line_info = line_info;
    let module = dialect_llvm::LlvmIr::new(ir, options)?;
    Ok(Box::new(move |out| module.write_to(out)))
}

#[cfg(not(feature = "llvm"))]
fn llvm_ir(_: &Ir, _: bool) -> Result<Encoded> {
    ir_core::bail!("writing LLVM IR needs the feature `llvm` of `ir-opt`")
}
