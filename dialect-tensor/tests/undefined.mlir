// RUN: not ir-opt %s --split-input-file --interpret=max-steps=10000 2>&1 | FileCheck %s

func.func @main() {
  %minus1 = arith.constant -1 : index
  // CHECK: `tensor.empty` has a negative size in [-1]
  %t = tensor.empty(%minus1) : tensor<?xi8>
  return
}

// -----

func.func @main() {
  %c4611686018427387904 = arith.constant 4611686018427387904 : index
  // CHECK: `tensor.empty` exceeds the limit on memory
  %t = tensor.empty(%c4611686018427387904) : tensor<?x8xi8>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %t = tensor.empty(%c3) : tensor<?xi8>
  // CHECK: `tensor.extract` reads out of bounds: index [3], where the sizes are [3]
  %x = tensor.extract %t[%c3] : tensor<?xi8>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %minus1 = arith.constant -1 : index
  %t = tensor.empty(%c3) : tensor<?xi8>
  // CHECK: `tensor.dim` asks for dimension -1 of the sizes [3]
  %x = tensor.dim %t, %minus1 : tensor<?xi8>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %t = tensor.empty(%c3) : tensor<?xi8>
  // CHECK: `tensor.cast` gives [3] elements of i8 as tensor<4xi8>
  %x = tensor.cast %t : tensor<?xi8> to tensor<4xi8>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %t = tensor.empty(%c3) : tensor<?xi8>
  // CHECK: `tensor.extract_slice` is out of bounds
  %x = tensor.extract_slice %t[1] [2] [2] : tensor<?xi8> to tensor<2xi8>
  return
}

// -----

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %t = tensor.empty(%c3) : tensor<?xi8>
  // CHECK: `tensor.insert_slice` copies elements of the sizes [3] to ones of [2]
  %x = tensor.insert_slice %t into %t[0] [%c2] [1] : tensor<?xi8> into tensor<?xi8>
  return
}

// -----

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %t = tensor.empty(%c3) : tensor<?xi8>
  // CHECK: `tensor.expand_shape` must have size 4 in collapsed dimension 0, found 3
  %x = tensor.expand_shape %t [[0, 1]] output_shape [%c2, 2] : tensor<?xi8> into tensor<?x2xi8>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %t = tensor.empty(%c3) : tensor<?xi8>
  // CHECK: `tensor.collapse_shape` cannot give the sizes [] to [3]
  %x = tensor.collapse_shape %t [] : tensor<?xi8> into tensor<i8>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %minus1 = arith.constant -1 : index
  %t = tensor.empty(%c3) : tensor<?xi8>
  %zero = arith.constant 0 : i8
  // CHECK: `tensor.pad` has a negative amount
  %x = tensor.pad %t low[%minus1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : i8
  } : tensor<?xi8> to tensor<?xi8>
  return
}

// -----

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = tensor.empty(%c3) : tensor<1x?xi8>
  %b = tensor.empty(%c2) : tensor<1x?xi8>
  // CHECK: `tensor.concat` copies elements of the sizes [1, 2] to ones of [1, 3]
  %x = tensor.concat dim(0) %a, %b : (tensor<1x?xi8>, tensor<1x?xi8>) -> tensor<2x?xi8>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %t = tensor.empty(%c3) : tensor<?xi8>
  %at = tensor.empty() : tensor<2x1xindex>
  // CHECK: `tensor.gather` uses as an index a value that is poison
  %x = tensor.gather %t[%at] gather_dims([0]) : (tensor<?xi8>, tensor<2x1xindex>) -> tensor<2xi8>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %t = tensor.empty(%c3) : tensor<?xi8>
  %at = arith.constant dense<1> : tensor<2x1xindex>
  %new = arith.constant dense<7> : tensor<2xi8>
  // CHECK: `tensor.scatter` writes the element at [1] twice
  %x = tensor.scatter %new into %t[%at] scatter_dims([0]) unique
    : (tensor<2xi8>, tensor<?xi8>, tensor<2x1xindex>) -> tensor<?xi8>
  return
}
