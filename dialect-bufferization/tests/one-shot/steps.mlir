// RUN: --allow-unregistered-dialect --one-shot-bufferize="allow-unknown-ops"
// RUN: --allow-unregistered-dialect --one-shot-bufferize="dialect-filter=tensor"
// RUN: --allow-unregistered-dialect --one-shot-bufferize="dialect-filter=tensor" --one-shot-bufferize="allow-unknown-ops bufferize-function-boundaries"
// RUN: --allow-unregistered-dialect --one-shot-bufferize="allow-unknown-ops copy-before-write unknown-type-conversion=identity-layout-map"
// RUN: --allow-unregistered-dialect --one-shot-bufferize

// What the unknown op gives may become a view of its operand, so that is not written afterwards.
func.func @steps(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %a = tensor.insert %x into %t[%i] : tensor<4xf32>
  %view = "other.view"(%a) : (tensor<4xf32>) -> tensor<4xf32>
  %r = scf.for %j = %i to %i step %i iter_args(%b = %a) -> tensor<4xf32> {
    %u = tensor.insert %x into %b[%j] : tensor<4xf32>
    scf.yield %u : tensor<4xf32>
  }
  %y = tensor.extract %view[%i] : tensor<4xf32>
  return %r, %y : tensor<4xf32>, f32
}
