// RUN: ir-opt %s --canonicalize --cse | FileCheck %s

// CHECK-LABEL: @load_cast(
//  CHECK-NEXT:   %0 = vector.load %arg0[%arg1]
//  CHECK-NEXT:   vector.store %0, %arg0[%arg1]
//  CHECK-NEXT:   %1 = vector.maskedload %arg0[%arg1], %arg2, %arg3
//  CHECK-NEXT:   vector.maskedstore %arg0[%arg1], %arg2, %1
//  CHECK-NEXT:   %2 = vector.transfer_read %arg0[%arg1], %arg5
//  CHECK-NEXT:   vector.transfer_write %2, %arg0[%arg1]
//  CHECK-NEXT:   return %1, %2
func.func @load_cast(%b: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %n: vector<4xi32>, %p: f32) -> (vector<4xf32>, vector<4xf32>) {
  %c = memref.cast %b : memref<8xf32> to memref<?xf32>
  %0 = vector.load %c[%i] : memref<?xf32>, vector<4xf32>
  vector.store %0, %c[%i] : memref<?xf32>, vector<4xf32>
  %1 = vector.maskedload %c[%i], %k, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %c[%i], %k, %1 : memref<?xf32>, vector<4xi1>, vector<4xf32>
  %2 = vector.transfer_read %c[%i], %p : memref<?xf32>, vector<4xf32>
  vector.transfer_write %2, %c[%i] : vector<4xf32>, memref<?xf32>
  return %1, %2 : vector<4xf32>, vector<4xf32>
}

// CHECK-LABEL: @tensor_cast(
//  CHECK-NEXT:   %0 = vector.transfer_read %arg0[%arg1], %arg2
//  CHECK-NEXT:   return %0
func.func @tensor_cast(%b: tensor<8xf32>, %i: index, %p: f32) -> vector<4xf32> {
  %c = tensor.cast %b : tensor<8xf32> to tensor<?xf32>
  %2 = vector.transfer_read %c[%i], %p : tensor<?xf32>, vector<4xf32>
  return %2 : vector<4xf32>
}

// CHECK-LABEL: @gather_step(
//  CHECK-NEXT:   %0 = vector.maskedload %arg0[%arg1], %arg2, %arg3
//  CHECK-NEXT:   vector.maskedstore %arg0[%arg1], %arg2, %0
//  CHECK-NEXT:   return %0
func.func @gather_step(%b: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>) -> vector<4xf32> {
  %n = arith.constant dense<[0,1,2,3]> : vector<4xi32>
  %s = vector.step : vector<4xindex>
  %0 = vector.gather %b[%i][%n], %k, %v : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %b[%i][%s], %k, %0 : memref<8xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32>
  %f = vector.constant_mask [0] : vector<4xi1>
  vector.scatter %b[%i][%n], %f, %0 : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return %0 : vector<4xf32>
}

// CHECK-LABEL: @extract_extract(
//  CHECK-NEXT:   %0 = vector.extract %arg0[1, 2, 3]
//  CHECK-NEXT:   return %0
func.func @extract_extract(%v: vector<2x3x4xf32>, %i: index) -> f32 {
  %0 = vector.extract %v[1] : vector<3x4xf32> from vector<2x3x4xf32>
  %1 = vector.extract %0[2, 3] : f32 from vector<3x4xf32>
  return %1 : f32
}

// CHECK-LABEL: @extract_in_insert(
//  CHECK-NEXT:   %0 = vector.extract %arg1[2, 3]
//  CHECK-NEXT:   return %0
func.func @extract_in_insert(%v: vector<2x3x4xf32>, %w: vector<3x4xf32>) -> f32 {
  %0 = vector.insert %w, %v[1] : vector<3x4xf32> into vector<2x3x4xf32>
  %1 = vector.extract %0[1, 2, 3] : f32 from vector<2x3x4xf32>
  return %1 : f32
}

