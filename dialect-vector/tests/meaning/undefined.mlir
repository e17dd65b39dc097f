// RUN: ir-opt %s --interpret --split-input-file --verify-diagnostics

func.func @main() {
  %v = arith.constant dense<[1, 2]> : vector<2xi32>
  %i = arith.constant 2 : index
  // expected-note @+1 {{it comes from here}}
  %outside = vector.extract %v[%i] : i32 from vector<2xi32>
  // expected-error @+1 {{prints a value that is poison}}
  vector.print %outside : i32
  return
}

// -----

func.func @main() -> vector<2xi32> {
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  %i = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  // expected-error @+1 {{reads out of bounds: index [2]}}
  %0 = vector.transfer_read %t[%i], %pad {in_bounds = [true]} : tensor<2xi32>, vector<2xi32>
  return %0 : vector<2xi32>
}

// -----

func.func @main() {
  %b = memref.alloca() : memref<2x3xi32>
  %i = arith.constant 1 : index
  %v = arith.constant dense<0> : vector<3xi32>
  // The end of a row is followed by the next row, but nothing follows the last.
  %first = arith.constant 0 : index
  vector.store %v, %b[%first, %i] : memref<2x3xi32>, vector<3xi32>
  // expected-error @+1 {{writes out of bounds: index [2, 0]}}
  vector.store %v, %b[%i, %i] : memref<2x3xi32>, vector<3xi32>
  return
}

// -----

func.func @main() {
  %b = memref.alloca() : memref<2xi32>
  %i = arith.constant 0 : index
  %v = arith.constant dense<0> : vector<2xi32>
  %k = ub.poison : vector<2xi1>
  // expected-note @-1 {{it comes from here}}
  // expected-error @+1 {{depends on a value that is poison}}
  vector.maskedstore %b[%i], %k, %v : memref<2xi32>, vector<2xi1>, vector<2xi32>
  return
}
