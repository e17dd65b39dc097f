// RUN: ir-opt %s --cse | FileCheck %s
// An op whose value depends on the op around it is merged only within that op.

// CHECK-LABEL: @counters
// CHECK: %[[OUTER:[a-z0-9_]+]] = linalg.index 0
// CHECK-NEXT: arith.addi %[[OUTER]], %[[OUTER]]
// CHECK: %[[INNER:[a-z0-9_]+]] = linalg.index 0
// CHECK-NEXT: linalg.yield %[[INNER]]
func.func @counters(%a: memref<2xindex>, %b: memref<3xindex>) {
  linalg.map outs(%a : memref<2xindex>) (%x: index) {
    %i = linalg.index 0 : index
    %again = linalg.index 0 : index
    %sum = arith.addi %i, %again : index
    linalg.map outs(%b : memref<3xindex>) (%y: index) {
      %j = linalg.index 0 : index
      linalg.yield %j : index
    }
    linalg.yield %sum : index
  }
  return
}

// CHECK-LABEL: @masked
// CHECK-NEXT: vector.reduction
// CHECK-NEXT: vector.mask {{.*}} vector.reduction
func.func @masked(%v: vector<4xf32>, %m: vector<4xi1>) -> (f32, f32) {
  %all = vector.reduction <add>, %v : vector<4xf32> into f32
  %some = vector.mask %m { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %all, %some : f32, f32
}
