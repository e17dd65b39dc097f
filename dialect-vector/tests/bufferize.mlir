// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"

func.func @whole_write_needs_no_contents(%t: tensor<4xf32>, %v: vector<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %r = vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  return %r, %t : tensor<4xf32>, tensor<4xf32>
}

func.func @masked_write_keeps_contents(%t: tensor<4xf32>, %m: vector<4xi1>, %x: f32) -> (tensor<4xf32>, vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %v = vector.broadcast %x : f32 to vector<4xf32>
  %r = vector.mask %m {
    vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  } : vector<4xi1> -> tensor<4xf32>
  %old = vector.mask %m {
    vector.transfer_read %t[%c0], %x {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  return %r, %old : tensor<4xf32>, vector<4xf32>
}
