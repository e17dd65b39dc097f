// RUN: ir-opt %s --split-input-file --interpret | FileCheck %s
// RUN: ir-opt %s --split-input-file --canonicalize --interpret | FileCheck %s
// RUN: ir-opt %s --split-input-file --affine-loop-unroll=unroll-factor=2 --interpret | FileCheck %s

// Quotients round down or up, and a remainder is never negative.
// CHECK{LITERAL}: [[-3, -2, 2], [-2, -1, 1], [-4, -3, 1], [-7, -7, 0], [1, 2, 2]]
func.func @divide(%m: memref<5x3xindex>, %x: index, %n: index) {
  %0 = affine.apply affine_map<(d0) -> (d0 floordiv 3)>(%x)
  %1 = affine.apply affine_map<(d0) -> (d0 ceildiv 3)>(%x)
  %2 = affine.apply affine_map<(d0) -> (d0 mod 3)>(%x)
  %3 = affine.apply affine_map<(d0) -> (d0 floordiv 4)>(%x)
  %4 = affine.apply affine_map<(d0) -> (d0 ceildiv 4)>(%x)
  %5 = affine.apply affine_map<(d0) -> (d0 mod 4)>(%x)
  %6 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0)>(%x)[%n]
  %7 = affine.apply affine_map<(d0)[s0] -> (d0 ceildiv s0)>(%x)[%n]
  %8 = affine.apply affine_map<(d0)[s0] -> (d0 mod s0)>(%x)[%n]
  %9 = affine.min affine_map<(d0)[s0] -> (s0, d0, 0)>(%x)[%n]
  %10 = affine.max affine_map<(d0)[s0] -> (d0 - s0, d0)>(%x)[%n]
  %11 = affine.apply affine_map<(d0)[s0] -> (d0 + s0 * s0 + 3)>(%x)[%n]
  %12 = affine.apply affine_map<(d0) -> (d0 floordiv -4)>(%x)
  %13 = affine.apply affine_map<(d0) -> (d0 ceildiv -4)>(%x)
  %14 = affine.apply affine_map<(d0) -> (-5 - d0)>(%x)
  affine.store %0, %m[0, 0] : memref<5x3xindex>
  affine.store %1, %m[0, 1] : memref<5x3xindex>
  affine.store %2, %m[0, 2] : memref<5x3xindex>
  affine.store %3, %m[1, 0] : memref<5x3xindex>
  affine.store %4, %m[1, 1] : memref<5x3xindex>
  affine.store %5, %m[1, 2] : memref<5x3xindex>
  affine.store %6, %m[2, 0] : memref<5x3xindex>
  affine.store %7, %m[2, 1] : memref<5x3xindex>
  affine.store %8, %m[2, 2] : memref<5x3xindex>
  affine.store %9, %m[3, 0] : memref<5x3xindex>
  affine.store %10, %m[3, 1] : memref<5x3xindex>
  affine.store %11, %m[3, 2] : memref<5x3xindex>
  affine.store %12, %m[4, 0] : memref<5x3xindex>
  affine.store %13, %m[4, 1] : memref<5x3xindex>
  affine.store %14, %m[4, 2] : memref<5x3xindex>
  return
}

func.func @main() -> memref<5x3xindex> {
  %m = memref.alloc() : memref<5x3xindex>
  %x = arith.constant -7 : index
  %n = arith.constant 2 : index
  call @divide(%m, %x, %n) : (memref<5x3xindex>, index, index) -> ()
  return %m : memref<5x3xindex>
}

// -----

// The digits of the result are the values of the variable, and a zero where the condition fails.
// CHECK: 13507
// CHECK-NEXT: 1
func.func @digits(%from: index, %to: index) -> index {
  %one = arith.constant 1 : index
  %0 = affine.for %i = max affine_map<()[s0] -> (s0, 3)>()[%from] to min affine_map<()[s0] -> (9, s0)>()[%to]
      step 2 iter_args(%all = %one) -> index {
    %1 = affine.if affine_set<(d0) : (d0 - 6 >= 0, d0 mod 2 - 1 == 0)>(%i) -> index {
      %2 = affine.apply affine_map<(d0, d1) -> (d0 * 100 + d1)>(%all, %i)
      affine.yield %2 : index
    } else {
      %2 = affine.apply affine_map<(d0, d1) -> (d0 * 10 + d1)>(%all, %i)
      affine.yield %2 : index
    }
    affine.yield %1 : index
  }
  return %0 : index
}

