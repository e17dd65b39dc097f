// RUN: --bufferize

// The result is the argument, so it is neither returned nor copied.
func.func private @fill(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %r = affine.for %i = 0 to 8 iter_args(%it = %t) -> tensor<8xf32> {
    %next = tensor.insert %x into %it[%i] : tensor<8xf32>
    affine.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

func.func @main(%x: f32) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %r = call @fill(%empty, %x) : (tensor<8xf32>, f32) -> tensor<8xf32>
  return %r : tensor<8xf32>
}
