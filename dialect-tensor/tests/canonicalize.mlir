// RUN: --canonicalize

func.func @casts(%t: tensor<4x?xf32>, %e: tensor<4xf32, "packed">) -> (tensor<4x?xf32>, tensor<?x8xf32>, tensor<8x?xf32>, tensor<4x?xui32>, tensor<?xf32>) {
  %0 = tensor.cast %t : tensor<4x?xf32> to tensor<*xf32>
  %same = tensor.cast %0 : tensor<*xf32> to tensor<4x?xf32>
  %joined = tensor.cast %0 : tensor<*xf32> to tensor<?x8xf32>
  %at_odds = tensor.cast %0 : tensor<*xf32> to tensor<8x?xf32>
  %1 = tensor.bitcast %t : tensor<4x?xf32> to tensor<4x?xi32>
  %bits = tensor.bitcast %1 : tensor<4x?xi32> to tensor<4x?xui32>
  %2 = tensor.cast %e : tensor<4xf32, "packed"> to tensor<4xf32>
  %plain = tensor.cast %2 : tensor<4xf32> to tensor<?xf32>
  return %same, %joined, %at_odds, %bits, %plain : tensor<4x?xf32>, tensor<?x8xf32>, tensor<8x?xf32>, tensor<4x?xui32>, tensor<?xf32>
}

