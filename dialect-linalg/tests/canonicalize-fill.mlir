// RUN: --canonicalize

func.func @extract(%x: f32, %a: tensor<4x8xf32>, %i: index) -> f32 {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<4x8xf32>) -> tensor<4x8xf32>
  %1 = tensor.extract %0[%i, %i] : tensor<4x8xf32>
  return %1 : f32
}

func.func @reshape(%x: f32, %a: tensor<4x8xf32>) -> (tensor<32xf32>, tensor<4x2x4xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<4x8xf32>) -> tensor<4x8xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<4x8xf32> into tensor<32xf32>
  %2 = tensor.expand_shape %0 [[0], [1, 2]] output_shape [4, 2, 4] : tensor<4x8xf32> into tensor<4x2x4xf32>
  return %1, %2 : tensor<32xf32>, tensor<4x2x4xf32>
}

func.func @concat(%x: f32, %y: f32, %a: tensor<4x8xf32>) -> (tensor<8x8xf32>, tensor<8x8xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<4x8xf32>) -> tensor<4x8xf32>
  %1 = linalg.fill ins(%y : f32) outs(%a : tensor<4x8xf32>) -> tensor<4x8xf32>
  %2 = tensor.concat dim(0) %0, %0 : (tensor<4x8xf32>, tensor<4x8xf32>) -> tensor<8x8xf32>
  %3 = tensor.concat dim(0) %0, %1 : (tensor<4x8xf32>, tensor<4x8xf32>) -> tensor<8x8xf32>
  return %2, %3 : tensor<8x8xf32>, tensor<8x8xf32>
}

func.func @move(%x: f32, %a: tensor<4x8xf32>, %b: tensor<4x8xf32>, %u: tensor<8x4xf32>, %p: tensor<2x8x2xf32>) -> (tensor<4x8xf32>, tensor<4x8xf32>, tensor<8x4xf32>, tensor<2x8x2xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<4x8xf32>) -> tensor<4x8xf32>
  %1 = linalg.copy ins(%0 : tensor<4x8xf32>) outs(%b : tensor<4x8xf32>) -> tensor<4x8xf32>
  %2 = linalg.copy ins(%b : tensor<4x8xf32>) outs(%0 : tensor<4x8xf32>) -> tensor<4x8xf32>
  %3 = linalg.transpose ins(%0 : tensor<4x8xf32>) outs(%u : tensor<8x4xf32>) permutation = [1, 0]
  %4 = linalg.pack %0 inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<4x8xf32> -> tensor<2x8x2xf32>
  return %1, %2, %3, %4 : tensor<4x8xf32>, tensor<4x8xf32>, tensor<8x4xf32>, tensor<2x8x2xf32>
}

func.func @a_copy_that_converts_stays(%x: f32, %a: tensor<4x8xf32>, %b: tensor<4x8xi8>) -> tensor<4x8xi8> {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<4x8xf32>) -> tensor<4x8xf32>
  %1 = linalg.copy ins(%0 : tensor<4x8xf32>) outs(%b : tensor<4x8xi8>) -> tensor<4x8xi8>
  return %1 : tensor<4x8xi8>
}

func.func @pad(%x: f32, %y: f32, %a: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  %1 = tensor.pad %0 low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %2 = tensor.pad %0 low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %y : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %1, %2 : tensor<?xf32>, tensor<?xf32>
}

func.func @insert_padded(%x: f32, %v: tensor<4xf32>, %a: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  %1 = tensor.pad %v low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<7xf32>
  %2 = tensor.insert_slice %v into %0[0] [4] [1] : tensor<4xf32> into tensor<?xf32>
  %apart = tensor.insert_slice %1 into %2[4] [7] [2] : tensor<7xf32> into tensor<?xf32>
  %overlapping = tensor.insert_slice %1 into %2[3] [7] [1] : tensor<7xf32> into tensor<?xf32>
  return %apart, %overlapping : tensor<?xf32>, tensor<?xf32>
}
