//! What `--memory-report` and `--explain-copies` say is what the interpreter counts.

use std::collections::BTreeSet;

use dialect_bufferization::memory_report;
use ir_core::prelude::*;
use ir_opt::Tool;

use super::programs::{Level, generate};
use super::{run, seeds};

fn after(passes: &[&str], text: &str) -> Ir {
    let outcome = Tool::new().run(passes.iter().copied(), text);
    assert!(outcome.success, "{outcome:?}");
    Ir::parse(&Context::new().unwrap(), &outcome.stdout, "buffers", ParseOptions::default())
        .unwrap()
}

/// The numbers that stand between `before` and `after` in `text`, in rising order.
fn numbers(text: &str, before: &str, after: &str) -> Vec<usize> {
    let number = |rest: &str| rest.split_once(after)?.0.parse().ok();
    let mut numbers: Vec<usize> = text.split(before).filter_map(number).collect();
    numbers.sort_unstable();
    numbers
}

#[test]
fn the_peak_is_exact_where_all_ops_run_and_never_too_low() {
    for (level, first) in [(Level::Straight, 5_000_000), (Level::Control, 6_000_000)] {
        for seed in seeds(first) {
            for passes in [&["--bufferize"][..], &["--bufferize", "--plan-memory"]] {
                let ir = after(passes, &generate(seed, level));
                let page = memory_report(ir.root(), &ir);
                let reported = numbers(&page, "<small>", " static bytes").pop().unwrap();
                let measured = run(&ir, drop).unwrap().1.peak_bytes;
                assert!(
                    reported == measured || (level == Level::Control && reported > measured),
                    "seed {seed}, {passes:?}: reports {reported}, measures {measured}\n{ir}"
                );
            }
        }
    }
}

#[test]
fn each_copy_that_runs_is_explained_once() {
    for seed in seeds(7_000_000) {
        let text = generate(seed, Level::Straight);
        let (ir, mut copies) = (after(&["--bufferize"], &text), BTreeSet::new());
        run(&ir, |op| copies.extend((op.name(&ir) == "memref.copy").then_some(op))).unwrap();
        let bytes = |op: Op| 8 * op.operands(&ir)[0].ty(&ir).element_count().unwrap() as usize;
        let mut measured: Vec<usize> = copies.into_iter().map(bytes).collect();
        measured.sort_unstable();
        for passes in [&["--explain-copies"][..], &["--bufferize", "--explain-copies"]] {
            let remarks = Tool::new().run(passes.iter().copied(), &text).stderr;
            let explained = numbers(&remarks, "remark: copies ", " bytes");
            assert_eq!(explained, measured, "seed {seed}, {passes:?}\n{ir}");
        }
    }
}
