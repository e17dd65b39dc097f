// RUN: not ir-opt %s --split-input-file --interpret 2>&1 | FileCheck %s

func.func @main() {
  %n = arith.constant 0 : index
  // CHECK: `affine.apply` divides by zero
  %0 = affine.apply affine_map<()[s0] -> (5 floordiv s0)>()[%n]
  return
}

// -----

func.func @main() {
  %n = arith.constant -2 : index
  // CHECK: `affine.min` needs a positive modulus, found -2
  %0 = affine.min affine_map<()[s0] -> (1, 5 mod s0)>()[%n]
  return
}

// -----

func.func @main() -> index {
  %n = arith.constant 4611686018427387904 : index
  // CHECK: a value that is poison
  %0 = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%n]
  return %0 : index
}

// -----

func.func @main() {
  %n = arith.constant 4611686018427387904 : index
  %m = memref.alloca() : memref<4xindex>
  // CHECK: `affine.load` overflows in
  %0 = affine.load %m[%n * 4] : memref<4xindex>
  return
}

// -----

func.func @main() {
  %n = arith.constant 3 : index
  %m = memref.alloca() : memref<4xindex>
  // CHECK: `affine.store` writes out of bounds
  affine.store %n, %m[%n + 1] : memref<4xindex>
  return
}

// -----

func.func @main() {
  %m = memref.alloca() : memref<4xindex>
  // CHECK: `affine.vector_load` reads
  %0 = affine.vector_load %m[3] : memref<4xindex>, vector<2xindex>
  return
}

// -----

func.func @main() {
  // CHECK: `affine.for` needs a positive step, found 0
  affine.for %i = 0 to 1 step 0 {
  }
  return
}

// -----

func.func @main() {
  %m = memref.alloca() : memref<4xindex>
  // CHECK: `affine.store` writes what another iteration of a parallel loop writes
  affine.parallel (%i) = (0) to (4) {
    affine.store %i, %m[%i floordiv 2] : memref<4xindex>
  }
  return
}

// -----

func.func @main() {
  %n = arith.constant 0 : index
  // CHECK: `affine.delinearize_index` needs a positive basis, found 0
  %0:2 = affine.delinearize_index %n into (%n) : index, index
  return
}

// -----

func.func @main() -> index {
  %n = arith.constant 6 : index
  // CHECK: a value that is poison
  %0:2 = affine.delinearize_index %n into (2, 3) : index, index
  return %0#1 : index
}

// -----

func.func @main() -> index {
  %n = arith.constant 3 : index
  // CHECK: a value that is poison
  %0 = affine.linearize_index disjoint [%n, %n] by (3) : index
  return %0 : index
}
