// RUN: --canonicalize --mlir-print-local-scope

func.func private @use(index)
memref.global "private" constant @table : memref<2xi32> = dense<[5, 7]>

func.func @apply(%a: index, %b: index) -> (index, index, index, index) {
  %c3 = arith.constant 3 : index
  %0 = affine.apply affine_map<(d0, d1) -> (d0 * 4 + d1)>(%a, %c3)
  %1 = affine.apply affine_map<(d0, d1)[s0] -> (d0 + d1 + s0)>(%0, %a)[%b]
  %2 = affine.apply affine_map<(d0) -> (d0 floordiv 4)>(%0)
  %3 = affine.apply affine_map<(d0) -> (-d0 floordiv 2)>(%c3)
  %4 = affine.apply affine_map<(d0) -> (-d0 mod 2)>(%c3)
  return %1, %2, %3, %4 : index, index, index, index
}

// A product of two dimensions could not be written.
func.func @stays_affine(%n: index, %m: index) {
  scf.for %i = %n to %m step %n {
    %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
    %1 = affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%i)[%0]
    func.call @use(%1) : (index) -> ()
  }
  return
}

func.func @loop_ranges() {
  affine.for %i = 0 to 64 step 8 {
    affine.for %j = 0 to 8 {
      %0 = affine.apply affine_map<(d0, d1) -> ((d0 + d1) floordiv 8)>(%i, %j)
      %1 = affine.apply affine_map<(d0, d1) -> ((d0 + d1) mod 8)>(%i, %j)
      %2 = affine.apply affine_map<(d0, d1) -> (d0 mod 4 + d1 floordiv 8)>(%i, %j)
      %3 = affine.apply affine_map<(d0, d1) -> ((d0 + d1) mod 16)>(%i, %j)
      %4 = affine.min affine_map<(d0) -> (64 - d0, 8)>(%i)
      %5 = affine.min affine_map<(d0) -> (60 - d0, 8)>(%i)
      func.call @use(%0) : (index) -> ()
      func.call @use(%1) : (index) -> ()
      func.call @use(%2) : (index) -> ()
      func.call @use(%3) : (index) -> ()
      func.call @use(%4) : (index) -> ()
      func.call @use(%5) : (index) -> ()
    }
  }
  return
}

func.func @min_max(%a: index, %b: index) -> (index, index, index, index) {
  %c3 = arith.constant 3 : index
  %0 = affine.min affine_map<(d0) -> (d0, 8)>(%a)
  %1 = affine.min affine_map<(d0, d1) -> (d0, d1, 4)>(%0, %b)
  %2 = affine.max affine_map<(d0) -> (d0 + 1, d0 + 3, d0 + 3)>(%a)
  %3 = affine.max affine_map<(d0) -> (d0, 2, -d0)>(%c3)
  %4 = affine.max affine_map<(d0, d1) -> (d0, d1)>(%0, %b)
  return %1, %2, %3, %4 : index, index, index, index
}

func.func @loops(%n: index, %a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %c4 = arith.constant 4 : index
  %end = affine.apply affine_map<(d0) -> (d0 + 1)>(%n)
  affine.for %i = %c4 to min affine_map<()[s0, s1] -> (s0, s1, 9)>()[%end, %c4] {
    func.call @use(%i) : (index) -> ()
  }
  affine.for %i = %c4 to 4 {
    func.call @use(%i) : (index) -> ()
  }
  affine.parallel (%i) = (%c4) to (%end) {
    func.call @use(%i) : (index) -> ()
  }
  %0:2 = affine.for %i = 0 to 3 iter_args(%x = %a, %y = %a) -> (i32, i32) {
    affine.yield %x, %b : i32, i32
  }
  %1:2 = affine.for %i = 0 to 2 iter_args(%x = %a, %y = %b) -> (i32, i32) {
    affine.yield %y, %x : i32, i32
  }
  return %0#0, %0#1, %1#0, %1#1 : i32, i32, i32, i32
}

func.func @conditions(%n: index, %a: i32, %b: i32) -> i32 {
  %c4 = arith.constant 4 : index
  affine.if affine_set<(d0, d1) : (d0 - d1 >= 0)>(%n, %c4) {
    func.call @use(%n) : (index) -> ()
  } else {
  }
  affine.if affine_set<(d0) : (d0 == 3)>(%c4) {
    func.call @use(%n) : (index) -> ()
  }
  %0 = affine.if affine_set<(d0) : (d0 >= 4)>(%c4) -> i32 {
    affine.yield %a : i32
  } else {
    affine.yield %b : i32
  }
  return %0 : i32
}

func.func @accesses(%n: index, %m: memref<8xi32>, %slot: memref<memref<?xi32>>) {
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : memref<2xi32>
  %0 = affine.load %table[%c1] : memref<2xi32>
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  %at = affine.apply affine_map<(d0) -> (d0 + 2)>(%n)
  affine.store %0, %cast[%at * 2] : memref<?xi32>
  affine.store %cast, %slot[] : memref<memref<?xi32>>
  affine.prefetch %cast[%at], read, locality<1>, data : memref<?xi32>
  affine.dma_wait %cast[0], %n : memref<?xi32>
  return
}

func.func @constant_digits() -> (index, index, index, index) {
  %c3 = arith.constant 3 : index
  %minus = arith.constant -22 : index
  %0:3 = affine.delinearize_index %minus into (%c3, 5) : index, index, index
  %1 = affine.linearize_index [%0#0, %c3, %0#2] by (4, 5) : index
  return %0#0, %0#1, %0#2, %1 : index, index, index, index
}

func.func @unit_sizes(%a: index, %b: index) -> (index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %0:3 = affine.delinearize_index %a into (4, 1, 8) : index, index, index
  %1 = affine.linearize_index disjoint [%c0, %a, %b, %b] by (2, 4, 1, 8) : index
  %2 = affine.linearize_index [%a, %b] by (4, 1) : index
  return %0#0, %0#1, %0#2, %1, %2 : index, index, index, index, index
}

func.func @split_of_join(%a: index, %b: index, %c: index) -> (index, index, index, index, index) {
  %0 = affine.linearize_index disjoint [%a, %b, %c] by (2, 3, 32) : index
  %1:2 = affine.delinearize_index %0 into (6, 32) : index, index
  %2:3 = affine.delinearize_index %0 into (6, 8, 4) : index, index, index
  return %1#0, %1#1, %2#0, %2#1, %2#2 : index, index, index, index, index
}

func.func @join_of_split(%a: index, %b: index) -> (index, index, index) {
  %0:3 = affine.delinearize_index %a into (2, 3, 4) : index, index, index
  %1 = affine.linearize_index [%0#0, %0#1, %0#2] by (3, 4) : index
  %2 = affine.linearize_index [%b, %0#1, %0#2] by (3, 4) : index
  return %1, %2, %0#2 : index, index, index
}
