// RUN: ir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @only_iteration(
//   CHECK-NOT:   linalg.index 0
//       CHECK:   %[[J:.*]] = linalg.index 1
//  CHECK-NEXT:   linalg.yield %[[J]]
func.func @only_iteration(%out: tensor<1x?xindex>) -> tensor<1x?xindex> {
  %0 = linalg.map outs(%out : tensor<1x?xindex>) (%old: index) {
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %sum = arith.addi %i, %j : index
    linalg.yield %sum : index
  }
  return %0 : tensor<1x?xindex>
}

// CHECK-LABEL: func @no_iteration(
//  CHECK-NEXT:   return %arg4
func.func @no_iteration(%a: memref<0xf32>, %b: memref<3xf32>, %c: memref<?xf32>, %x: tensor<0xf32>, %sum: tensor<f32>) -> tensor<f32> {
  linalg.conv_1d ins(%a, %b : memref<0xf32>, memref<3xf32>) outs(%c : memref<?xf32>)
  %0 = linalg.dot ins(%x, %x : tensor<0xf32>, tensor<0xf32>) outs(%sum : tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

#first_row = affine_map<(j) -> (0, j)>

// CHECK-LABEL: func @identity(
//  CHECK-NEXT:   return %arg0
func.func @identity(%x: tensor<1x4xf32>, %out: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %0 = linalg.generic {indexing_maps = [#first_row, #first_row], iterator_types = ["parallel"]}
      ins(%x : tensor<1x4xf32>) outs(%out : tensor<1x4xf32>) {
  ^bb0(%in: f32, %old: f32):
    linalg.yield %in : f32
  } -> tensor<1x4xf32>
  %1 = linalg.map ins(%0 : tensor<1x4xf32>) outs(%out : tensor<1x4xf32>) (%in: f32, %old: f32) {
    linalg.yield %in : f32
  }
  return %1 : tensor<1x4xf32>
}

// CHECK-LABEL: func @one_row_of_two(
//  CHECK-NEXT:   linalg.generic
func.func @one_row_of_two(%x: tensor<2x4xf32>, %out: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %0 = linalg.generic {indexing_maps = [#first_row, #first_row], iterator_types = ["parallel"]}
      ins(%x : tensor<2x4xf32>) outs(%out : tensor<2x4xf32>) {
  ^bb0(%in: f32, %old: f32):
    linalg.yield %in : f32
  } -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}
