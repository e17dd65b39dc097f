// RUN: ir-opt %s --split-input-file --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --split-input-file --canonicalize --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --split-input-file --bufferize --interpret 2>&1 | FileCheck %s --match-full-lines --implicit-check-not=warning

// An update leaves the tensor that it starts from as it was.
// CHECK{LITERAL}:      [[1, 2], [3, 4]]
// CHECK-NEXT{LITERAL}: [[1, 2], [2, 4]]
// CHECK-NEXT:          3
func.func @main() -> (tensor<2x2xi32>, tensor<2x2xi32>, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %1 = arith.constant 1 : i32
  %2 = arith.constant 2 : i32
  %3 = arith.constant 3 : i32
  %4 = arith.constant 4 : i32
  %t = tensor.from_elements %1, %2, %3, %4 : tensor<2x2xi32>
  %u = tensor.insert %2 into %t[%c1, %c0] : tensor<2x2xi32>
  %x = tensor.extract %t[%c1, %c0] : tensor<2x2xi32>
  return %t, %u, %x : tensor<2x2xi32>, tensor<2x2xi32>, i32
}

// -----

// Slices may have strides, drop dimensions, and overlap what they are put into.
// CHECK:               [4, 6]
// CHECK-NEXT{LITERAL}: [[1, 2, 4], [4, 5, 6]]
// CHECK-NEXT{LITERAL}: [[1, 1, 2], [4, 4, 5]]
func.func @main() -> (tensor<?xi32>, tensor<2x3xi32>, tensor<2x3xi32>) {
  %c2 = arith.constant 2 : index
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %row = tensor.extract_slice %t[1, 0] [1, %c2] [1, 2] : tensor<2x3xi32> to tensor<?xi32>
  %u = tensor.insert_slice %row into %t[0, 2] [%c2, 1] [1, 1] : tensor<?xi32> into tensor<2x3xi32>
  %left = tensor.extract_slice %u[0, 0] [2, 2] [1, 1] : tensor<2x3xi32> to tensor<2x2xi32>
  %v = tensor.insert_slice %left into %u[0, 1] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<2x3xi32>
  return %row, %u, %v : tensor<?xi32>, tensor<2x3xi32>, tensor<2x3xi32>
}

// -----

// The body of a pad gets the indices in the result.
// CHECK:      [0, 1, 4]
// CHECK-NEXT: [0, 1, 0, 1, 4, 5]
// CHECK-NEXT: [0, 1, 4, 3, 3, 3]
// CHECK-NEXT: 6
// CHECK-NEXT: 1
func.func @main() -> (tensor<?xindex>, tensor<?xindex>, tensor<?xindex>, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %squares = tensor.generate %c3 {
  ^bb0(%i: index):
    %square = arith.muli %i, %i : index
    tensor.yield %square : index
  } : tensor<?xindex>
  %padded = tensor.pad %squares low[2] high[%c1] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex> to tensor<?xindex>
  %threes = tensor.splat %c3[%c3] : tensor<?xindex>
  %none = tensor.empty(%c0) : tensor<?xindex>
  %joined = tensor.concat dim(0) %squares, %none, %threes
    : (tensor<?xindex>, tensor<?xindex>, tensor<?xindex>) -> tensor<?xindex>
  %unranked = tensor.cast %joined : tensor<?xindex> to tensor<*xindex>
  %size = tensor.dim %unranked, %c0 : tensor<*xindex>
  %rank = tensor.rank %unranked : tensor<*xindex>
  return %squares, %padded, %joined, %size, %rank : tensor<?xindex>, tensor<?xindex>, tensor<?xindex>, index, index
}

// -----

// A slice with gaps can be reshaped too.
// CHECK:               [1, 2, 4, 5]
// CHECK-NEXT{LITERAL}: [[1], [2], [4], [5]]
// CHECK-NEXT{LITERAL}: [[1, 2, 4, 5]]
func.func @main() -> (tensor<?xi8>, tensor<?x1xi8>, tensor<?x?xi8>) {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
  %part = tensor.extract_slice %t[0, 0] [2, %c2] [1, 1] : tensor<2x3xi8> to tensor<2x?xi8>
  %flat = tensor.collapse_shape %part [[0, 1]] : tensor<2x?xi8> into tensor<?xi8>
  %column = tensor.expand_shape %flat [[0, 1]] output_shape [%c4, 1] : tensor<?xi8> into tensor<?x1xi8>
  %shape = arith.constant dense<[1, 4]> : tensor<2xi32>
  %row = tensor.reshape %part(%shape) : (tensor<2x?xi8>, tensor<2xi32>) -> tensor<?x?xi8>
  return %flat, %column, %row : tensor<?xi8>, tensor<?x1xi8>, tensor<?x?xi8>
}
