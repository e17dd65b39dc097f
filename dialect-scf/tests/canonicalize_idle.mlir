// RUN: ir-opt %s --canonicalize | FileCheck %s

// A result for which all cases yield one value is that value.
// CHECK:      func @same(%{{.*}}: index, %[[A:.*]]: i32, %{{.*}}: i32)
// CHECK-NEXT:   %[[OTHER:.*]] = scf.index_switch %{{.*}} -> i32{{ *$}}
// CHECK:        return %[[A]], %[[OTHER]]
func.func @same(%n: index, %a: i32, %b: i32) -> (i32, i32) {
  %0:2 = scf.index_switch %n -> i32, i32
  case 0 {
    scf.yield %a, %a : i32, i32
  }
  default {
    scf.yield %a, %b : i32, i32
  }
  return %0#0, %0#1 : i32, i32
}

// Only the last of these steps is positive.
// CHECK-LABEL: func @stuck
// CHECK-NOT:     scf.for
// CHECK:         scf.for unsigned
func.func @stuck(%from: i8, %to: i8, %c: i1) {
  %zero = arith.constant 0 : i8
  %high = arith.constant -1 : i8
  scf.for %i = %from to %to step %zero : i8 {
    cf.assert %c, "runs"
  }
  scf.for %i = %from to %to step %high : i8 {
    cf.assert %c, "runs"
  }
  scf.for unsigned %i = %from to %to step %high : i8 {
    cf.assert %c, "runs"
  }
  return
}
