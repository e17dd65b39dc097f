// RUN: --verify-roundtrip

#pair = affine_map<(d0)[s0] -> (d0 + s0, 4)>

func.func @indices(%n: index) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0)>(%n)[%n] {note}
  %1 = affine.min #pair(%n, %n) {note}
  %2 = affine.max #pair(%n)[%n]
  %3:2 = affine.delinearize_index %n into (4, %n) {note} : index, index
  %4:2 = affine.delinearize_index %n into (4) : index, index
  %5 = affine.linearize_index disjoint [%n, %n] by (4) : index
  %6 = affine.linearize_index [%n, %n] by (%n, 4) {note} : index
  %7 = affine.linearize_index [] by () : index
  return
}

func.func @control(%n: index, %f: f32) {
  %0 = affine.for %i = max #pair(%n)[%n] to %n step 2 iter_args(%a = %f) -> f32 {
    affine.yield %a : f32
  } {note}
  affine.for %i = -1 to affine_map<(d0) -> (d0)>(%n) {
    affine.for %j = affine_map<()[s0] -> (3)>()[%n] to min #pair(%i)[%n] {
    }
  }
  %1 = affine.if affine_set<(d0)[s0] : (d0 >= s0)>(%n)[%n] -> (f32) {
    affine.yield %f : f32
  } else {
    affine.yield %f : f32
  } {note}
  affine.if affine_set<() : ()>() {
  }
  %2:2 = affine.parallel (%i, %j) = (max(%n, 0), symbol(%n)) to (min(4), %n + 5) step (1, 2)
      reduce ("addf", "maximumf") -> (f32, f32) {
    affine.yield %f, %f : f32, f32
  } {note}
  affine.parallel () = () to () {
  }
  return
}

func.func @memory(%n: index, %m: memref<4x4xf32>, %scalar: memref<f32>, %tag: memref<1xi32>) {
  %0 = affine.load %m[%n + symbol(%n), symbol(%n)] {note} : memref<4x4xf32>
  affine.store %0, %scalar[] : memref<f32>
  affine.for %i = 0 to 4 {
    affine.store %0, %m[symbol(%n) - %i, %i mod 2] : memref<4x4xf32>
  }
  %1 = affine.vector_load %m[0, %n] : memref<4x4xf32>, vector<2xf32>
  affine.vector_store %1, %m[0, 0] {note} : memref<4x4xf32>, vector<2xf32>
  affine.prefetch %m[%n, 1], write, locality<3>, instr {note} : memref<4x4xf32>
  affine.prefetch %m[%n, 1], read, locality<0>, data : memref<4x4xf32>
  affine.dma_start %m[%n, 1], %m[0, symbol(%n)], %tag[0], %n : memref<4x4xf32>, memref<4x4xf32>, memref<1xi32>
  affine.dma_start %m[0, 0], %scalar[], %tag[%n], %n, %n, %n : memref<4x4xf32>, memref<f32>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}

func.func @symbols_in_loops(%n: index, %m: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %size = memref.dim %m, %c0 : memref<?xf32>
    %half = arith.divsi %size, %c2 : index
    %buffer = memref.alloc(%half) : memref<?xf32>
    %end = memref.dim %buffer, %c0 : memref<?xf32>
    %at = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%i)[%half]
    affine.for %j = 0 to %end {
      %0 = affine.load %m[%at + %j] : memref<?xf32>
    }
  }
  return
}