func.func @main() -> (index, index) {
  %c0 = arith.constant 0 : index
  %c20 = arith.constant 20 : index
  %0 = call @digits(%c0, %c20) : (index, index) -> index
  %1 = call @digits(%c20, %c0) : (index, index) -> index
  return %0, %1 : index, index
}

// -----

// A reduction of no iterations gives its identity.
// CHECK: 12
// CHECK-NEXT: 64.0
// CHECK-NEXT: -1
// CHECK-NEXT: -inf
// CHECK-NEXT: 5
func.func @main() -> (i32, f32, i8, f32, i8) {
  %two = arith.constant 2.0 : f32
  %five = arith.constant 5 : i8
  %n = arith.constant 4 : index
  %0:2 = affine.parallel (%i, %j) = (max(0, 1), 0) to (min(9, symbol(%n)), 4) step (1, 2)
      reduce ("addi", "mulf") -> (i32, f32) {
    %x = arith.index_cast %i : index to i32
    affine.yield %x, %two : i32, f32
  }
  %1:2 = affine.parallel (%i) = (symbol(%n)) to (4) reduce ("andi", "maximumf") -> (i8, f32) {
    affine.yield %five, %two : i8, f32
  }
  %2 = affine.parallel () = () to () reduce ("assign") -> i8 {
    affine.yield %five : i8
  }
  return %0#0, %0#1, %1#0, %1#1, %2 : i32, f32, i8, f32, i8
}

// -----

// CHECK{LITERAL}: [[0, 1, 2, 3], [10, 2, 3, 13], [0, 1, 22, 23]]
// CHECK-NEXT: 23
func.func @main() -> (memref<3x4xindex>, index) {
  %m = memref.alloc() : memref<3x4xindex>
  %tag = memref.alloca() : memref<1xi32>
  %c2 = arith.constant 2 : index
  affine.parallel (%i, %j) = (0, 0) to (3, 4) {
    %0 = affine.apply affine_map<(d0, d1) -> (d0 * 10 + d1)>(%i, %j)
    affine.store %0, %m[%i, %j] : memref<3x4xindex>
  }
  affine.prefetch %m[7, 7], read, locality<1>, data : memref<3x4xindex>
  %v = affine.vector_load %m[0, %c2] : memref<3x4xindex>, vector<2xindex>
  affine.vector_store %v, %m[1, %c2 - 1] : memref<3x4xindex>, vector<2xindex>
  affine.dma_start %m[0, 0], %m[%c2, 0], %tag[0], %c2 : memref<3x4xindex>, memref<3x4xindex>, memref<1xi32>
  affine.dma_wait %tag[0], %c2 : memref<1xi32>
  %last = affine.load %m[%c2, symbol(%c2) + 1] : memref<3x4xindex>
  return %m, %last : memref<3x4xindex>, index
}

// -----

// CHECK: -2
// CHECK-NEXT: 1
// CHECK-NEXT: 3
// CHECK-NEXT: -12
func.func @turn(%x: index, %n: index) -> (index, index, index, index) {
  %0:3 = affine.delinearize_index %x into (%n, 5) : index, index, index
  %1 = affine.linearize_index [%0#0, %0#2, %0#2] by (9, %n, 5) : index
  return %0#0, %0#1, %0#2, %1 : index, index, index, index
}

func.func @main() -> (index, index, index, index) {
  %x = arith.constant -22 : index
  %n = arith.constant 3 : index
  %0:4 = call @turn(%x, %n) : (index, index) -> (index, index, index, index)
  return %0#0, %0#1, %0#2, %0#3 : index, index, index, index
}
