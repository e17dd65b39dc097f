// RUN: ir-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @joined
// CHECK-NEXT:    affine.for %[[I:.*]] = 0 to 64
// CHECK-NEXT:      affine.store %{{.*}}, %{{.*}}[%[[I]] * 2 + 1]
func.func @joined(%m: memref<?xf32>, %f: f32) {
  affine.for %i = 0 to 64 {
    %0:3 = affine.delinearize_index %i into (2, 4, 8) : index, index, index
    affine.store %f, %m[%0#2 * 2 + %0#0 * 64 + %0#1 * 16 + 1] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @dynamic
// CHECK-NEXT:    return %arg0
func.func @dynamic(%x: index, %n: index) -> index {
  %0:2 = affine.delinearize_index %x into (%n) : index, index
  %1 = affine.apply affine_map<()[s0, s1, s2] -> (s0 * s2 + s1)>()[%0#0, %0#1, %n]
  return %1 : index
}

// CHECK-LABEL: func @other_stride
// CHECK-NEXT:    affine.delinearize_index
// CHECK-NEXT:    affine.apply affine_map<()[s0, s1] -> (s0 * 9 + s1)>
func.func @other_stride(%x: index) -> index {
  %0:2 = affine.delinearize_index %x into (8) : index, index
  %1 = affine.apply affine_map<()[s0, s1] -> (s0 * 9 + s1)>()[%0#0, %0#1]
  return %1 : index
}
