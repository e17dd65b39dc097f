// RUN: not ir-opt %s --interpret 2>&1 | FileCheck %s

// The outer loop of a nest would run, although the grid has no point.
// CHECK: needs a positive step, found -1
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %back = arith.subi %c0, %c1 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%c1, %c0) step (%back, %c1) {
  }
  return
}
