// RUN: --split-input-file --one-shot-bufferize="bufferize-function-boundaries"

func.func @unwritable_destination(%t: tensor<2xi32>) -> tensor<2xi32> {
  %k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %r = bufferization.materialize_in_destination %t in %k : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// -----

func.func @no_model(%t: tensor<2xi32>) -> tensor<2xf32> {
  %r = tensor.bitcast %t : tensor<2xi32> to tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

func.func @elementwise_without_rank(%t: tensor<*xf32>) -> tensor<*xf32> {
  %r = math.exp %t : tensor<*xf32>
  return %r : tensor<*xf32>
}
