// RUN: --split-input-file --verify-diagnostics

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{`tensor.cast` cannot cast tensor<4xf32> to tensor<5xf32>}}
  %0 = tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{`tensor.cast` cannot cast tensor<4xf32> to tensor<4xi32>}}
  %0 = tensor.cast %t : tensor<4xf32> to tensor<4xi32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{`tensor.bitcast` needs elements of one width, found f32 and i16}}
  %0 = tensor.bitcast %t : tensor<4xf32> to tensor<4xi16>
  return
}

// -----

func.func @f(%t: tensor<4xindex>) {
  // expected-error @below {{`tensor.bitcast` `source` must be a tensor whose element is an integer or a float, found tensor<4xindex>}}
  %0 = tensor.bitcast %t : tensor<4xindex> to tensor<4xi64>
  return
}

// -----

func.func @f() {
  // expected-error @below {{`tensor.concat` needs at least one input}}
  %0 = tensor.concat dim(0) : () -> tensor<0xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{`tensor.concat` cannot join along dimension 1, which tensor<4xf32> does not have}}
  %0 = tensor.concat dim(1) %t : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{`dim` must be an i64 integer that is not negative, found -1 : i64}}
  %0 = tensor.concat dim(-1) %t : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{`tensor.concat` `result` must fit tensor<8xf32>, found tensor<7xf32>}}
  %0 = tensor.concat dim(0) %t, %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<7xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %u: tensor<4x1xf32>) {
  // expected-error @below {{`tensor.concat` needs inputs of one rank, found tensor<4xf32> and tensor<4x1xf32>}}
  %0 = tensor.concat dim(0) %t, %u : (tensor<4xf32>, tensor<4x1xf32>) -> tensor<8xf32>
  return
}

// -----

func.func @f(%t: tensor<1x2xf32>, %u: tensor<1x3xf32>) {
  // expected-error @below {{`tensor.concat` has inputs of sizes 2 and 3 in dimension 1}}
  %0 = tensor.concat dim(0) %t, %u : (tensor<1x2xf32>, tensor<1x3xf32>) -> tensor<2x?xf32>
  return
}

// -----

func.func @f(%t: tensor<f32>, %i: index) {
  // expected-error @below {{`tensor.dim` `source` must be a tensor, not of rank 0, found tensor<f32>}}
  %0 = tensor.dim %t, %i : tensor<f32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{`tensor.empty` `dynamicSizes` needs one entry for each dynamic dimension of tensor<4xf32>, found 1}}
  %0 = tensor.empty(%i) : tensor<4xf32>
  return
}

// -----

func.func @f(%v: f32) {
  // expected-error @below {{`tensor.splat` `dynamicSizes` needs one entry for each dynamic dimension of tensor<?xf32>, found 0}}
  %0 = tensor.splat %v : tensor<?xf32>
  return
}

// -----

func.func @f(%v: f32) {
  // expected-error @below {{`tensor.from_elements` needs each element of tensor<2xf32>, found 1}}
  %0 = tensor.from_elements %v : tensor<2xf32>
  return
}

// -----

func.func @f(%v: f32) {
  // expected-error @below {{`tensor.from_elements` `result` must be a ranked tensor, with a static shape, found tensor<?xf32>}}
  %0 = tensor.from_elements %v : tensor<?xf32>
  return
}

// -----

func.func @f(%v: f32) {
  // expected-error @below {{`tensor.generate` `dynamicExtents` needs one entry for each dynamic dimension of tensor<?xf32>, found 0}}
  %0 = tensor.generate { ^bb0(%a: index): tensor.yield %v : f32 } : tensor<?xf32>
  return
}

// -----

