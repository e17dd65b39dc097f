// RUN: --canonicalize

#id = affine_map<(i, j) -> (i, j)>

func.func @sizes_spread_from_an_operand(%a: tensor<4x8xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = tensor.cast %a : tensor<4x8xf32> to tensor<?x?xf32>
  %1 = linalg.matmul ins(%0, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}

func.func @sizes_spread_from_the_result(%a: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<8x4xf32> {
  %0 = linalg.transpose ins(%a : tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) permutation = [1, 0]
  %1 = tensor.cast %0 : tensor<?x?xf32> to tensor<8x4xf32>
  return %1 : tensor<8x4xf32>
}

func.func @sizes_that_clash_stay_hidden(%a: tensor<4x8xf32>, %b: tensor<8x4xf32>) -> tensor<?x?xf32> {
  %0 = tensor.cast %a : tensor<4x8xf32> to tensor<?x?xf32>
  %1 = tensor.cast %b : tensor<8x4xf32> to tensor<?x?xf32>
  %2 = linalg.exp ins(%0 : tensor<?x?xf32>) outs(%1 : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %2 : tensor<?x?xf32>
}

func.func @window(%a: tensor<4xf32>, %k: tensor<?xf32>, %c: tensor<?xf32>) -> tensor<?xf32> {
  %0 = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
  %1 = linalg.conv_1d ins(%0, %k : tensor<?xf32>, tensor<?xf32>) outs(%c : tensor<?xf32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

func.func @memrefs(%a: memref<4x8xf32>, %b: memref<?x?xf32>, %none: memref<0xf32>, %x: f32) {
  %0 = memref.cast %a : memref<4x8xf32> to memref<?x?xf32>
  linalg.copy ins(%0 : memref<?x?xf32>) outs(%b : memref<?x?xf32>)
  linalg.softmax dimension(1) ins(%0 : memref<?x?xf32>) outs(%b : memref<?x?xf32>)
  linalg.transpose ins(%0 : memref<?x?xf32>) outs(%b : memref<?x?xf32>) permutation = [1, 0]
  linalg.copy ins(%b : memref<?x?xf32>) outs(%b : memref<?x?xf32>)
  linalg.fill ins(%x : f32) outs(%none : memref<0xf32>)
  return
}

func.func @identities(%a: tensor<4x8xf32>, %b: tensor<4x8xf32>) -> (tensor<4x8xf32>, tensor<4x8xf32>, tensor<4x8xf32>, tensor<4x8xf32>) {
  %0 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]} ins(%a : tensor<4x8xf32>) outs(%b : tensor<4x8xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4x8xf32>
  %1 = linalg.transpose ins(%a : tensor<4x8xf32>) outs(%b : tensor<4x8xf32>) permutation = [0, 1]
  %2 = linalg.broadcast ins(%a : tensor<4x8xf32>) outs(%b : tensor<4x8xf32>) dimensions = []
  %3 = linalg.copy ins(%a : tensor<4x8xf32>) outs(%b : tensor<4x8xf32>) -> tensor<4x8xf32>
  return %0, %1, %2, %3 : tensor<4x8xf32>, tensor<4x8xf32>, tensor<4x8xf32>, tensor<4x8xf32>
}

func.func @a_diagonal_is_no_identity(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
    ins(%a : tensor<?x?xf32>) outs(%b : tensor<?x?xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

func.func @index_of_one_iteration(%a: tensor<1x8xindex>) -> tensor<1x8xindex> {
  %0 = linalg.map outs(%a : tensor<1x8xindex>) (%old: index) {
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %sum = arith.addi %i, %j : index
    linalg.yield %sum : index
  }
  return %0 : tensor<1x8xindex>
}

func.func @transposes(%a: tensor<4x8x2xf32>, %b: tensor<8x2x4xf32>, %c: tensor<2x8x4xf32>) -> tensor<2x8x4xf32> {
  %0 = linalg.transpose ins(%a : tensor<4x8x2xf32>) outs(%b : tensor<8x2x4xf32>) permutation = [1, 2, 0]
  %1 = linalg.transpose ins(%0 : tensor<8x2x4xf32>) outs(%c : tensor<2x8x4xf32>) permutation = [1, 0, 2]
  return %1 : tensor<2x8x4xf32>
}

func.func @broadcasts(%v: tensor<4xf32>, %a: tensor<8x4xf32>, %b: tensor<2x8x4xf32>) -> tensor<2x8x4xf32> {
  %0 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%a : tensor<8x4xf32>) dimensions = [0]
  %1 = linalg.broadcast ins(%0 : tensor<8x4xf32>) outs(%b : tensor<2x8x4xf32>) dimensions = [0]
  return %1 : tensor<2x8x4xf32>
}

func.func @transpose_first(%a: tensor<?x2xf32>, %b: tensor<?x8x2xf32>, %c: tensor<8x2x?xf32>) -> tensor<8x2x?xf32> {
  %0 = linalg.broadcast ins(%a : tensor<?x2xf32>) outs(%b : tensor<?x8x2xf32>) dimensions = [1]
  %1 = linalg.transpose ins(%0 : tensor<?x8x2xf32>) outs(%c : tensor<8x2x?xf32>) permutation = [1, 2, 0]
  return %1 : tensor<8x2x?xf32>
}
