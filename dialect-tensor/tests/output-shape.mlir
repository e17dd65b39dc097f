// RUN: ir-opt %s --split-input-file --verify-diagnostics --bufferize

func.func @static(%t: tensor<12xf32>) -> tensor<2x6xf32> {
  // expected-error@+1 {{must have 2 as #0 of `output_shape`, found 3}}
  %e = tensor.expand_shape %t [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<2x6xf32>
  return %e : tensor<2x6xf32>
}
// -----
func.func @dynamic(%t: tensor<?xf32>, %n: index) -> tensor<?x6xf32> {
  // expected-error@+1 {{must have 6 as #1 of `output_shape`, found 4}}
  %e = tensor.expand_shape %t [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x6xf32>
  return %e : tensor<?x6xf32>
}
// -----
func.func @buffer(%m: memref<12xf32>) {
  // expected-error@+1 {{must have 2 as #0 of `output_shape`, found 3}}
  %e = memref.expand_shape %m [[0, 1]] output_shape [3, 4] : memref<12xf32> into memref<2x6xf32>
  return
}
