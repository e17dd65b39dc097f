// RUN: --canonicalize

memref.global "private" constant @table : memref<2xi32> = dense<[5, 6]>
memref.global "private" @counter : memref<2xi32> = dense<0>

func.func @globals() -> (i32, i32) {
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : memref<2xi32>
  %counter = memref.get_global @counter : memref<2xi32>
  %0 = memref.load %table[%c1] : memref<2xi32>
  %1 = memref.load %counter[%c1] : memref<2xi32>
  return %0, %1 : i32, i32
}

func.func @users_of_casts(%m: memref<4xf32>, %n: memref<8xf32>, %u: memref<*xf32>, %cell: memref<memref<?xf32>>, %i: index) {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  %ranked = memref.cast %u : memref<*xf32> to memref<?xf32>
  %longer = memref.cast %n : memref<8xf32> to memref<?xf32>
  %1 = memref.load %0[%i] : memref<?xf32>
  memref.store %1, %ranked[%i] : memref<?xf32>
  memref.store %0, %cell[] : memref<memref<?xf32>>
  %2 = memref.atomic_rmw addf %1, %0[%i] : (f32, memref<?xf32>) -> f32
  memref.prefetch %0[%i], read, locality<1>, data : memref<?xf32>
  memref.dma_start %0[%i], %longer[%i], %i, %0[%i] : memref<?xf32>, memref<?xf32>, memref<?xf32>
  memref.dma_wait %0[%i], %i : memref<?xf32>
  memref.copy %0, %longer : memref<?xf32> to memref<?xf32>
  memref.copy %0, %m : memref<?xf32> to memref<4xf32>
  memref.dealloc %0 : memref<?xf32>
  return
}

func.func @allocations(%old: memref<4xf32>, %cell: memref<memref<4xf32>>, %i: index, %v: f32) -> memref<?x?xf32> {
  %c4 = arith.constant 4 : index
  %unread = memref.alloca(%i) : memref<?xf32>
  memref.store %v, %unread[%i] : memref<?xf32>
  %escapes = memref.alloc() : memref<4xf32>
  memref.store %escapes, %cell[] : memref<memref<4xf32>>
  %grown = memref.realloc %old : memref<4xf32> to memref<8xf32>
  memref.dealloc %grown : memref<8xf32>
  %sized = memref.alloc(%c4, %i) {alignment = 64} : memref<?x?xf32>
  return %sized : memref<?x?xf32>
}

func.func @scopes(%m: memref<f32>) -> f32 {
  %0 = memref.alloca_scope -> f32 {
    %v = memref.load %m[] : memref<f32>
    memref.alloca_scope.return %v : f32
  }
  memref.alloca_scope {
    %kept = memref.alloca() : memref<f32>
    memref.copy %kept, %m : memref<f32> to memref<f32>
  }
  memref.store %0, %m[] : memref<f32>
  memref.alloca_scope {
    %last = memref.alloca() : memref<f32>
    memref.copy %last, %m : memref<f32> to memref<f32>
  }
  return %0 : f32
}

func.func @sizes(%m: memref<4x?xf32>, %s: memref<1xindex>, %n: index) -> (index, index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rank = memref.rank %m : memref<4x?xf32>
  %0 = memref.alloc(%n) : memref<2x?xf32>
  %given = memref.dim %0, %c1 : memref<2x?xf32>
  %1 = memref.subview %m[0, 0] [1, %n] [1, 1] : memref<4x?xf32> to memref<?xf32, strided<[1]>>
  %sliced = memref.dim %1, %c0 : memref<?xf32, strided<[1]>>
  %2 = memref.reshape %m(%s) : (memref<4x?xf32>, memref<1xindex>) -> memref<?xf32>
  memref.store %n, %s[%c0] : memref<1xindex>
  %listed = memref.dim %2, %c0 : memref<?xf32>
  %3 = memref.cast %m : memref<4x?xf32> to memref<?x8xf32>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %3 : memref<?x8xf32> -> memref<f32>, index, index, index, index, index
  return %rank, %given, %sliced, %listed, %sizes#0, %strides#0 : index, index, index, index, index, index
}

