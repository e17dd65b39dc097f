// RUN: not ir-opt %s --split-input-file --interpret 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR --input-file=%t

// CHECK:      -7
// CHECK-NEXT: [1, 2]
func.func @main() -> (si64, tensor<?xi8>) {
  %index = arith.constant -7 : index
  %vector = arith.constant dense<[1, 2]> : vector<2xi8>
  %0:2 = builtin.unrealized_conversion_cast %index, %vector : index, vector<2xi8> to si64, tensor<?xi8>
  return %0#0, %0#1 : si64, tensor<?xi8>
}

// -----

// ERROR: cannot be interpreted: f32 cannot hold this i32
func.func @main() -> f32 {
  %one = arith.constant 1 : i32
  %0 = builtin.unrealized_conversion_cast %one : i32 to f32
  return %0 : f32
}

// -----

// ERROR: cannot be interpreted: memref<2xi8> cannot hold this tensor<2xi8>
func.func @main() {
  %tensor = arith.constant dense<[1, 2]> : tensor<2xi8>
  %0 = builtin.unrealized_conversion_cast %tensor : tensor<2xi8> to memref<2xi8>
  return
}

// -----

// ERROR: cannot be interpreted: it changes the number of values
func.func @main() {
  %0 = builtin.unrealized_conversion_cast to i32
  return
}
