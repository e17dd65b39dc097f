// RUN: ir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @reinterpret_cast
//  CHECK-NEXT:   %[[OTHER:.*]] = memref.reinterpret_cast %arg1
//  CHECK-NEXT:   return %arg0, %[[OTHER]]
func.func @reinterpret_cast(%m: memref<8xf32>, %n: memref<?xf32>) -> (memref<8xf32>, memref<8xf32>) {
  %a = memref.reinterpret_cast %m to offset: [0], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32>
  %b = memref.reinterpret_cast %n to offset: [0], sizes: [8], strides: [1] : memref<?xf32> to memref<8xf32>
  return %a, %b : memref<8xf32>, memref<8xf32>
}
