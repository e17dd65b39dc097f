// RUN: ir-opt %s --split-input-file --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --split-input-file --bufferize --interpret | FileCheck %s --match-full-lines
// The three transforms around a product of tiles give a convolution, up to rounding.

// CHECK: true
func.func @main() -> i1 {
  %filter = arith.constant dense<[[[[-2.], [-3.], [0.]], [[-3.], [3.], [3.]], [[3.], [2.], [-1.]]]]> : tensor<1x3x3x1xf64>
  %image = arith.constant dense<[[[[-4.], [-3.], [-3.], [1.]], [[-2.], [0.], [0.], [-1.]], [[-4.], [-2.], [2.], [2.]], [[4.], [1.], [4.], [3.]], [[4.], [0.], [-4.], [-4.]], [[1.], [3.], [1.], [2.]]]]> : tensor<1x6x4x1xf64>
  %bias = arith.constant dense<3.0> : tensor<1x4x2x1xf64>
  %filter_tile = tensor.empty() : tensor<4x4x1x1xf64>
  %tiles = tensor.empty() : tensor<4x4x2x1x1x1xf64>
  %u = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : tensor<1x3x3x1xf64>) outs(%filter_tile : tensor<4x4x1x1xf64>) -> tensor<4x4x1x1xf64>
  %v = linalg.winograd_input_transform fmr(F_2_3) ins(%image : tensor<1x6x4x1xf64>) outs(%tiles : tensor<4x4x2x1x1x1xf64>) -> tensor<4x4x2x1x1x1xf64>
  %wide = linalg.broadcast ins(%u : tensor<4x4x1x1xf64>) outs(%tiles : tensor<4x4x2x1x1x1xf64>) dimensions = [2, 3]
  %products = arith.mulf %wide, %v : tensor<4x4x2x1x1x1xf64>
  %found = linalg.winograd_output_transform fmr(F_2_3) ins(%products : tensor<4x4x2x1x1x1xf64>) outs(%bias : tensor<1x4x2x1xf64>) -> tensor<1x4x2x1xf64>
  %wanted = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : tensor<1x6x4x1xf64>, tensor<1x3x3x1xf64>) outs(%bias : tensor<1x4x2x1xf64>) -> tensor<1x4x2x1xf64>
  %rounded = math.round %found : tensor<1x4x2x1xf64>
  %equal = arith.cmpf oeq, %rounded, %wanted : tensor<1x4x2x1xf64>
  %true = arith.constant dense<true> : tensor<i1>
  %all = linalg.reduce { arith.andi } ins(%equal : tensor<1x4x2x1xi1>) outs(%true : tensor<i1>) dimensions = [0, 1, 2, 3]
  %answer = tensor.extract %all[] : tensor<i1>
  return %answer : i1
}

// -----

// CHECK: true
func.func @main() -> i1 {
  %filter = arith.constant dense<[[[[-2.], [-3.], [0.]], [[-3.], [3.], [3.]], [[3.], [2.], [-1.]]]]> : tensor<1x3x3x1xf64>
  %image = arith.constant dense<[[[[-4.], [-3.], [-3.], [1.], [-2.], [0.]], [[0.], [-1.], [-4.], [-2.], [2.], [2.]], [[4.], [1.], [4.], [3.], [4.], [0.]], [[-4.], [-4.], [1.], [3.], [1.], [2.]], [[2.], [4.], [-2.], [4.], [-2.], [-1.]], [[-1.], [-4.], [-2.], [1.], [-2.], [-2.]], [[4.], [4.], [1.], [4.], [4.], [-2.]], [[3.], [2.], [4.], [1.], [1.], [1.]], [[3.], [-2.], [2.], [3.], [4.], [-1.]], [[3.], [0.], [3.], [4.], [4.], [1.]]]]> : tensor<1x10x6x1xf64>
  %bias = arith.constant dense<3.0> : tensor<1x8x4x1xf64>
  %filter_tile = tensor.empty() : tensor<6x6x1x1xf64>
  %tiles = tensor.empty() : tensor<6x6x2x1x1x1xf64>
  %u = linalg.winograd_filter_transform fmr(F_4_3) ins(%filter : tensor<1x3x3x1xf64>) outs(%filter_tile : tensor<6x6x1x1xf64>) -> tensor<6x6x1x1xf64>
  %v = linalg.winograd_input_transform fmr(F_4_3) ins(%image : tensor<1x10x6x1xf64>) outs(%tiles : tensor<6x6x2x1x1x1xf64>) -> tensor<6x6x2x1x1x1xf64>
  %wide = linalg.broadcast ins(%u : tensor<6x6x1x1xf64>) outs(%tiles : tensor<6x6x2x1x1x1xf64>) dimensions = [2, 3]
  %products = arith.mulf %wide, %v : tensor<6x6x2x1x1x1xf64>
  %found = linalg.winograd_output_transform fmr(F_4_3) ins(%products : tensor<6x6x2x1x1x1xf64>) outs(%bias : tensor<1x8x4x1xf64>) -> tensor<1x8x4x1xf64>
  %wanted = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : tensor<1x10x6x1xf64>, tensor<1x3x3x1xf64>) outs(%bias : tensor<1x8x4x1xf64>) -> tensor<1x8x4x1xf64>
  %rounded = math.round %found : tensor<1x8x4x1xf64>
  %equal = arith.cmpf oeq, %rounded, %wanted : tensor<1x8x4x1xf64>
  %true = arith.constant dense<true> : tensor<i1>
  %all = linalg.reduce { arith.andi } ins(%equal : tensor<1x8x4x1xi1>) outs(%true : tensor<i1>) dimensions = [0, 1, 2, 3]
  %answer = tensor.extract %all[] : tensor<i1>
  return %answer : i1
}

