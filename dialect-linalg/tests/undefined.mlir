// RUN: not ir-opt %s --split-input-file --interpret=max-steps=100000 2>&1 | FileCheck %s

func.func @main() {
  %c3 = arith.constant 3 : index
  %a = tensor.empty(%c3) : tensor<?xf32>
  %b = tensor.empty() : tensor<4xf32>
  // CHECK: `linalg.exp` dimension 0 of operand #1 has size 4, but loop d0 has 3 iterations
  %0 = linalg.exp ins(%a : tensor<?xf32>) outs(%b : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @main() {
  %x = arith.constant dense<1.0> : tensor<3xf32>
  %short = tensor.cast %x : tensor<3xf32> to tensor<?xf32>
  // CHECK: `linalg.conv_1d` reads out of bounds: index [3], where the sizes are [3]
  %0 = linalg.conv_1d ins(%short, %x : tensor<?xf32>, tensor<3xf32>) outs(%x : tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: returns a value that is poison or was never set
func.func @main() -> tensor<2x2xf32> {
  %x = arith.constant dense<1.0> : tensor<2x2xf32>
  %unset = tensor.empty() : tensor<2x2xf32>
  %0 = linalg.matmul ins(%x, %x : tensor<2x2xf32>, tensor<2x2xf32>) outs(%unset : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

func.func @main() {
  %x = arith.constant dense<1.0> : tensor<64x64xf32>
  // CHECK: `linalg.matmul` exceeds the limit on steps
  %0 = linalg.matmul ins(%x, %x : tensor<64x64xf32>, tensor<64x64xf32>) outs(%x : tensor<64x64xf32>) -> tensor<64x64xf32>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %x = tensor.empty(%c3) : tensor<?xf32>
  %tiles = tensor.empty() : tensor<2x2xf32>
  // CHECK: `linalg.pack` needs a `padding_value`: the tiles [2] do not divide [3]
  %0 = linalg.pack %x inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<?xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.addi %c0, %c0 : index
  %x = tensor.empty() : tensor<4xf32>
  %tiles = tensor.empty(%c0, %c0) : tensor<?x?xf32>
  // CHECK: `linalg.unpack` needs positive tiles, found [0]
  %0 = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [%zero] into %x : tensor<?x?xf32> -> tensor<4xf32>
  return
}
