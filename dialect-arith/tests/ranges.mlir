// RUN: ir-opt %s --int-range-optimizations | FileCheck %s

// CHECK-LABEL: @induction_variable
// CHECK-DAG: %[[TRUE:.*]] = arith.constant true
// CHECK: scf.for %[[I:.*]] =
// CHECK-NEXT: %[[OPEN:.*]] = arith.cmpi slt, %[[I]]
// CHECK-NEXT: call @use(%[[TRUE]], %[[OPEN]], %[[I]])
func.func private @use(i1, i1, index)
func.func @induction_variable() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %always = arith.cmpi slt, %i, %c8 : index
    %open = arith.cmpi slt, %i, %c7 : index
    %same = arith.remsi %i, %c8 : index
    func.call @use(%always, %open, %same) : (i1, i1, index) -> ()
  }
  return
}

// A sum that may wrap can be negative.
// CHECK-LABEL: @wrapping
// CHECK-DAG: %[[TRUE:.*]] = arith.constant true
// CHECK: %[[OPEN:.*]] = arith.cmpi sge
// CHECK: return %[[TRUE]], %[[OPEN]]
func.func @wrapping(%x: i8) -> (i1, i1) {
  %c0 = arith.constant 0 : i8
  %c63 = arith.constant 63 : i8
  %low = arith.andi %x, %c63 : i8
  %twice = arith.addi %low, %low : i8
  %thrice = arith.addi %twice, %low : i8
  %a = arith.cmpi sge, %twice, %c0 : i8
  %b = arith.cmpi sge, %thrice, %c0 : i8
  return %a, %b : i1, i1
}

// An unsigned loop counts past the greatest signed number, and a counter grows without a bound.
// CHECK-LABEL: @unsigned_loop
// CHECK-COUNT-2: arith.cmpi
func.func @unsigned_loop(%n: i8) -> i1 {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c100 = arith.constant 100 : i8
  %true = arith.constant true
  %r:2 = scf.for unsigned %i = %c0 to %n step %c1 iter_args(%all = %true, %count = %c0) -> (i1, i8) : i8 {
    %positive = arith.cmpi sge, %i, %c0 : i8
    %few = arith.cmpi ult, %count, %c100 : i8
    %both = arith.andi %positive, %few : i1
    %next = arith.addi %count, %c1 : i8
    scf.yield %both, %next : i1, i8
  }
  return %r#0 : i1
}
