// RUN: ir-opt %s --split-input-file --interpret 2>&1 | FileCheck %s --match-full-lines --implicit-check-not=warning
// RUN: ir-opt %s --split-input-file --canonicalize --interpret | FileCheck %s --match-full-lines

// Views share the elements of their source.
// CHECK{LITERAL}:      [[1, 2, 3, 4], [5, 0, 7, 8]]
// CHECK-NEXT{LITERAL}: [[1, 5], [2, 0], [3, 7], [4, 8]]
// CHECK-NEXT{LITERAL}: [[0], [8]]
// CHECK-NEXT:          [1, 2, 3, 4, 5, 0, 7, 8]
// CHECK-NEXT:          [8, 5, 2]
// CHECK-NEXT:          5
// CHECK-NEXT:          2
// CHECK-NEXT:          2
memref.global @g : memref<2x4xi32> = dense<[[1, 2, 3, 4], [5, 6, 7, 8]]>

!row = memref<?xi32, strided<[?], offset: ?>>
!column = memref<?x1xi32, strided<[?, ?], offset: ?>>
!transposed = memref<4x2xi32, strided<[1, 4]>>
!backwards = memref<3xi32, strided<[-3], offset: 7>>

func.func @main() -> (memref<2x4xi32>, !transposed, !column, memref<8xi32>, !backwards, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %m = memref.get_global @g : memref<2x4xi32>
  %row = memref.subview %m[1, %c1] [1, %c2] [1, %c2] : memref<2x4xi32> to !row
  memref.store %zero, %row[%c0] : !row
  %transposed = memref.transpose %m (i, j) -> (j, i) : memref<2x4xi32> to !transposed
  %column = memref.expand_shape %row [[0, 1]] output_shape [%c2, 1] : !row into !column
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x4xi32> into memref<8xi32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %row : !row -> memref<i32>, index, index, index
  %backwards = memref.reinterpret_cast %base to offset: [7], sizes: [3], strides: [-3] : memref<i32> to !backwards
  %again = memref.get_global @g : memref<2x4xi32>
  return %again, %transposed, %column, %flat, %backwards, %offset, %size, %stride
    : memref<2x4xi32>, !transposed, !column, memref<8xi32>, !backwards, index, index, index
}

// -----

// Bytes can be seen as any elements, and a layout can have symbols.
// CHECK:      [7, 0, 0, 0, 2, 1]
// CHECK-NEXT: 3
// CHECK-NEXT: 5
// CHECK-NEXT: 258
func.func @main() -> (memref<6xi8>, index, index, i16) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %seven = arith.constant 7 : i32
  %short = arith.constant 258 : i16
  %bytes = memref.alloc() : memref<4xi8>
  %word = memref.view %bytes[%c0][] : memref<4xi8> to memref<i32>
  memref.store %seven, %word[] : memref<i32>
  %longer = memref.realloc %bytes : memref<4xi8> to memref<6xi8>
  %tail = memref.view %longer[%c4][%c1] : memref<6xi8> to memref<?xi16>
  memref.store %short, %tail[%c0] : memref<?xi16>
  %spread = memref.alloca(%c1)[%c3, %c5] : memref<?xi16, strided<[?], offset: ?>>
  memref.copy %tail, %spread : memref<?xi16> to memref<?xi16, strided<[?], offset: ?>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %spread
    : memref<?xi16, strided<[?], offset: ?>> -> memref<i16>, index, index, index
  %copied = memref.load %spread[%c0] : memref<?xi16, strided<[?], offset: ?>>
  return %longer, %offset, %stride, %copied : memref<6xi8>, index, index, i16
}

// -----

// Atomic updates do not race, and give what the element was.
// CHECK:      6
// CHECK-NEXT: [36, 36]
memref.global @sums : memref<2xi64> = dense<0>

func.func @main() -> (i64, memref<2xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sums = memref.get_global @sums : memref<2xi64>
  scf.forall (%i) in (4) {
    %term = arith.index_cast %i : index to i64
    %old = memref.atomic_rmw addi %term, %sums[%c0] : (i64, memref<2xi64>) -> i64
  }
  %sum = memref.generic_atomic_rmw %sums[%c0] : memref<2xi64> {
  ^bb0(%old: i64):
    %square = arith.muli %old, %old : i64
    memref.atomic_yield %square : i64
  }
  %tag = memref.alloca() : memref<i32>
  memref.dma_start %sums[%c0], %sums[%c1], %c1, %tag[] : memref<2xi64>, memref<2xi64>, memref<i32>
  memref.dma_wait %tag[], %c1 : memref<i32>
  return %sum, %sums : i64, memref<2xi64>
}