// CHECK-LABEL: @extract_transpose(
//  CHECK-NEXT:   %0 = vector.extract %arg0[1, 2, 3]
//  CHECK-NEXT:   %1 = vector.extract %arg0[1, 2]
//  CHECK-NEXT:   return %0, %1
func.func @extract_transpose(%v: vector<2x3x4xf32>) -> (f32, vector<4xf32>) {
  %0 = vector.transpose %v, [1, 0, 2] : vector<2x3x4xf32> to vector<3x2x4xf32>
  %1 = vector.extract %0[2, 1, 3] : f32 from vector<3x2x4xf32>
  %2 = vector.extract %0[2, 1] : vector<4xf32> from vector<3x2x4xf32>
  return %1, %2 : f32, vector<4xf32>
}

// CHECK-LABEL: @extract_broadcast(
//  CHECK-NEXT:   %0 = vector.extract %arg0[0, %arg2]
//  CHECK-NEXT:   %1 = vector.extract %arg0[0]
//  CHECK-NEXT:   %2 = vector.broadcast %arg0
//  CHECK-NEXT:   %3 = vector.broadcast %arg1
//  CHECK-NEXT:   return %0, %1, %2, %3
func.func @extract_broadcast(%v: vector<1x4xf32>, %x: f32, %i: index) -> (f32, vector<4xf32>, vector<3x4xf32>, vector<4xf32>) {
  %0 = vector.broadcast %v : vector<1x4xf32> to vector<2x3x4xf32>
  %1 = vector.extract %0[1, 2, %i] : f32 from vector<2x3x4xf32>
  %2 = vector.extract %0[1, 2] : vector<4xf32> from vector<2x3x4xf32>
  %3 = vector.extract %0[1] : vector<3x4xf32> from vector<2x3x4xf32>
  %4 = vector.broadcast %x : f32 to vector<3x4xf32>
  %5 = vector.extract %4[%i] : vector<4xf32> from vector<3x4xf32>
  return %1, %2, %3, %5 : f32, vector<4xf32>, vector<3x4xf32>, vector<4xf32>
}

// CHECK-LABEL: @extract_shape_cast(
//  CHECK-NEXT:   %0 = vector.extract %arg0[5, 1]
//  CHECK-NEXT:   %1 = vector.extract %arg0[4]
//  CHECK-NEXT:   return %0, %1
func.func @extract_shape_cast(%v: vector<6x4xf32>) -> (f32, vector<4xf32>) {
  %0 = vector.shape_cast %v : vector<6x4xf32> to vector<2x3x4xf32>
  %1 = vector.extract %0[1, 2, 1] : f32 from vector<2x3x4xf32>
  %2 = vector.extract %0[1, 1] : vector<4xf32> from vector<2x3x4xf32>
  return %1, %2 : f32, vector<4xf32>
}

// CHECK-LABEL: @extract_shape_cast_all(
//  CHECK-NEXT:   %0 = vector.shape_cast %arg0
//  CHECK-NEXT:   return %0
func.func @extract_shape_cast_all(%v: vector<12xf32>) -> vector<3x4xf32> {
  %0 = vector.shape_cast %v : vector<12xf32> to vector<1x3x4xf32>
  %1 = vector.extract %0[0] : vector<3x4xf32> from vector<1x3x4xf32>
  return %1 : vector<3x4xf32>
}

// CHECK-LABEL: @extract_shuffle(
//  CHECK-NEXT:   %0 = vector.extract %arg1[2]
//  CHECK-NEXT:   return %0
func.func @extract_shuffle(%v: vector<4xf32>, %w: vector<4xf32>) -> f32 {
  %0 = vector.shuffle %v, %w [1, 6] : vector<4xf32>, vector<4xf32>
  %1 = vector.extract %0[1] : f32 from vector<2xf32>
  return %1 : f32
}

// CHECK-LABEL: @extract_slice(
//  CHECK-NEXT:   %0 = vector.extract %arg0[2, 2]
//  CHECK-NEXT:   %1 = vector.extract %arg1[1]
//  CHECK-NEXT:   return %0, %1
func.func @extract_slice(%v: vector<4x4xf32>, %w: vector<2x4xf32>) -> (f32, vector<4xf32>) {
  %0 = vector.extract_strided_slice %v {offsets = [1, 1], sizes = [2, 2], strides = [1, 1]} : vector<4x4xf32> to vector<2x2xf32>
  %1 = vector.extract %0[1, 1] : f32 from vector<2x2xf32>
  %2 = vector.insert_strided_slice %w, %v {offsets = [1, 0], strides = [1, 1]} : vector<2x4xf32> into vector<4x4xf32>
  %3 = vector.extract %2[2] : vector<4xf32> from vector<4x4xf32>
  return %1, %3 : f32, vector<4xf32>
}

