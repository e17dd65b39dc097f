//! What the fuzz targets share.

mod mutate;

use std::sync::LazyLock;

use ir_core::{Context, Ir, ParseOptions, Result, Sources, Threading};
use ir_opt as _;

pub use self::mutate::mutate;

/// Making a context for each input would take most of the time.
static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
    let context = Context::new().expect("the standard dialects do not clash");
    context.set_allow_unregistered_dialects(true);
    context.set_threading(Threading::Off);
    context.load_all().expect("the standard dialects load");
    context
});

/// Reads and verifies `text`.
pub fn parse(text: &str) -> Result<Ir> {
    Ir::parse(&CONTEXT, text, "fuzz.mlir", ParseOptions::default())
}

/// Runs `work` on `input` if that is a valid program, and renders all errors as `ir-opt` would.
pub fn with_program(input: &[u8], work: impl FnOnce(Ir) -> Result) {
    let text = String::from_utf8_lossy(input);
    let (result, mut diagnostics) = CONTEXT.capture(|| parse(&text).and_then(work));
    diagnostics.extend(result.err().map(Into::into));
    let sources = Sources::new().with_file("fuzz.mlir", &text);
    diagnostics.iter().for_each(|diagnostic| drop(sources.render(diagnostic)));
}
