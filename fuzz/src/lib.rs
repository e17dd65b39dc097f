//! What the fuzz targets share.

mod mutate;

use std::sync::LazyLock;

use ir_core::{Context, Ir, ParseOptions, Result, Sources, Threading};
use ir_opt as _;

pub use self::mutate::mutate;

/// Making a context for each input would take most of the time.
static SHARED: LazyLock<Context> = LazyLock::new(new_context);

/// A context on one thread that lets unknown dialects through.
pub fn new_context() -> Context {
    let context = Context::new().expect("the standard dialects do not clash");
    context.set_allow_unregistered_dialects(true);
    context.set_threading(Threading::Off);
    context
}

/// A context keeps the resources of what it reads, so a text with any gets one of its own.
fn context_for(text: &str) -> Context {
    if text.contains("resource") { new_context() } else { SHARED.clone() }
}

/// Reads and verifies `text`.
pub fn parse(text: &str) -> Result<Ir> {
    Ir::parse(&context_for(text), text, "fuzz.mlir", ParseOptions::default())
}

/// Runs `work` on `input` if that is a valid program, and renders all errors as `ir-opt` would.
pub fn with_program(input: &[u8], work: impl FnOnce(Ir) -> Result) {
    let text = String::from_utf8_lossy(input);
    let (context, options) = (context_for(&text), ParseOptions::default());
    let (result, mut diagnostics) =
        context.capture(|| Ir::parse(&context, &text, "fuzz.mlir", options).and_then(work));
    diagnostics.extend(result.err().map(Into::into));
    let sources = Sources::new().with_file("fuzz.mlir", &text);
    diagnostics.iter().for_each(|diagnostic| drop(sources.render(diagnostic)));
}
