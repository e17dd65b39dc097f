// RUN: ir-opt %s --cse | FileCheck %s

// Only buffers that nothing writes can be one.
// CHECK-LABEL: func @buffers_of_one_tensor
//       CHECK:   return %0, %1, %2, %2
func.func @buffers_of_one_tensor(%t: tensor<f32>) -> (memref<f32>, memref<f32>, memref<f32>, memref<f32>) {
  %a = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %b = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %c = bufferization.to_buffer %t read_only : tensor<f32> to memref<f32>
  %d = bufferization.to_buffer %t read_only : tensor<f32> to memref<f32>
  return %a, %b, %c, %d : memref<f32>, memref<f32>, memref<f32>, memref<f32>
}
