// RUN: ir-opt %s --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --canonicalize --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --convert-vector-to-scf=lower-tensors --interpret | FileCheck %s --match-full-lines

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %v = arith.constant dense<[-1, -2, -3, -4]> : vector<4xi32>
  %outer = arith.constant dense<[true, true, false, true]> : vector<4xi1>
  %own = arith.constant dense<[false, true, true, true]> : vector<4xi1>
  %at = arith.constant dense<[3, 2, 1, 0]> : vector<4xindex>

  // Both masks count, and so does the end of the tensor.
  %written = vector.mask %outer { vector.transfer_write %v, %t[%c1], %own : vector<4xi32>, tensor<4xi32> } : vector<4xi1> -> tensor<4xi32>
  %0 = vector.transfer_read %written[%c0], %pad : tensor<4xi32>, vector<4xi32>
  vector.print %0 : vector<4xi32>
  // CHECK: ( 1, 2, -2, 4 )
  %1 = vector.mask %outer, %v { vector.transfer_read %t[%c1], %pad : tensor<4xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  vector.print %1 : vector<4xi32>
  // CHECK-NEXT: ( 2, 3, -3, 0 )
  %2 = vector.mask %outer, %0 {
    vector.gather %t[%c0][%at], %own, %v : tensor<4xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  } : vector<4xi1> -> vector<4xi32>
  vector.print %2 : vector<4xi32>
  // CHECK-NEXT: ( -1, 3, -2, 1 )
  %scattered = vector.scatter %t[%c0][%at], %own, %v : tensor<4xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32> -> tensor<4xi32>
  %3 = vector.transfer_read %scattered[%c0], %pad : tensor<4xi32>, vector<4xi32>
  vector.print %3 : vector<4xi32>
  // CHECK-NEXT: ( -4, -3, -2, 4 )
  %4 = vector.mask %own, %0 { vector.yield %v : vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  vector.print %4 : vector<4xi32>
  // CHECK-NEXT: ( 1, -2, -3, -4 )

  // A reduction of constants under a mask must not be folded as if there were none.
  %5 = vector.mask %outer { vector.reduction <add>, %v : vector<4xi32> into i32 } : vector<4xi1> -> i32
  vector.print %5 : i32
  // CHECK-NEXT: -7

  // Poison stays in its lane.
  %holed = vector.shuffle %v, %v [-1, 5] : vector<4xi32>, vector<4xi32>
  %6 = vector.extract %holed[1] : i32 from vector<2xi32>
  vector.print %6 : i32
  // CHECK-NEXT: -2
  return
}
