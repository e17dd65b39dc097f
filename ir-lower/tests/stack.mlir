// RUN: ir-opt %s --lower-to-llvm | FileCheck %s

// CHECK-LABEL: llvm.func @within_a_round(
//       CHECK:   llvm.alloca
//       CHECK:   llvm.{{(cond_)?}}br
//   CHECK-NOT:   llvm.alloca
func.func @within_a_round(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %m = memref.alloca() : memref<index>
    memref.store %i, %m[] : memref<index>
  }
  return
}

// The next round reads this buffer after it has made its own, so they cannot be one.
// CHECK-LABEL: llvm.func @carried(
//   CHECK-NOT:   llvm.alloca
//       CHECK:   llvm.{{(cond_)?}}br
//   CHECK-NOT:   stacksave
//       CHECK:   llvm.alloca
func.func @carried(%n: index, %first: memref<index>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%previous = %first) -> memref<index> {
    %m = memref.alloca() : memref<index>
    memref.store %i, %m[] : memref<index>
    %before = memref.load %previous[] : memref<index>
    memref.store %before, %first[] : memref<index>
    scf.yield %m : memref<index>
  }
  return
}
