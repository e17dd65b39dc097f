//! A program as text, from which it can be had again as often as needed.

use ir_core::{Context, Ir, ParseOptions, PrintOptions, Result};

/// The name that a program has in the locations of its ops.
pub(crate) const FILE: &str = "program.mlir";

/// What a program is written for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Custom,
    Generic,
    /// The generic form with locations.
    Whole,
}

pub(crate) fn print(ir: &Ir, form: Form) -> String {
    let mut options = PrintOptions::default();
    (options.generic, options.debug_info) = (form != Form::Custom, form == Form::Whole);
    let mut text = Vec::new();
    ir.root().print(ir, &options, &mut text).expect("a `Vec` takes all that is written");
    String::from_utf8_lossy(&text).into_owned()
}

pub(crate) fn parse(context: &Context, text: &str) -> Result<Ir> {
    Ir::parse(context, text, FILE, ParseOptions::default())
}
