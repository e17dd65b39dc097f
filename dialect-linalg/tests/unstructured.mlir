// RUN:
// RUN: --mlir-print-op-generic --mlir-print-local-scope

func.func @pack(%a: tensor<13x?xf32>, %b: tensor<?x2x8x?xf32>, %c: tensor<16x4xf32>, %d: tensor<2x4x8xf32>, %x: f32, %n: index) {
  %0 = linalg.pack %a padding_value(%x : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [8, %n]
    into %b : tensor<13x?xf32> -> tensor<?x2x8x?xf32>
  %1 = linalg.unpack %b outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [8, %n]
    into %a {mark} : tensor<?x2x8x?xf32> -> tensor<13x?xf32>
  %2 = linalg.pack %c inner_dims_pos = [0] inner_tiles = [8] into %d : tensor<16x4xf32> -> tensor<2x4x8xf32>
  return
}

func.func @softmax(%a: tensor<2x?xf32>, %m: memref<2x4xf32>) {
  %0 = linalg.softmax dimension(1) ins(%a : tensor<2x?xf32>) outs(%a : tensor<2x?xf32>) -> tensor<2x?xf32>
  linalg.softmax {mark} dimension(0) ins(%m : memref<2x4xf32>) outs(%m : memref<2x4xf32>)
  return
}

func.func @winograd(%filter: tensor<2x3x3x5xf32>, %f: tensor<6x6x5x2xf32>, %image: tensor<2x10x10x5xf32>,
    %i: tensor<6x6x2x2x2x5xf32>, %o: tensor<2x8x8x5xf32>) {
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%filter : tensor<2x3x3x5xf32>) outs(%f : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  %1 = linalg.winograd_input_transform fmr(F_4_3) ins(%image : tensor<2x10x10x5xf32>) outs(%i : tensor<6x6x2x2x2x5xf32>) -> tensor<6x6x2x2x2x5xf32>
  %2 = linalg.winograd_output_transform fmr(F_4_3) ins(%1 : tensor<6x6x2x2x2x5xf32>) outs(%o : tensor<2x8x8x5xf32>) -> tensor<2x8x8x5xf32>
  return
}
