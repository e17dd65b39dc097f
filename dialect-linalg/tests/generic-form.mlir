// RUN: ir-opt %s | ir-opt | FileCheck %s

// An op whose custom form would not say what it does is printed in generic form.

// CHECK-LABEL: func @no_operands
//  CHECK-NEXT:   "linalg.generic"
func.func @no_operands() {
  "linalg.generic"() <{indexing_maps = [], iterator_types = [], operandSegmentSizes = array<i32: 0, 0>}> ({
    linalg.yield
  }) : () -> ()
  return
}

// CHECK-LABEL: func @other_bodies
//  CHECK-NEXT:   linalg.sub ins
//  CHECK-NEXT:   "linalg.sub"
//       CHECK:     arith.subf
//       CHECK:   "linalg.transpose"
func.func @other_bodies(%a: memref<4xf32>, %b: memref<4xf32>) {
  "linalg.sub"(%a, %a, %b) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %0 = arith.subf %x, %y : f32
    linalg.yield %0 : f32
  }) : (memref<4xf32>, memref<4xf32>, memref<4xf32>) -> ()
  "linalg.sub"(%a, %a, %b) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %0 = arith.subf %y, %x : f32
    linalg.yield %0 : f32
  }) : (memref<4xf32>, memref<4xf32>, memref<4xf32>) -> ()
  "linalg.transpose"(%a, %b) <{permutation = array<i64: 0>}> ({
  ^bb0(%x: f32, %y: f32):
    linalg.yield %y : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}

// A constant that has left the body changes nothing.
// CHECK-LABEL: func @hoisted_constant
//       CHECK:   linalg.reciprocal ins
func.func @hoisted_constant(%a: memref<4xf32>) {
  %one = arith.constant 1.0 : f32
  "linalg.reciprocal"(%a, %a) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %y: f32):
    %0 = arith.divf %one, %x : f32
    linalg.yield %0 : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}
