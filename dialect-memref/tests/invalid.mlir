// RUN: --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{`memref.alloc` `dynamicSizes` needs one entry for each dynamic dimension of memref<?xf32>, found 0}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{`memref.alloc` needs one operand for each symbol in the layout of memref<4xf32, strided<[?]>>, found 0}}
  %0 = memref.alloc() : memref<4xf32, strided<[?]>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{`memref.alloca` attribute `alignment` must be an i64 integer that is a power of two, found 12 : i64}}
  %0 = memref.alloca() {alignment = 12} : memref<4xf32>
  return
}

// -----

// expected-error @below {{`memref.alloca` must be in a function or another allocation scope}}
%0 = memref.alloca() : memref<4xf32>

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{`memref.realloc` `dynamicResultSize` needs one entry for each dynamic dimension of memref<?xf32>, found 0}}
  %0 = memref.realloc %m : memref<4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{`memref.realloc` cannot change the memory space of memref<4xf32> to that of memref<8xf32, 1>}}
  %0 = memref.realloc %m : memref<4xf32> to memref<8xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[2]>>) {
  // expected-error @below {{`memref.realloc` `source` must be a ranked memref, of rank 1, with the identity layout, found memref<4xf32, strided<[2]>>}}
  %0 = memref.realloc %m : memref<4xf32, strided<[2]>> to memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{`memref.load` `indices` needs one entry for each dimension of memref<4xf32>, found 0}}
  %0 = memref.load %m[] : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %v: f32, %i: index) {
  // expected-error @below {{`memref.store` `indices` needs one entry for each dimension of memref<4xf32>, found 2}}
  memref.store %v, %m[%i, %i] : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %n: memref<5xf32>) {
  // expected-error @below {{`memref.copy` `target` must have the shape of `source` (memref<4xf32>), found memref<5xf32>}}
  memref.copy %m, %n : memref<4xf32> to memref<5xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{`memref.prefetch` `localityHint` must be at most 3, found 4}}
  memref.prefetch %m[%i], read, locality<4>, data : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{`localityHint` must be an i32 integer that is not negative, found -1 : i32}}
  memref.prefetch %m[%i], read, locality<-1>, data : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{expected `write` or `read`, but found `fetch`}}
  memref.prefetch %m[%i], fetch, locality<1>, data : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %v: f32, %i: index) {
  // expected-error @below {{`memref.atomic_rmw` cannot apply `addi` to f32}}
  %0 = memref.atomic_rmw addi %v, %m[%i] : (f32, memref<4xf32>) -> f32
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{`memref.generic_atomic_rmw` `atomic_body` must have 1 arguments, found 2}}
  %0 = memref.generic_atomic_rmw %m[%i] : memref<4xf32> { ^bb0(%x: f32, %y: f32): memref.atomic_yield %x : f32 }
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{`memref.atomic_yield` must have f32 as #0 of its operands, found index}}
  %0 = memref.generic_atomic_rmw %m[%i] : memref<4xf32> { ^bb0(%x: f32): memref.atomic_yield %i : index }
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{`memref.load` may have an effect, so cannot be part of an atomic update}}
  %0 = memref.generic_atomic_rmw %m[%i] : memref<4xf32> { ^bb0(%x: f32): %y = memref.load %m[%i] : memref<4xf32> memref.atomic_yield %y : f32 }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{`memref.cast` cannot cast memref<4xf32> to memref<4xf32, strided<[1], offset: 2>>}}
  %0 = memref.cast %m : memref<4xf32> to memref<4xf32, strided<[1], offset: 2>>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{`memref.cast` cannot cast memref<4xf32> to memref<*xf32, 1>}}
  %0 = memref.cast %m : memref<4xf32> to memref<*xf32, 1>
  return
}

// -----

func.func @f(%m: memref<*xf32>) {
  // expected-error @below {{`memref.cast` needs a rank on one side, found memref<*xf32> and memref<*xf32>}}
  %0 = memref.cast %m : memref<*xf32> to memref<*xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{`memref.memory_space_cast` can change only the memory space, found memref<4xf32> and memref<?xf32, 1>}}
  %0 = memref.memory_space_cast %m : memref<4xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{`alignment` must be an i32 integer that is a power of two, found 3 : i32}}
  %0 = memref.assume_alignment %m, 3 : memref<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{`memref.distinct_objects` needs at least one operand}}
  "memref.distinct_objects"() : () -> ()
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{`memref.dma_start` needs values of type index for its source: 1 of them}}
  memref.dma_start %m[], %m[%i], %i, %m[%i] : memref<4xf32>, memref<4xf32>, memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{`memref.dma_start` needs values of type index for its stride: 2 of them}}
  memref.dma_start %m[%i], %m[%i], %i, %m[%i], %i : memref<4xf32>, memref<4xf32>, memref<4xf32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{`memref.dma_start` needs a ranked memref as its source, found index}}
  "memref.dma_start"(%i) : (index) -> ()
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{`memref.dma_wait` `tagIndices` needs one entry for each dimension of memref<4xf32>, found 0}}
  memref.dma_wait %m[], %i : memref<4xf32>
  return
}

