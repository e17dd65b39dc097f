// RUN: ir-opt %s --split-input-file --interpret | FileCheck %s
// RUN: ir-opt %s --split-input-file --canonicalize --interpret | FileCheck %s

// The output stays as it was. Of two insertions in one iteration the later wins, and a source may leave
// out sizes of one.
// CHECK{LITERAL}:      [[0, 0, 0], [1, 2, 1], [0, 0, 0], [1, 2, 1]]
// CHECK-NEXT{LITERAL}: [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]]
func.func @main() -> (tensor<4x3xi8>, tensor<4x3xi8>) {
  %zeros = arith.constant dense<0> : tensor<4x3xi8>
  %row = arith.constant dense<2> : tensor<3xi8>
  %ends = arith.constant dense<1> : tensor<1x2xi8>
  %0 = scf.forall (%i) = (1) to (4) step (2) shared_outs(%o = %zeros) -> tensor<4x3xi8> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %o[%i, 0] [1, 3] [1, 1] : tensor<3xi8> into tensor<4x3xi8>
      tensor.parallel_insert_slice %ends into %o[%i, 0] [1, 2] [1, 2] : tensor<1x2xi8> into tensor<4x3xi8>
    }
  }
  return %0, %zeros : tensor<4x3xi8>, tensor<4x3xi8>
}

// -----

// All sources are read before anything is written, so this swaps.
// CHECK:      [6, 8]
// CHECK-NEXT: [2, 4]
func.func @main() -> (tensor<2xi8>, tensor<2xi8>) {
  %a = arith.constant dense<[1, 2]> : tensor<2xi8>
  %b = arith.constant dense<[3, 4]> : tensor<2xi8>
  %x = arith.addi %a, %a : tensor<2xi8>
  %y = arith.addi %b, %b : tensor<2xi8>
  %0:2 = scf.forall () in () shared_outs(%p = %x, %q = %y) -> (tensor<2xi8>, tensor<2xi8>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %q into %p[0] [2] [1] : tensor<2xi8> into tensor<2xi8>
      tensor.parallel_insert_slice %p into %q[0] [2] [1] : tensor<2xi8> into tensor<2xi8>
    }
  }
  return %0#0, %0#1 : tensor<2xi8>, tensor<2xi8>
}
