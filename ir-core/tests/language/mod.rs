//! The builtin types and attributes, and the limits of their text.

mod attributes;
mod dialect;
mod hostile;
mod payloads;
mod types;

use ir_core::{Attr, Context, Ir, PrintOptions, Result, Type};

/// A context that keeps what it does not know.
pub fn lenient() -> Context {
    let context = Context::new().unwrap();
    context.set_allow_unregistered_dialects(true);
    context
}

pub fn parse(text: &str) -> Result<Ir> {
    Ir::parse(&lenient(), text, "test.mlir", Default::default())
}

/// The text of `ir`, with the options that `choose` sets.
pub fn print(ir: &Ir, choose: impl FnOnce(&mut PrintOptions)) -> String {
    let (mut options, mut text) = (PrintOptions::default(), Vec::new());
    choose(&mut options);
    ir.root().print(ir, &options, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn ty(text: &str) -> Type {
    Type::parse(&lenient(), text).unwrap()
}

fn attr(text: &str) -> Attr {
    Attr::parse(&lenient(), text).unwrap()
}
