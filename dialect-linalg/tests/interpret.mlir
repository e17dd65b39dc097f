// RUN: ir-opt %s --split-input-file --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --split-input-file --canonicalize --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --split-input-file --linalg-fuse-elementwise-ops --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --split-input-file --bufferize --interpret | FileCheck %s --match-full-lines

// A product is added to the output, which keeps its own value.
// CHECK{LITERAL}:      [[8.0, 12.0], [18.0, 26.0]]
// CHECK-NEXT{LITERAL}: [[1.0, 2.0], [3.0, 4.0]]
// CHECK-NEXT{LITERAL}: [[6.0, 13.0], [14.0, 29.0]]
// CHECK-NEXT:          -1
func.func @main() -> (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, i32) {
  %a = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %0 = linalg.matmul ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = linalg.matmul
    indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
    ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
  %x = arith.constant dense<[100, -101]> : tensor<2xi8>
  %y = arith.constant dense<3> : tensor<2xi8>
  %two = arith.constant dense<2> : tensor<i32>
  %2 = linalg.dot ins(%x, %y : tensor<2xi8>, tensor<2xi8>) outs(%two : tensor<i32>) -> tensor<i32>
  %3 = tensor.extract %2[] : tensor<i32>
  return %0, %a, %1, %3 : tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, i32
}

// -----

// Floats are added in the order of the loops: the first 1 is lost, and the second is not.
// CHECK: 1.0
func.func @main() -> f32 {
  %x = arith.constant dense<[1.0e8, 1.0, -1.0e8, 1.0]> : tensor<4xf32>
  %ones = arith.constant dense<1.0> : tensor<4xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %0 = linalg.dot ins(%x, %ones : tensor<4xf32>, tensor<4xf32>) outs(%zero : tensor<f32>) -> tensor<f32>
  %1 = tensor.extract %0[] : tensor<f32>
  return %1 : f32
}

// -----

// Windows have strides and dilations. The elements of a pooling's window are never read.
// CHECK{LITERAL}:      [[[31.0], [53.0]]]
// CHECK-NEXT{LITERAL}: [[[2.0], [5.0]]]
func.func @main() -> (tensor<1x2x1xf64>, tensor<1x2x1xf64>) {
  %x = arith.constant dense<[[[1.0], [2.0], [3.0], [4.0], [5.0]]]> : tensor<1x5x1xf64>
  %w = arith.constant dense<[[[1.0]], [[10.0]]]> : tensor<2x1x1xf64>
  %zero = arith.constant dense<0.0> : tensor<1x2x1xf64>
  %0 = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>}
    ins(%x, %w : tensor<1x5x1xf64>, tensor<2x1x1xf64>) outs(%zero : tensor<1x2x1xf64>) -> tensor<1x2x1xf64>
  %window = tensor.empty() : tensor<2xf64>
  %1 = linalg.pooling_nwc_max {strides = dense<3> : tensor<1xi64>}
    ins(%x, %window : tensor<1x5x1xf64>, tensor<2xf64>) outs(%zero : tensor<1x2x1xf64>) -> tensor<1x2x1xf64>
  return %0, %1 : tensor<1x2x1xf64>, tensor<1x2x1xf64>
}

// -----

// Each `linalg.index` belongs to the nest around it, and a nest without iterations stores nothing.
// CHECK:      [3, 13]
// CHECK-NEXT: [7, 7]
func.func @main() -> (tensor<2xindex>, tensor<2xindex>) {
  %three = tensor.empty() : tensor<3xindex>
  %none = tensor.empty() : tensor<2x0xindex>
  %seven = arith.constant dense<7> : tensor<2xindex>
  %c10 = arith.constant 10 : index
  %0 = linalg.map outs(%seven : tensor<2xindex>) (%old: index) {
    %counts = linalg.map outs(%three : tensor<3xindex>) (%unset: index) {
      %j = linalg.index 0 : index
      linalg.yield %j : index
    }
    %i = linalg.index 0 : index
    %tens = arith.muli %i, %c10 : index
    %start = tensor.from_elements %tens : tensor<index>
    %sum = linalg.reduce { arith.addi } ins(%counts : tensor<3xindex>) outs(%start : tensor<index>) dimensions = [0]
    %element = tensor.extract %sum[] : tensor<index>
    linalg.yield %element : index
  }
  %1 = linalg.reduce ins(%none : tensor<2x0xindex>) outs(%seven : tensor<2xindex>) dimensions = [1]
    (%in: index, %old: index) { linalg.yield %in : index }
  return %0, %1 : tensor<2xindex>, tensor<2xindex>
}

// -----

// On buffers, a later iteration sees what an earlier one has stored.
// CHECK: [2.0, 6.0, 9.0]
func.func @main() -> tensor<3xf32> {
  %values = arith.constant dense<[1.0, 2.0, 3.0]> : vector<3xf32>
  %c0 = arith.constant 0 : index
  %m = memref.alloca() : memref<3xf32>
  vector.store %values, %m[%c0] : memref<3xf32>, vector<3xf32>
  %copy = memref.alloca() : memref<3xf32>
  %first = memref.subview %m[0] [1] [1] : memref<3xf32> to memref<f32, strided<[]>>
  linalg.copy ins(%m : memref<3xf32>) outs(%copy : memref<3xf32>)
  linalg.generic {indexing_maps = [affine_map<(i) -> ()>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["reduction"]}
      ins(%first, %copy : memref<f32, strided<[]>>, memref<3xf32>) outs(%m : memref<3xf32>) {
  ^bb0(%a: f32, %b: f32, %old: f32):
    %product = arith.mulf %a, %b : f32
    %sum = arith.addf %old, %product : f32
    linalg.yield %sum : f32
  }
  %t = bufferization.to_tensor %m restrict : memref<3xf32> to tensor<3xf32>
  return %t : tensor<3xf32>
}

// -----

// CHECK{LITERAL}:      [[[1, 2], [4, 5]], [[3, 0], [6, 0]]]
// CHECK-NEXT{LITERAL}: [[1, 2, 3], [4, 5, 6]]
func.func @main() -> (tensor<2x2x?xi32>, tensor<2x3xi32>) {
  %x = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %zero = arith.constant 0 : i32
  %c2 = arith.constant 2 : index
  %tiles = tensor.empty(%c2) : tensor<2x2x?xi32>
  %0 = linalg.pack %x padding_value(%zero : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%c2]
    into %tiles : tensor<2x3xi32> -> tensor<2x2x?xi32>
  %plain = tensor.empty() : tensor<2x3xi32>
  %1 = linalg.unpack %0 outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%c2]
    into %plain : tensor<2x2x?xi32> -> tensor<2x3xi32>
  return %0, %1 : tensor<2x2x?xi32>, tensor<2x3xi32>
}

// -----

// Large inputs do not overflow.
// CHECK{LITERAL}: [[0.5, 1.0], [0.5, 0.0]]
func.func @main() -> tensor<2x2xf32> {
  %x = arith.constant dense<[[1000.0, 1000.0], [1000.0, 0.0]]> : tensor<2x2xf32>
  %0 = linalg.softmax dimension(0) ins(%x : tensor<2x2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}
