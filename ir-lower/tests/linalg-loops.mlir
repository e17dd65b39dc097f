// RUN: ir-opt %s --convert-linalg-to-loops | FileCheck %s --check-prefixes=CHECK,LOOPS
// RUN: ir-opt %s --convert-linalg-to-affine-loops | FileCheck %s --check-prefixes=CHECK,AFFINE
// RUN: ir-opt %s --convert-linalg-to-parallel-loops | FileCheck %s --check-prefixes=CHECK,PARALLEL

//   CHECK-LABEL: func @window(
//         CHECK:   %[[N:.*]] = memref.dim %arg2
//         LOOPS:   scf.for %[[W:.*]] = %{{.*}} to %[[N]]
//      PARALLEL:   scf.parallel (%[[W:.*]]) = (%{{.*}}) to (%[[N]])
//    LOOPS-NEXT:     scf.for %[[K:.*]] = %{{.*}} to %c3
// PARALLEL-NEXT:     scf.for %[[K:.*]] = %{{.*}} to %c3
//    LOOPS-NEXT:       %[[AT:.*]] = affine.apply #{{.*}}(%[[W]], %[[K]])
//    LOOPS-NEXT:       memref.load %arg0[%[[AT]]]
//         LOOPS:       memref.store %{{.*}}, %arg2[%[[W]]]
//   AFFINE-NEXT:   affine.for %[[W:.*]] = 0 to %[[N]]
//   AFFINE-NEXT:     affine.for %[[K:.*]] = 0 to 3
//   AFFINE-NEXT:       affine.load %arg0[%[[W]] + %[[K]]]
//        AFFINE:       affine.store %{{.*}}, %arg2[%[[W]]]
func.func @window(%x: memref<?xf32>, %w: memref<3xf32>, %out: memref<?xf32>) {
  linalg.conv_1d ins(%x, %w : memref<?xf32>, memref<3xf32>) outs(%out : memref<?xf32>)
  return
}

// A size that changes in a loop cannot bound an `affine.for`.
// CHECK-LABEL: func @no_symbol(
//      AFFINE:   memref.alloca
//      AFFINE:   scf.for
func.func @no_symbol(%n: index, %x: f32) {
  scf.for %i = %n to %n step %n {
    %buffer = memref.alloca(%i) : memref<?xf32>
    linalg.fill ins(%x : f32) outs(%buffer : memref<?xf32>)
  }
  return
}

// A loop that is called parallel, but stores to one element each time, stays in order.
// CHECK-LABEL: func @mislabelled(
//   CHECK-NOT:   scf.parallel
func.func @mislabelled(%x: memref<4xf32>, %out: memref<f32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["parallel"]}
      ins(%x : memref<4xf32>) outs(%out : memref<f32>) {
  ^bb0(%in: f32, %old: f32):
    linalg.yield %in : f32
  }
  return
}

// CHECK-LABEL: func @tensors(
//  CHECK-NEXT:   linalg.exp
func.func @tensors(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.exp ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
