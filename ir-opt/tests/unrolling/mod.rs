//! Unrolls loops through the library, and runs them before and after.

use ir_core::eval::Interpreter;
use ir_core::prelude::*;

/// A function that hashes the values of a loop's variable, for an upper bound `%n` or `%upper`.
fn counted(ty: &str, keyword: &str, [lower, upper, step]: [i64; 3], end: &str) -> String {
    format!(
        "func.func @f(%n: {ty}) -> {ty} {{
          %lower = arith.constant {lower} : {ty}
          %upper = arith.constant {upper} : {ty}
          %step = arith.constant {step} : {ty}
          %c5 = arith.constant 5 : {ty}
          %0 = scf.for {keyword} %i = %lower to {end} step %step iter_args(%hash = %c5) -> {ty} : {ty} {{
            %1 = arith.muli %hash, %c5 : {ty}
            %2 = arith.addi %1, %i : {ty}
            scf.yield %2 : {ty}
          }}
          return %0 : {ty}
        }}"
    )
}

/// Checks that `change`, given the first loop, keeps what `@f` gives. Returns how many loops are left.
fn loops_after(text: &str, argument: i64, change: impl FnOnce(&mut Rewriter, Op)) -> usize {
    let context = Context::new().unwrap();
    let mut ir = Ir::parse(&context, text, "loop.mlir", ParseOptions::default()).unwrap();
    let run = |ir: &Ir| Interpreter::new(ir).call::<i64>("f", argument).unwrap();
    let loops =
        |ir: &Ir| Vec::from_iter(ir.root().walk(ir).filter(|op| op.implements::<dyn LoopLike>(ir)));
    let (expected, op) = (run(&ir), loops(&ir)[0]);
    change(&mut Rewriter::before(&mut ir, op), op);
    ir.root().verify(&ir).unwrap();
    assert_eq!(run(&ir), expected, "{text}\n{ir}");
    loops(&ir).len()
}

#[test]
fn a_counted_loop_keeps_its_result() {
    let by_four = |rw: &mut Rewriter, op| _ = rw.unroll_by(op, 4).unwrap();
    let fully = |rw: &mut Rewriter, op| _ = rw.unroll_fully(op).unwrap();
    for (ty, keyword, lower) in [("index", "", -3), ("i8", "", 100), ("i8", "unsigned", 120)] {
        for length in -5..25 {
            let range = [lower, lower + length, 3];
            let [known, unknown] = ["%upper", "%n"].map(|end| counted(ty, keyword, range, end));
            let has_rest = (length.max(0) + 2) / 3 % 4 != 0;
            assert_eq!(loops_after(&known, 0, fully), 0);
            assert_eq!(loops_after(&known, 0, by_four), 1 + usize::from(has_rest));
            assert_eq!(loops_after(&unknown, range[1], fully), 1);
            assert_eq!(loops_after(&unknown, range[1], by_four), 2);
        }
    }
}

#[test]
fn a_step_that_would_overflow_is_not_multiplied() {
    let text = counted("i8", "", [-128, 0, 40], "%n");
    let change = |rw: &mut Rewriter, op| assert_eq!(rw.unroll_by(op, 4).unwrap(), []);
    assert_eq!(loops_after(&text, 80, change), 1);
}

#[test]
fn a_parallel_loop_is_unrolled_by_its_bounds() {
    let text = "func.func @f(%n: i64) -> i64 {
      %m = memref.alloca() : memref<i64>
      memref.store %n, %m[] : memref<i64>
      scf.forall (%i, %j) = (1, 10) to (4, 40) step (2, 10) {
        %0 = arith.muli %i, %j : index
        %1 = arith.index_cast %0 : index to i64
        %2 = memref.atomic_rmw addi %1, %m[] : (i64, memref<i64>) -> i64
      }
      %3 = memref.load %m[] : memref<i64>
      return %3 : i64
    }";
    assert_eq!(loops_after(text, 7, |rw, op| assert!(rw.unroll_fully(op).unwrap())), 0);
}
