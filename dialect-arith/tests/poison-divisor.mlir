// RUN: not ir-opt %s --interpret 2>&1 | FileCheck %s

// A pass may put 0 for poison, so only the first division is defined.
func.func @main() {
  %poison = ub.poison : i32
  %two = arith.constant 2 : i32
  %0 = arith.divui %poison, %two : i32
  // CHECK: `arith.remui` divides by zero
  // CHECK: this is poison, which may be 0
  %1 = arith.remui %two, %poison : i32
  return
}