func.func @subviews(%m: memref<4x8xf32>, %i: index) -> (memref<4x8xf32, strided<[8, 1]>>, memref<?xf32, strided<[?], offset: ?>>, memref<?x8xf32, strided<[8, 1]>>) {
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %whole = memref.subview %m[0, 0] [4, 8] [1, 1] : memref<4x8xf32> to memref<4x8xf32, strided<[8, 1]>>
  %0 = memref.cast %m : memref<4x8xf32> to memref<?x?xf32>
  %column = memref.subview %0[%c2, 3] [%c2, 1] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[?], offset: ?>>
  %too_long = memref.subview %m[0, 0] [%c5, 8] [1, 1] : memref<4x8xf32> to memref<?x8xf32, strided<[8, 1]>>
  return %whole, %column, %too_long : memref<4x8xf32, strided<[8, 1]>>, memref<?xf32, strided<[?], offset: ?>>, memref<?x8xf32, strided<[8, 1]>>
}

func.func @regroup(%m: memref<2x3x4xf32>, %n: index) -> (memref<24xf32>, memref<2x3x4xf32>, memref<?x4xf32>, memref<?x2x4xf32>) {
  %0 = memref.collapse_shape %m [[0, 1], [2]] : memref<2x3x4xf32> into memref<6x4xf32>
  %flat = memref.collapse_shape %0 [[0, 1]] : memref<6x4xf32> into memref<24xf32>
  %same = memref.expand_shape %0 [[0, 1], [2]] output_shape [2, 3, 4] : memref<6x4xf32> into memref<2x3x4xf32>
  %1 = memref.cast %m : memref<2x3x4xf32> to memref<?x3x4xf32>
  %rows = memref.collapse_shape %1 [[0, 1], [2]] : memref<?x3x4xf32> into memref<?x4xf32>
  %pairs = memref.expand_shape %rows [[0, 1], [2]] output_shape [%n, 2, 4] : memref<?x4xf32> into memref<?x2x4xf32>
  return %flat, %same, %rows, %pairs : memref<24xf32>, memref<2x3x4xf32>, memref<?x4xf32>, memref<?x2x4xf32>
}

func.func @reinterpret(%m: memref<?xf32>, %i: index) -> (memref<?xf32>, memref<?xf32, strided<[?], offset: ?>>) {
  %c2 = arith.constant 2 : index
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<?xf32> -> memref<f32>, index, index, index
  %same = memref.reinterpret_cast %base to offset: [0], sizes: [%size], strides: [1] : memref<f32> to memref<?xf32>
  %0 = memref.reinterpret_cast %m to offset: [3], sizes: [4], strides: [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: 3>>
  %1 = memref.reinterpret_cast %0 to offset: [%i], sizes: [%c2], strides: [%c2] : memref<4xf32, strided<[1], offset: 3>> to memref<?xf32, strided<[?], offset: ?>>
  return %same, %1 : memref<?xf32>, memref<?xf32, strided<[?], offset: ?>>
}

func.func @chains(%m: memref<2x3x4xf32>, %bytes: memref<64xi8>, %i: index) -> (memref<2x3x4xf32>, memref<2x3x4xf32>, memref<4x3x2xf32, strided<[1, 4, 12]>>, memref<?xf32>) {
  %c4 = arith.constant 4 : index
  %0 = memref.memory_space_cast %m : memref<2x3x4xf32> to memref<2x3x4xf32, 1>
  %back = memref.memory_space_cast %0 : memref<2x3x4xf32, 1> to memref<2x3x4xf32>
  %1 = memref.assume_alignment %m, 16 : memref<2x3x4xf32>
  %aligned = memref.assume_alignment %1, 16 : memref<2x3x4xf32>
  %2 = memref.transpose %m (i, j, k) -> (j, k, i) : memref<2x3x4xf32> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  %reversed = memref.transpose %2 (i, j, k) -> (j, i, k) : memref<3x4x2xf32, strided<[4, 1, 12]>> to memref<4x3x2xf32, strided<[1, 4, 12]>>
  %3 = memref.cast %bytes : memref<64xi8> to memref<?xi8>
  %view = memref.view %3[%i][%c4] : memref<?xi8> to memref<?xf32>
  return %back, %aligned, %reversed, %view : memref<2x3x4xf32>, memref<2x3x4xf32>, memref<4x3x2xf32, strided<[1, 4, 12]>>, memref<?xf32>
}
