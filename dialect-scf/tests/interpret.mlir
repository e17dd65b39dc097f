// RUN: ir-opt %s --split-input-file --interpret | FileCheck %s
// RUN: ir-opt %s --split-input-file --canonicalize --interpret | FileCheck %s

// Carried values change all at once. A loop that never runs gives its initial values, whatever its step.
// CHECK:      55
// CHECK-NEXT: 89
// CHECK-NEXT: 1
func.func @main() -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c28 = arith.constant 28 : index
  %0:2 = scf.for %i = %c0 to %c28 step %c3 iter_args(%a = %c0, %b = %c1) -> (index, index) {
    %sum = arith.addi %a, %b : index
    scf.yield %b, %sum : index, index
  }
  %1 = scf.for %i = %c3 to %c0 step %c0 iter_args(%a = %c1) -> index {
    scf.yield %i : index
  }
  return %0#0, %0#1, %1 : index, index, index
}

// -----

// The bounds are signed unless the loop says otherwise, and may have any width.
// CHECK:      0
// CHECK-NEXT: -57
// CHECK-NEXT: -1
// CHECK-NEXT: 0
func.func @main() -> (i8, i8, i1000, i0) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %high = arith.constant 200 : i8
  %0 = scf.for %i = %one to %high step %one iter_args(%a = %zero) -> i8 : i8 {
    scf.yield %i : i8
  }
  %1 = scf.for unsigned %i = %one to %high step %one iter_args(%a = %zero) -> i8 : i8 {
    scf.yield %i : i8
  }
  %from = arith.constant -7 : i1000
  %two = arith.constant 2 : i1000
  %to = arith.constant 0 : i1000
  %2 = scf.for %i = %from to %to step %two iter_args(%a = %to) -> i1000 : i1000 {
    scf.yield %i : i1000
  }
  %none = arith.constant 0 : i0
  %3 = scf.for %i = %none to %none step %none iter_args(%a = %none) -> i0 : i0 {
    scf.yield %i : i0
  }
  return %0, %1, %2, %3 : i8, i8, i1000, i0
}

// -----

// The steps that Collatz's sequence takes from 27.
// CHECK: 111
func.func @main() -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c27 = arith.constant 27 : i32
  %0:3 = scf.while (%n = %c27, %count = %c0) : (i32, i32) -> (i1, i32, i32) {
    %more = arith.cmpi ne, %n, %c1 : i32
    %odd = arith.trunci %n : i32 to i1
    scf.condition(%more) %odd, %n, %count : i1, i32, i32
  } do {
  ^bb0(%odd: i1, %n: i32, %count: i32):
    %next = scf.if %odd -> i32 {
      %thrice = arith.muli %n, %c3 : i32
      %up = arith.addi %thrice, %c1 : i32
      scf.yield %up : i32
    } else {
      %down = arith.shrui %n, %c1 : i32
      scf.yield %down : i32
    }
    %later = arith.addi %count, %c1 : i32
    scf.yield %next, %later : i32, i32
  }
  return %0#2 : i32
}

// -----

// CHECK: ( , 7 )
func.func private @printOpen()
func.func private @printComma()
func.func private @printClose()
func.func private @printI64(i64)

func.func @main() {
  %from = arith.constant -1 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %from to %c3 step %c1 {
    scf.index_switch %i
    case 0 {
      func.call @printComma() : () -> ()
      scf.yield
    }
    case -1 {
      func.call @printOpen() : () -> ()
      scf.yield
    }
    case 1 {
      %seven = scf.execute_region -> i64 {
        %0 = arith.constant 7 : i64
        cf.br ^end(%0 : i64)
      ^end(%1: i64):
        scf.yield %1 : i64
      }
      func.call @printI64(%seven) : (i64) -> ()
      scf.yield
    }
    default {
    }
    %last = arith.cmpi eq, %i, %c2 : index
    scf.if %last {
      func.call @printClose() : () -> ()
    }
  }
  return
}

// -----

// A reduction takes the total and then an iteration's value, in the order of nested loops.
// CHECK:      9131415333435
// CHECK-NEXT: 9
func.func @main() -> (index, index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %c9 = arith.constant 9 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %c100 = arith.constant 100 : index
  %0 = scf.parallel (%i, %j) = (%c1, %c3) to (%c4, %c6) step (%c2, %c1) init (%c9) -> index {
    %tens = arith.muli %i, %c10 : index
    %digits = arith.addi %tens, %j : index
    scf.reduce(%digits : index) {
    ^bb0(%total: index, %next: index):
      %shifted = arith.muli %total, %c100 : index
      %sum = arith.addi %shifted, %next : index
      scf.reduce.return %sum : index
    }
  }
  %1 = scf.parallel (%i, %j) = (%c1, %c3) to (%c4, %c3) step (%c1, %c1) init (%c9) -> index {
    scf.reduce(%i : index) {
    ^bb0(%total: index, %next: index):
      scf.reduce.return %next : index
    }
  }
  return %0, %1 : index, index
}
