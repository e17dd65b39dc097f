//! The library's own speed and memory: `cargo bench -p ir-core`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use ir_core::directives::ResultTypes;
use ir_core::prelude::*;

const OPS: usize = 200_000;

/// The ops that are measured.
#[dialect]
struct Bench;

/// A value to start from.
#[op(dialect = Bench, traits(Pure))]
struct Zero {
    #[result]
    value: I64,
}

/// An op of a usual size: two operands, a result and an attribute.
#[op(dialect = Bench, traits(Pure))]
struct Add {
    #[operand]
    lhs: AnyInteger,
    #[operand(same_type = lhs)]
    rhs: AnyInteger,
    #[attr(default = false)]
    wraps: bool,
    #[result(same_type = lhs)]
    sum: AnyInteger,
}

/// An op that the printer reads back, because it cannot vouch for a custom directive.
#[op(dialect = Bench, format = "$lhs `,` $rhs attr-dict `:` custom<ResultTypes>(type($sum))")]
struct CheckedAdd {
    #[operand(same_type = sum)]
    lhs: AnyInteger,
    #[operand(same_type = sum)]
    rhs: AnyInteger,
    #[result]
    sum: AnyInteger,
}

/// What is called through the table of models.
#[interface]
trait Weight {
    fn weight(&self) -> usize;
}

#[model]
impl Weight for Add {
    fn weight(&self) -> usize {
        1
    }
}

/// Adds `count` ops to the end of `block`.
fn fill(ir: &mut Ir, block: Block, count: usize) {
    let mut rw = Rewriter::at_end(ir, block);
    let zero = rw.value(Zero::build());
    (1..count).fold(zero, |last, _| rw.value(Add::build(last, zero)));
}

fn body(ir: &Ir) -> Block {
    Module::from_op(ir.root()).body(ir)
}

fn chain(context: &Context) -> Ir {
    let mut ir = Ir::new(context);
    let block = body(&ir);
    fill(&mut ir, block, OPS);
    ir
}

fn checked_chain(context: &Context) -> Ir {
    let mut ir = Ir::new(context);
    let block = body(&ir);
    let mut rw = Rewriter::at_end(&mut ir, block);
    let zero = rw.value(Zero::build());
    (1..OPS).fold(zero, |last, _| rw.value(CheckedAdd::build(last, zero)));
    ir
}

/// Isolated ops of two ops each, as many tiny functions are.
fn tiny_modules(context: &Context) -> Ir {
    let mut ir = Ir::new(context);
    let top = body(&ir);
    for _ in 0..OPS / 2 {
        let mut rw = Rewriter::at_end(&mut ir, top);
        let module = rw.create(Module::build());
        let block = rw.add_block(module.body_region(&rw), &[]);
        fill(&mut ir, block, 2);
    }
    ir
}

/// Prints the best of several runs of `work`, each on what `prepare` gives.
fn measure<T, R>(name: &str, prepare: impl Fn() -> T, work: impl Fn(&mut T) -> R) {
    let run = |_: usize| -> Duration {
        let mut input = prepare();
        let start = Instant::now();
        let _kept = black_box(work(&mut input));
        start.elapsed()
    };
    println!("{name:<32}{:>10.2?}", (0..10).map(run).min().unwrap_or_default());
}

fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

fn main() -> Result {
    let context = Context::new()?;
    drop(Ir::new(&context));
    let before = resident_bytes();
    let ir = chain(&context);
    println!("{:<32}{:>8} B", "resident memory of an op", (resident_bytes() - before) / OPS);

    measure("build 200,000 ops", || (), |()| chain(&context));
    measure("walk them", || &ir, |ir| ir.root().walk(ir).filter(|op| op.is::<Add>(ir)).count());
    measure("verify them again", || &ir, |ir| ir.root().verify(ir).expect("the ops are valid"));
    let print = |ir: &mut &Ir| ir.root().print(ir, &PrintOptions::default(), &mut std::io::sink());
    measure("print them", || &ir, print);
    let checked = checked_chain(&context);
    measure("print and read back as many", || &checked, print);
    let ops = ir.root().post_order(&ir);
    let weigh = |op: &Op| op.interface::<dyn Weight>(&ir).map(|model| model.weight());
    measure("call an interface on each", || (), |()| ops.iter().filter_map(weigh).sum::<usize>());
    let erase = |ir: &mut Ir| {
        while let Some(op) = body(ir).last_op(ir) {
            Rewriter::before(ir, op).erase(op);
        }
    };
    measure("erase them", || chain(&context), erase);
    measure("build 100,000 isolated ops", || (), |()| tiny_modules(&context));
    let lend = |ir: &mut Ir| {
        let modules: Vec<Op> = body(ir).ops(ir).collect();
        ir.for_each_isolated(&modules, |op, ir| op.walk(ir).count())
    };
    measure("lend them to threads", || tiny_modules(&context), lend);
    Ok(())
}