func.func @sizes(%t: tensor<4x?xf32>, %n: index, %v: f32, %s: tensor<2xi32>) -> (index, index, index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %rank = tensor.rank %t : tensor<4x?xf32>
  %0 = tensor.cast %t : tensor<4x?xf32> to tensor<?x?xf32>
  %static = tensor.dim %0, %c0 : tensor<?x?xf32>
  %outside = tensor.dim %t, %c5 : tensor<4x?xf32>
  %1 = tensor.empty(%n) : tensor<2x?xf32>
  %2 = tensor.insert %v into %1[%c0, %c0] : tensor<2x?xf32>
  %given = tensor.dim %2, %c1 : tensor<2x?xf32>
  %3 = tensor.extract_slice %t[0, 0] [1, %n] [1, 1] : tensor<4x?xf32> to tensor<?xf32>
  %sliced = tensor.dim %3, %c0 : tensor<?xf32>
  %4 = tensor.expand_shape %3 [[0, 1]] output_shape [2, %n] : tensor<?xf32> into tensor<2x?xf32>
  %expanded = tensor.dim %4, %c1 : tensor<2x?xf32>
  %5 = tensor.reshape %t(%s) : (tensor<4x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %listed = tensor.dim %5, %c1 : tensor<?x?xf32>
  return %rank, %static, %outside, %given, %sliced, %expanded, %listed : index, index, index, index, index, index, index
}

func.func @constant_sizes(%n: index) -> (tensor<?x?xf32>, tensor<?xf32>, tensor<3xf32>, tensor<?xindex>) {
  %c4 = arith.constant 4 : index
  %negative = arith.constant -1 : index
  %0 = tensor.empty(%n, %c4) : tensor<?x?xf32>
  %1 = tensor.empty(%negative) : tensor<?xf32>
  %2 = tensor.empty(%n) : tensor<?xf32>
  %3 = tensor.cast %2 : tensor<?xf32> to tensor<3xf32>
  %4 = tensor.generate %c4 { ^bb0(%i: index): tensor.yield %i : index } : tensor<?xindex>
  return %0, %1, %3, %4 : tensor<?x?xf32>, tensor<?xf32>, tensor<3xf32>, tensor<?xindex>
}

func.func @constants(%i: index, %x: tensor<3x1xindex>) -> (tensor<2xi8>, tensor<3xi8>, tensor<?xi8>, tensor<2x1xi8>, tensor<3xi8>, tensor<2xi8>, tensor<3xi8>, tensor<2xi8>) {
  %a = arith.constant 1 : i8
  %b = arith.constant 2 : i8
  %poison = ub.poison : i8
  %0 = tensor.from_elements %a, %b : tensor<2xi8>
  %1 = tensor.splat %a : tensor<3xi8>
  %2 = tensor.splat %a[%i] : tensor<?xi8>
  %3 = tensor.expand_shape %0 [[0, 1]] output_shape [2, 1] : tensor<2xi8> into tensor<2x1xi8>
  %4 = tensor.insert %a into %1[%i] : tensor<3xi8>
  %5 = tensor.extract_slice %1[%i] [2] [1] : tensor<3xi8> to tensor<2xi8>
  %6 = tensor.gather %1[%x] gather_dims([0]) : (tensor<3xi8>, tensor<3x1xindex>) -> tensor<3xi8>
  %7 = tensor.from_elements %a, %poison : tensor<2xi8>
  return %0, %1, %2, %3, %4, %5, %6, %7 : tensor<2xi8>, tensor<3xi8>, tensor<?xi8>, tensor<2x1xi8>, tensor<3xi8>, tensor<2xi8>, tensor<3xi8>, tensor<2xi8>
}

func.func @elements(%t: tensor<4xindex>, %i: index, %j: index) -> (index, index, index, index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %dense = arith.constant dense<[[5, 6], [7, 8]]> : tensor<2x2xindex>
  %seven = tensor.extract %dense[%c1, %c0] : tensor<2x2xindex>
  %0 = tensor.from_elements %i, %i, %j, %i : tensor<2x2xindex>
  %listed = tensor.extract %0[%c1, %c0] : tensor<2x2xindex>
  %outside = tensor.extract %0[%c0, %c2] : tensor<2x2xindex>
  %1 = tensor.insert %j into %t[%i] : tensor<4xindex>
  %inserted = tensor.extract %1[%i] : tensor<4xindex>
  %elsewhere = tensor.extract %1[%j] : tensor<4xindex>
  %2 = tensor.splat %j : tensor<4xindex>
  %splat = tensor.extract %2[%i] : tensor<4xindex>
  %3 = tensor.generate { ^bb0(%k: index): %sum = arith.addi %k, %j : index tensor.yield %sum : index } : tensor<4xindex>
  %generated = tensor.extract %3[%i] : tensor<4xindex>
  %4 = tensor.cast %t : tensor<4xindex> to tensor<?xindex>
  %uncast = tensor.extract %4[%i] : tensor<?xindex>
  return %seven, %listed, %outside, %inserted, %elsewhere, %splat, %generated, %uncast : index, index, index, index, index, index, index, index
}

func.func @generated_from_memory(%m: memref<4xf32>, %i: index, %v: f32) -> f32 {
  %0 = tensor.generate { ^bb0(%k: index): %old = memref.load %m[%k] : memref<4xf32> tensor.yield %old : f32 } : tensor<4xf32>
  memref.store %v, %m[%i] : memref<4xf32>
  %1 = tensor.extract %0[%i] : tensor<4xf32>
  return %1 : f32
}

func.func @slice_round_trips(%t: tensor<?xf32>, %a: tensor<2xf32>, %b: tensor<2xf32>, %i: index) -> (tensor<?xf32>, tensor<2xf32>, tensor<?xf32>, tensor<?xf32>, tensor<2xf32>, tensor<2xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %whole = tensor.extract_slice %t[0] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %0 = tensor.insert_slice %a into %t[%i] [2] [1] : tensor<2xf32> into tensor<?xf32>
  %back = tensor.extract_slice %0[%i] [2] [1] : tensor<?xf32> to tensor<2xf32>
  %twice = tensor.insert_slice %b into %0[%i] [2] [1] : tensor<2xf32> into tensor<?xf32>
  %1 = tensor.extract_slice %t[%i] [2] [3] : tensor<?xf32> to tensor<2xf32>
  %put_back = tensor.insert_slice %1 into %t[%i] [2] [3] : tensor<2xf32> into tensor<?xf32>
  %replaced = tensor.insert_slice %a into %b[0] [2] [1] : tensor<2xf32> into tensor<2xf32>
  %reversed = tensor.extract_slice %a[1] [2] [-1] : tensor<2xf32> to tensor<2xf32>
  return %whole, %back, %twice, %put_back, %replaced, %reversed : tensor<?xf32>, tensor<2xf32>, tensor<?xf32>, tensor<?xf32>, tensor<2xf32>, tensor<2xf32>
}

func.func @static_slices(%t: tensor<4x8xf32>, %s: tensor<3xf32>, %n: index) -> (tensor<?xf32>, tensor<?xf32>, tensor<2xf32>, tensor<?x8xf32>, tensor<4x8xf32>) {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %0 = tensor.cast %t : tensor<4x8xf32> to tensor<?x8xf32>
  %one = tensor.extract_slice %0[%c1, 0] [1, %c1] [1, 1] : tensor<?x8xf32> to tensor<?xf32>
  %too_long = tensor.extract_slice %t[0, 0] [1, %c9] [1, 1] : tensor<4x8xf32> to tensor<?xf32>
  %1 = tensor.extract_slice %t[0, 0] [%n, 1] [1, 1] : tensor<4x8xf32> to tensor<?xf32>
  %refined = tensor.cast %1 : tensor<?xf32> to tensor<2xf32>
  %2 = tensor.cast %s : tensor<3xf32> to tensor<?xf32>
  %inserted = tensor.insert_slice %2 into %0[%c1, 0] [1, %n] [1, 1] : tensor<?xf32> into tensor<?x8xf32>
  %parallel = scf.forall (%k) in (4) shared_outs(%o = %t) -> tensor<4x8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %too_long into %o[%k, 0] [1, %c1] [1, 1] : tensor<?xf32> into tensor<4x8xf32>
    }
  }
  return %one, %too_long, %refined, %inserted, %parallel : tensor<?xf32>, tensor<?xf32>, tensor<2xf32>, tensor<?x8xf32>, tensor<4x8xf32>
}