// CHECK-LABEL: @extract_poison(
//  CHECK-NEXT:   %0 = ub.poison
//  CHECK-NEXT:   %1 = ub.poison
//  CHECK-NEXT:   %cst = arith.constant 2.000000e+00
//  CHECK-NEXT:   return %0, %1, %0, %cst
func.func @extract_poison(%v: vector<4xf32>, %x: f32, %i: index) -> (f32, vector<4xf32>, f32, f32) {
  %0 = vector.extract %v[-1] : f32 from vector<4xf32>
  %1 = vector.insert %x, %v[-1] : f32 into vector<4xf32>
  %p = ub.poison : vector<4xf32>
  %2 = vector.extract %p[%i] : f32 from vector<4xf32>
  %c = arith.constant dense<2.0> : vector<4xf32>
  %3 = vector.extract %c[%i] : f32 from vector<4xf32>
  return %0, %1, %2, %3 : f32, vector<4xf32>, f32, f32
}

// CHECK-LABEL: @extract_mask(
//  CHECK-NEXT:   %cst = arith.constant dense<false>
//  CHECK-NEXT:   %0 = vector.create_mask %arg1
//  CHECK-NEXT:   return %0, %cst
func.func @extract_mask(%i: index, %j: index) -> (vector<4xi1>, vector<4xi1>) {
  %c2 = arith.constant 2 : index
  %m = vector.create_mask %c2, %j : vector<3x4xi1>
  %0 = vector.extract %m[1] : vector<4xi1> from vector<3x4xi1>
  %1 = vector.extract %m[2] : vector<4xi1> from vector<3x4xi1>
  return %0, %1 : vector<4xi1>, vector<4xi1>
}

// CHECK-LABEL: @extract_const_mask(
//  CHECK-NEXT:   %false = arith.constant false
//  CHECK-NEXT:   %0 = vector.constant_mask [3]
//  CHECK-NEXT:   return %0, %false
func.func @extract_const_mask() -> (vector<4xi1>, i1) {
  %m = vector.constant_mask [2, 3] : vector<3x4xi1>
  %0 = vector.extract %m[1] : vector<4xi1> from vector<3x4xi1>
  %1 = vector.extract %m[1, 3] : i1 from vector<3x4xi1>
  return %0, %1 : vector<4xi1>, i1
}

// CHECK-LABEL: @extract_joined(
//  CHECK-NEXT:   %0 = vector.from_elements %arg1, %arg0
//  CHECK-NEXT:   return %0
func.func @extract_joined(%x: f32, %y: f32) -> vector<2xf32> {
  %m = vector.from_elements %x, %y, %y, %x : vector<2x2xf32>
  %0 = vector.extract %m[1] : vector<2xf32> from vector<2x2xf32>
  return %0 : vector<2xf32>
}

// CHECK-LABEL: @insert_all(
//  CHECK-NEXT:   %0 = vector.from_elements %arg0, %arg1
//  CHECK-NEXT:   return %0
func.func @insert_all(%x: f32, %y: f32, %v: vector<2xf32>) -> vector<2xf32> {
  %0 = vector.insert %x, %v[0] : f32 into vector<2xf32>
  %1 = vector.insert %y, %0[1] : f32 into vector<2xf32>
  return %1 : vector<2xf32>
}

// CHECK-LABEL: @insert_twice(
//  CHECK-NEXT:   %0 = vector.insert %arg1, %arg2 [%arg3]
//  CHECK-NEXT:   return %0
func.func @insert_twice(%x: f32, %y: f32, %v: vector<3xf32>, %i: index) -> vector<3xf32> {
  %0 = vector.insert %x, %v[%i] : f32 into vector<3xf32>
  %1 = vector.insert %y, %0[%i] : f32 into vector<3xf32>
  return %1 : vector<3xf32>
}