// -----

// expected-error @below {{expected a ranked memref, with a static shape, but found `memref<?xf32>`}}
memref.global @g : memref<?xf32>

// -----

// expected-error @below {{expected `uninitialized` or elements, found "text" : tensor<2xf32>}}
memref.global @g : memref<2xf32> = "text"

// -----

// expected-error @below {{`memref.global` `initial_value` must have the shape and elements of memref<2xf32>, found tensor<3xf32>}}
"memref.global"() <{sym_name = "g", type = memref<2xf32>, initial_value = dense<1.0> : tensor<3xf32>}> : () -> ()

// -----

func.func @f() {
  // expected-error @below {{`memref.get_global` names @f, which is no `memref.global`}}
  %0 = memref.get_global @f : memref<2xf32>
  return
}

// -----

// expected-error @below {{`memref.get_global` must have the type of @g, memref<2xf32>, found memref<3xf32>}}
memref.global @g : memref<2xf32> %0 = memref.get_global @g : memref<3xf32>

// -----

func.func @f(%m: memref<f32>, %i: index) {
  // expected-error @below {{`memref.dim` `source` must be a memref, not of rank 0, found memref<f32>}}
  %0 = memref.dim %m, %i : memref<f32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{`memref.extract_strided_metadata` `sizes` must be index, found ()}}
  %0:2 = memref.extract_strided_metadata %m : memref<4xf32> -> memref<f32>, index
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{`memref.extract_strided_metadata` `base_buffer` must be memref<f32>, found memref<i32>}}
  %0:4 = memref.extract_strided_metadata %m : memref<4xf32> -> memref<i32>, index, index, index
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{`memref.alloca_scope.return` must have f32 as #0 of the values it gives as the results of `memref.alloca_scope`, found index}}
  %0 = memref.alloca_scope -> f32 { memref.alloca_scope.return %i : index }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{`memref.subview` `result` must be memref<2xf32, strided<[1], offset: 1>>, found memref<2xf32>}}
  %0 = memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{`memref.subview` reaches index 4 in dimension 0, whose size is 4}}
  %0 = memref.subview %m[3] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 3>>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{`memref.subview` `result` must be memref<4xf32, strided<[8]>>, found memref<4xf32>}}
  %0 = memref.subview %m[0, 0] [4, 1] [1, 1] : memref<4x8xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{`memref.subview` cannot change the memory space of memref<4xf32> to that of memref<2xf32, 1>}}
  %0 = memref.subview %m[0] [2] [1] : memref<4xf32> to memref<2xf32, 1>
  return
}

// -----

func.func @f(%m: memref<2x3xf32, strided<[8, 1]>>) {
  // expected-error @below {{`memref.collapse_shape` cannot merge dimensions that have gaps between them}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32, strided<[8, 1]>> into memref<6xf32, strided<[1]>>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @below {{`memref.collapse_shape` needs sizes of one to match memref<f32>, found memref<2xf32>}}
  %0 = memref.collapse_shape %m [] : memref<2xf32> into memref<f32>
  return
}

// -----

func.func @f(%m: memref<6xf32, strided<[2]>>) {
  // expected-error @below {{`memref.expand_shape` `result` must be memref<2x3xf32, strided<[6, 2]>>, found memref<2x3xf32>}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [2, 3] : memref<6xf32, strided<[2]>> into memref<2x3xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>, %i: index) {
  // expected-error @below {{`memref.expand_shape` must have 3 as #1 of `output_shape`, found ?}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [2, %i] : memref<6xf32> into memref<2x3xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{`memref.reinterpret_cast` is given the offset ?, but memref<4xf32> has 0}}
  %0 = memref.reinterpret_cast %m to offset: [%i], sizes: [4], strides: [1] : memref<4xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{`memref.reinterpret_cast` `offsets` must have length 1, found 2}}
  %0 = memref.reinterpret_cast %m to offset: [0, 0], sizes: [2, 2], strides: [2, 1] : memref<4xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %s: memref<1xindex>) {
  // expected-error @below {{`memref.reshape` needs a `shape` of length 2 for memref<2x2xf32>, found memref<1xindex>}}
  %0 = memref.reshape %m(%s) : (memref<4xf32>, memref<1xindex>) -> memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @below {{`memref.transpose` `permutation` must permute 2 dimensions, found (d0, d1) -> (d0, d0)}}
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<2x3xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @below {{`memref.transpose` `result` must be memref<3x2xf32, strided<[1, 3]>>, found memref<3x2xf32>}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32>
  return
}

// -----

func.func @f(%m: memref<16xi8>, %i: index) {
  // expected-error @below {{`memref.view` `sizes` needs one entry for each dynamic dimension of memref<?xf32>, found 0}}
  %0 = memref.view %m[%i][] : memref<16xi8> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<16xf32>, %i: index) {
  // expected-error @below {{`memref.view` `source` must be a ranked memref whose element is i8, of rank 1, with the identity layout, found memref<16xf32>}}
  %0 = memref.view %m[%i][] : memref<16xf32> to memref<2xf32>
  return
}
