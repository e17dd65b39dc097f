// RUN: --split-input-file --verify-diagnostics

func.func @f(%n: index) {
  // expected-error @+1 {{`affine.apply` needs a map with one result, found 2}}
  %0 = affine.apply affine_map<(d0) -> (d0, d0)>(%n)
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{expected 1 dimensions, found 0}}
  %0 = affine.apply affine_map<(d0) -> (d0)>()[%n]
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{`affine.apply` needs 1 operands for its map, found 0}}
  %0 = affine.apply affine_map<()[s0] -> (s0)>()
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{`affine.apply` has a function of loop variables as symbol 0; make it a dimension}}
    %0 = affine.apply affine_map<()[s0] -> (s0)>()[%i]
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{`affine.min` needs a map with at least one result}}
  %0 = affine.min affine_map<() -> ()>()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{`affine.max` needs 1 operands for its map, found 2}}
  %0 = affine.max affine_map<(d0) -> (d0)>(%n, %n)
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{the step cannot be negative, found -1}}
  affine.for %i = 0 to 4 step -1 {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{write `min` before a map with several results}}
  affine.for %i = 0 to affine_map<() -> (1, 2)>() {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{`affine.for` needs a map with at least one result as its upper bound}}
  affine.for %i = 0 to affine_map<() -> ()>() {
  }
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{`affine.for` needs a value that is the same throughout its scope as symbol 0}}
    affine.for %j = 0 to %i {
    }
  }
  return
}

// -----

func.func @f(%f: f32) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{`affine.yield` must have 0 values as its operands, found 1}}
    affine.yield %f : f32
  }
  return
}

// -----

func.func @f() {
  scf.execute_region {
    // expected-error @+1 {{`affine.yield` must stand directly in `affine.for` or `affine.if` or `affine.parallel`, but is in `scf.execute_region`}}
    affine.yield
  }
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{`affine.if` must have 1 values as the values it gives as the results of `affine.if`, found 0}}
  %0 = affine.if affine_set<() : ()>() -> f32 {
    affine.yield %f : f32
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{`affine.if` needs 1 operands for its set, found 0}}
  affine.if affine_set<()[s0] : (s0 >= 0)>() {
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>, %p: memref<index>) {
  affine.for %i = 0 to 4 {
    %0 = affine.load %p[] : memref<index>
    // expected-error @+1 {{`affine.load` needs a symbol or an affine function of loop variables as dimension 0}}
    %1 = affine.load %m[%0] : memref<4xf32>
  }
  return
}

// -----

func.func @f(%n: index, %f: f32, %m: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    %0 = arith.addi %i, %n : index
    // expected-error @+1 {{`affine.store` needs a symbol or an affine function of loop variables as dimension 0}}
    affine.store %f, %m[%0] : memref<4xf32>
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{`affine.load` needs 1 indices for memref<4xf32>, found 2}}
  %0 = affine.load %m[0, 0] : memref<4xf32>
  return
}

// -----

func.func @f(%n: index, %m: memref<4xf32>) {
  // expected-error @+1 {{not affine: one side of `*` must be free of dimensions}}
  %0 = affine.load %m[%n * %n] : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{`affine.vector_load` `result` must have the same element type as `memref` (memref<4xf32>), found vector<2xi32>}}
  %0 = affine.vector_load %m[0] : memref<4xf32>, vector<2xi32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{`affine.prefetch` `localityHint` must be from 0 to 3, found 4}}
  affine.prefetch %m[0], read, locality<4>, data : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{expected `read` or `write`, but found `fetch`}}
  affine.prefetch %m[0], fetch, locality<1>, data : memref<4xf32>
  return
}

// -----

func.func @f(%n: index, %m: memref<4xf32>) {
  // expected-error @+1 {{`affine.dma_start` cannot have 2 operands after its tag}}
  affine.dma_start %m[0], %m[0], %m[0], %n, %n : memref<4xf32>, memref<4xf32>, memref<4xf32>
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  // expected-error @+1 {{`affine.dma_wait` `operands` must be a ranked memref or index, found f32}}
  affine.dma_wait %f[0], %n : f32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{`affine.parallel` has 1 induction variables, but 2 lower bounds}}
  affine.parallel (%i) = (0, 0) to (4) {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{`affine.parallel` has an empty group of lower bounds}}
  affine.parallel (%i) = (max()) to (4) {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{expected a number as the step}}
  affine.parallel (%i) = (0) to (4) step (%n) {
  }
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{`affine.parallel` cannot reduce f32 by "addi"}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("addi") -> f32 {
    affine.yield %f : f32
  }
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{"sum" is no kind of reduction}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("sum") -> f32 {
    affine.yield %f : f32
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{`affine.delinearize_index` needs a positive basis, found 0}}
  %0:2 = affine.delinearize_index %n into (0, 4) : index, index
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{`affine.linearize_index` needs 2 or 3 indices for a basis of 2, found 1}}
  %0 = affine.linearize_index [%n] by (2, 4) : index
  return
}
