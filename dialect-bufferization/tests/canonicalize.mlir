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

// The tensor keeps the old contents, so its buffer is not the one that is written.
// CHECK-LABEL: func @written_between
//       CHECK:   memref.store
//  CHECK-NEXT:   bufferization.to_buffer
//       CHECK:   bufferization.to_buffer
func.func @written_between(%m: memref<4xf32>, %other: memref<4xf32>, %x: f32, %i: index)
    -> (memref<4xf32>, memref<?xf32>) {
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  memref.store %x, %other[%i] : memref<4xf32>
  %n = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %u = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %o = bufferization.to_buffer %u : tensor<?xf32> to memref<?xf32>
  return %n, %o : memref<4xf32>, memref<?xf32>
}

// CHECK-LABEL: func @written_afterwards
//       CHECK:   bufferization.to_buffer
func.func @written_afterwards(%m: memref<4xf32>, %x: f32, %i: index) -> f32 {
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %n = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %part = memref.subview %n[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  memref.store %x, %m[%i] : memref<4xf32>
  %y = memref.load %part[%i] : memref<2xf32, strided<[1]>>
  return %y : f32
}

// Neither a write to a new allocation matters, nor one after the last use.
// CHECK-LABEL: func @written_elsewhere
//   CHECK-NOT:   bufferization
//       CHECK:   memref.copy %arg0
func.func @written_elsewhere(%m: memref<4xf32>, %x: f32, %i: index) -> memref<4xf32> {
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %n = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32>
  %new = memref.alloc() : memref<4xf32>
  memref.copy %n, %new : memref<4xf32> to memref<4xf32>
  memref.store %x, %m[%i] : memref<4xf32>
  return %new : memref<4xf32>
}

// CHECK-LABEL: func @given_up
//  CHECK-NEXT:   memref.store %arg1, %arg0
func.func @given_up(%m: memref<4xf32>, %x: f32, %i: index) {
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %n = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  memref.store %x, %n[%i] : memref<4xf32>
  return
}
