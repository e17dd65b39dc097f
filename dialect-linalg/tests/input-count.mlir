// RUN: ir-opt %s --split-input-file --verify-diagnostics

func.func @sub(%a: memref<4xf32>) {
  // expected-error @below {{takes 2 inputs, found 1}}
  "linalg.sub"(%a, %a) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @elementwise(%a: memref<4xf32>) {
  // expected-error @below {{takes 3 inputs, found 1}}
  "linalg.elementwise"(%a, %a) <{kind = #linalg.elementwise_kind<select>, operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}
