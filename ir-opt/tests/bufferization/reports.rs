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

fn check_peak(passes: &[&str], text: &str) {
    let ir = after(passes, text);
    let reported = numbers(&memory_report(ir.root(), &ir), "<small>", " static bytes").pop();
    assert_eq!(reported, Some(run(&ir, drop).unwrap().1.peak_bytes), "{passes:?}\n{text}\n{ir}");
}

#[test]
fn the_peak_is_exact_where_all_ops_run() {
    for text in seeds(5_000_000).map(|seed| generate(seed, Level::Straight)) {
        check_peak(&["--bufferize"], &text);
        check_peak(&["--bufferize", "--plan-memory"], &text);
    }
}

/// The peak comes while a loop owns what it carries, which it does not at first, or after it.
#[test]
fn the_peak_counts_what_a_loop_comes_to_own() {
    let loops = [
        "cf.br ^head(%c0, %first : index, !t)
        ^head(%i: index, %last: !t):
          %new = memref.alloc() : !t
          memref.copy %last, %new : !t to !t
          %next = arith.addi %i, %c1 : index
          %more = arith.cmpi slt, %next, %four : index
          cf.cond_br %more, ^head(%next, %new : index, !t), ^exit
        ^exit:",
        "scf.while (%i = %c0, %last = %first) : (index, !t) -> (index, !t) {
          %more = arith.cmpi slt, %i, %four : index
          %new = memref.alloc() : !t
          memref.copy %last, %new : !t to !t
          scf.condition(%more) %i, %new : index, !t
        } do {
        ^bb0(%i: index, %last: !t):
          %large = memref.alloc() : memref<32xi64>
          %next = arith.addi %i, %c1 : index
          scf.yield %next, %last : index, !t
        }",
    ];
    for (body, size) in loops.into_iter().flat_map(|body| [(body, 1), (body, 100)]) {
        let text = format!(
            "!t = memref<8xi64>
            func.func private @four() -> index
            func.func @main() {{
              %c0 = arith.constant 0 : index
              %c1 = arith.constant 1 : index
              %four = call @four() : () -> index
              %first = memref.alloc() : !t
              {body}
              %late = memref.alloc() : memref<{size}xi64>
              %x = memref.load %first[%c0] : !t
              return
            }}"
        );
        check_peak(&["--buffer-deallocation-pipeline"], &text);
    }
}

#[test]
fn each_copy_that_runs_is_explained_once() {
    for seed in seeds(7_000_000) {
        let text = generate(seed, Level::Straight);
        let (ir, mut copies) = (after(&["--bufferize"], &text), BTreeSet::new());
        run(&ir, |op| copies.extend(op.name(&ir).ends_with(".copy").then_some(op))).unwrap();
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
