//! `--irdl-file` and `--emit-irdl`.

use std::path::Path;

use ir_core::{Context, DialectRegistry, Ir, ParseOptions, Result};

use crate::flags::Flags;
use crate::input::Input;
use crate::job::Report;

/// `registry` with the dialects of the IRDL file; `None` after an error in that file was shown.
pub(crate) fn load(
    flags: &Flags,
    mut registry: DialectRegistry,
    directory: &Path,
    report: &mut Report<'_>,
) -> Result<Option<DialectRegistry>> {
    let Some(path) = &flags.reading.irdl_file else { return Ok(Some(registry)) };
    let mut input = Input::open(directory, path, flags.threading())?;
    let bytecode = input.take_bytecode();
    let (text, context) = (input.text()?, Context::with_registry(&registry)?);
    flags.configure(&context);
    let ir = match bytecode {
        Some(bytes) => {
            crate::bytecode::decode(&context, bytes, &input.name, ParseOptions::default())
        }
        None => Ir::parse(&context, &text, &input.name, ParseOptions::default()),
    };
    let Err(error) = ir.and_then(|ir| dialect_irdl::load(&ir, &mut registry)) else {
        return Ok(Some(registry));
    };
    report.show(&report.sources().with_file(&input.name, &text), &[error.into()]);
    Ok(None)
}

pub(crate) fn emit(
    namespace: &str,
    registry: &DialectRegistry,
    report: &mut Report<'_>,
) -> Result<String> {
    let context = Context::with_registry(registry)?;
    let (ir, warnings) = context.capture(|| dialect_irdl::emit(&context, namespace));
    report.show(&report.sources(), &warnings);
    Ok(ir?.to_string())
}