// -----

// CHECK: true
func.func @main() -> i1 {
  %filter = arith.constant dense<[[[[-2.], [-3.], [0.], [-3.], [3.]], [[3.], [3.], [2.], [-1.], [-3.]], [[3.], [-4.], [2.], [2.], [-4.]], [[3.], [0.], [-1.], [-3.], [1.]], [[-4.], [-4.], [-4.], [4.], [-4.]]]]> : tensor<1x5x5x1xf64>
  %image = arith.constant dense<[[[[-4.], [-3.], [-3.], [1.], [-2.], [0.]], [[0.], [-1.], [-4.], [-2.], [2.], [2.]], [[4.], [1.], [4.], [3.], [4.], [0.]], [[-4.], [-4.], [1.], [3.], [1.], [2.]], [[2.], [4.], [-2.], [4.], [-2.], [-1.]], [[-1.], [-4.], [-2.], [1.], [-2.], [-2.]], [[4.], [4.], [1.], [4.], [4.], [-2.]], [[3.], [2.], [4.], [1.], [1.], [1.]]]]> : tensor<1x8x6x1xf64>
  %bias = arith.constant dense<3.0> : tensor<1x4x2x1xf64>
  %filter_tile = tensor.empty() : tensor<6x6x1x1xf64>
  %tiles = tensor.empty() : tensor<6x6x2x1x1x1xf64>
  %u = linalg.winograd_filter_transform fmr(F_2_5) ins(%filter : tensor<1x5x5x1xf64>) outs(%filter_tile : tensor<6x6x1x1xf64>) -> tensor<6x6x1x1xf64>
  %v = linalg.winograd_input_transform fmr(F_2_5) ins(%image : tensor<1x8x6x1xf64>) outs(%tiles : tensor<6x6x2x1x1x1xf64>) -> tensor<6x6x2x1x1x1xf64>
  %wide = linalg.broadcast ins(%u : tensor<6x6x1x1xf64>) outs(%tiles : tensor<6x6x2x1x1x1xf64>) dimensions = [2, 3]
  %products = arith.mulf %wide, %v : tensor<6x6x2x1x1x1xf64>
  %found = linalg.winograd_output_transform fmr(F_2_5) ins(%products : tensor<6x6x2x1x1x1xf64>) outs(%bias : tensor<1x4x2x1xf64>) -> tensor<1x4x2x1xf64>
  %wanted = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : tensor<1x8x6x1xf64>, tensor<1x5x5x1xf64>) outs(%bias : tensor<1x4x2x1xf64>) -> tensor<1x4x2x1xf64>
  %rounded = math.round %found : tensor<1x4x2x1xf64>
  %equal = arith.cmpf oeq, %rounded, %wanted : tensor<1x4x2x1xf64>
  %true = arith.constant dense<true> : tensor<i1>
  %all = linalg.reduce { arith.andi } ins(%equal : tensor<1x4x2x1xi1>) outs(%true : tensor<i1>) dimensions = [0, 1, 2, 3]
  %answer = tensor.extract %all[] : tensor<i1>
  return %answer : i1
}

// -----

// CHECK: true
func.func @main() -> i1 {
  %filter = arith.constant dense<[[[[-2.], [-3.], [0.]]]]> : tensor<1x1x3x1xf64>
  %image = arith.constant dense<[[[[-4.], [-3.], [-3.], [1.], [-2.], [0.]]]]> : tensor<1x1x6x1xf64>
  %bias = arith.constant dense<3.0> : tensor<1x1x4x1xf64>
  %filter_tile = tensor.empty() : tensor<1x6x1x1xf64>
  %tiles = tensor.empty() : tensor<1x6x1x1x1x1xf64>
  %u = linalg.winograd_filter_transform fmr(F_4_3) ins(%filter : tensor<1x1x3x1xf64>) outs(%filter_tile : tensor<1x6x1x1xf64>) -> tensor<1x6x1x1xf64>
  %v = linalg.winograd_input_transform fmr(F_4_3) ins(%image : tensor<1x1x6x1xf64>) outs(%tiles : tensor<1x6x1x1x1x1xf64>) -> tensor<1x6x1x1x1x1xf64>
  %wide = linalg.broadcast ins(%u : tensor<1x6x1x1xf64>) outs(%tiles : tensor<1x6x1x1x1x1xf64>) dimensions = [2, 3]
  %products = arith.mulf %wide, %v : tensor<1x6x1x1x1x1xf64>
  %found = linalg.winograd_output_transform fmr(F_4_3) ins(%products : tensor<1x6x1x1x1x1xf64>) outs(%bias : tensor<1x1x4x1xf64>) -> tensor<1x1x4x1xf64>
  %wanted = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : tensor<1x1x6x1xf64>, tensor<1x1x3x1xf64>) outs(%bias : tensor<1x1x4x1xf64>) -> tensor<1x1x4x1xf64>
  %rounded = math.round %found : tensor<1x1x4x1xf64>
  %equal = arith.cmpf oeq, %rounded, %wanted : tensor<1x1x4x1xf64>
  %true = arith.constant dense<true> : tensor<i1>
  %all = linalg.reduce { arith.andi } ins(%equal : tensor<1x1x4x1xi1>) outs(%true : tensor<i1>) dimensions = [0, 1, 2, 3]
  %answer = tensor.extract %all[] : tensor<i1>
  return %answer : i1
}
