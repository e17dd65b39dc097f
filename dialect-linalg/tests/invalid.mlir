// RUN: --split-input-file --verify-diagnostics

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{an iterator type is "parallel" or "reduction", found "window"}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["window"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 } -> tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{`linalg.generic` needs an array of `iterator_types` in its first dictionary}}
  linalg.generic {indexing_maps = []} { linalg.yield }
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{`linalg.generic` has 2 operands, but 1 indexing maps}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{`linalg.generic` indexing map #0 must have a dimension for each of 2 loops, found (d0) -> (d0)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel", "parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 } -> tensor<4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x8xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{`linalg.generic` operand #0 must have rank 1, like its indexing map (d0) -> (d0), found tensor<4x8xf32>}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%m : tensor<4x8xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %w: tensor<8xf32>) {
  // expected-error @below {{`linalg.generic` dimension 0 of operand #1 must have size 8, the range of loop d0, found 4}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%w : tensor<8xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %b: memref<4xf32>) {
  // expected-error @below {{`linalg.generic` cannot mix tensors and memrefs}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%b : memref<4xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{`linalg.generic` must have i32 as #0 of its body's arguments, found f32}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%i : tensor<4xi32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{`linalg.generic` indexing map #0 must have no symbols, found (d0)[s0] -> (d0)}}
  linalg.generic {indexing_maps = [affine_map<(i)[s] -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %w: tensor<8xf32>) {
  // expected-error @below {{`linalg.generic` has no range for loop d1: no dimension of an operand is indexed by it alone}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%w : tensor<8xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %w: tensor<8xf32>) {
  // expected-error @below {{`linalg.generic` dimension 0 of operand #0 has size 8, but its subscript d0 + 5 reaches 8}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 5)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%w : tensor<8xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %w: tensor<8xf32>) {
  // expected-error @below {{`linalg.generic` dimension 0 of operand #0 has size 8, but its subscript -d0 + 2 reaches -1}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (2 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%w : tensor<8xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{`linalg.generic` `result_tensors` must be tensor<4xf32>, found ()}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 }
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{`linalg.generic` `result_tensors` must be tensor<4xf32>, found tensor<8xf32>}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 } -> tensor<8xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %x: f32) {
  // expected-error @below {{`linalg.generic` `outputs` must be a ranked tensor or a ranked memref, found f32}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%x : f32) { ^bb0(%a: f32, %o: f32): linalg.yield %a : f32 }
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %n: i32) {
  // expected-error @below {{`linalg.yield` must have f32 as #0 of the outputs' elements, found i32}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield %n : i32 } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{`linalg.yield` must have 1 values as the outputs' elements, found 0}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): linalg.yield } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{`linalg.generic` must have 2 values as its body's arguments, found 1}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32): linalg.yield %a : f32 } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{`linalg.index` `dim` must be below 1, the number of loops, found 1}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) { ^bb0(%a: f32, %o: f32): %j = linalg.index 1 : index linalg.yield %a : f32 } -> tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{`linalg.index` must stand directly in a structured op, but is in `func.func`}}
  linalg.index 0 : index
  return
}

// -----

func.func @f(%b: memref<4xf32>, %n: i32) {
  // expected-error @below {{`linalg.fill` computes i32, but the output's element is f32}}
  linalg.fill ins(%n : i32) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %s: tensor<f32>) {
  // expected-error @below {{`linalg.fill` fills with f32, the output's element, found tensor<f32>}}
  linalg.fill ins(%s : tensor<f32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%b: memref<4xf32>, %x: f32) {
  // expected-error @below {{`linalg.fill` has the attribute "linalg.other", unknown to `linalg`}}
  linalg.fill {linalg.other} ins(%x : f32) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{`linalg.fill` takes one output, found 0}}
  linalg.fill ins(%x : f32)
  return
}

// -----

func.func @f(%b: memref<4xf32>, %x: f32) {
  // expected-error @below {{has 2 values as `inputs`, but 1 types}}
  linalg.fill ins(%x, %x : f32) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f(%b: memref<4xf32>) {
  // expected-error @below {{`linalg.add` takes 2 inputs, found 1}}
  linalg.add ins(%b : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{`linalg.add` cannot apply `add` to f32 and i32}}
  linalg.add ins(%v, %i : tensor<4xf32>, tensor<4xi32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{`linalg.add` computes i32, but the output's element is f32}}
  linalg.add ins(%i, %i : tensor<4xi32>, tensor<4xi32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%i: tensor<4xi32>) {
  // expected-error @below {{`linalg.exp` needs floats, found i32}}
  linalg.exp ins(%i : tensor<4xi32>) outs(%i : tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @f(%flags: tensor<4xi1>) {
  // expected-error @below {{`linalg.sub` cannot apply `sub` to i1}}
  linalg.sub ins(%flags, %flags : tensor<4xi1>, tensor<4xi1>) outs(%flags : tensor<4xi1>) -> tensor<4xi1>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{`linalg.select` needs elements of i1 to select by, found f32}}
  linalg.select ins(%v, %v, %v : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%b: memref<4xf32>, %k: index) {
  // expected-error @below {{`linalg.copy` cannot convert index to f32}}
  linalg.copy ins(%k : index) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f(%m: tensor<4x8xf32>) {
  // expected-error @below {{`linalg.matmul` dimension 0 of operand #1 must have size 8, the range of loop d2, found 4}}
  linalg.matmul ins(%m, %m : tensor<4x8xf32>, tensor<4x8xf32>) outs(%m : tensor<4x8xf32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @f(%sq: tensor<4x4xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{`linalg.matmul` cannot take (d0, d1, d2) -> (d0) for (d0, d1, d2) -> (d0, d2) as indexing map #0}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%v, %sq : tensor<4xf32>, tensor<4x4xf32>) outs(%sq : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%sq: tensor<4x4xf32>) {
  // expected-error @below {{`linalg.matmul` cannot take (d0, d1, d2) -> (d0, d1) for (d0, d1, d2) -> (d0, d2) as indexing map #0}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%sq, %sq : tensor<4x4xf32>, tensor<4x4xf32>) outs(%sq : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%cube: tensor<4x4x4xf32>) {
  // expected-error @below {{`linalg.batch_matmul` cannot take (d0, d1, d2, d3) -> (d1, d0, d3) for (d0, d1, d2, d3) -> (d0, d1, d3) as indexing map #0}}
  linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (m, b, k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>] ins(%cube, %cube : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%cube : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
  return
}

// -----

func.func @f(%cube: tensor<4x4x4xf32>) {
  // expected-error @below {{`linalg.batch_matmul` cannot take (d0, d1, d2, d3) -> (d0, d2, d1) for (d0, d1, d2, d3) -> (d0, d1, d2) as indexing map #2}}
  linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, n, m)>] ins(%cube, %cube : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%cube : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
  return
}

// -----

func.func @f(%sq: tensor<4x4xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{`linalg.contract` adds up over loop d1, so both inputs must use it}}
  linalg.contract indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>] ins(%sq, %v : tensor<4x4xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{`linalg.contract` needs a loop that the output leaves out}}
  linalg.contract indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>] ins(%v, %v : tensor<4xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%sq: tensor<4x4xf32>, %v: tensor<4xf32>, %s: tensor<f32>) {
  // expected-error @below {{`linalg.contract` indexing map #0 must only pick distinct loops, found (d0) -> (d0, d0)}}
  linalg.contract indexing_maps = [affine_map<(i) -> (i, i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>] ins(%sq, %v : tensor<4x4xf32>, tensor<4xf32>) outs(%s : tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %s: tensor<f32>) {
  // expected-error @below {{`linalg.dot` must have a body that adds the product of the inputs to the output}}
  "linalg.dot"(%v, %v, %s) <{operandSegmentSizes = array<i32: 2, 1>}> ({ ^bb0(%p: f32, %q: f32, %r: f32): linalg.yield %p : f32 }) : (tensor<4xf32>, tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%row: tensor<1x4x4xf32>) {
  // expected-error @below {{`linalg.conv_1d_nwc_wcf` dimension 1 of operand #0 has size 4, but its subscript d1 * 2 + d3 reaches 6}}
  linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>} ins(%row, %row : tensor<1x4x4xf32>, tensor<1x4x4xf32>) outs(%row : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
  return
}

// -----

func.func @f(%row: tensor<1x4x4xf32>) {
  // expected-error @below {{`linalg.conv_1d_nwc_wcf` attribute `strides` must be dense elements of i64, of the shape [1], found dense<1> : tensor<2xi64>}}
  linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<2xi64>} ins(%row, %row : tensor<1x4x4xf32>, tensor<1x4x4xf32>) outs(%row : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %w: tensor<8xf32>) {
  // expected-error @below {{`linalg.map` its operands must have one shape, found tensor<8xf32> and tensor<4xf32>}}
  linalg.map { arith.negf } ins(%w : tensor<8xf32>) outs(%v : tensor<4xf32>)
  return
}

// -----

func.func @f(%m: tensor<4x8xf32>, %w: tensor<8xf32>) {
  // expected-error @below {{`linalg.reduce` `inits` must have the shape [4], found tensor<8xf32>}}
  linalg.reduce { arith.addf } ins(%m : tensor<4x8xf32>) outs(%w : tensor<8xf32>) dimensions = [1]
  return
}

// -----

func.func @f(%m: tensor<4x8xf32>, %s: tensor<f32>) {
  // expected-error @below {{`linalg.reduce` `dimensions` must ascend, found [1, 0]}}
  linalg.reduce { arith.addf } ins(%m : tensor<4x8xf32>) outs(%s : tensor<f32>) dimensions = [1, 0]
  return
}

// -----

func.func @f(%m: tensor<4x8xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{`linalg.reduce` `dimensions` must hold dimensions of a shape of rank 2, found 2}}
  linalg.reduce { arith.addf } ins(%m : tensor<4x8xf32>) outs(%v : tensor<4xf32>) dimensions = [2]
  return
}

// -----

func.func @f(%m: tensor<4x8xf32>) {
  // expected-error @below {{`linalg.transpose` `init` must have the shape [8, 4], found tensor<4x8xf32>}}
  linalg.transpose ins(%m : tensor<4x8xf32>) outs(%m : tensor<4x8xf32>) permutation = [1, 0]
  return
}

// -----

func.func @f(%sq: tensor<4x4xf32>) {
  // expected-error @below {{`linalg.transpose` `permutation` holds 1 twice}}
  linalg.transpose ins(%sq : tensor<4x4xf32>) outs(%sq : tensor<4x4xf32>) permutation = [1, 1]
  return
}

// -----

func.func @f(%sq: tensor<4x4xf32>) {
  // expected-error @below {{`linalg.transpose` `permutation` must have 2 entries, found [0]}}
  linalg.transpose ins(%sq : tensor<4x4xf32>) outs(%sq : tensor<4x4xf32>) permutation = [0]
  return
}

// -----

func.func @f(%m: tensor<4x8xf32>, %w: tensor<8xf32>) {
  // expected-error @below {{`linalg.broadcast` `input` must have the shape [4], found tensor<8xf32>}}
  linalg.broadcast ins(%w : tensor<8xf32>) outs(%m : tensor<4x8xf32>) dimensions = [1]
  return
}

// -----

func.func @f(%m: tensor<4x8xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{`linalg.broadcast` `dimensions` must hold dimensions of a shape of rank 2, found -1}}
  linalg.broadcast ins(%v : tensor<4xf32>) outs(%m : tensor<4x8xf32>) dimensions = [-1]
  return
}

// -----

func.func @f(%m: tensor<4x8xf32>) {
  // expected-error @below {{expected `ins`, but found `outs`}}
  linalg.broadcast outs(%m : tensor<4x8xf32>) dimensions = [1]
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{`linalg.softmax` `dimension` must hold dimensions of a shape of rank 1, found 1}}
  linalg.softmax dimension(1) ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %w: tensor<8xf32>) {
  // expected-error @below {{`linalg.softmax` `input` must have the shape of `output` (tensor<4xf32>), found tensor<8xf32>}}
  linalg.softmax dimension(0) ins(%w : tensor<8xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%odd: tensor<13xf32>, %tiles: tensor<2x8xf32>) {
  // expected-error @below {{`linalg.pack` needs a `padding_value`: the tiles do not divide dimension 0 of `source`}}
  linalg.pack %odd inner_dims_pos = [0] inner_tiles = [8] into %tiles : tensor<13xf32> -> tensor<2x8xf32>
  return
}

// -----

func.func @f(%n: i32, %odd: tensor<13xf32>, %tiles: tensor<2x8xf32>) {
  // expected-error @below {{`linalg.pack` `padding_value` must have the element type of `source` (tensor<13xf32>), found i32}}
  linalg.pack %odd padding_value(%n : i32) inner_dims_pos = [0] inner_tiles = [8] into %tiles : tensor<13xf32> -> tensor<2x8xf32>
  return
}

// -----

func.func @f(%w: tensor<8xf32>, %tiles: tensor<2x8xf32>) {
  // expected-error @below {{`linalg.pack` `dest` must fit the shape [1, 8], found tensor<2x8xf32>}}
  linalg.pack %w inner_dims_pos = [0] inner_tiles = [8] into %tiles : tensor<8xf32> -> tensor<2x8xf32>
  return
}

// -----

func.func @f(%odd: tensor<13xf32>, %tiles: tensor<2x8xf32>) {
  // expected-error @below {{`linalg.unpack` has a tile of size 0}}
  linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [0] into %odd : tensor<2x8xf32> -> tensor<13xf32>
  return
}

// -----

func.func @f(%odd: tensor<13xf32>, %tiles: tensor<2x8xf32>) {
  // expected-error @below {{`linalg.unpack` `inner_dims_pos` must hold dimensions of a shape of rank 1, found 1}}
  linalg.unpack %tiles inner_dims_pos = [1] inner_tiles = [8] into %odd : tensor<2x8xf32> -> tensor<13xf32>
  return
}

// -----

func.func @f(%odd: tensor<13xf32>, %tiles: tensor<2x8xf32>, %k: index) {
  // expected-error @below {{`linalg.unpack` `source` must end in the sizes `inner_tiles`, with `?` for each value, found tensor<2x8xf32>}}
  linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [%k] into %odd : tensor<2x8xf32> -> tensor<13xf32>
  return
}

// -----

func.func @f(%cube: tensor<4x4x4xf32>, %odd: tensor<13xf32>) {
  // expected-error @below {{`linalg.unpack` `source` must have rank 2, found tensor<4x4x4xf32>}}
  linalg.unpack %cube inner_dims_pos = [0] inner_tiles = [4] into %odd : tensor<4x4x4xf32> -> tensor<13xf32>
  return
}

// -----

func.func @f(%f: tensor<2x3x3x5xf32>) {
  // expected-error @below {{`linalg.winograd_filter_transform` `filter` must be 5 by 5, 5 by 1 or 1 by 5, found tensor<2x3x3x5xf32>}}
  linalg.winograd_filter_transform fmr(F_2_5) ins(%f : tensor<2x3x3x5xf32>) outs(%f : tensor<2x3x3x5xf32>) -> tensor<2x3x3x5xf32>
  return
}

// -----

func.func @f(%f: tensor<2x3x3x5xf32>, %six: tensor<6x6x2x2x2x5xf32>) {
  // expected-error @below {{`linalg.winograd_input_transform` `output` must fit the shape [6, 6, 0, 0, 2, 5], found tensor<6x6x2x2x2x5xf32>}}
  linalg.winograd_input_transform fmr(F_4_3) ins(%f : tensor<2x3x3x5xf32>) outs(%six : tensor<6x6x2x2x2x5xf32>) -> tensor<6x6x2x2x2x5xf32>
  return
}

// -----

func.func @f(%f: tensor<2x3x3x5xf32>, %six: tensor<6x6x2x2x2x5xf32>) {
  // expected-error @below {{`linalg.winograd_output_transform` dimension 0 of `value` must have size 4 or 1, found 6}}
  linalg.winograd_output_transform fmr(F_2_3) ins(%six : tensor<6x6x2x2x2x5xf32>) outs(%f : tensor<2x3x3x5xf32>) -> tensor<2x3x3x5xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{`linalg.softmax` `result` must be tensor<4xf32>, found ()}}
  linalg.softmax dimension(0) ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>)
  return
}
