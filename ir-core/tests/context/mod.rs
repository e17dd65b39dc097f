mod diagnostics;
mod dialects;
mod extensions;
mod hooks;
mod ops;
mod registry;
mod threads;

use ir_core::prelude::*;
use ir_core::{DialectDef, DialectRegistry, Kind};

#[dialect(requires(Green))]
pub struct Red;

#[dialect(requires(Red))]
pub struct Green;

#[dialect]
pub struct Blue;

#[dialect]
pub struct Gray;

#[op(dialect = Blue)]
pub struct Paint {
    #[attr]
    coats: i64,
    #[attr]
    glossy: Unit,
}

#[ty(dialect = Blue)]
pub struct ShadeType;

#[attribute(dialect = Blue)]
pub struct Hue {
    degrees: i64,
}

#[interface]
pub trait Price {
    fn price(&self) -> u32;
}

fn registry_of(dialects: &[&'static DialectDef]) -> DialectRegistry {
    let mut registry = DialectRegistry::new();
    dialects.iter().for_each(|dialect| registry.insert_kind(Kind::Dialect(dialect)).unwrap());
    registry
}

fn context_of(dialects: &[&'static DialectDef]) -> Context {
    Context::with_registry(&registry_of(dialects)).unwrap()
}

fn names(dialects: impl IntoIterator<Item = &'static DialectDef>) -> Vec<&'static str> {
    dialects.into_iter().map(DialectDef::name).collect()
}

fn parse(context: &Context, text: &str) -> Result<Ir> {
    Ir::parse(context, text, "test.mlir", ParseOptions::default())
}

fn first_op(ir: &Ir) -> Op {
    ir.root().walk(ir).nth(1).unwrap()
}

/// The ops in the module, one a line.
fn reprint(context: &Context, text: &str) -> String {
    let ir = parse(context, text).unwrap();
    let ops = ir.root().regions(&ir)[0].ops(&ir);
    ops.map(|op| op.display(&ir).to_string()).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, parts: &[&str]) {
    let message = result.err().expect("it should fail").to_string();
    parts.iter().for_each(|part| assert!(message.contains(part), "no {part:?} in {message:?}"));
}
