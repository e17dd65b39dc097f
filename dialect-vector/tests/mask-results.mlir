// RUN: ir-opt %s | ir-opt | FileCheck %s

// CHECK: vector.mask %arg0 { vector.yield %arg1, %arg1 : f32, f32 } : vector<2xi1> -> (f32, f32)
func.func @two_results(%mask: vector<2xi1>, %x: f32) -> f32 {
  %0:2 = vector.mask %mask { vector.yield %x, %x : f32, f32 } : vector<2xi1> -> (f32, f32)
  return %0#1 : f32
}
