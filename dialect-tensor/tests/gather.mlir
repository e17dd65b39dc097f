// RUN: ir-opt %s --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --canonicalize --interpret | FileCheck %s --match-full-lines

// CHECK{LITERAL}:      [[3, 6], [1, 4]]
// CHECK-NEXT{LITERAL}: [[[3], [6]], [[1], [4]]]
// CHECK-NEXT{LITERAL}: [[3, 6, 3], [1, 4, 6]]
// CHECK-NEXT:          [1.0, -2.0]
func.func @main() -> (tensor<2x2xi32>, tensor<2x2x1xi32>, tensor<2x3xi32>, tensor<2xf32>) {
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %columns = arith.constant dense<[[2], [0]]> : tensor<2x1xindex>
  %dropped = tensor.gather %t[%columns] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>
  %kept = tensor.gather %t[%columns] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2x1xi32>
  %places = arith.constant dense<[[[0, 0], [0, 1]], [[1, 0], [1, 1]]]> : tensor<2x2x2xi8>
  %put = tensor.scatter %dropped into %t[%places] scatter_dims([0, 1]) unique
    : (tensor<2x2xi32>, tensor<2x3xi32>, tensor<2x2x2xi8>) -> tensor<2x3xi32>
  %bits = arith.constant dense<[0, 0x3f800000, 0, 0xc0000000]> : tensor<4xi32>
  %odd = tensor.extract_slice %bits[1] [2] [2] : tensor<4xi32> to tensor<2xi32>
  %floats = tensor.bitcast %odd : tensor<2xi32> to tensor<2xf32>
  return %dropped, %kept, %put, %floats : tensor<2x2xi32>, tensor<2x2x1xi32>, tensor<2x3xi32>, tensor<2xf32>
}
