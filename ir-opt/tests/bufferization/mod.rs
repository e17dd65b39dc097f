//! Random tensor programs print the same after bufferization, and have no race.

mod machine;
mod programs;

use dialect_bufferization::one_shot_bufferize;
use ir_core::bufferize::{Layout, OpMatch, Options};
use ir_core::{Context, Ir, ParseOptions};
use ir_opt as _;

/// `SEEDS=5000` tries more programs.
fn check(first_seed: u64, configure: impl Fn(&mut Options, usize), steps: usize) {
    let count = std::env::var("SEEDS").map_or(10, |count| count.parse().unwrap());
    let context = Context::new().unwrap();
    for seed in first_seed..first_seed + count {
        let text = programs::generate(seed);
        let mut ir = Ir::parse(&context, &text, "random", ParseOptions::default()).unwrap();
        let expected = machine::run(&ir).unwrap();
        for step in 0..steps {
            let mut options = Options::linked();
            options.function_boundaries = true;
            configure(&mut options, step);
            let outcome = one_shot_bufferize(ir.root(), &mut ir, &options)
                .and_then(|_| ir.root().verify(&ir));
            let found = outcome.and_then(|()| machine::run(&ir)).map_err(|error| error.to_string());
            assert!(
                found.as_ref() == Ok(&expected),
                "seed {seed}: {found:?}\nnot {expected:?}\n{text}\n{ir}"
            );
        }
        assert!(!ir.to_string().contains("tensor<"), "seed {seed} keeps tensors:\n{ir}");
    }
}

#[test]
fn by_default() {
    check(0, |_, _| {}, 1);
}

#[test]
fn with_plain_layouts_and_short_lifetimes() {
    let configure = |options: &mut Options, _| {
        options.boundary_layout = Layout::Identity;
        options.short_lifetimes = true;
    };
    check(1_000_000, configure, 1);
}

#[test]
fn with_a_copy_before_each_write() {
    check(2_000_000, |options, _| options.copy_before_write = true, 1);
}

#[test]
fn in_two_steps() {
    for (late, seed) in
        ["scf", "cf", "linalg", "tensor", "func"].into_iter().zip((3_000_000..).step_by(100_000))
    {
        let configure = |options: &mut Options, step| {
            if step == 0 {
                options.filter.deny(OpMatch::namespace(late));
            }
        };
        check(seed, configure, 2);
    }
}
