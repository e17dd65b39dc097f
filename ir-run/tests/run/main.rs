//! Tests by execution. They are one binary, since each would link Cranelift.

mod checks;
mod library;
mod llvm;
mod numbers;
mod random;
mod tool;
mod vectors;

use std::sync::{Arc, Mutex};

use ir_core::{Context, Error, Ir, ParseOptions, Result};
use ir_run::{Compiler, Engine};

fn parse(text: &str) -> Ir {
    let parsed = Ir::parse(&Context::new().unwrap(), text, "test.mlir", ParseOptions::default());
    parsed.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn compile(text: &str) -> Engine {
    Engine::compile(&mut parse(text)).unwrap()
}

/// What `@main` prints.
fn printed(text: &str, compiler: &mut Compiler) -> Result<String> {
    let output = Arc::new(Mutex::new(Vec::new()));
    compiler.output(output.clone()).compile(&mut parse(text))?.function("main")?.call::<()>(())?;
    Ok(String::from_utf8_lossy(&output.lock().unwrap()).into_owned())
}

/// Checks that `error` has `message` in it, and is at the first line of `text` that has `marker`.
#[track_caller]
fn assert_error(error: &Error, message: &str, text: &str, marker: &str) {
    let line = text.lines().position(|line| line.contains(marker)).unwrap() + 1;
    assert!(error.message.contains(message), "{error}");
    assert_eq!(error.location.file_range().map(|it| it.line as usize), Some(line), "{error}");
}
