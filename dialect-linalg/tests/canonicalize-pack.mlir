// RUN: --canonicalize

func.func @inverses(%a: tensor<4x8xf32>, %b: tensor<4x8xf32>, %p: tensor<2x8x2xf32>, %q: tensor<2x8x2xf32>, %x: f32) -> (tensor<4x8xf32>, tensor<2x8x2xf32>) {
  %0 = linalg.pack %a padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<4x8xf32> -> tensor<2x8x2xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<2x8x2xf32> -> tensor<4x8xf32>
  %2 = linalg.unpack %q inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<2x8x2xf32> -> tensor<4x8xf32>
  %3 = linalg.pack %2 inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<4x8xf32> -> tensor<2x8x2xf32>
  return %1, %3 : tensor<4x8xf32>, tensor<2x8x2xf32>
}

func.func @a_shorter_destination_is_no_inverse(%a: tensor<?xf32>, %b: tensor<?xf32>, %p: tensor<?x2xf32>) -> tensor<?xf32> {
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<?xf32> -> tensor<?x2xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<?x2xf32> -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

func.func @splats(%p: tensor<2x2xf32>, %v: tensor<4xf32>, %x: f32) -> (tensor<2x2xf32>, tensor<2x2xf32>, tensor<4xf32>) {
  %ones = arith.constant dense<1.0> : tensor<3xf32>
  %packed = arith.constant dense<1.0> : tensor<2x2xf32>
  %one = arith.constant 1.0 : f32
  %0 = linalg.pack %ones padding_value(%one : f32) inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<3xf32> -> tensor<2x2xf32>
  %1 = linalg.pack %ones padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<3xf32> -> tensor<2x2xf32>
  %2 = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [2] into %v : tensor<2x2xf32> -> tensor<4xf32>
  return %0, %1, %2 : tensor<2x2xf32>, tensor<2x2xf32>, tensor<4xf32>
}

func.func @sizes(%a: tensor<4x8xf32>, %p: tensor<?x?x?xf32>, %q: tensor<2x8x2xf32>, %d: tensor<?x?xf32>) -> (tensor<?x?x?xf32>, tensor<?x?xf32>) {
  %two = arith.constant 2 : index
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [%two] into %p : tensor<4x8xf32> -> tensor<?x?x?xf32>
  %1 = linalg.unpack %q inner_dims_pos = [0] inner_tiles = [2] into %d : tensor<2x8x2xf32> -> tensor<?x?xf32>
  return %0, %1 : tensor<?x?x?xf32>, tensor<?x?xf32>
}

func.func @slice_of_unpack(%p: tensor<2x8x2xf32>, %a: tensor<4x8xf32>, %x: f32) -> tensor<3x8xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<4x8xf32>) -> tensor<4x8xf32>
  %1 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %0 : tensor<2x8x2xf32> -> tensor<4x8xf32>
  %2 = tensor.extract_slice %1[0, 0] [3, 8] [1, 1] : tensor<4x8xf32> to tensor<3x8xf32>
  return %2 : tensor<3x8xf32>
}
