// RUN: ir-opt %s --bufferize --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @dynamic_sizes
//       CHECK:   memref.collapse_shape %{{.*}} [] : memref<1xf32
//       CHECK:   memref.expand_shape %{{.*}} [] output_shape [1, 1]
func.func @dynamic_sizes(%t: tensor<?xf32>, %n: index) -> tensor<?x1xf32> {
  %0 = tensor.collapse_shape %t [] : tensor<?xf32> into tensor<f32>
  %1 = tensor.expand_shape %0 [] output_shape [%n, 1] : tensor<f32> into tensor<?x1xf32>
  return %1 : tensor<?x1xf32>
}

// -----

func.func @more_elements(%t: tensor<2xf32>) -> tensor<f32> {
  // expected-error @below {{needs sizes of one to match tensor<f32>, found tensor<2xf32>}}
  %0 = tensor.collapse_shape %t [] : tensor<2xf32> into tensor<f32>
  return %0 : tensor<f32>
}
