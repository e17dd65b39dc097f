// RUN: ir-opt %s --convert-vector-to-scf | FileCheck %s
// RUN: ir-opt %s --convert-vector-to-scf="full-unroll target-rank=2 lower-tensors" | FileCheck %s --check-prefix=OPTIONS
// The tests of the dialect's meaning run what this pass makes.

// Each row is read only if it is inside.
// CHECK-LABEL:   @rows(
// CHECK:           scf.if
// CHECK-NEXT:        vector.transfer_read {{.*}} vector<4xf32>
// CHECK:           scf.if
// CHECK-NEXT:        vector.transfer_read {{.*}} vector<4xf32>
// OPTIONS-LABEL: @rows(
// OPTIONS-NEXT:    vector.transfer_read {{.*}} vector<2x4xf32>
func.func @rows(%b: memref<?x?xf32>, %i: index, %pad: f32) -> vector<2x4xf32> {
  %0 = vector.transfer_read %b[%i, %i], %pad : memref<?x?xf32>, vector<2x4xf32>
  return %0 : vector<2x4xf32>
}

// CHECK-LABEL:     @column(
// CHECK:             scf.for
// CHECK-NOT:           scf.if
// CHECK:               memref.store
// OPTIONS-LABEL:   @column(
// OPTIONS-NOT:       scf.
// OPTIONS-COUNT-2:   memref.store
func.func @column(%b: memref<?x?xf32>, %i: index, %v: vector<2xf32>) {
  vector.transfer_write %v, %b[%i, %i] {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>} : vector<2xf32>, memref<?x?xf32>
  return
}

// CHECK-LABEL:     @tensor(
// CHECK-NEXT:        vector.transfer_write
// OPTIONS-LABEL:   @tensor(
// OPTIONS-COUNT-2:   tensor.insert
func.func @tensor(%t: tensor<?x?xf32>, %i: index, %v: vector<2xf32>) -> tensor<?x?xf32> {
  %0 = vector.transfer_write %v, %t[%i, %i] {permutation_map = affine_map<(i, j) -> (i)>} : vector<2xf32>, tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// CHECK-LABEL: @print(
// CHECK:         vector.vscale
// CHECK:         scf.for
// CHECK:           vector.print %{{.*}} : f32 punctuation <no_punctuation>
func.func @print(%v: vector<[4]xf32>) {
  vector.print %v : vector<[4]xf32>
  return
}
