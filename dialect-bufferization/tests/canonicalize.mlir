// RUN: ir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @sizes
//   CHECK-NOT:   bufferization
//       CHECK:   memref.dim %arg0
//       CHECK:   tensor.dim %arg1
func.func @sizes(%m: memref<?xf32>, %t: tensor<?xf32>, %i: index) -> (index, index) {
  %from_buffer = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %from_tensor = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %a = tensor.dim %from_buffer, %i : tensor<?xf32>
  %b = memref.dim %from_tensor, %i : memref<?xf32>
  return %a, %b : index, index
}

// A load reads the tensor only if nothing can have written the buffer.
// CHECK-LABEL: func @loads
//       CHECK:   tensor.extract %arg0
//       CHECK:   memref.store
//  CHECK-NEXT:   memref.load
func.func @loads(%t: tensor<4xf32>, %i: index, %j: index) -> f32 {
  %kept = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %x = memref.load %kept[%i] : memref<4xf32>
  %written = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  memref.store %x, %written[%j] : memref<4xf32>
  %y = memref.load %written[%j] : memref<4xf32>
  return %y : f32
}

// CHECK-LABEL: func @round_trip
//  CHECK-NEXT:   memref.cast %arg0 : memref<4xf32> to memref<?xf32, strided<[?], offset: ?>>
//  CHECK-NEXT:   return
func.func @round_trip(%m: memref<4xf32>) -> memref<?xf32, strided<[?], offset: ?>> {
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %u = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %n = bufferization.to_buffer %u : tensor<?xf32> to memref<?xf32, strided<[?], offset: ?>>
  return %n : memref<?xf32, strided<[?], offset: ?>>
}

// CHECK-LABEL: func @constant_size
//  CHECK-NEXT:   bufferization.alloc_tensor() : tensor<4xf32>
func.func @constant_size() -> tensor<?xf32> {
  %c4 = arith.constant 4 : index
  %t = bufferization.alloc_tensor(%c4) : tensor<?xf32>
  return %t : tensor<?xf32>
}

// CHECK-LABEL: func @clone_to_static
//  CHECK-NEXT:   memref.cast %arg0
//  CHECK-NEXT:   return
func.func @clone_to_static(%m: memref<?xf32>) -> memref<4xf32> {
  %n = bufferization.clone %m : memref<?xf32> to memref<4xf32>
  memref.dealloc %m : memref<?xf32>
  return %n : memref<4xf32>
}
