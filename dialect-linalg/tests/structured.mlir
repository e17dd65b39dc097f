// RUN:
// RUN: --mlir-print-op-generic --mlir-print-local-scope

#traits = {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"], extra}

func.func @generic(%m: tensor<4x8xf32>, %v: tensor<4xf32>, %n: tensor<4xindex>, %x: vector<2xf32>, %buffer: memref<?xf32>) {
  %0:2 = linalg.generic {
    doc = "row sums", library_call = "sums",
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>],
    iterator_types = ["parallel", "reduction"]
  } ins(%m, %x : tensor<4x8xf32>, vector<2xf32>) outs(%v, %n : tensor<4xf32>, tensor<4xindex>) {
  ^bb0(%a: f32, %whole: vector<2xf32>, %sum: f32, %last: index):
    %j = linalg.index 1 : index
    %next = arith.addf %sum, %a : f32
    linalg.yield %next, %j : f32, index
  } -> (tensor<4xf32>, tensor<4xindex>)
  linalg.generic #traits outs(%buffer : memref<?xf32>) attrs = {more = 1} {
  ^bb0(%old: f32):
    linalg.yield %old {mark} : f32
  }
  return
}

func.func @map(%a: tensor<4xf32>, %flags: tensor<4xi1>, %n: memref<4xi32>, %x: f32) {
  %0 = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) {mark}
  %1 = linalg.map { arith.cmpf {predicate = 1 : i64} } ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%flags : tensor<4xi1>)
  %2 = linalg.map outs(%a : tensor<4xf32>) (%old: f32) { linalg.yield %x : f32 }
  linalg.map ins(%n, %n : memref<4xi32>, memref<4xi32>) outs(%n : memref<4xi32>) (%p: i32, %q: i32, %old: i32) {
    %r = arith.subi %p, %q : i32
    linalg.yield %r : i32
  }
  linalg.map ins(%n, %n : memref<4xi32>, memref<4xi32>) outs(%n : memref<4xi32>) (%p: i32, %q: i32, %old: i32) {
    %r = arith.subi %q, %p : i32
    linalg.yield %r : i32
  }
  return
}

func.func @reduce(%m: tensor<4x8xf32>, %v: tensor<4xf32>, %s: tensor<f32>) {
  %0 = linalg.reduce { arith.subf } ins(%m : tensor<4x8xf32>) outs(%v : tensor<4xf32>) dimensions = [1] {mark}
  %1:2 = linalg.reduce ins(%m, %m : tensor<4x8xf32>, tensor<4x8xf32>) outs(%s, %s : tensor<f32>, tensor<f32>) dimensions = [0, 1]
    (%a: f32, %b: f32, %p: f32, %q: f32) { linalg.yield %a, %q : f32, f32 }
  return
}

func.func @rearrange(%a: tensor<2x3x?xf32>, %b: tensor<3x?x2xf32>, %v: memref<3xf32>, %m: memref<2x3x?xf32>) {
  %0 = linalg.transpose ins(%a : tensor<2x3x?xf32>) outs(%b : tensor<3x?x2xf32>) permutation = [1, 2, 0] {mark}
  linalg.broadcast ins(%v : memref<3xf32>) outs(%m : memref<2x3x?xf32>) dimensions = [2, 0]
  return
}
