//! Holds the folders and patterns against evaluations that share no code with them.

mod floats;
mod integers;
mod reference;
mod rewrites;

use dialect_arith as _;
use ir_core::prelude::*;

fn parse(text: &str) -> Ir {
    let context = Context::new().unwrap();
    context.set_allow_unregistered_dialects(true);
    let ir = Ir::parse(&context, text, "test", ParseOptions::default()).unwrap();
    ir.root().verify(&ir).unwrap();
    ir
}

fn canonicalize(ir: &mut Ir) -> bool {
    let changed = Greedy::new(PatternSet::canonical(ir.context())).run(ir.root(), ir).unwrap();
    ir.root().verify(ir).unwrap();
    changed
}

/// What each op of `text` that is no constant folds to.
fn fold_each(text: &str) -> Vec<Option<Vec<Attr>>> {
    let mut ir = parse(text);
    let ops: Vec<Op> =
        ir.root().walk(&ir).skip(1).filter(|op| op.constant(&ir).is_none()).collect();
    let fold = |op: Op| match op.fold(&mut ir)? {
        Folded::Results(results) => results.iter().map(|result| result.constant(&ir)).collect(),
        Folded::InPlace => None,
    };
    ops.into_iter().map(fold).collect()
}