func.func @regroup(%t: tensor<2x?x4xf32>, %n: index) -> (tensor<?xf32>, tensor<2x?x4xf32>, tensor<2x?x2x2xf32>, tensor<?x4xf32>, tensor<4x?x2xf32>) {
  %0 = tensor.collapse_shape %t [[0], [1, 2]] : tensor<2x?x4xf32> into tensor<2x?xf32>
  %flat = tensor.collapse_shape %0 [[0, 1]] : tensor<2x?xf32> into tensor<?xf32>
  %same = tensor.expand_shape %0 [[0], [1, 2]] output_shape [2, %n, 4] : tensor<2x?xf32> into tensor<2x?x4xf32>
  %finer = tensor.expand_shape %0 [[0], [1, 2, 3]] output_shape [2, %n, 2, 2] : tensor<2x?xf32> into tensor<2x?x2x2xf32>
  %coarser = tensor.collapse_shape %finer [[0, 1], [2, 3]] : tensor<2x?x2x2xf32> into tensor<?x4xf32>
  %other = tensor.expand_shape %flat [[0, 1, 2]] output_shape [4, %n, 2] : tensor<?xf32> into tensor<4x?x2xf32>
  return %flat, %same, %finer, %coarser, %other : tensor<?xf32>, tensor<2x?x4xf32>, tensor<2x?x2x2xf32>, tensor<?x4xf32>, tensor<4x?x2xf32>
}

// Two dynamic sizes may divide the same elements in another way.
func.func @regroup_dynamic(%t: tensor<?x?xf32>, %m: index, %n: index) -> (tensor<?x?xf32>, tensor<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %other = tensor.expand_shape %0 [[0, 1]] output_shape [%m, %n] : tensor<?xf32> into tensor<?x?xf32>
  %rows = tensor.dim %t, %c0 : tensor<?x?xf32>
  %columns = tensor.dim %t, %c1 : tensor<?x?xf32>
  %same = tensor.expand_shape %0 [[0, 1]] output_shape [%rows, %columns] : tensor<?xf32> into tensor<?x?xf32>
  return %other, %same : tensor<?x?xf32>, tensor<?x?xf32>
}

