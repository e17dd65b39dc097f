// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"

func.func @transpose_onto_itself(%a: tensor<3x3xi64>) -> tensor<3x3xi64> {
  %r = linalg.transpose ins(%a : tensor<3x3xi64>) outs(%a : tensor<3x3xi64>) permutation = [1, 0]
  return %r : tensor<3x3xi64>
}

func.func @add_onto_itself(%a: tensor<3x3xi64>) -> tensor<3x3xi64> {
  %r = linalg.add ins(%a, %a : tensor<3x3xi64>, tensor<3x3xi64>) outs(%a : tensor<3x3xi64>) -> tensor<3x3xi64>
  return %r : tensor<3x3xi64>
}

func.func @matmul_onto_its_input(%a: tensor<3x3xi64>) -> tensor<3x3xi64> {
  %r = linalg.matmul ins(%a, %a : tensor<3x3xi64>, tensor<3x3xi64>) outs(%a : tensor<3x3xi64>) -> tensor<3x3xi64>
  return %r : tensor<3x3xi64>
}

func.func @body_reads_the_output_elsewhere(%a: tensor<3x3xi64>) -> tensor<3x3xi64> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%a : tensor<3x3xi64>) {
  ^bb0(%old: i64):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %x = tensor.extract %a[%j, %i] : tensor<3x3xi64>
    linalg.yield %x : i64
  } -> tensor<3x3xi64>
  return %r : tensor<3x3xi64>
}

func.func @diagonal_keeps_the_rest(%a: tensor<3x3xi64>) -> tensor<3x3xi64> {
  %zero = arith.constant 0 : i64
  %d = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]} outs(%a : tensor<3x3xi64>) {
  ^bb0(%old: i64):
    linalg.yield %zero : i64
  } -> tensor<3x3xi64>
  %r = linalg.add ins(%d, %a : tensor<3x3xi64>, tensor<3x3xi64>) outs(%d : tensor<3x3xi64>) -> tensor<3x3xi64>
  return %r : tensor<3x3xi64>
}

func.func @two_outputs_of_one_tensor(%a: tensor<3x3xi64>) -> tensor<3x3xi64> {
  %0:2 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>], iterator_types = ["parallel", "parallel"]} outs(%a, %a : tensor<3x3xi64>, tensor<3x3xi64>) {
  ^bb0(%x: i64, %y: i64):
    %sum = arith.addi %x, %y : i64
    linalg.yield %sum, %x : i64, i64
  } -> (tensor<3x3xi64>, tensor<3x3xi64>)
  %r = linalg.mul ins(%0#0, %0#1 : tensor<3x3xi64>, tensor<3x3xi64>) outs(%0#0 : tensor<3x3xi64>) -> tensor<3x3xi64>
  return %r : tensor<3x3xi64>
}

func.func @pack(%a: tensor<3x3xi64>) -> tensor<2x3x2xi64> {
  %pad = arith.constant -1 : i64
  %e = tensor.empty() : tensor<2x3x2xi64>
  %r = linalg.pack %a padding_value(%pad : i64) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
    into %e : tensor<3x3xi64> -> tensor<2x3x2xi64>
  return %r : tensor<2x3x2xi64>
}

func.func @unpack(%a: tensor<3x3xi64>) -> tensor<2x3xi64> {
  %b = tensor.expand_shape %a [[0], [1, 2]] output_shape [3, 1, 3] : tensor<3x3xi64> into tensor<3x1x3xi64>
  %e = tensor.empty() : tensor<2x3xi64>
  %r = linalg.unpack %b outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [3]
    into %e : tensor<3x1x3xi64> -> tensor<2x3xi64>
  return %r : tensor<2x3xi64>
}

func.func @softmax_onto_itself(%a: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.softmax dimension(0) ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
