// RUN: not ir-opt %s --split-input-file --lower-to-llvm 2>&1 | FileCheck %s

func.func @huge(%x: f32) -> f32 {
  // CHECK: `vector.broadcast` cannot be lowered
  // CHECK: vector<1099511627776xf32> has more than 1048576 elements
  %0 = vector.broadcast %x : f32 to vector<1099511627776xf32>
  %1 = vector.reduction <add>, %0 : vector<1099511627776xf32> into f32
  return %1 : f32
}

// -----

func.func @regrouped(%v: vector<2x[4]xf32>) -> vector<[8]xf32> {
  // CHECK: it regroups scalable rows
  %0 = vector.shape_cast %v : vector<2x[4]xf32> to vector<[8]xf32>
  return %0 : vector<[8]xf32>
}

// -----

func.func @small_floats(%v: vector<4xf8E5M2>) -> f8E5M2 {
  // CHECK: llvm cannot compute with f8E5M2
  %0 = vector.reduction <add>, %v : vector<4xf8E5M2> into f8E5M2
  return %0 : f8E5M2
}

// -----

func.func @wide(%x: i128) {
  // CHECK: no function prints more than 64 bits
  vector.print %x : i128
  return
}