func.func @static_regroup(%t: tensor<6x1xf32>, %one: tensor<1xf32>, %n: index, %v: f32) -> (tensor<?xf32>, tensor<2x?x1xf32>, tensor<1x1xf32>, tensor<2x2xf32>) {
  %0 = tensor.cast %t : tensor<6x1xf32> to tensor<?x1xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<?x1xf32> into tensor<?xf32>
  %2 = tensor.expand_shape %0 [[0, 1], [2]] output_shape [2, %n, 1] : tensor<?x1xf32> into tensor<2x?x1xf32>
  %scalar = tensor.collapse_shape %one [] : tensor<1xf32> into tensor<f32>
  %3 = tensor.expand_shape %scalar [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  %splat = tensor.splat %v : tensor<4xf32>
  %4 = tensor.expand_shape %splat [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
  return %1, %2, %3, %4 : tensor<?xf32>, tensor<2x?x1xf32>, tensor<1x1xf32>, tensor<2x2xf32>
}

func.func @reshape(%t: tensor<?x?xf32>, %a: tensor<1xindex>, %b: tensor<2xindex>) -> (tensor<?x?xf32>, tensor<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = tensor.reshape %t(%a) : (tensor<?x?xf32>, tensor<1xindex>) -> tensor<?xf32>
  %twice = tensor.reshape %0(%b) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %rows = tensor.dim %t, %c0 : tensor<?x?xf32>
  %columns = tensor.dim %t, %c1 : tensor<?x?xf32>
  %own = tensor.from_elements %rows, %columns : tensor<2xindex>
  %same = tensor.reshape %t(%own) : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %twice, %same : tensor<?x?xf32>, tensor<?x?xf32>
}

func.func @pad(%t: tensor<4xf32>, %v: f32, %w: f32) -> (tensor<?xf32>, tensor<4xf32>, tensor<?xf32>, tensor<?xf32>, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %idle = tensor.pad %t low[%c0] high[0] { ^bb0(%i: index): tensor.yield %v : f32 } : tensor<4xf32> to tensor<?xf32>
  %kept = tensor.pad %t nofold low[0] high[0] { ^bb0(%i: index): tensor.yield %v : f32 } : tensor<4xf32> to tensor<4xf32>
  %0 = tensor.pad %t low[%c2] high[0] { ^bb0(%i: index): tensor.yield %v : f32 } : tensor<4xf32> to tensor<?xf32>
  %merged = tensor.pad %0 low[1] high[1] { ^bb0(%i: index): tensor.yield %v : f32 } : tensor<?xf32> to tensor<?xf32>
  %other_value = tensor.pad %0 low[1] high[1] { ^bb0(%i: index): tensor.yield %w : f32 } : tensor<?xf32> to tensor<?xf32>
  %shifted = tensor.pad %t low[1] high[-1] { ^bb0(%i: index): tensor.yield %v : f32 } : tensor<4xf32> to tensor<4xf32>
  return %idle, %kept, %merged, %other_value, %shifted : tensor<?xf32>, tensor<4xf32>, tensor<?xf32>, tensor<?xf32>, tensor<4xf32>
}

func.func @concat(%t: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<?x?xf32>) {
  %0 = tensor.concat dim(0) %t : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = tensor.cast %t : tensor<2x3xf32> to tensor<?x3xf32>
  %2 = tensor.concat dim(0) %t, %1 : (tensor<2x3xf32>, tensor<?x3xf32>) -> tensor<?x?xf32>
  return %0, %2 : tensor<2x3xf32>, tensor<?x?xf32>
}
