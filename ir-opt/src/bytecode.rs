//! The flags that ask for bytecode, and stand-ins for a tool that is built without it.

use std::io::{self, Write};

use clap::Args;
use ir_core::{Context, FileBytes, Ir, ParseOptions, Result};

#[derive(Args, Default)]
#[command(next_help_heading = "Writing bytecode")]
pub(crate) struct BytecodeFlags {
    /// Write MLIR bytecode and not text
    #[arg(long, conflicts_with = "interpret")]
    pub emit_bytecode: bool,
    /// The version of the format, from 0 to 6 [default: 6]
    #[arg(long, value_name = "N", requires = "emit_bytecode")]
    emit_bytecode_version: Option<u64>,
    /// Leave out the data of resource blobs
    #[arg(long)]
    elide_resource_data_from_bytecode: bool,
}

/// Writes an encoded file.
pub(crate) type Encoded = Box<dyn Fn(&mut dyn Write) -> io::Result<()>>;

#[cfg(feature = "bytecode")]
pub(crate) fn decode(
    context: &Context,
    bytes: FileBytes,
    file: &str,
    options: ParseOptions,
) -> Result<Ir> {
    Ir::from_bytecode(context, bytes, file, options)
}

#[cfg(feature = "bytecode")]
pub(crate) fn encode(ir: &Ir, flags: &BytecodeFlags) -> Result<Encoded> {
    let mut options = ir_core::BytecodeOptions::default();
    options.version = flags.emit_bytecode_version.unwrap_or(options.version);
    options.elide_resources = flags.elide_resource_data_from_bytecode;
    let bytecode = ir.to_bytecode(options)?;
    Ok(Box::new(move |out| bytecode.write_to(out)))
}

#[cfg(not(feature = "bytecode"))]
pub(crate) fn decode(_: &Context, _: FileBytes, file: &str, _: ParseOptions) -> Result<Ir> {
    ir_core::bail!(
        "`{file}` is MLIR bytecode, and reading that needs the feature `bytecode` of `ir-opt`"
    )
}

#[cfg(not(feature = "bytecode"))]
pub(crate) fn encode(_: &Ir, _: &BytecodeFlags) -> Result<Encoded> {
    ir_core::bail!("writing bytecode needs the feature `bytecode` of `ir-opt`")
}
