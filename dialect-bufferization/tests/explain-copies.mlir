// RUN: --one-shot-bufferize="bufferize-function-boundaries" --explain-copies
// RUN: --explain-copies

func.func @f(%t: tensor<8xf32>, %h: tensor<?xf32>, %x: f32, %i: index) -> (tensor<8xf32>, f32) {
  %u = tensor.insert %x into %t[%i] : tensor<8xf32>
  %old = tensor.extract %t[%i] : tensor<8xf32>
  %r = tensor.insert_slice %h into %u[0] [%i] [1] : tensor<?xf32> into tensor<8xf32>
  return %r, %old : tensor<8xf32>, f32
}
