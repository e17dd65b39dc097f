//! The dataflow solver on the standard dialects. `passes/sccp.mlir` tests it forwards.

use ir_core::analysis::Liveness;
use ir_core::analysis::dataflow::{Dense, Flat};
use ir_core::prelude::*;
use ir_opt as _;

fn parse(text: &str) -> Ir {
    Ir::parse(&Context::new().unwrap(), text, "test.mlir", ParseOptions::default()).unwrap()
}

fn marked(ir: &Ir, mark: &str) -> Vec<Op> {
    ir.root().walk(ir).filter(|op| op.attr(ir, mark).is_some()).collect()
}

#[test]
fn a_value_is_live_only_if_something_needs_it() {
    let ir = parse(
        "func.func private @first(%a: i32, %b: i32) -> i32 { return %a : i32 }
        func.func @f(%n: index, %x: i32, %out: memref<i32>) -> i32 {
          %step = arith.constant {live} 1 : index
          %kept = arith.addi %x, %x {live} : i32
          %idle = arith.muli %x, %x {dead} : i32
          %r:2 = scf.for %i = %step to %n step %step iter_args(%a = %kept, %b = %idle) -> (i32, i32) {
            %c = arith.addi %a, %a {live} : i32
            %d = arith.addi %b, %a {dead} : i32
            scf.yield %c, %d : i32, i32
          }
          %stored = arith.subi %x, %x {live} : i32
          memref.store %stored, %out[] : memref<i32>
          %ignored = arith.ori %x, %x {dead} : i32
          %passed = arith.xori %x, %x {dead} : i32
          %y = call @first(%r#0, %ignored) {live} : (i32, i32) -> i32
          cf.br ^end(%y, %passed : i32, i32)
        ^end(%z: i32, %unused: i32):
          return %z : i32
        }",
    );
    let liveness = Liveness::of(ir.root(), &ir);
    for (mark, count) in [("live", 5), ("dead", 4)] {
        let ops = marked(&ir, mark);
        assert_eq!(ops.len(), count);
        for op in ops {
            let is_live = liveness.is_live(op.results(&ir)[0]);
            assert_eq!(is_live, mark == "live", "at {}", op.location(&ir));
        }
    }
}

/// The `set` attribute of the last op that has run with one.
struct LastSet;

impl Dense for LastSet {
    type State = Flat<Attr>;

    fn unknown(&self) -> Self::State {
        Flat::Varies
    }

    fn transfer(&self, op: Op, ir: &Ir, state: &mut Self::State) {
        if let Some(set) = op.attr(ir, "set") {
            *state = Flat::Exactly(set);
        }
    }
}

#[test]
fn a_state_flows_through_regions_branches_and_calls() {
    let ir = parse(
        "func.func private @callee() {
          arith.constant {before = 1, set = 2} true
          return
        }
        func.func private @never() { return {unreached} }
        func.func @f(%c: i1, %n: index) {
          arith.constant {before, set = 1} true
          scf.if %c { arith.constant {before = 1, set = 1} true }
          call @callee() {before = 1} : () -> ()
          arith.constant {before = 2} true
          scf.for %i = %n to %n step %n { arith.constant {before, set = 3} true }
          cf.cond_br %c, ^a, ^b {before}
        ^a:
          cf.br ^b {set = 4}
        ^b:
          return {before}
        }",
    );
    let states = LastSet.solve(ir.root(), &ir);
    let ops = marked(&ir, "before");
    assert_eq!(ops.len(), 8);
    for op in ops {
        let expected = op.attr(&ir, "before").filter(|it| it.is::<IntegerAttr>());
        assert_eq!(states.before(op, &ir), Some(&expected.into()), "at {}", op.location(&ir));
    }
    assert_eq!(states.before(marked(&ir, "unreached")[0], &ir), None);
}
