// RUN: not ir-opt %s --split-input-file --interpret 2>&1 | FileCheck %s

// CHECK: returns a value that is poison
func.func @main() -> tensor<2xf32> {
  // CHECK: :[[@LINE+1]]:{{.*}} it comes from here
  %0 = ub.poison : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @main() {
  // CHECK: `ub.unreachable` is reached
  ub.unreachable
}

// -----

// A poison condition gives poison, and leaves the buffers alone.
func.func @main() -> memref<2xi8> {
  %buffer = arith.constant dense<1> : memref<2xi8>
  // CHECK: :[[@LINE+1]]:{{.*}} it comes from here
  %condition = ub.poison : i1
  %0 = arith.select %condition, %buffer, %buffer : memref<2xi8>
  return %0 : memref<2xi8>
}
