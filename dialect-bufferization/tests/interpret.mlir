// RUN: ir-opt %s --split-input-file --interpret 2>&1 | FileCheck %s --match-full-lines --implicit-check-not=warning
// RUN: ir-opt %s --split-input-file --one-shot-bufferize=bufferize-function-boundaries \
// RUN:   --convert-bufferization-to-memref --interpret | FileCheck %s --match-full-lines

// A tensor keeps the contents that its buffer had.
// CHECK:      1
// CHECK-NEXT: 9
// CHECK-NEXT: 2
func.func @main() -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<2xi32>
  %m = bufferization.to_buffer %copy : tensor<2xi32> to memref<2xi32>
  memref.store %nine, %m[%c0] : memref<2xi32>
  %first = tensor.extract %copy[%c0] : tensor<2xi32>
  %changed = bufferization.to_tensor %m restrict : memref<2xi32> to tensor<2xi32>
  %dest = memref.alloca() : memref<2xi32>
  bufferization.materialize_in_destination %changed in writable %dest : (tensor<2xi32>, memref<2xi32>) -> ()
  %second = memref.load %dest[%c0] : memref<2xi32>
  %third = memref.load %dest[%c1] : memref<2xi32>
  return %first, %second, %third : i32, i32, i32
}

// -----

// Each allocation is freed once, unless it is retained or its conditions fail.
// CHECK:      true
// CHECK-NEXT: false
func.func @main() -> (i1, i1) {
  %yes = arith.constant true
  %no = arith.constant false
  %a = memref.alloc() : memref<2xi32>
  %b = bufferization.clone %a : memref<2xi32> to memref<2xi32>
  %c = bufferization.clone %a : memref<2xi32> to memref<2xi32>
  %part = memref.subview %b[1] [1] [1] : memref<2xi32> to memref<1xi32, strided<[1], offset: 1>>
  %owns:2 = bufferization.dealloc (%a, %a, %b, %c : memref<2xi32>, memref<2xi32>, memref<2xi32>, memref<2xi32>)
    if (%yes, %yes, %yes, %no) retain (%part, %c : memref<1xi32, strided<[1], offset: 1>>, memref<2xi32>)
  memref.dealloc %b : memref<2xi32>
  memref.dealloc %c : memref<2xi32>
  return %owns#0, %owns#1 : i1, i1
}
