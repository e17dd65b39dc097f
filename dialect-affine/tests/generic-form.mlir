// RUN: ir-opt %s | ir-opt | FileCheck %s

// An op whose custom form would not be read back is printed in generic form.

// `%i * symbol(%i)` would be read as a product of dimensions.
// CHECK-LABEL: func @value_in_two_roles
//  CHECK-NEXT:   "affine.load"
func.func @value_in_two_roles(%m: memref<?xf32>, %i: index) {
  %0 = "affine.load"(%m, %i, %i) <{map = affine_map<(d0)[s0] -> (d0 * s0)>}> : (memref<?xf32>, index, index) -> f32
  return
}

// CHECK-LABEL: func @transfer_with_attribute
//  CHECK-NEXT:   "affine.dma_wait"{{.*}}kept
func.func @transfer_with_attribute(%tag: memref<1xi32>, %n: index) {
  "affine.dma_wait"(%tag, %n) {kept, tag_map = affine_map<() -> (0)>} : (memref<1xi32>, index) -> ()
  return
}

// CHECK-LABEL: func @negative_step
//  CHECK-NEXT:   "affine.for"
func.func @negative_step() {
  "affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, upperBoundMap = affine_map<() -> (0)>, step = -1 : index,
                   operandSegmentSizes = array<i32: 0, 0, 0>}> ({
  ^bb0(%i: index):
    affine.yield
  }) : () -> ()
  return
}
