// RUN: ir-opt %s --linalg-generalize-named-ops --convert-elementwise-to-linalg --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @named(
//  CHECK-NEXT:   linalg.generic
//  CHECK-SAME:     (d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>]
//  CHECK-SAME:     ["parallel", "reduction"]
//       CHECK:     arith.mulf
//  CHECK-NEXT:     arith.addf
func.func @named(%a: tensor<2x3xf32>, %x: tensor<3xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = linalg.matvec ins(%a, %x : tensor<2x3xf32>, tensor<3xf32>) outs(%y : tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// A scalar operand is used as it is. Vectors, and tensors of unknown rank, stay.
// CHECK-LABEL: func @elementwise(
//       CHECK:   %[[N:.*]] = tensor.dim %arg1
//  CHECK-NEXT:   %[[EMPTY:.*]] = tensor.empty(%[[N]])
//  CHECK-NEXT:   linalg.generic {{.*}} outs(%[[EMPTY]] :
//       CHECK:     arith.select %arg0, %in, %in_0 : f32
//       CHECK:   math.exp %arg3 : vector<4xf32>
//  CHECK-NEXT:   math.exp %arg4 : tensor<*xf32>
func.func @elementwise(%c: i1, %a: tensor<?xf32>, %b: tensor<?xf32>, %v: vector<4xf32>, %u: tensor<*xf32>) {
  %0 = arith.select %c, %a, %b : tensor<?xf32>
  %1 = math.exp %v : vector<4xf32>
  %2 = math.exp %u : tensor<*xf32>
  return
}