// CHECK-LABEL: @insert_unit(
//  CHECK-NEXT:   %0 = vector.broadcast %arg0
//  CHECK-NEXT:   return %0
func.func @insert_unit(%x: vector<3xf32>) -> vector<1x3xf32> {
  %c = arith.constant dense<0.0> : vector<1x3xf32>
  %0 = vector.insert %x, %c[0] : vector<3xf32> into vector<1x3xf32>
  return %0 : vector<1x3xf32>
}

// CHECK-LABEL: @insert_splat(
//  CHECK-NEXT:   %0 = vector.broadcast %arg0
//  CHECK-NEXT:   return %0, %0, %0
func.func @insert_splat(%x: f32) -> (vector<2x3xf32>, vector<2x3xf32>, vector<2x3xf32>) {
  %a = vector.broadcast %x : f32 to vector<2x3xf32>
  %b = vector.broadcast %x : f32 to vector<3xf32>
  %0 = vector.insert %b, %a[0] : vector<3xf32> into vector<2x3xf32>
  %1 = vector.insert_strided_slice %b, %a {offsets = [1, 0], strides = [1]} : vector<3xf32> into vector<2x3xf32>
  %2 = vector.insert %x, %a[0, 1] : f32 into vector<2x3xf32>
  return %0, %1, %2 : vector<2x3xf32>, vector<2x3xf32>, vector<2x3xf32>
}

// CHECK-LABEL: @shuffle_splat(
//  CHECK-NEXT:   %0 = vector.broadcast %arg0
//  CHECK-NEXT:   return %0
func.func @shuffle_splat(%x: f32) -> vector<2xf32> {
  %b = vector.broadcast %x : f32 to vector<3xf32>
  %0 = vector.shuffle %b, %b [0, 4] : vector<3xf32>, vector<3xf32>
  return %0 : vector<2xf32>
}

// CHECK-LABEL: @joined_extracts(
//  CHECK-NEXT:   %0 = vector.shape_cast %arg0
//  CHECK-NEXT:   %1 = vector.extract %arg0[1]
//  CHECK-NEXT:   return %0, %1, %arg1
func.func @joined_extracts(%v: vector<2x2xf32>, %w: vector<2xf32>) -> (vector<4xf32>, vector<2xf32>, vector<2xf32>) {
  %0 = vector.extract %v[0, 0] : f32 from vector<2x2xf32>
  %1 = vector.extract %v[0, 1] : f32 from vector<2x2xf32>
  %2 = vector.extract %v[1, 0] : f32 from vector<2x2xf32>
  %3 = vector.extract %v[1, 1] : f32 from vector<2x2xf32>
  %4 = vector.from_elements %0, %1, %2, %3 : vector<4xf32>
  %5 = vector.from_elements %2, %3 : vector<2xf32>
  %a = vector.extract %w[0] : f32 from vector<2xf32>
  %b = vector.extract %w[1] : f32 from vector<2xf32>
  %6 = vector.from_elements %a, %b : vector<2xf32>
  return %4, %5, %6 : vector<4xf32>, vector<2xf32>, vector<2xf32>
}

// CHECK-LABEL: @joined_moved(
//  CHECK-NEXT:   %0 = vector.from_elements %arg0, %arg0, %arg1, %arg0
//  CHECK-NEXT:   %1 = vector.from_elements %arg0, %arg1, %arg0, %arg0
//  CHECK-NEXT:   return %0, %1
func.func @joined_moved(%x: f32, %y: f32) -> (vector<2x2xf32>, vector<4xf32>) {
  %0 = vector.from_elements %x, %y, %x, %x : vector<2x2xf32>
  %1 = vector.transpose %0, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  %2 = vector.shape_cast %0 : vector<2x2xf32> to vector<4xf32>
  return %1, %2 : vector<2x2xf32>, vector<4xf32>
}

