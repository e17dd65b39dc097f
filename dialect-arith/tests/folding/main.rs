//! Holds the folders and patterns against evaluations that share no code with them.

mod floats;
mod integers;
mod reference;
mod rewrites;

use dialect_arith as _;
use ir_core::UnrealizedConversionCast as Cast;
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
    let fold = |op: Op| {
        let rw = &mut Rewriter::before(&mut ir, op);
        let results = op.results(rw).to_vec();
        let user = rw.create(Cast::build(&results, &[Type::i1()]));
        rw.fold(op)?;
        user.inputs(rw).iter().map(|result| result.constant(rw)).collect()
    };
    ops.into_iter().map(fold).collect()
}
