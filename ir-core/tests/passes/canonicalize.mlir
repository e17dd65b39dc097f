// RUN: --canonicalize --allow-unregistered-dialect

// One of each constant stays, at the start of the function or of an op that may be isolated.
func.func @constants(%c: i1) -> i32 {
  "test.first"() : () -> ()
  %a = arith.constant 1 : i32
  scf.if %c {
    %b = arith.constant 1 : i32
    %d = arith.constant 2 : i32
    "test.use"(%b, %d) : (i32, i32) -> ()
  }
  "test.box"() ({
    %e = arith.constant 1 : i32
    "test.use"(%e) : (i32) -> ()
  }) : () -> ()
  return %a : i32
}

// The sum only feeds itself. The unreachable blocks use each other, and their own results.
func.func @dead_cycle(%x: i32, %y: f32) -> f32 {
  cf.br ^loop(%x, %y : i32, f32)
^loop(%sum: i32, %kept: f32):
  %next = arith.muli %sum, %x : i32
  %again, %new = "test.step"(%kept) : (f32) -> (i1, f32)
  cf.cond_br %again, ^loop(%next, %new : i32, f32), ^exit
^exit:
  return %new : f32
^a:
  %self = arith.addi %self, %x : i32
  cf.br ^b
^b:
  cf.br ^a
}

// Nothing says which operands an unknown branch hands on, so its target keeps its arguments.
func.func @unknown_branch(%x: i32) {
  "test.jump"(%x)[^next] : (i32) -> ()
^next(%unused: i32):
  return
}

// In a graph region an op may fold to itself.
%zero = arith.constant 0 : i32
%own = arith.addi %own, %zero : i32