// CHECK-LABEL: @split_broadcast(
//  CHECK-NEXT:   %0:2 = vector.to_elements %arg0
//  CHECK-NEXT:   return %0#1, %0#0
func.func @split_broadcast(%v: vector<2xf32>) -> (f32, f32) {
  %0 = vector.broadcast %v : vector<2xf32> to vector<2x2xf32>
  %1:4 = vector.to_elements %0 : vector<2x2xf32>
  return %1#1, %1#2 : f32, f32
}

// CHECK-LABEL: @broadcast_cast(
//  CHECK-NEXT:   %0 = vector.broadcast %arg0
//  CHECK-NEXT:   return %0
func.func @broadcast_cast(%v: vector<4xf32>) -> vector<3x2x4xf32> {
  %0 = vector.shape_cast %v : vector<4xf32> to vector<1x4xf32>
  %1 = vector.broadcast %0 : vector<1x4xf32> to vector<3x2x4xf32>
  return %1 : vector<3x2x4xf32>
}

// CHECK-LABEL: @cast_broadcast(
//  CHECK-NEXT:   %0 = vector.broadcast %arg0
//  CHECK-NEXT:   %1 = vector.shape_cast %arg0
//  CHECK-NEXT:   %2 = vector.broadcast %arg0
//  CHECK-NEXT:   return %0, %1, %2
func.func @cast_broadcast(%v: vector<4xf32>) -> (vector<6x4xf32>, vector<2x2xf32>, vector<2x3x4xf32>) {
  %0 = vector.broadcast %v : vector<4xf32> to vector<3x2x4xf32>
  %1 = vector.shape_cast %0 : vector<3x2x4xf32> to vector<6x4xf32>
  %2 = vector.broadcast %v : vector<4xf32> to vector<1x4xf32>
  %3 = vector.shape_cast %2 : vector<1x4xf32> to vector<2x2xf32>
  %4 = vector.transpose %0, [1, 0, 2] : vector<3x2x4xf32> to vector<2x3x4xf32>
  return %1, %3, %4 : vector<6x4xf32>, vector<2x2xf32>, vector<2x3x4xf32>
}

// CHECK-LABEL: @cast_transpose(
//  CHECK-NEXT:   %0 = vector.shape_cast %arg0
//  CHECK-NEXT:   %1 = vector.shape_cast %arg1
//  CHECK-NEXT:   return %0, %1
func.func @cast_transpose(%v: vector<4x1xf32>, %w: vector<4xf32>) -> (vector<4xf32>, vector<4x1xf32>) {
  %0 = vector.transpose %v, [1, 0] : vector<4x1xf32> to vector<1x4xf32>
  %1 = vector.shape_cast %0 : vector<1x4xf32> to vector<4xf32>
  %2 = vector.shape_cast %w : vector<4xf32> to vector<1x4xf32>
  %3 = vector.transpose %2, [1, 0] : vector<1x4xf32> to vector<4x1xf32>
  return %1, %3 : vector<4xf32>, vector<4x1xf32>
}

