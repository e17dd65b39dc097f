//! `--verify-semantics`, `ir-reduce`, and the self-test turned on the standard dialects.

#[cfg(feature = "llvm")]
mod standard;

use std::process::Command;

use dialect_arith::{DivSI, MulI, ShRSI};
use ir_core::prelude::*;
use ir_opt::Tool;

rules! {
    set = hasty;

    times_one: MulI(x, 1) => x;
    // A shift rounds down, and a quotient towards zero.
    halve: DivSI(x, 2) => ShRSI(x, const(1));
}

/// Applies a right rule and a wrong one.
#[pass]
struct HastyRules;

impl Pass for HastyRules {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        Greedy::new(hasty()).run(op, ir).map(drop)
    }
}

const PROGRAM: &str = "func.func @half(%x: i32, %out: memref<2xi32, strided<[3], offset: 1>>) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %at = arith.constant 1 : index
  %same = arith.muli %x, %c1 : i32
  %half = arith.divsi %same, %c2 : i32
  memref.store %half, %out[%at] : memref<2xi32, strided<[3], offset: 1>>
  return
}
func.func private @outside(i32)
func.func @opaque(%x: i32) {
  call @outside(%x) : (i32) -> ()
  return
}";

#[test]
fn a_wrong_rewrite_is_named_with_its_pass_and_inputs() {
    let outcome =
        Tool::new().run(["--cse", "--hasty-rules", "--cse", "--verify-semantics"], PROGRAM);
    assert!(!outcome.success && outcome.stdout.is_empty());
    for part in ["hasty-rules", "@half left", "%arg0 = -", "`halve` on `arith.divsi`", ":6:11"] {
        assert!(outcome.stderr.contains(part), "{part} is not in {}", outcome.stderr);
    }
}

#[test]
fn right_passes_pass_and_what_could_not_run_is_counted() {
    let outcome = Tool::new().run(["--canonicalize", "--sccp", "--verify-semantics"], PROGRAM);
    assert!(outcome.success, "{}", outcome.stderr);
    assert!(
        outcome.stderr.contains("functions compared: 1; could not be run: 1"),
        "{}",
        outcome.stderr
    );
    assert!(outcome.stderr.contains("@opaque"), "{}", outcome.stderr);
}

#[test]
fn tensors_are_compared_with_the_buffers_that_they_become() {
    let text = "func.func @f(%t: tensor<?xf32>, %x: f32, %i: index) -> (tensor<?xf32>, f32) {
      %new = tensor.insert %x into %t[%i] : tensor<?xf32>
      %old = tensor.extract %t[%i] : tensor<?xf32>
      return %new, %old : tensor<?xf32>, f32
    }";
    let outcome = Tool::new().run(["--bufferize", "--verify-semantics"], text);
    assert!(
        outcome.stderr.contains("functions compared: 1; could not be run: 0"),
        "{}",
        outcome.stderr
    );
}

#[cfg(unix)]
#[test]
fn a_file_is_reduced_to_what_the_command_asks_for() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("it's here.mlir");
    let branches = "func.func @g(%c: i1, %x: f32) -> f32 {
      cf.cond_br %c, ^a, ^b
    ^a:
      %root = math.sqrt %x : f32
      return %root : f32
    ^b:
      return %x : f32
    }";
    std::fs::write(&path, format!("{PROGRAM}\n{branches}")).unwrap();
    let reduce = |wanted: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ir-reduce"));
        command.arg(&path).args(["--", "grep", wanted]).output().unwrap()
    };
    let small = String::from_utf8(reduce("arith.divsi").stdout).unwrap();
    assert!(small.contains("arith.divsi") && small.trim().lines().count() == 6, "{small}");
    let small = String::from_utf8(reduce("math.sqrt").stdout).unwrap();
    assert!(small.contains("math.sqrt") && !small.contains("^bb2"), "{small}");

    let refused = reduce("arith.remsi");
    assert_eq!(refused.status.code(), Some(1));
    assert!(String::from_utf8(refused.stderr).unwrap().contains("must exit with 0 on the input"));
}
