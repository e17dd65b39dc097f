//! Reads ops in a block whose arguments are there to be used, and prints them again.

use ir_core::prelude::*;

/// The dialect of the tests' ops.
#[dialect]
pub struct T;

const ARGUMENTS: &str =
    "%arg0: i32, %arg1: i32, %arg2: f32, %arg3: tensor<4xf32>, %arg4: memref<4xf32>";

pub fn context() -> Context {
    let context = Context::new().unwrap();
    context.set_allow_unregistered_dialects(true);
    context
}

fn try_parse(ops: &str) -> Result<Ir> {
    let text = format!(
        "\"u.body\"() ({{\n^bb0({ARGUMENTS}):\n{ops}\n\"u.end\"() : () -> ()\n}}) : () -> ()"
    );
    Ir::parse(&context(), &text, "test.mlir", ParseOptions::default())
}

#[track_caller]
pub fn parse(ops: &str) -> Ir {
    try_parse(ops).unwrap_or_else(|error| panic!("{error}"))
}

/// The first op of kind `H`.
pub fn find<H: OpHandle>(ir: &Ir) -> H {
    ir.root().walk(ir).find_map(|op| op.cast::<H>(ir)).unwrap()
}

/// A rewriter at the start of the block, and the block's arguments.
pub fn rewriter(ir: &mut Ir) -> (Rewriter<'_>, [Value; 5]) {
    let block = find::<Module>(ir).body(ir).first_op(ir).unwrap().regions(ir)[0].entry(ir).unwrap();
    let (arguments, last) = (block.arguments(ir).try_into().unwrap(), block.last_op(ir).unwrap());
    (Rewriter::before(ir, last), arguments)
}

/// What stands in the block, without its indentation.
pub fn print(ir: &Ir, generic: bool) -> String {
    ir.root().verify(ir).unwrap_or_else(|error| panic!("{error}"));
    let (mut options, mut text) = (PrintOptions::local(), Vec::new());
    options.generic = generic;
    ir.root().print(ir, &options, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    let lines: Vec<_> = text.trim_end().lines().map(str::trim_start).collect();
    lines[3..lines.len() - 3].join("\n")
}

/// Checks that `custom` and `generic` are the two forms of the same ops.
#[track_caller]
pub fn forms(custom: &str, generic: &str) {
    assert_eq!(print(&parse(custom), true), generic);
    assert_eq!(print(&parse(generic), false), custom);
}

/// Checks that `ops` are printed as they are written, also after passing through the generic form.
#[track_caller]
pub fn round_trip(ops: &str) {
    forms(ops, &print(&parse(ops), true));
}

/// Checks that `ops` are rejected with a message that holds `words`.
#[track_caller]
pub fn rejects(ops: &str, words: &str) {
    let Err(error) = try_parse(ops) else { panic!("accepted: {ops}") };
    assert!(error.to_string().contains(words), "{error}");
}