// CHECK-LABEL: @moved_masks(
//  CHECK-NEXT:   %0 = vector.create_mask %arg1, %arg0
//  CHECK-NEXT:   %1 = vector.create_mask %arg0
//  CHECK-NEXT:   %2 = vector.constant_mask [2, 1]
//  CHECK-NEXT:   %3 = vector.constant_mask [2, 2]
//  CHECK-NEXT:   %4 = vector.create_mask %arg0, %arg1
//  CHECK-NEXT:   return %0, %1, %2, %3, %4
func.func @moved_masks(%i: index, %j: index) -> (vector<4x3xi1>, vector<4xi1>, vector<2x2xi1>, vector<3x2xi1>, vector<2x2xi1>) {
  %c1 = arith.constant 1 : index
  %m = vector.create_mask %i, %j : vector<3x4xi1>
  %0 = vector.transpose %m, [1, 0] : vector<3x4xi1> to vector<4x3xi1>
  %n = vector.create_mask %i, %c1 : vector<4x1xi1>
  %1 = vector.shape_cast %n : vector<4x1xi1> to vector<4xi1>
  %c = vector.constant_mask [2, 2] : vector<2x3xi1>
  %2 = vector.extract_strided_slice %c {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi1> to vector<2x2xi1>
  %3 = vector.transpose %c, [1, 0] : vector<2x3xi1> to vector<3x2xi1>
  %4 = vector.extract_strided_slice %m {offsets = [0, 0], sizes = [2, 2], strides = [1, 1]} : vector<3x4xi1> to vector<2x2xi1>
  return %0, %1, %2, %3, %4 : vector<4x3xi1>, vector<4xi1>, vector<2x2xi1>, vector<3x2xi1>, vector<2x2xi1>
}

// CHECK-LABEL: @vscale_mask(
//  CHECK-NEXT:   %cst = arith.constant dense<true>
//  CHECK-NEXT:   return %cst
func.func @vscale_mask() -> vector<[4]xi1> {
  %s = vector.vscale
  %c4 = arith.constant 4 : index
  %n = arith.muli %s, %c4 : index
  %m = vector.create_mask %n : vector<[4]xi1>
  return %m : vector<[4]xi1>
}

// CHECK-LABEL: @slice_broadcast(
//  CHECK-NEXT:   %0 = vector.broadcast %arg0
//  CHECK-NEXT:   %1 = vector.broadcast %arg0
//  CHECK-NEXT:   %2 = vector.broadcast %arg1
//  CHECK-NEXT:   %3 = vector.extract_strided_slice %0 {offsets = [1, 1], sizes = [2, 2], strides = [1, 1]}
//  CHECK-NEXT:   return %1, %2, %3
func.func @slice_broadcast(%v: vector<4xf32>, %x: f32) -> (vector<2x4xf32>, vector<2xf32>, vector<2x2xf32>) {
  %0 = vector.broadcast %v : vector<4xf32> to vector<3x4xf32>
  %1 = vector.extract_strided_slice %0 {offsets = [1], sizes = [2], strides = [1]} : vector<3x4xf32> to vector<2x4xf32>
  %2 = vector.broadcast %x : f32 to vector<4xf32>
  %3 = vector.extract_strided_slice %2 {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  %4 = vector.extract_strided_slice %0 {offsets = [1, 1], sizes = [2, 2], strides = [1, 1]} : vector<3x4xf32> to vector<2x2xf32>
  return %1, %3, %4 : vector<2x4xf32>, vector<2xf32>, vector<2x2xf32>
}

// CHECK-LABEL: @slice_slice(
//  CHECK-NEXT:   %0 = vector.extract_strided_slice %arg0 {offsets = [2], sizes = [2], strides = [1]}
//  CHECK-NEXT:   return %0
func.func @slice_slice(%v: vector<8xf32>) -> vector<2xf32> {
  %0 = vector.extract_strided_slice %v {offsets = [1], sizes = [4], strides = [1]} : vector<8xf32> to vector<4xf32>
  %1 = vector.extract_strided_slice %0 {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return %1 : vector<2xf32>
}

// CHECK-LABEL: @slice_insert(
//  CHECK-NEXT:   %0 = vector.extract_strided_slice %arg1 {offsets = [1], sizes = [2], strides = [1]}
//  CHECK-NEXT:   %1 = vector.extract_strided_slice %arg0 {offsets = [6], sizes = [2], strides = [1]}
//  CHECK-NEXT:   return %0, %1
func.func @slice_insert(%v: vector<8xf32>, %w: vector<4xf32>) -> (vector<2xf32>, vector<2xf32>) {
  %0 = vector.insert_strided_slice %w, %v {offsets = [1], strides = [1]} : vector<4xf32> into vector<8xf32>
  %1 = vector.extract_strided_slice %0 {offsets = [2], sizes = [2], strides = [1]} : vector<8xf32> to vector<2xf32>
  %2 = vector.extract_strided_slice %0 {offsets = [6], sizes = [2], strides = [1]} : vector<8xf32> to vector<2xf32>
  return %1, %2 : vector<2xf32>, vector<2xf32>
}

// CHECK-LABEL: @reduce_unit(
//  CHECK-NEXT:   %0 = vector.reduction <add>, %arg0
//  CHECK-NEXT:   %1 = vector.shape_cast %arg2
//  CHECK-NEXT:   return %0, %1
func.func @reduce_unit(%v: vector<1xi32>, %w: vector<f32>, %m: vector<4x1xf32>) -> (i32, vector<4xf32>) {
  %c = arith.constant dense<-0.0> : vector<4xf32>
  %0 = vector.reduction <add>, %v : vector<1xi32> into i32
  %1 = vector.multi_reduction <add>, %m, %c [1] : vector<4x1xf32> to vector<4xf32>
  return %0, %1 : i32, vector<4xf32>
}

// CHECK-LABEL: @contract_add(
//  CHECK-NEXT:   %0 = vector.contract {{.*}} %arg0, %arg1, %arg2
//  CHECK-NEXT:   return %0
func.func @contract_add(%a: vector<4xi32>, %b: vector<4xi32>, %c: i32) -> i32 {
  %z = arith.constant 0 : i32
  %0 = vector.contract {iterator_types = ["reduction"], indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]} %a, %b, %z : vector<4xi32>, vector<4xi32> into i32
  %1 = arith.addi %0, %c : i32
  return %1 : i32
}

// CHECK-LABEL: @step_compare(
//  CHECK-NEXT:   %cst = arith.constant dense<true>
//  CHECK-NEXT:   return %cst
func.func @step_compare() -> vector<4xi1> {
  %s = vector.step : vector<4xindex>
  %c = arith.constant dense<4> : vector<4xindex>
  %0 = arith.cmpi ult, %s, %c : vector<4xindex>
  return %0 : vector<4xi1>
}

// CHECK-LABEL: @read_written(
//  CHECK-NEXT:   %0 = vector.transpose %arg1, [1, 0]
//  CHECK-NEXT:   return %0, %arg2
func.func @read_written(%t: tensor<4x4xf32>, %v: vector<4x4xf32>, %w: vector<4xf32>, %p: f32) -> (vector<4x4xf32>, vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = vector.transfer_write %v, %t[%c0, %c0] : vector<4x4xf32>, tensor<4x4xf32>
  %1 = vector.transfer_read %0[%c0, %c0], %p {permutation_map = affine_map<(i, j) -> (j, i)>} : tensor<4x4xf32>, vector<4x4xf32>
  %2 = vector.transfer_write %w, %t[%c0, %c0] : vector<4xf32>, tensor<4x4xf32>
  %3 = vector.transfer_write %w, %2[%c1, %c0] : vector<4xf32>, tensor<4x4xf32>
  %4 = vector.transfer_read %3[%c0, %c0], %p : tensor<4x4xf32>, vector<4xf32>
  return %1, %4 : vector<4x4xf32>, vector<4xf32>
}

// CHECK-LABEL: @full_mask(
//  CHECK-NEXT:   %0 = vector.transfer_read %arg0[%arg2], %arg1
//  CHECK-NEXT:   vector.transfer_write %0, %arg0[%arg2]
//  CHECK-NEXT:   return %0
func.func @full_mask(%t: memref<?xf32>, %p: f32, %i: index) -> vector<4xf32> {
  %m = vector.constant_mask [4] : vector<4xi1>
  %4 = vector.transfer_read %t[%i], %p, %m : memref<?xf32>, vector<4xf32>
  vector.transfer_write %4, %t[%i], %m : vector<4xf32>, memref<?xf32>
  return %4 : vector<4xf32>
}

// CHECK-LABEL: @scalable_splats(
//  CHECK-NEXT:   %0 = ub.poison
//  CHECK-NEXT:   %cst = arith.constant dense<1.000000e+00>
//  CHECK-NEXT:   %cst_0 = arith.constant dense<1.000000e+00>
//  CHECK-NEXT:   %cst_1 = arith.constant dense<1.000000e+00>
//  CHECK-NEXT:   %1 = vector.bitcast %cst
//  CHECK-NEXT:   return %cst_0, %cst_1, %1, %0
func.func @scalable_splats() -> (vector<[8]xf32>, vector<[4]xf32>, vector<2x[4]xi32>, vector<[4]xf32>) {
  %c = arith.constant dense<1.0> : vector<2x[4]xf32>
  %0 = vector.shape_cast %c : vector<2x[4]xf32> to vector<[8]xf32>
  %1 = vector.extract %c[1] : vector<[4]xf32> from vector<2x[4]xf32>
  %2 = vector.bitcast %c : vector<2x[4]xf32> to vector<2x[4]xi32>
  %p = ub.poison : f32
  %3 = vector.broadcast %p : f32 to vector<[4]xf32>
  return %0, %1, %2, %3 : vector<[8]xf32>, vector<[4]xf32>, vector<2x[4]xi32>, vector<[4]xf32>
}

// CHECK-LABEL: @big_splats(
//  CHECK-NEXT:   %cst = arith.constant dense<0>
//  CHECK-NEXT:   %cst_0 = arith.constant dense<1.000000e+00>
//  CHECK-NEXT:   %cst_1 = arith.constant dense<16843009>
//  CHECK-NEXT:   %0 = vector.bitcast %cst
//  CHECK-NEXT:   return %cst_0, %cst_1, %0
func.func @big_splats() -> (vector<64x64xf32>, vector<4096xi32>, vector<4096xi16>) {
  %c = arith.constant dense<1.0> : vector<64x64xf32>
  %r = arith.constant dense<1.0> : vector<64xf32>
  %0 = vector.insert_strided_slice %r, %c {offsets = [1, 0], strides = [1]} : vector<64xf32> into vector<64x64xf32>
  %d = arith.constant dense<1> : vector<16384xi8>
  %1 = vector.bitcast %d : vector<16384xi8> to vector<4096xi32>
  %e = arith.constant dense<0> : vector<2048xi32>
  %2 = vector.bitcast %e : vector<2048xi32> to vector<4096xi16>
  return %0, %1, %2 : vector<64x64xf32>, vector<4096xi32>, vector<4096xi16>
}

// CHECK-LABEL: @kept_under_mask(
//  CHECK-NEXT:   %0 = vector.step
//  CHECK-NEXT:   %1 = vector.mask %arg2 { vector.gather %arg0[%arg1] [%0], %arg2, %arg3
//  CHECK-NEXT:   return %1
func.func @kept_under_mask(%b: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>) -> vector<4xf32> {
  %s = vector.step : vector<4xindex>
  %0 = vector.mask %k { vector.gather %b[%i][%s], %k, %v : memref<8xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %0 : vector<4xf32>
}

// CHECK-LABEL: @float_dot_keeps_its_order(
//  CHECK-NEXT:   %cst = arith.constant 0.000000e+00
//  CHECK-NEXT:   %0 = vector.contract {{.*}} %arg0, %arg0, %cst
//  CHECK-NEXT:   %1 = arith.addf %0, %arg1
//  CHECK-NEXT:   return %1
func.func @float_dot_keeps_its_order(%a: vector<4xf32>, %c: f32) -> f32 {
  %z = arith.constant 0.0 : f32
  %0 = vector.contract {iterator_types = ["reduction"], indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]} %a, %a, %z : vector<4xf32>, vector<4xf32> into f32
  %1 = arith.addf %0, %c : f32
  return %1 : f32
}

// CHECK-LABEL: @overlapping_write(
//  CHECK-NEXT:   %c0 = arith.constant 0
//  CHECK-NEXT:   %c3 = arith.constant 3
//  CHECK-NEXT:   %0 = vector.transfer_write %arg1, %arg0[%c0] {in_bounds = [true]}
//  CHECK-NEXT:   %1 = vector.transfer_write %arg1, %0[%c3] {in_bounds = [true]}
//  CHECK-NEXT:   %2 = vector.transfer_read %1[%c0], %arg2 {in_bounds = [true]}
//  CHECK-NEXT:   return %2
func.func @overlapping_write(%t: tensor<8xf32>, %v: vector<4xf32>, %p: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %0 = vector.transfer_write %v, %t[%c0] : vector<4xf32>, tensor<8xf32>
  %1 = vector.transfer_write %v, %0[%c3] : vector<4xf32>, tensor<8xf32>
  %2 = vector.transfer_read %1[%c0], %p : tensor<8xf32>, vector<4xf32>
  return %2 : vector<4xf32>
}
