// RUN: ir-opt %s --linalg-fuse-elementwise-ops | FileCheck %s
// RUN: ir-opt %s --interpret > %t.before
// RUN: ir-opt %s --linalg-fuse-elementwise-ops --interpret | diff - %t.before

#id = affine_map<(i, j) -> (i, j)>

// Named ops, and any ops with the trait `Elementwise`, fuse. A value may be used twice.
// CHECK-LABEL: func @diamond(
//       CHECK:   linalg.generic {{.*}} ins(%cst, %arg0 : f32, tensor<?x2xf32>)
//  CHECK-NEXT:   ^bb0(%[[ONE:.*]]: f32, %[[X:.*]]: f32, %out: f32):
//  CHECK-NEXT:     %[[E:.*]] = math.exp %[[X]]
//  CHECK-NEXT:     %[[S:.*]] = arith.addf %[[E]], %[[ONE]]
//  CHECK-NEXT:     %[[Q:.*]] = arith.divf %[[E]], %[[S]]
//  CHECK-NEXT:     linalg.yield %[[Q]]
//   CHECK-NOT:   linalg.
func.func @diamond(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %one = arith.constant 1.0 : f32
  %ones = linalg.fill ins(%one : f32) outs(%x : tensor<?x2xf32>) -> tensor<?x2xf32>
  %e = math.exp %x : tensor<?x2xf32>
  %sum = linalg.add ins(%e, %ones : tensor<?x2xf32>, tensor<?x2xf32>) outs(%e : tensor<?x2xf32>) -> tensor<?x2xf32>
  %0 = arith.divf %e, %sum : tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// The counters of a producer follow its consumer's subscripts. Only the producer's destination
// gives the range of the reduction, so it stays as an input.
// CHECK-LABEL: func @counters(
//       CHECK:   linalg.generic {{.*}} ins(%{{.*}} : tensor<3x2xindex>) outs(%{{.*}} : tensor<2xindex>)
//   CHECK-NOT:   linalg.generic
func.func @counters() -> tensor<2xindex> {
  %c10 = arith.constant 10 : index
  %tall = tensor.empty() : tensor<3x2xindex>
  %wide = tensor.empty() : tensor<2x3xindex>
  %0 = linalg.map outs(%tall : tensor<3x2xindex>) (%old: index) {
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %tens = arith.muli %i, %c10 : index
    %number = arith.addi %tens, %j : index
    linalg.yield %number : index
  }
  %1 = linalg.transpose ins(%0 : tensor<3x2xindex>) outs(%wide : tensor<2x3xindex>) permutation = [1, 0]
  %zeros = arith.constant dense<0> : tensor<2xindex>
  %2 = linalg.reduce { arith.addi } ins(%1 : tensor<2x3xindex>) outs(%zeros : tensor<2xindex>) dimensions = [1]
  return %2 : tensor<2xindex>
}

// A producer that reads its destination gets it as an input, and splats become scalars.
// CHECK-LABEL: func @destination(
//       CHECK:   linalg.generic {{.*}} ins(%arg0 : tensor<2x2xf32>)
//   CHECK-NOT:   linalg.generic
func.func @destination(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %half = arith.constant dense<0.5> : tensor<2x2xf32>
  %0 = linalg.generic {indexing_maps = [#id, affine_map<(i, j) -> (j, i)>], iterator_types = ["parallel", "parallel"]}
      ins(%half : tensor<2x2xf32>) outs(%x : tensor<2x2xf32>) {
  ^bb0(%in: f32, %old: f32):
    %product = arith.mulf %in, %old : f32
    linalg.yield %product : f32
  } -> tensor<2x2xf32>
  %1 = arith.negf %0 : tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// These stay apart: a result that is needed elsewhere or at two places, a reduction, and a named product.
// CHECK-LABEL: func @apart(
//       CHECK:   linalg.exp
//       CHECK:   linalg.abs
//       CHECK:   linalg.generic {{.*}} ins(%{{.*}}, %{{.*}} : tensor<2x2xf32>, tensor<2x2xf32>)
//       CHECK:   linalg.matmul
//       CHECK:   linalg.negf
func.func @apart(%x: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %0 = linalg.exp ins(%x : tensor<2x2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = linalg.abs ins(%0 : tensor<2x2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = linalg.transpose ins(%1 : tensor<2x2xf32>) outs(%x : tensor<2x2xf32>) permutation = [1, 0]
  %3 = arith.subf %1, %2 : tensor<2x2xf32>
  %4 = linalg.matmul ins(%3, %x : tensor<2x2xf32>, tensor<2x2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>
  %5 = linalg.negf ins(%4 : tensor<2x2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0, %5 : tensor<2x2xf32>, tensor<2x2xf32>
}

// A producer with an effect, or outside the consumer's loop, stays where it is.
// CHECK-LABEL: func @stays(
//       CHECK:   linalg.map
//       CHECK:   linalg.exp
//       CHECK:   scf.for
func.func @stays(%x: tensor<2xf32>, %n: index) -> tensor<2xf32> {
  %0 = linalg.map ins(%x : tensor<2xf32>) outs(%x : tensor<2xf32>) (%in: f32, %old: f32) {
    vector.print %in : f32
    linalg.yield %in : f32
  }
  %1 = linalg.exp ins(%0 : tensor<2xf32>) outs(%x : tensor<2xf32>) -> tensor<2xf32>
  %2 = scf.for %i = %n to %n step %n iter_args(%sum = %x) -> tensor<2xf32> {
    %3 = arith.addf %sum, %1 : tensor<2xf32>
    scf.yield %3 : tensor<2xf32>
  }
  return %2 : tensor<2xf32>
}

func.func @main() -> (tensor<?x2xf32>, tensor<2xindex>, tensor<2x2xf32>, tensor<2x2xf32>) {
  %x = arith.constant dense<[[0.1, -2.0], [3.5, 0.7]]> : tensor<2x2xf32>
  %dynamic = tensor.cast %x : tensor<2x2xf32> to tensor<?x2xf32>
  %0 = call @diamond(%dynamic) : (tensor<?x2xf32>) -> tensor<?x2xf32>
  %1 = call @counters() : () -> tensor<2xindex>
  %2 = call @destination(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %3:2 = call @apart(%x) : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>)
  return %0, %1, %2, %3#1 : tensor<?x2xf32>, tensor<2xindex>, tensor<2x2xf32>, tensor<2x2xf32>
}
