//! Random tensor programs print the same after each step of bufferization, with no race, no use of
//! freed memory and no leak.

mod programs;
mod reports;

use std::cell::RefCell;
use std::ops::Range;

use dialect_bufferization::{
    bufferize, deallocate, one_shot_bufferize, plan_memory, prepare_tensors,
};
use ir_core::bufferize::{Layout, OpMatch, Options};
use ir_core::eval::{HeapUsage, Interpreter};
use ir_core::prelude::*;
use ir_opt as _;

use self::programs::Level;

/// `SEEDS=5000` tries more programs.
fn seeds(first: u64) -> Range<u64> {
    first..first + std::env::var("SEEDS").map_or(6, |count| count.parse().unwrap())
}

/// What a call of `@main` prints, and what it allocates.
fn run(ir: &Ir, observer: impl FnMut(Op)) -> Result<(Vec<i64>, HeapUsage)> {
    let printed = RefCell::new(Vec::new());
    let mut interpreter = Interpreter::new(ir);
    interpreter.define("four", |_, ()| Ok(4));
    interpreter.define("print", |_, number: i64| {
        printed.borrow_mut().push(number);
        Ok(())
    });
    interpreter.observe(observer);
    interpreter.call::<()>("main", ())?;
    Ok((printed.take(), interpreter.heap_usage()))
}

type Step<'a> = &'a dyn Fn(Op, &mut Ir, &Options) -> Result;

const ONE_SHOT: Step = &|root, ir, options| one_shot_bufferize(root, ir, options).map(drop);

/// Runs the program after each of `steps`. The last must leave no tensor. It must leave no leak either,
/// unless the program has frees of its own, whose buffers deallocation leaves alone.
fn check(first_seed: u64, configure: impl Fn(&mut Options), steps: &[Step]) {
    let (context, mut options) = (Context::new().unwrap(), Options::linked());
    options.function_boundaries = true;
    configure(&mut options);
    for seed in seeds(first_seed) {
        let level = if seed % 2 == 0 { Level::Dynamic } else { Level::Frees };
        let text = programs::generate(seed, level);
        let mut ir = Ir::parse(&context, &text, "random", ParseOptions::default()).unwrap();
        let (expected, mut heap) = run(&ir, drop).unwrap();
        for (number, step) in steps.iter().enumerate() {
            let outcome = step(ir.root(), &mut ir, &options).and_then(|()| ir.root().verify(&ir));
            match outcome.and_then(|()| run(&ir, drop)) {
                Ok((printed, usage)) if printed == expected => heap = usage,
                found => {
                    panic!("seed {seed}, step {number}: {found:?}\nnot {expected:?}\n{text}\n{ir}")
                }
            }
        }
        assert!(!ir.to_string().contains("tensor<"), "seed {seed} keeps tensors:\n{ir}");
        assert!(heap.live_bytes == 0 || level == Level::Frees, "seed {seed} leaks:\n{text}\n{ir}");
    }
}

#[test]
fn by_default() {
    check(0, |_| {}, &[ONE_SHOT, &deallocate]);
}

#[test]
fn with_plain_layouts_and_short_lifetimes() {
    let configure = |options: &mut Options| {
        options.boundary_layout = Layout::Identity;
        options.short_lifetimes = true;
    };
    check(1_000_000, configure, &[&prepare_tensors, ONE_SHOT, &deallocate]);
}

#[test]
fn with_a_copy_before_each_write() {
    check(2_000_000, |options| options.copy_before_write = true, &[ONE_SHOT, &deallocate]);
}

#[test]
fn in_two_steps() {
    for (late, seed) in
        ["scf", "cf", "linalg", "tensor", "func"].into_iter().zip((3_000_000..).step_by(100_000))
    {
        let partly: Step = &|root, ir, options| {
            let mut options = options.clone();
            options.filter.deny(OpMatch::namespace(late));
            ONE_SHOT(root, ir, &options)
        };
        check(seed, |_| {}, &[partly, ONE_SHOT, &deallocate]);
    }
}

#[test]
fn as_a_whole_and_then_planned() {
    let frees_all: Step = &|root, ir, options| {
        bufferize(root, ir, options)?;
        ensure!(run(ir, drop)?.1.live_bytes == 0, "it leaks");
        Ok(())
    };
    check(4_000_000, |_| {}, &[frees_all, &plan_memory]);
}