func.func @f(%v: f32) {
  // expected-error @below {{`tensor.generate` must have index as #0 of the arguments of its body, found i32}}
  %0 = tensor.generate { ^bb0(%a: i32): tensor.yield %v : f32 } : tensor<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{`tensor.generate` must have f32 as #0 of what its body yields, found index}}
  %0 = tensor.generate { ^bb0(%a: index): tensor.yield %a : index } : tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{`tensor.extract` `indices` needs one entry for each dimension of tensor<4xf32>, found 0}}
  %0 = tensor.extract %t[] : tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %v: f32, %i: index) {
  // expected-error @below {{`tensor.insert` `indices` needs one entry for each dimension of tensor<4xf32>, found 2}}
  %0 = tensor.insert %v into %t[%i, %i] : tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{`tensor.extract_slice` starts at index 4 in dimension 0, whose size is 4}}
  %0 = tensor.extract_slice %t[4] [0] [1] : tensor<4xf32> to tensor<0xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{`tensor.extract_slice` reaches index 4 in dimension 0, whose size is 4}}
  %0 = tensor.extract_slice %t[0] [3] [2] : tensor<4xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{`tensor.extract_slice` cannot have the negative offset -1}}
  %0 = tensor.extract_slice %t[-1] [3] [1] : tensor<4xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{`tensor.extract_slice` `offsets` must have length 1, found 2}}
  %0 = tensor.extract_slice %t[0, 0] [3] [1] : tensor<4xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{`tensor.extract_slice` needs the slice to be tensor<3xf32>, or that less sizes of one, found tensor<?xf32>}}
  %0 = tensor.extract_slice %t[0] [3] [1] : tensor<4xf32> to tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %s: tensor<2xf32>, %i: index) {
  // expected-error @below {{`tensor.insert_slice` needs the slice to be tensor<?xf32>, or that less sizes of one, found tensor<2xf32>}}
  %0 = tensor.insert_slice %s into %t[0] [%i] [1] : tensor<2xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %s: tensor<2xi32>) {
  // expected-error @below {{`tensor.insert_slice` `source` must have the same element type as `dest` (tensor<4xf32>), found tensor<2xi32>}}
  %0 = tensor.insert_slice %s into %t[0] [2] [1] : tensor<2xi32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{`tensor.parallel_insert_slice` must stand directly in an op such as `scf.forall.in_parallel`}}
  tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4x5xf32>, %x: tensor<3x2xindex>) {
  // expected-error @below {{`tensor.gather` needs some dimensions of tensor<4x5xf32> in rising order, found [1, 0]}}
  %0 = tensor.gather %t[%x] gather_dims([1, 0]) : (tensor<4x5xf32>, tensor<3x2xindex>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<4x5xf32>, %x: tensor<3x2xindex>) {
  // expected-error @below {{`tensor.gather` `indices` must have a last dimension of size 1, found tensor<3x2xindex>}}
  %0 = tensor.gather %t[%x] gather_dims([1]) : (tensor<4x5xf32>, tensor<3x2xindex>) -> tensor<3x4xf32>
  return
}

// -----

func.func @f(%t: tensor<4x5xf32>, %x: tensor<3x1xindex>) {
  // expected-error @below {{`tensor.gather` needs the slices to be tensor<3x4x1xf32> or tensor<3x4xf32>, found tensor<3x5xf32>}}
  %0 = tensor.gather %t[%x] gather_dims([1]) : (tensor<4x5xf32>, tensor<3x1xindex>) -> tensor<3x5xf32>
  return
}

// -----

func.func @f(%t: tensor<1xf32>, %x: tensor<1xindex>) {
  // expected-error @below {{`tensor.scatter` needs `unique`: no row of `indices` may come twice}}
  %0 = tensor.scatter %t into %t[%x] scatter_dims([0]) : (tensor<1xf32>, tensor<1xf32>, tensor<1xindex>) -> tensor<1xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %v: f32) {
  // expected-error @below {{`tensor.pad` `result` must have size 5 in dimension 0, found ?}}
  %0 = tensor.pad %t low[1] high[0] { ^bb0(%a: index): tensor.yield %v : f32 } : tensor<4xf32> to tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %v: f32) {
  // expected-error @below {{`tensor.pad` `low` needs one entry for each dimension of tensor<4xf32>, found 2}}
  %0 = tensor.pad %t low[1, 0] high[0] { ^bb0(%a: index): tensor.yield %v : f32 } : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %v: f32) {
  // expected-error @below {{`tensor.pad` must have 1 values as the arguments of its body, found 0}}
  %0 = tensor.pad %t low[1] high[0] { tensor.yield %v : f32 } : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<2x3xf32>) {
  // expected-error @below {{`reassociation` must be groups of dimensions that count up from zero, such as [[0, 1], [2]], found [[1, 0]]}}
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<2x3xf32> into tensor<6xf32>
  return
}

// -----

func.func @f(%t: tensor<2x3xf32>) {
  // expected-error @below {{`tensor.collapse_shape` must group 2 dimensions in `reassociation`, found [[0]]}}
  %0 = tensor.collapse_shape %t [[0]] : tensor<2x3xf32> into tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<2x3xf32>) {
  // expected-error @below {{`tensor.collapse_shape` needs one group for each collapsed dimension, found 2 for 1}}
  %0 = tensor.collapse_shape %t [[0], [1]] : tensor<2x3xf32> into tensor<6xf32>
  return
}

// -----

func.func @f(%t: tensor<2x?xf32>) {
  // expected-error @below {{`tensor.collapse_shape` must have size ? in collapsed dimension 0, found 6}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x?xf32> into tensor<6xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>) {
  // expected-error @below {{`tensor.expand_shape` `output_shape` needs one entry for each dimension of tensor<2x3xf32>, found 1}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [6] : tensor<6xf32> into tensor<2x3xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>) {
  // expected-error @below {{`tensor.expand_shape` must have size 4 in collapsed dimension 0, found 6}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : tensor<6xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>, %s: tensor<2xindex>) {
  // expected-error @below {{`tensor.reshape` needs as many elements in tensor<2x2xf32> as in tensor<6xf32>}}
  %0 = tensor.reshape %t(%s) : (tensor<6xf32>, tensor<2xindex>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>, %s: tensor<?xindex>) {
  // expected-error @below {{`tensor.reshape` needs a `shape` of length 2 for tensor<2x3xf32>, found tensor<?xindex>}}
  %0 = tensor.reshape %t(%s) : (tensor<6xf32>, tensor<?xindex>) -> tensor<2x3xf32>
  return
}
