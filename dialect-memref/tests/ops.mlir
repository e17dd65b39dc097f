// RUN: --verify-roundtrip
// RUN: --mlir-print-op-generic

memref.global "private" constant @c : memref<2xf32> = dense<[1.0, 2.0]> {alignment = 64 : i64}
memref.global @u : memref<2xf32> = uninitialized
memref.global "private" @e : memref<2xf32>
func.func @f(%m: memref<4x8xf32>, %i: index, %u: memref<*xf32>, %b: memref<64xi8>, %t: memref<1xi32>, %v: f32, %s: memref<2xindex>) {
  %0 = memref.alloc(%i)[%i] {alignment = 8} : memref<?xf32, strided<[?]>>
  %1 = memref.alloca() : memref<f32>
  %2 = memref.alloca_scope -> f32 { memref.alloca_scope.return %v : f32 } {a}
  memref.alloca_scope { }
  %3 = memref.assume_alignment %m, 16 : memref<4x8xf32>
  %4 = memref.atomic_rmw addf %v, %m[%i, %i] : (f32, memref<4x8xf32>) -> f32
  %5 = memref.generic_atomic_rmw %m[%i, %i] : memref<4x8xf32> { ^bb0(%x: f32): memref.atomic_yield %x : f32 } {a}
  %6 = memref.cast %m : memref<4x8xf32> to memref<*xf32>
  %7 = memref.collapse_shape %m [[0, 1]] : memref<4x8xf32> into memref<32xf32>
  %8 = memref.expand_shape %7 [[0, 1]] output_shape [4, 8] : memref<32xf32> into memref<4x8xf32>
  memref.copy %m, %8 : memref<4x8xf32> to memref<4x8xf32>
  memref.dealloc %u : memref<*xf32>
  %9 = memref.dim {a} %u, %i : memref<*xf32>
  %10:2 = memref.distinct_objects %m, %b : memref<4x8xf32>, memref<64xi8>
  memref.dma_start %m[%i, %i], %7[%i], %i, %t[%i], %i, %i : memref<4x8xf32>, memref<32xf32>, memref<1xi32>
  "memref.dma_start"(%m, %i, %i, %1, %i, %t, %i) {a} : (memref<4x8xf32>, index, index, memref<f32>, index, memref<1xi32>, index) -> ()
  memref.dma_wait %t[%i], %i : memref<1xi32>
  %11 = memref.extract_aligned_pointer_as_index %m : memref<4x8xf32> -> index
  %12:6 = memref.extract_strided_metadata %m : memref<4x8xf32> -> memref<f32>, index, index, index, index, index
  %30:4 = memref.extract_strided_metadata %b : memref<64xi8> -> memref<i8>, index, index, index
  %31:2 = memref.extract_strided_metadata %1 : memref<f32> -> memref<f32>, index
  %13 = memref.get_global @c : memref<2xf32>
  %14 = memref.load %m[%i, %i] {nontemporal = true, alignment = 4} : memref<4x8xf32>
  memref.store %v, %m[%i, %i] {nontemporal = true} : memref<4x8xf32>
  %15 = memref.memory_space_cast %m : memref<4x8xf32> to memref<4x8xf32, 1>
  memref.prefetch %m[%i, %i], read, locality<3>, data : memref<4x8xf32>
  "memref.prefetch"(%1) <{isWrite = true, isDataCache = false, localityHint = 0 : i32}> {a} : (memref<f32>) -> ()
  %16 = memref.rank %u : memref<*xf32>
  %17 = memref.realloc %b(%i) : memref<64xi8> to memref<?xi8>
  %18 = memref.reinterpret_cast %u to offset: [%i], sizes: [4, %i], strides: [%i, 1] : memref<*xf32> to memref<4x?xf32, strided<[?, 1], offset: ?>>
  %19 = memref.reshape %m(%s) : (memref<4x8xf32>, memref<2xindex>) -> memref<?x?xf32>
  %20 = memref.subview %m[%i, 0] [1, 4] [1, 1] : memref<4x8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %21 = memref.transpose %m (i, j) -> (j, i) {a} : memref<4x8xf32> to memref<8x4xf32, strided<[1, 8]>>
  %22 = memref.view %b[%i][%i] : memref<64xi8> to memref<?x2xf32>
  return
}

func.func @layouts(%m: memref<4x1x8xf32, strided<[64, 100, 2], offset: 3>>, %u: memref<6xf32, strided<[1]>>, %i: index) {
  %0 = memref.collapse_shape %m [[0], [1, 2]] : memref<4x1x8xf32, strided<[64, 100, 2], offset: 3>> into memref<4x8xf32, strided<[64, 2], offset: 3>>
  %1 = memref.expand_shape %0 [[0, 1], [2]] output_shape [2, 2, 8] : memref<4x8xf32, strided<[64, 2], offset: 3>> into memref<2x2x8xf32, strided<[128, 64, 2], offset: 3>>
  %2 = memref.subview %1[1, 1, 2] [1, 1, %i] [1, 1, 3] : memref<2x2x8xf32, strided<[128, 64, 2], offset: 3>> to memref<1x?xf32, strided<[64, 6], offset: 199>>
  %3 = memref.expand_shape %u [[0, 1]] output_shape [2, 3] : memref<6xf32, strided<[1]>> into memref<2x3xf32>
  %4 = memref.cast %3 : memref<2x3xf32> to memref<?x3xf32, affine_map<(i, j)[s] -> (i * s + j)>>
  return
}
