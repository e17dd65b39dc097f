// RUN: ir-opt %s --convert-vector-to-scf --interpret | FileCheck %s

// The index of the second row wraps around, and is still past the end.
// CHECK: ( 7, 7 )
func.func @main() {
  %m = memref.alloca() : memref<2x2xi32>
  %c0 = arith.constant 0 : index
  %far = arith.constant 9223372036854775807 : index
  %pad = arith.constant 7 : i32
  %v = vector.transfer_read %m[%far, %c0], %pad {permutation_map = affine_map<(d0, d1) -> (d0)>} : memref<2x2xi32>, vector<2xi32>
  vector.print %v : vector<2xi32>
  return
}
